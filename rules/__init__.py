"""The rules of the games. Standard library only."""

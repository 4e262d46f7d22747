"""The rules of both games. Standard library only."""

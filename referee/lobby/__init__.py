"""Before a game: the start screen, and putting a match together."""

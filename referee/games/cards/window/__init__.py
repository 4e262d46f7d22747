"""The screen of any game of cards."""

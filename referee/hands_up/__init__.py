"""A game of Hands Up! in progress."""

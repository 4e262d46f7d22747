"""Reads the cards in one picture."""

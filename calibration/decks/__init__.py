"""Taught decks, and their files."""

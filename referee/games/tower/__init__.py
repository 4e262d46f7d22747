"""Kaartenhuis: a tower of cards, built in turns."""

"""Turns what is named, pointed at and taken into verdicts. It never guesses from what is valid."""

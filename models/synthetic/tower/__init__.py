"""Simulated games of Kaartenhuis, seen from the side."""

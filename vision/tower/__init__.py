"""Watches the tower of Kaartenhuis from the side."""

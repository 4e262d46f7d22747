"""The rules of Kaartenhuis."""

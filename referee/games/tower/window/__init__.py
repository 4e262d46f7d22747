"""The screen of Kaartenhuis, and its painters."""

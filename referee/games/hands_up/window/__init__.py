"""The screen of Hands Up!, and its painters."""

"""Settings, saved games and recordings."""

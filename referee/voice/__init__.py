"""Speech through the system's own engine."""

"""A simulated table at which SET is played."""

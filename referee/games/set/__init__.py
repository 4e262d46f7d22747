"""SET: its words, its built-in deck, and the solver for photos."""

"""Made-up decks, and tables at which they are played."""

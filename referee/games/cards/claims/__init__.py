"""When a claim is made, of which cards, and by whom."""

"""What all games share in which people claim cards from a table. It knows the rules of none."""

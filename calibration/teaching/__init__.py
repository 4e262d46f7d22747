"""From pictures of cards to examples with names."""

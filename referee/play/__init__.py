"""A game in progress, whichever game it is."""

"""A small toolkit on pygame."""

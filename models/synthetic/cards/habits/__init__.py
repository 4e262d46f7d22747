"""Games of Hands Up! by players with real habits. `game` writes what happens, and `film` draws it."""

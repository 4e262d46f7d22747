"""Tells a flip from single cards that turn up (H4)."""

import math

from referee.games.hands_up.centre.pieces import Piece

_FLIP_LASTS = 2.0  # seconds from its first card to its last


class Flips:
    def __init__(self, players: int, resumed: bool) -> None:
        self._players, self._resumed = players, resumed
        self._began_at = -math.inf
        self._size = 0  # of the latest flip
        self._single: list[Piece] = []

    def count(self, t: float, arrived: list[Piece]) -> list[Piece]:
        """The cards of a flip that begins now: two new ones close together. Stragglers join theirs."""
        if arrived and self._resumed:  # what a resumed game sees first was flipped long ago
            self._resumed, self._began_at, self._size = False, t, 0
        if t - self._began_at < (_FLIP_LASTS if self._size < self._players else _FLIP_LASTS / 2):
            self._size += len(arrived)
            return []
        self._single = [
            piece for piece in self._single if t - piece.sighting.born < 2 * _FLIP_LASTS
        ] + arrived
        if not arrived or len(self._single) < min(2, self._players):
            return []
        flip, self._single = self._single, []
        self._began_at, self._size = t, len(flip)
        return flip

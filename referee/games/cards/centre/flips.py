"""Tells a flip from single cards that turn up."""

import math

from referee.games.cards.centre.pieces import Piece
from referee.games.cards.centre.stays import TOGETHER

_FLIP_WAITS = 6.0  # seconds from its first card until the slowest player has added theirs


class Flips:
    def __init__(self, players: int, resumed: bool) -> None:
        self._players, self._resumed = players, resumed
        self._began_at = -math.inf
        self.lacking = 0  # cards of the latest flip that were not seen
        self._single: list[Piece] = []

    def count(self, t: float, arrived: list[Piece]) -> list[Piece]:
        """The cards of a flip that begins now, which takes two. Latecomers join the flip that lacks them."""
        if arrived and self._resumed:  # what a resumed game sees first was flipped long ago
            self._resumed, self._began_at = False, t
        waiting = self.lacking if t - self._began_at < _FLIP_WAITS else 0
        joining = len(arrived) if t - self._began_at < TOGETHER / 2 else min(waiting, len(arrived))
        self.lacking = max(self.lacking - len(arrived), 0)
        self._single = [p for p in self._single if t - p.sighting.born < _FLIP_WAITS] + arrived[joining:]
        if len(self._single) < min(2, self._players):
            return []
        flip, self._single = self._single, []
        self._began_at, self.lacking = t, max(self._players - len(flip), 0)
        return flip

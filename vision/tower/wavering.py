"""Notices a count of levels that will not settle.

Every other question waits for one state to last, or for a record of handwork that new walls wipe. A count
that goes to and fro gives them neither, so this keeps its own clock, from when the hands left.
"""

import math
from dataclasses import dataclass

_TOO_LONG = 3.5  # seconds of wavering; one stray measurement or a passer-by is over sooner
_CALM = 1.5  # seconds of agreement that end it


@dataclass
class Wavering:
    """For the time after one visit of the hands."""

    _since: float = math.inf
    _last: float = -math.inf
    _looks: int = 0
    _shrunk: int = 0  # those that found less than had stood

    @property
    def lasts(self) -> bool:
        return self._last - self._since > _TOO_LONG

    @property
    def mostly_shrunk(self) -> bool:
        return 2 * self._shrunk > self._looks

    def note(self, t: float, firm: bool, shrunk: bool) -> None:
        if not firm:
            self._since, self._last = min(self._since, t), t
        elif t - self._last > _CALM:
            self._since, self._looks, self._shrunk = math.inf, 0, 0
        if not self.lasts:  # the question must not waver too
            self._looks, self._shrunk = self._looks + 1, self._shrunk + shrunk

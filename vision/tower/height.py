"""Turns the last few measurements of a tower into one height."""

from collections import deque
from dataclasses import dataclass, replace
from statistics import fmean, median_low
from typing import NamedTuple

from vision.tower.storeys import Tower

_OUTVOTED, _AVERAGED = 3, 5  # measurements that decide the levels, and the ceiling


class Count(NamedTuple):
    levels: int = 0
    storeys: int = 0  # one fewer, if the highest level has no ceiling

    @property
    def bare_walls(self) -> bool:
        return self.levels > self.storeys


@dataclass(frozen=True)
class Height:
    levels: int
    roof: float  # logit that the highest level has its ceiling
    since: float  # when it came to look like this
    most: int  # levels, in any recent measurement
    firm: bool = False  # the last few all found this many

    def count(self, roofed: bool) -> Count:
        return Count(self.levels, self.levels if roofed else max(self.levels - 1, 0))


class Heights:
    def __init__(self) -> None:
        self._recent: deque[Height] = deque(maxlen=_AVERAGED)
        self.now: Height | None = None

    @property
    def settled(self) -> bool:
        """Whether measuring again would be a waste, while nothing moves."""
        return len(self._recent) == _AVERAGED and len({_kind(height) for height in self._recent}) == 1

    def forget(self) -> None:
        """Hands have been at it."""
        self._recent.clear()
        self.now = None

    def add(self, tower: Tower | None, still_since: float) -> None:
        levels, roof = (tower.levels, tower.roof) if tower else (0, 0.0)
        self._recent.append(Height(levels, roof, still_since, levels))
        if len(self._recent) < _OUTVOTED - 1:
            return
        levels = median_low(height.levels for height in list(self._recent)[-_OUTVOTED:])
        alike = [height for height in self._recent if height.levels == levels]
        mean = Height(
            levels, fmean(height.roof for height in alike), still_since, max(h.levels for h in self._recent)
        )
        unchanged = self.now is not None and _kind(self.now) == _kind(mean)
        first = self.now if unchanged else next((h for h in alike if _kind(h) == _kind(mean)), mean)
        firm = all(height.levels == levels for height in list(self._recent)[-_OUTVOTED:])
        self.now = replace(mean, since=(first or mean).since, firm=firm)


def _kind(height: Height) -> tuple[int, bool]:
    return height.levels, height.roof > 0

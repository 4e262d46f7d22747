"""Turns the last few measurements of a tower into one height."""

from collections import deque
from dataclasses import dataclass
from statistics import fmean, median_low
from typing import NamedTuple

from models.networks import threshold
from vision.tower.storeys import Tower

_OUTVOTED, _AVERAGED = 3, 5  # measurements that decide the levels, and the ceiling


class Count(NamedTuple):
    levels: int = 0
    storeys: int = 0  # one fewer, if the highest level has no ceiling

    @property
    def bare_walls(self) -> bool:
        return self.levels > self.storeys


class _Measurement(NamedTuple):
    levels: int
    roof: float  # logit that the highest level has its ceiling
    since: float  # when it came to look like this


@dataclass(frozen=True)
class Height:
    """What the last few measurements agree on."""

    levels: int
    roof: float
    since: float
    most: int  # levels, in any of them
    firm: bool  # the last three all found this many

    def count(self, roofed: bool) -> Count:
        return Count(self.levels, self.levels if roofed else max(self.levels - 1, 0))


class Heights:
    def __init__(self) -> None:
        self._recent: deque[_Measurement] = deque(maxlen=_AVERAGED)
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
        self._recent.append(_Measurement(levels, roof, still_since))
        if len(self._recent) < _OUTVOTED - 1:
            return
        votes = [each.levels for each in self._recent][-_OUTVOTED:]
        levels = median_low(votes)
        alike = [each for each in self._recent if each.levels == levels]
        mean = _Measurement(levels, _roof([each.roof for each in alike]), still_since)
        since = next((h.since for h in (self.now, *alike) if h and _kind(h) == _kind(mean)), still_since)
        most = max(each.levels for each in self._recent)
        self.now = Height(levels, mean.roof, since, most, len(set(votes)) == 1)


def _roof(logits: list[float]) -> float:
    """The mean, unless the last two have leapt: then a hand that went unseen has laid the ceiling."""
    earlier, last = logits[:-2], logits[-2:]
    return fmean(last if earlier and min(last) - max(earlier) > threshold("ceiling_leap") else logits)


def _kind(height: Height | _Measurement) -> tuple[int, bool]:
    return height.levels, height.roof > 0

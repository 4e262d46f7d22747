"""Bounds the work that one picture may cost. It counts steps and not time, so every machine reads alike."""

from dataclasses import dataclass, field

import numpy as np

from models.networks import threshold
from vision.flatten import Shape

# What each step is worth. One ResNet-18 pass is about 180.
FINDER_PIXEL = 0.0005
OUTLINE, SNAP, READING = 5, 6, 6
POSE, ROUGH_WEIGHING, COMPARISON, NAMING = 2, 4, 7, 5

_FOR_A_PICTURE = 1300
# A picture gets more for each card beyond a few, and beyond a dozen somewhat less for each.
_CARDS, _FURTHER = (8, 12, 120), (0, 1700, 13600)
_EARLY = 0.45  # of it all; what seldom helps is only tried before this much is spent
_ON_A_CHANCE = 0.12  # of it all may go to searches that find nothing; a better outline helps more often


@dataclass
class Budget:
    limit: float = _FOR_A_PICTURE
    spent: float = 0
    _further: float = 0
    _wasted: float = 0
    _in_vain: list[tuple[Shape, float]] = field(default_factory=list)

    def spend(self, work: float) -> None:
        self.spent += work

    def affords(self, work: float = 0) -> bool:
        return self.spent + work < self.limit

    def affords_a_long_shot(self) -> bool:
        return self.spent < _EARLY * self.limit

    def allow_for(self, cards: int) -> None:
        more = max(float(np.interp(cards, _CARDS, _FURTHER)) - self._further, 0)
        self._further += more
        self.limit += more

    def searched_in_vain(self, shape: Shape, likeness: float, work: float) -> None:
        self._in_vain.append((shape, likeness))
        self._wasted += work

    def affords_search(self, shape: Shape, likeness: float) -> bool:
        """For a taught picture that fits. A place is searched again only if the reader knows it better."""
        if likeness > threshold("familiar_likeness"):
            return self.affords()
        again = any(then >= likeness and shape.apart(old) < 0.3 for old, then in self._in_vain)
        return self.affords() and not again and self._wasted < _ON_A_CHANCE * self.limit

"""Where on the table cards are flipped, and where the piles lie."""

import math
from collections import deque

import cv2
import numpy as np

from models.arrays import Floats, Points
from vision.flatten import Shape

_ON_A_PILE = 0.6  # card sizes between the middles of two cards of one pile
_MOST_SPOTS, _MOST_PILES = 80, 24


class Ground:
    """Positions are kept as they were in the first frame, so that a bumped camera does not move them."""

    def __init__(self) -> None:
        self.drift: Floats = np.eye(3)  # from the first frame to the present one
        self.piles: deque[Points] = deque(maxlen=_MOST_PILES)
        self._spots: deque[Points] = deque(maxlen=_MOST_SPOTS)

    def add_flip(self, shape: Shape) -> None:
        self._spots.append(self._at_first(shape).centre)

    def add_pile(self, shape: Shape) -> None:
        if not self.on_pile(shape):
            self.piles.append(self._at_first(shape).centre)

    def clear_pile(self, shape: Shape) -> None:
        first = self._at_first(shape)
        self.piles = deque((pile for pile in self.piles if not _on(first, pile)), _MOST_PILES)

    def on_pile(self, shape: Shape) -> bool:
        first = self._at_first(shape)
        return any(_on(first, pile) for pile in self.piles)

    def outside(self, shape: Shape) -> float:
        """By how many card sizes it lies outside the part of the table where cards were flipped."""
        first = self._at_first(shape)
        if len(self._spots) < 3:
            return min((math.dist(first.centre, spot) for spot in self._spots), default=0.0) / first.size
        hull = cv2.convexHull(np.array(self._spots, np.float32))
        return -cv2.pointPolygonTest(hull, first.centre.tolist(), True) / first.size

    def _at_first(self, shape: Shape) -> Shape:
        return shape.moved(np.linalg.inv(self.drift))


def _on(shape: Shape, pile: Points) -> bool:
    return math.dist(shape.centre, pile) < _ON_A_PILE * shape.size

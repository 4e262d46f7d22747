"""The one frame of reference: where things are on the table, however the camera moves or turns.

Its origin is the middle of the game's first picture, and its unit that picture's height.
"""

import math
from collections import deque

import cv2
import numpy as np

from models.arrays import Floats, Points
from vision.flatten import Shape
from vision.hands.reaches import Arm, side_of

_ONE_PLACE = 0.6  # card sizes between the middles of two cards of one pile
_MOST_SPOTS, _MOST_PILES = 80, 24
_SHOULDER = 1.1  # picture heights from its middle, where a side is taken over to another frame


def centred(size: tuple[int, int]) -> Floats:
    """From a picture's pixels to a table that lies just as the picture does."""
    width, height = size
    return np.array([[1 / height, 0, -width / height / 2], [0, 1 / height, -0.5], [0, 0, 1]])


def moved(points: Points, change: Floats) -> Points:
    return np.asarray(points @ change[:2, :2].T + change[:2, 2])


class Ground:
    def __init__(self) -> None:
        self.to_table: Floats = np.eye(3)  # from the present picture's pixels
        self._size = (1, 1)
        self._sides: Floats = np.eye(3)  # from the present picture, centred, to the table
        self._first: Floats = np.eye(3)  # the same, before the bumps of this view
        self._piles: deque[Points] = deque(maxlen=_MOST_PILES)
        self._spots: deque[Points] = deque(maxlen=_MOST_SPOTS)

    def place(self, to_table: Floats, size: tuple[int, int], drift: Floats) -> None:
        self._size, self._first = size, to_table @ drift
        self.follow(drift)

    def follow(self, drift: Floats) -> None:
        self.to_table = self._first @ np.linalg.inv(drift)
        self._sides = self.to_table @ np.linalg.inv(centred(self._size))

    def forget_places(self) -> None:
        self._piles.clear()
        self._spots.clear()

    def arm(self, seen: Arm) -> Arm:
        """With its side on the table."""
        return Arm(_turned(seen.side, self._sides), seen.colours)

    def side_in_picture(self, side: float) -> float:
        return _turned(side, np.linalg.inv(self._sides))

    def add_spot(self, shape: Shape) -> None:
        """A card in play lies here. All shapes below are on the table."""
        self._spots.append(shape.centre)
        self._piles = deque((p for p in self._piles if _apart(shape, p) > _ONE_PLACE), _MOST_PILES)

    def add_pile(self, shape: Shape) -> None:
        if self.to_a_pile(shape) > _ONE_PLACE / 2:
            self._piles.append(shape.centre)

    def to_a_pile(self, shape: Shape) -> float:
        """In card sizes."""
        return min((_apart(shape, pile) for pile in self._piles), default=math.inf)

    def outside(self, shape: Shape) -> float:
        """By how many card sizes it lies outside the part of the table where cards have been in play."""
        if len(self._spots) < 3:
            return min((_apart(shape, spot) for spot in self._spots), default=0.0)
        hull = cv2.convexHull(np.array(self._spots, np.float32))
        return max(-cv2.pointPolygonTest(hull, shape.centre.tolist(), True) / shape.size, 0.0)


def _apart(shape: Shape, point: Points) -> float:
    return math.dist(shape.centre, point) / shape.size


def _turned(side: float, change: Floats) -> float:
    way = np.array([math.sin(math.radians(side)), -math.cos(math.radians(side))])
    return side_of(moved(way * _SHOULDER, change))

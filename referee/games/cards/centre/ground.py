"""The one frame of reference: where things are on the table, however the camera moves or turns.

Its origin is the middle of the game's first picture, and its unit that picture's height.
"""

import math

import numpy as np

from models.arrays import Floats
from vision.hands.reaches import Arm, side_of

_SHOULDER = 1.1  # picture heights from its middle, where a side is taken over to another frame


def centred(size: tuple[int, int]) -> Floats:
    """From a picture's pixels to a table that lies just as the picture does."""
    width, height = size
    return np.array([[1 / height, 0, -width / height / 2], [0, 1 / height, -0.5], [0, 0, 1]])


class Ground:
    def __init__(self) -> None:
        self.to_table: Floats = np.eye(3)  # from the present picture's pixels
        self._size = (1, 1)
        self._sides: Floats = np.eye(3)  # from the present picture, centred, to the table
        self._first: Floats = np.eye(3)  # the same, before the bumps of this view

    def place(self, to_table: Floats, size: tuple[int, int], drift: Floats) -> None:
        self._size, self._first = size, to_table @ drift
        self.follow(drift)

    def follow(self, drift: Floats) -> None:
        self.to_table = self._first @ np.linalg.inv(drift)
        self._sides = self.to_table @ np.linalg.inv(centred(self._size))

    def arm(self, seen: Arm) -> Arm:
        """With its side on the table."""
        return Arm(_turned(seen.side, self._sides), seen.colours)

    def side_in_picture(self, side: float) -> float:
        return _turned(side, np.linalg.inv(self._sides))


def _turned(side: float, change: Floats) -> float:
    x, y = _SHOULDER * math.sin(math.radians(side)), -_SHOULDER * math.cos(math.radians(side))
    return side_of(change @ (x, y, 1))

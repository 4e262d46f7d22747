"""Where a card lies in the small maps of arms and movement."""

import cv2
import numpy as np

from models.arrays import Image, Mask, Points


class Footprint:
    """A convex part of the maps, given by its outline in their pixels."""

    def __init__(self, outline: Points, shape: tuple[int, ...]) -> None:
        self._points = points = np.rint(outline).astype(np.int32)
        x, y, width, height = cv2.boundingRect(points)
        left, top = min(max(x, 0), shape[1] - 1), min(max(y, 0), shape[0] - 1)
        right, bottom = min(max(x + width, left + 1), shape[1]), min(max(y + height, top + 1), shape[0])
        self._box = np.s_[top:bottom, left:right]
        blank = np.zeros((bottom - top, right - left), np.uint8)
        self._inside = cv2.fillConvexPoly(blank, points - [left, top], (1,))
        self.area = cv2.countNonZero(self._inside)

    def count(self, mask: Mask) -> int:
        return int(np.count_nonzero(mask[self._box] & self._inside))

    def share(self, mask: Mask) -> float:
        """How much of it (0-1) is marked in a map of zeros and ones."""
        return self.count(mask) / max(self.area, 1)

    def pixels(self, picture: Image, where: Mask | None = None) -> Image:
        """Its pixels in a row; with `where`, only those that are marked there."""
        return np.asarray(
            picture[self._box][(self._inside if where is None else self._inside & where[self._box]) > 0]
        )

    def fill(self, mask: Mask, value: int) -> None:
        cv2.fillConvexPoly(mask, self._points, (value,))

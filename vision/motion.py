"""The cheap witness: what moved since the last frame, and what differs from the settled table."""

import cv2
import numpy as np

from models.arrays import Image, Mask, Points

WIDTH = 320
_MOVED, _CHANGED = 14, 17  # grey levels
_MIN_MOVED = 12  # pixels
_EVERYWHERE = 0.55  # a change over this much of the picture is the light or the camera
_SPECKS = np.ones((2, 2), np.uint8)


def _difference(a: Image, b: Image) -> Mask:
    blue, green, red = cv2.split(cv2.absdiff(a, b))
    return cv2.max(cv2.max(blue, green), red)


class Motion:
    """Works on small copies of the frames; `scale` takes frame pixels to theirs."""

    def __init__(self, frame: Image) -> None:
        self.scale = min(1.0, WIDTH / max(frame.shape[:2]))
        self._size = (max(2, round(frame.shape[1] * self.scale)), max(2, round(frame.shape[0] * self.scale)))
        self.small = self._shrink(frame)
        self._grey = self._looked_at = cv2.cvtColor(self.small, cv2.COLOR_BGR2GRAY)
        self._table = self.small.copy()
        self.moving: Mask = np.zeros_like(self._grey)
        self.stirring = False  # something moved since the frame before
        self.differs = True  # something differs from the frame that was last looked at

    def _shrink(self, frame: Image) -> Image:
        return cv2.resize(frame, self._size, interpolation=cv2.INTER_LINEAR)

    def see(self, frame: Image) -> None:
        self.small = self._shrink(frame)
        grey = cv2.blur(cv2.cvtColor(self.small, cv2.COLOR_BGR2GRAY), (3, 3))
        self.moving = cv2.threshold(cv2.absdiff(grey, self._grey), _MOVED, 255, cv2.THRESH_BINARY)[1]
        self.stirring = cv2.countNonZero(self.moving) >= _MIN_MOVED
        if not self.differs:
            drift = cv2.threshold(cv2.absdiff(grey, self._looked_at), _MOVED, 255, cv2.THRESH_BINARY)[1]
            self.differs = cv2.countNonZero(drift) >= _MIN_MOVED
        self._grey = grey

    def looked(self) -> None:
        self._looked_at, self.differs = self._grey, False

    def changed(self) -> tuple[Mask, bool]:
        """Where the picture differs from the settled table, and whether that is nearly everywhere."""
        # Cameras change their exposure when an arm comes in; undo that before comparing.
        now, before = (
            picture[::8, ::8].reshape(-1, 3).astype(np.float32) + 4 for picture in (self.small, self._table)
        )
        gains = np.median(now / before, axis=0)
        if np.abs(gains - 1).max() > 0.02:
            self._table = cv2.transform(self._table, np.diag(gains))
        limit = np.clip(_CHANGED * float(now.mean()) / 90, 9, _CHANGED + 5)
        mask = cv2.threshold(_difference(self.small, self._table), limit, 1, cv2.THRESH_BINARY)[1]
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _SPECKS)
        return mask, cv2.countNonZero(mask) > _EVERYWHERE * mask.size

    def settle(self, except_for: Mask | None = None) -> None:
        """Take the present picture as the table, except under arms and where it still moves."""
        if except_for is None:
            self._table = self.small.copy()
        else:
            busy = cv2.dilate(except_for | self.moving, np.ones((7, 7), np.uint8))
            cv2.copyTo(self.small, (busy == 0).view(np.uint8), self._table)

    def share(self, mask: Mask, outline: Points) -> float:
        """How much (0-1) of an outline in frame pixels is marked in a small map."""
        points = np.round(outline * self.scale).astype(np.int32)
        left, top = np.maximum(points.min(axis=0), 0)
        right, bottom = np.maximum(points.max(axis=0) + 1, 0)
        part = mask[top:bottom, left:right]
        if not part.size or not part.any():
            return 0.0
        inside = cv2.fillConvexPoly(np.zeros(part.shape, np.uint8), points - [left, top], (1,))
        return float(np.count_nonzero(inside * part) / max(1, np.count_nonzero(inside)))

"""The cheap witness: what moved since the last frame, and what differs from the settled table."""

import cv2
import numpy as np

from models.arrays import Image, Mask, Points

WIDTH = 320
_MOVED, _CHANGED = 14, 17  # grey levels
_MIN_MOVED = 12  # pixels
_EVERYWHERE = 0.55  # a change over this much of the picture is the light or the camera
_SWEEPING, _SHAKING = 0.008, 0.03  # shares of the picture that moved
_SPECKS = np.ones((2, 2), np.uint8)


def _difference(a: Image, b: Image) -> Mask:
    blue, green, red = cv2.split(cv2.absdiff(a, b))
    return cv2.max(cv2.max(blue, green), red)


def _smooth_grey(picture: Image) -> Mask:
    return cv2.blur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (3, 3))


class Motion:
    """Works on small copies of the frames; `scale` takes frame pixels to theirs."""

    def __init__(self, frame: Image) -> None:
        self.scale = min(1.0, WIDTH / max(frame.shape[:2]))
        self._size = (max(2, round(frame.shape[1] * self.scale)), max(2, round(frame.shape[0] * self.scale)))
        self.small = self._shrink(frame)
        self._grey = self._looked_at = _smooth_grey(self.small)
        self._table = self.small.copy()
        self.moving: Mask = np.zeros_like(self._grey)
        self.stirring = False  # something moved since the frame before
        self.sweeping = False  # a whole arm did
        self.shaking = False  # much of the picture did
        self._t = 0.0
        self._stirred = np.zeros_like(self._grey)  # since the last look
        self._stirred_at = np.full(self._grey.shape, -np.inf, np.float32)
        self.differs = True  # something differs from the frame that was last looked at

    def _shrink(self, frame: Image) -> Image:
        return cv2.resize(frame, self._size, interpolation=cv2.INTER_LINEAR)

    def see(self, t: float, frame: Image) -> None:
        self._t = t
        self.small = self._shrink(frame)
        grey = _smooth_grey(self.small)
        self.moving = cv2.threshold(cv2.absdiff(grey, self._grey), _MOVED, 1, cv2.THRESH_BINARY)[1]
        moved = cv2.countNonZero(self.moving)
        self.stirring, self.shaking = moved >= _MIN_MOVED, moved > _SHAKING * grey.size
        self.sweeping = moved > _SWEEPING * grey.size
        self._stirred |= self.moving
        if not self.differs:
            drift = cv2.threshold(cv2.absdiff(grey, self._looked_at), _MOVED, 1, cv2.THRESH_BINARY)[1]
            self.differs = cv2.countNonZero(drift) >= _MIN_MOVED
        self._grey = grey

    def looked(self) -> None:
        self._looked_at, self.differs = self._grey, False
        self._stirred_at[self._stirred > 0] = self._t
        self._stirred[:] = 0

    def stirred_within(self, seconds: float) -> Mask:
        return (self._stirred_at > self._t - seconds).view(np.uint8)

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

    def left_behind(self, card_px: float) -> bool:
        """Whether a change of about a card's size lies still, apart from any arm."""
        changed, _ = self.changed()
        for contour in cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            sized = 0.3 < width * height / (card_px * self.scale) ** 2 < 6
            middle = np.s_[y + height // 4 : y + height * 3 // 4 + 1, x + width // 4 : x + width * 3 // 4 + 1]
            if sized and not self.moving[middle].any():
                return True
        return False

    def shadows(self) -> Mask:
        """Where the settled table has only grown somewhat darker, in all colours alike."""
        dimmed = cv2.split(
            cv2.divide(cv2.add(self.small, (6, 6, 6, 0)), cv2.add(self._table, (6, 6, 6, 0)), scale=100)
        )
        least, most = (
            cv2.min(cv2.min(dimmed[0], dimmed[1]), dimmed[2]),
            cv2.max(cv2.max(dimmed[0], dimmed[1]), dimmed[2]),
        )
        return ((least > 52) & (most < 104) & (most - least < 16)).view(np.uint8)

    def settle(self, except_for: Mask) -> None:
        """Take the present picture as the table, except under arms and where it still moves."""
        busy = cv2.dilate(cv2.max(except_for, self.moving), np.ones((7, 7), np.uint8))
        cv2.copyTo(self.small, (busy == 0).view(np.uint8), self._table)

    def footprint(self, outline: Points) -> "Footprint":
        return Footprint(outline * self.scale, self.moving.shape)


class Footprint:
    """A convex part of the small maps."""

    def __init__(self, outline: Points, shape: tuple[int, ...]) -> None:
        points = np.round(outline).astype(np.int32)
        x, y, width, height = cv2.boundingRect(points)
        left, top = min(max(x, 0), shape[1] - 1), min(max(y, 0), shape[0] - 1)
        right, bottom = min(max(x + width, left + 1), shape[1]), min(max(y + height, top + 1), shape[0])
        self._box = np.s_[top:bottom, left:right]
        blank = np.zeros((bottom - top, right - left), np.uint8)
        self._inside = cv2.fillConvexPoly(blank, points - [left, top], (1,))
        self._area = max(1, cv2.countNonZero(self._inside))

    def share(self, mask: Mask) -> float:
        """How much of it (0-1) is marked in a map."""
        return cv2.countNonZero(mask[self._box] & self._inside) / self._area

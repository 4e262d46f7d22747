"""The table as it looks with no card and no arm on it."""

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask
from vision.footprint import Footprint
from vision.steady.picture import Steadied, hold

_LOG = np.log(np.arange(256, dtype=np.float32) + 10)
# In logarithms: how far a place may be from what it was and still be the same bare table.
_SHADOW, _HUE, _PATTERN = 0.75, 0.13, 0.13
_ALIKE = 0.75  # of a place's pixels must have a colour that the table around it has too
_SAME_COLOUR = 0.17


class BareTable:
    def __init__(self, picture: Steadied) -> None:
        self._picture: Image = picture.small.copy()
        self._known: Mask = np.zeros(picture.moving.shape, np.uint8)

    def shift(self, change: Floats) -> None:
        """`change` is in small pixels."""
        self._picture = hold(self._picture, np.linalg.inv(change), 0)
        self._known = cv2.warpAffine(
            self._known, change[:2], self._known.shape[::-1], flags=cv2.INTER_NEAREST
        )

    def learn(self, picture: Steadied, free: Mask) -> None:
        cv2.copyTo(picture.small, free, self._picture)
        self._known |= free

    def shows(self, picture: Steadied, place: Footprint, surroundings: Footprint, free: Mask) -> bool:
        """Whether a place looks as it did when it was bare, or else like the `free` table around it."""
        now = _logs(place.pixels(picture.small))
        if not len(now):
            return False
        if place.share(self._known) > 0.8:
            known = self._known
            ratios = _logs(place.pixels(picture.small, known)) - _logs(place.pixels(self._picture, known))
            typical = np.median(ratios, axis=0)
            pattern = np.percentile(np.abs(ratios - typical).max(axis=1), 85)
            noise = 2 * picture.noise / np.exp(now.mean())
            if abs(typical.mean()) < _SHADOW and np.ptp(typical) < _HUE and pattern < _PATTERN + noise:
                return True
        around = _logs(surroundings.pixels(picture.small, free))[::3]
        if len(around) < 4:
            return False
        nearest = np.abs(now[::4, None] - around).max(axis=2)
        # Several matches, so that the rim of a neighbouring card is not taken for the table's colour.
        return bool(((nearest < _SAME_COLOUR).mean(axis=1) > 0.08).mean() > _ALIKE)


def _logs(pixels: Image) -> Floats:
    return np.asarray(_LOG[pixels])

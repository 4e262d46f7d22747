"""The table as it looks with no card and no arm on it."""

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask
from vision.footprint import Footprint
from vision.steady.picture import Steadied, hold

_LOG = np.log(np.arange(256, dtype=np.float32) + 10)
# In logarithms: how far a place may be from what it was and still be the same bare table.
_SHADOW, _HUE, _PATTERN = 0.75, 0.13, 0.13
_MOSTLY_KNOWN = 0.6  # of a place must have been seen bare; its neighbours may have hidden the rest
_MISALIGNED = 0.6  # of a pattern's spread: what being one small pixel off does to it
_ALIKE = 0.75  # of a place's pixels must have a colour that the table around it has too
_SAME_COLOUR = 0.17


class BareTable:
    def __init__(self, picture: Steadied) -> None:
        self._picture: Image = picture.small.copy()
        self._known: Mask = np.zeros(picture.moving.shape, np.uint8)
        self._casts: Image = np.zeros_like(self._picture)  # of the lamp, when each pixel was learnt

    def shift(self, change: Floats) -> None:
        """`change` is in small pixels."""
        self._picture = hold(self._picture, np.linalg.inv(change), 0)
        self._casts = hold(self._casts, np.linalg.inv(change), 0)
        self._known = cv2.warpAffine(
            self._known, change[:2], self._known.shape[::-1], flags=cv2.INTER_NEAREST
        )

    def learn(self, picture: Steadied, free: Mask) -> None:
        cv2.copyTo(picture.small, free, self._picture)
        cv2.copyTo(cv2.repeat(_cast(picture)[None, None], *free.shape), free, self._casts)
        self._known |= free

    def as_before(self, picture: Steadied, place: Footprint) -> bool:
        """Whether a place looks as it did when it was bare."""
        if place.share(self._known) <= _MOSTLY_KNOWN:
            return False
        now = _logs(place.pixels(picture.small, self._known))
        then = _logs(place.pixels(self._picture, self._known))
        typical = np.median(now - then, axis=0)
        unlike = np.percentile(np.abs(now - then - typical).max(axis=1), 85)
        # A bold cloth never lines up exactly, so its own contrast is allowed for, as noise is.
        slack = 2 * picture.noise / np.exp(now.mean()) + _MISALIGNED * then.std(axis=0).max()
        lamp = _logs(_cast(picture)) - np.median(_logs(place.pixels(self._casts, self._known)), axis=0)
        hue = min(np.ptp(typical), np.ptp(typical - lamp))
        return bool(abs(typical.mean()) < _SHADOW and hue < _HUE + slack / 3 and unlike < _PATTERN + slack)

    def as_around(self, picture: Steadied, place: Footprint, surroundings: Footprint, free: Mask) -> bool:
        """Whether a place looks like the `free` table around it."""
        now = _logs(place.pixels(picture.small))
        around = _logs(surroundings.pixels(picture.small, free))[::3]
        if len(around) < 4 or not len(now):
            return False
        nearest = np.abs(now[::4, None] - around).max(axis=2)
        # Several matches, so that the rim of a neighbouring card is not taken for the table's colour.
        return bool(((nearest < _SAME_COLOUR).mean(axis=1) > 0.08).mean() > _ALIKE)


def _cast(picture: Steadied) -> Image:
    """The picture's typical colour, which changes when a lamp is switched."""
    return np.asarray(np.median(picture.small[::12, ::12].reshape(-1, 3), axis=0), np.uint8)


def _logs(pixels: Image) -> Floats:
    return np.asarray(_LOG[pixels])

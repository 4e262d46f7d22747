"""How the table looked, and whether a place still looks so under the present light."""

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask
from vision.footprint import Footprint
from vision.steady.changes import Changes, Layers, compare
from vision.steady.picture import Steadied

_LOG = np.log(np.arange(256, dtype=np.float32) + 10)
# In logarithms: how far a place may be from what it was and still be the same.
_SHADOW, _HUE, _PATTERN = 0.75, 0.13, 0.13
_SEAM = 0.04  # in logarithms; a smaller step in brightness is lost in a codec's noise
_MOSTLY_KNOWN = 0.6  # of a place must have been learnt; its neighbours may have hidden the rest
_MISALIGNED = 0.6  # of a pattern's spread: what being one small pixel off does to it
_ALIKE = 0.75  # of a place's pixels must have a colour that the table around it has too
_SAME_COLOUR = 0.17  # in logarithms


class Reference:
    """A small picture that is learnt part by part. `known` marks the parts that have been."""

    def __init__(self, picture: Steadied) -> None:
        self.layers = picture.layers
        self.known: Mask = np.zeros_like(picture.moving)

    def shift(self, change: Floats, picture: Steadied) -> None:
        self.layers = Layers(picture.carried(self.layers.picture, change))
        self.known = picture.carried(self.known, change)

    def changes(self, picture: Steadied) -> Changes:
        return compare(self.layers, picture.layers)

    def relit(self, gains: Floats) -> Image:
        return cv2.transform(self.layers.picture, np.diag(gains))

    def learn(self, picture: Steadied, where: Mask, gains: Floats) -> bool:
        """The rest follows the lamp by `gains` if a seam would show otherwise. Tells whether it did."""
        follows = bool(np.abs(np.log(gains)).max() > _SEAM)
        rest = self.relit(gains) if follows else self.layers.picture.copy()
        self.layers, self.known = Layers(cv2.copyTo(picture.small, where, rest)), self.known | where
        return follows

    def knows(self, place: Footprint) -> bool:
        return place.share(self.known) > _MOSTLY_KNOWN

    def as_before(self, picture: Steadied, place: Footprint, free: Mask, gains: Floats) -> bool:
        """Whether the `free` part of a place looks as it did. `gains` are the lamp's since then."""
        usable = self.known & free
        if place.share(usable) <= _MOSTLY_KNOWN:
            return False
        now, then = (_LOG[place.pixels(small, usable)] for small in (picture.small, self.layers.picture))
        typical = np.median(now - then, axis=0)
        unlike = np.percentile(np.abs(now - then - typical).max(axis=1), 85)
        # A bold cloth never lines up exactly, so its own contrast is allowed for, as noise is.
        slack = 2 * picture.noise / np.exp(now.mean()) + _MISALIGNED * then.std(axis=0).max()
        hue = min(np.ptp(typical), np.ptp(typical - np.log(gains)))
        return bool(abs(typical.mean()) < _SHADOW and hue < _HUE + slack / 3 and unlike < _PATTERN + slack)


def as_around(pixels: Image, around: Image) -> bool:
    """Whether the pixels of a place have the colours of those around it."""
    nearest = np.abs(_LOG[pixels[::4, None]] - _LOG[around[::3]]).max(axis=2)
    # Several matches, so that the rim of a neighbouring card is not taken for the table's colour.
    return len(around) > 9 and bool(((nearest < _SAME_COLOUR).mean(axis=1) > 0.08).mean() > _ALIKE)

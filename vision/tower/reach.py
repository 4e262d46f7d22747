"""Tells whether an arm reaches for the tower, with the hand model of the card game."""

import numpy as np

from models.arrays import Mask, Points
from models.networks import STOREY
from vision.hands.arms import Arms
from vision.steady.picture import Steadied
from vision.tower.storeys import Tower
from vision.tracking.attention import windows

# In storeys. The tower itself is left out of the band, because it slides and grows.
_BAND, _BEYOND = (1.3, 4.3), (4.3, 5.8)  # from its middle line
_THINNEST, _A_BODY = 0.45, 4.5  # the thickness of an arm lies between these
_A_HAND = 0.8  # squared
_CROSSING = 0.8  # of a band's width


def reaching_at(arms: Arms, picture: Steadied, tower: Tower, unlike: Mask) -> float | None:
    """The frame's row at which an arm meets the tower. It is sought among what is `unlike` the backdrop."""
    rows = (_from_one_side(arms, picture, tower, unlike, side) for side in (-1, 1))
    return next((row for row in rows if row is not None), None)


def _from_one_side(arms: Arms, picture: Steadied, tower: Tower, unlike: Mask, side: int) -> float | None:
    unit, band = tower.storey * picture.scale, picture.part(_beside(tower, side, _BAND, 3, 0.6))
    changed = unlike[band]
    thickness = changed.sum(axis=0) / unit
    if not changed.size or np.mean(thickness > _THINNEST) < _CROSSING or np.median(thickness) > _A_BODY:
        return None
    # Fallen cards can cross the band too, but an arm goes on past it, and above the table.
    beyond = unlike[picture.part(_beside(tower, side, _BEYOND, 6, -0.3))]
    if beyond.shape[1] > unit and np.mean(beyond.sum(axis=0) > _THINNEST * unit) < _CROSSING:
        return None
    place = _beside(tower, side, (0, _BAND[1]), 0, 0)
    place[:, 1] = (np.flatnonzero(changed.any(axis=1))[[0, -1]] + band[0].start) / picture.scale
    scale = STOREY / tower.storey  # a hand is three storeys long, which suits the model
    arms.look(picture, windows([place], scale, picture.frame.shape)[0], scale)
    ys, xs = np.nonzero(changed & arms.mask[band])
    if len(xs) < _A_HAND * unit**2:
        return None
    nearest = np.abs(xs - (xs.min() if side > 0 else xs.max())) < unit / 2
    return float(ys[nearest].mean() + band[0].start) / picture.scale


def _beside(tower: Tower, side: int, span: tuple[float, float], above: float, below: float) -> Points:
    corners = tower.around(0, above, below)
    corners[:, 0] = sorted(tower.top[0] + side * np.array(span) * tower.storey)
    return corners

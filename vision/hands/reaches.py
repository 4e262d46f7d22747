"""Tells from which side of the table an arm comes."""

import math
from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from models.arrays import Mask, Points
from rules.hands_up.seats import SAME_SIDE, apart
from vision.steady.picture import Steadied

_REMEMBERED = 3.0  # seconds
_RAYS = 120
# In card sizes from the place that is reached for: a hand lies up to the second, and a forearm to the third.
_FINGERS, _HAND, _FOREARM, _SHOULDER = 0.35, 1.3, 5.5, 10.0
_HOLE = 0.45  # card sizes; the inside of a plain sleeve can pass for a change of light
_ONE_ARM = 1.5 * SAME_SIDE  # degrees between two sightings of it, as it moves
_ALONG_THE_ARM = 0.68  # of a ray is marked; a wrist bends, and a sleeve may have the table's colour in places


class Reaches:
    """Keeps the last few maps of the arms, because it shows only afterwards that one took something."""

    def __init__(self) -> None:
        self._maps: deque[tuple[float, Mask]] = deque()
        self._scale = self._card = 1.0  # the card's size is in small pixels

    def note(self, picture: Steadied, arms: Mask, card_size: float) -> None:
        self._scale, self._card = picture.scale, card_size * picture.scale
        self._maps.append((picture.t, arms))
        while picture.t - self._maps[0][0] > _REMEMBERED:
            self._maps.popleft()

    def forget(self) -> None:
        self._maps.clear()

    def at(self, point: Points, since: float) -> list[tuple[float, list[float]]]:
        """For each look at which arms reached this far: its time, and their sides."""
        found = ((t, self._sides(arms, point * self._scale)) for t, arms in self._maps if t >= since)
        return [(t, sides) for t, sides in found if sides]

    def _sides(self, arms: Mask, point: Points) -> list[float]:
        """An arm is a direction in which the map is marked all the way out."""
        side = 2 * round(_HOLE * self._card / 2) + 1
        arms = np.asarray(cv2.morphologyEx(arms, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8)), np.uint8)
        angles = np.arange(_RAYS) * 2 * np.pi / _RAYS
        ways, steps = np.stack([np.sin(angles), -np.cos(angles)], 1), np.arange(_FINGERS, _FOREARM, 0.1)
        rays = (point + ways[:, None] * steps[:, None] * self._card).astype(np.float32)
        outside = 2
        along = cv2.remap(arms, rays[..., 0], rays[..., 1], cv2.INTER_NEAREST, borderValue=(outside,))
        marked, in_view = along == 1, (along != outside).sum(axis=1)
        hand = marked[:, steps < _HAND].mean(axis=1) > 0.5
        excess = np.where(hand, marked.sum(axis=1) / np.maximum(in_view, 1) - _ALONG_THE_ARM, 0).clip(0)
        if excess.all():
            return []
        order = np.roll(np.arange(_RAYS), -int(np.argmin(excess)))
        fans = (fan[1:] for fan in np.split(order, np.flatnonzero(excess[order] == 0)))
        middle = np.array(arms.shape[::-1]) / 2
        directions = (excess[fan] ** 2 @ ways[fan] for fan in fans if len(fan) > 1)
        shoulders = (point + way / np.hypot(*way) * _SHOULDER * self._card - middle for way in directions)
        return list(map(side_of, shoulders))


def side_of(shoulder: Points) -> float:
    """Of a point that is given from the middle of the picture."""
    return round(math.degrees(math.atan2(shoulder[0], -shoulder[1])) % 360, 1)


def distinct(sides: Iterable[float]) -> list[tuple[float, int]]:
    """One side for each arm among these sightings, with their number. The commonest comes first."""
    left, arms = list(sides), []
    while left:
        own = max(([other for other in left if apart(side, other) < _ONE_ARM] for side in left), key=len)
        arms.append((min(own, key=lambda side: sum(apart(side, other) for other in own)), len(own)))
        left = [side for side in left if side not in own]
    return arms

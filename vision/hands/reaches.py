"""Tells from which side of the table an arm comes."""

import math
import statistics
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask, Points
from rules.seats import SAME_SIDE, apart
from vision.steady.picture import Steadied

_REMEMBERED = 3.0  # seconds
# In card sizes from the place that is reached for: a hand lies up to the second, and a forearm to the third.
_FINGERS, _HAND, _FOREARM, _SHOULDER = 0.35, 1.3, 5.5, 10.0
_ANGLES = np.radians(np.arange(0, 360, 3))
_WAYS, _STEPS = np.stack([np.sin(_ANGLES), -np.cos(_ANGLES)], 1), np.arange(_FINGERS, _FOREARM, 0.1)
_RAYS = (_WAYS[:, None] * _STEPS[:, None]).astype(np.float32)
_IN_THE_HAND = int((_STEPS < _HAND).sum())  # steps
_SAMPLED = 5  # steps along the arm between two of its colours
_BLACK = 20.0  # grey levels added before taking logarithms
_OUTSIDE = 2  # the picture, beside a map's 0 and 1
_HOLE = 0.45  # card sizes; the inside of a plain sleeve can pass for a change of light
_ONE_ARM = 1.5 * SAME_SIDE  # degrees between two sightings of it, as it moves
_ALONG_THE_ARM = 0.68  # of a ray is marked; a wrist bends, and a sleeve may have the table's colour in places


@dataclass(frozen=True)
class Arm:
    side: float  # as in `rules.seats`
    # Logarithms of blue, green and red, less the light's, in steps from the hand up the sleeve.
    colours: tuple[tuple[float, ...], ...] = ()

    def unlike(self, other: "Arm") -> float | None:
        """A player's two arms come from different sides, but have one skin and one sleeve."""
        pairs = zip(self.colours, other.colours, strict=False)
        steps = [max(abs(b - B), abs(g - G), abs(r - R)) for (b, g, r), (B, G, R) in pairs]
        return statistics.median(steps) if steps else None


@dataclass(frozen=True, eq=False)
class _Look:
    t: float
    small: Image
    marked: Mask
    card: float  # its size in small pixels

    @cached_property
    def filled(self) -> Mask:
        kernel = np.ones((2 * round(_HOLE * self.card / 2) + 1,) * 2, np.uint8)
        return np.asarray(cv2.morphologyEx(self.marked, cv2.MORPH_CLOSE, kernel), np.uint8)

    @cached_property
    def light(self) -> Floats:
        levels = np.sort(self.small[::8, ::8].reshape(-1, 3).T, kind="stable")
        return np.asarray(np.log(levels[:, levels.shape[1] // 2] + _BLACK))

    def arms_at(self, point: Points) -> list[Arm]:
        """An arm is a direction in which the map is marked all the way out."""
        rays = cv2.transform(_RAYS, np.array([[self.card, 0, point[0]], [0, self.card, point[1]]]))
        along = cv2.remap(self.filled, rays, None, cv2.INTER_NEAREST, borderValue=(_OUTSIDE,))
        marked, in_view = along == 1, np.maximum((along != _OUTSIDE).sum(axis=1), 1)
        hand = 2 * marked[:, :_IN_THE_HAND].sum(axis=1) > _IN_THE_HAND
        excess = np.where(hand, marked.sum(axis=1) / in_view - _ALONG_THE_ARM, 0).clip(0)
        if excess.all():
            return []
        order, arms = np.roll(np.arange(len(_WAYS)), -int(np.argmin(excess))), []
        edges = np.flatnonzero(np.diff(excess[order] > 0, append=False)).reshape(-1, 2) + 1
        for fan in (order[first:past] for first, past in edges if past - first > 1):
            way = excess[fan] ** 2 @ _WAYS[fan]
            shoulder = point + way / np.hypot(*way) * _SHOULDER * self.card
            ray = int(np.argmax(_WAYS @ way))
            xs, ys = np.rint(rays[ray, : in_view[ray] : _SAMPLED]).astype(int).T
            pixels = self.small[ys.clip(0, len(self.small) - 1), xs.clip(0, self.small.shape[1] - 1)]
            middle = np.array(self.marked.shape[::-1]) / 2
            colours = np.log(pixels + _BLACK) - self.light
            arms.append(Arm(side_of(shoulder - middle), tuple(map(tuple, colours.round(2).tolist()))))
        return arms


class Reaches:
    """Keeps the last few maps of the arms, because it shows only afterwards that one took something."""

    def __init__(self) -> None:
        self._looks: deque[_Look] = deque()
        self._scale = 1.0

    def note(self, picture: Steadied, arms: Mask, card_size: float) -> None:
        self._scale = picture.scale
        self._looks.append(_Look(picture.t, picture.small, arms, card_size * picture.scale))
        while not 0 <= picture.t - self._looks[0].t <= _REMEMBERED:
            self._looks.popleft()

    def forget(self) -> None:
        self._looks.clear()

    def at(self, point: Points, since: float) -> tuple[float, list[Arm]]:
        """When the first arm reached this far, and each of the arms that did."""
        looks = (look for look in self._looks if look.t >= since)
        found = [(look.t, arm) for look in looks for arm in look.arms_at(point * self._scale)]
        return found[0][0] if found else since, [arm for arm, _ in distinct(arm for _, arm in found)]


def side_of(shoulder: Points) -> float:
    """Of a point that is given from the middle of the picture."""
    return round(math.degrees(math.atan2(shoulder[0], -shoulder[1])) % 360, 1) % 360


def distinct(sightings: Iterable[Arm]) -> list[tuple[Arm, int]]:
    """The most typical sighting of each arm, and how many there were. The commonest arm comes first."""
    left, arms = list(sightings), []
    while left:
        own = max(
            ([other for other in left if apart(arm.side, other.side) < _ONE_ARM] for arm in left), key=len
        )
        arms.append((min(own, key=lambda arm: sum(apart(arm.side, other.side) for other in own)), len(own)))
        left = [arm for arm in left if arm not in own]
    return arms

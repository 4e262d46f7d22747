"""Small things among the cards, whatever they look like. Each is a disc."""

import math
from dataclasses import dataclass
from functools import cached_property, reduce

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask, Points
from vision.flatten import Shape
from vision.look import grown
from vision.tracking.scene import Scene, disc

_SMALLEST, _LARGEST = 0.19, 0.5  # radii in card sizes; anything larger may be a card that was not found
_COMPACT = 0.42  # of the circle around it is filled
_AROUND = 5.0  # card sizes from the middle; a diamond that lies further off was only laid aside
_NEARBY = 0.6  # card sizes by which a thing may lie beside its old place
_USUAL = 0.7  # card areas; a colour that covers more is the table's
_PLAIN, _FAINTEST_STEP = 0.93, 10  # the share of the table that sets its usual step, and grey levels
_NO_RIM = 0.02  # a step in logarithms
A_LITTLE, CLEARER = 1.3, 1.7  # ratios of two rims; the second tells any thing from none
_OTHER_HUE = 0.25  # in logarithms
_ON_A_CARD = 0.4  # of its place
_LOG = np.log(np.arange(256, dtype=np.float32) + 16)
_WAYS = np.array([[math.cos(angle), math.sin(angle)] for angle in np.arange(20) * math.tau / 20])
# From the logarithms of blue, green and red to cells of brightness and of two hues.
_LEVELS = 32
_TO_CELLS = np.array([[3.3, 3.3, 3.3, -26], [16, -16, 0, 16], [0, -16, 16, 16]], np.float32)
_THIN, _WIDE = (cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)) for side in (3, 7))


@dataclass(frozen=True, eq=False)
class Middle:
    """One look at the middle of the table."""

    scene: Scene
    cards: Mask
    ghosts: Mask  # of the cards that have left, which the backdrop may still show
    at: Points

    @cached_property
    def arms(self) -> Mask:
        """Whatever moves, and every change that is larger than cards can explain."""
        count, labels = cv2.connectedComponents(self._joined, ltype=cv2.CV_16U)
        areas = np.bincount(labels[self._joined > (self.cards | self.ghosts)], minlength=count)
        large: Mask = (areas > self.scene.card_area).astype(np.uint8).take(np.asarray(labels, np.uint16))
        return large | self.scene.picture.moving

    def changes(self) -> list[Shape]:
        """Where something small may have come or gone."""
        glints = self.scene.changed & (1 - (self.cards | grown(self.arms, 2)))  # all that shows of glass
        spread = self._joined | cv2.morphologyEx(grown(glints, 1), cv2.MORPH_CLOSE, _WIDE)
        solid, faint = self._things(self._joined), self._things(spread)
        return solid + [thing for thing in faint if all(self.apart(thing, s.centre) > 1 for s in solid)]

    def oddities(self) -> list[Shape]:
        """Small things in colours that the table does not have, or with the edges that give glass away."""
        picture, odd = self.scene.picture, np.zeros_like(self.cards)
        part = picture.around(self.at, _AROUND * self.scene.card_size)
        bare = (self.cards | grown(self.scene.changed | picture.moving, 1))[part] == 0
        cells, steps = _cells(picture.small[part]), _steps(picture.small[part])
        counts = np.bincount(cells[bare], minlength=_LEVELS**3).astype(np.float32)
        cube = cv2.boxFilter(counts.reshape((_LEVELS,) * 3), -1, (3, 3), normalize=False)
        usual = (cube + np.roll(cube, 1, axis=2) + np.roll(cube, -1, axis=2)).ravel()
        steepest = max(2 * float(np.quantile(steps[bare], _PLAIN)), _FAINTEST_STEP) if bare.any() else 255
        facets = (steps > steepest) & (grown(self.cards, 1)[part] == 0)
        odd[part] = (usual[cells] < _USUAL * self.scene.card_area) | facets
        return self._things(cv2.morphologyEx(odd & (1 - self.cards), cv2.MORPH_CLOSE, _THIN))

    def rim(self, thing: Shape, before: bool = False) -> float:
        """How clearly an edge runs all around it, now or in the backdrop. Light and patterns hardly count."""
        return float(self._rims(thing.centre[None], thing.size / 2, before)[0])

    def is_bare(self, thing: Shape) -> bool:
        scene = self.scene
        return scene.bare.as_before(scene.picture, scene.place(thing), 1 - self.cards, scene.arms.gains)

    def nudged(self, thing: Shape) -> Shape | None:
        """The thing that the backdrop shows here, if it still lies at or beside this place."""
        scene, radius = self.scene, thing.size / 2
        way = np.arange(-_NEARBY, _NEARBY, 0.08) * scene.card_size
        spots = thing.centre + np.stack(np.meshgrid(way, way), -1).reshape(-1, 2)
        now, before = self._rims(spots, radius, False), self._rims(spots, radius, True)
        own = (np.hypot(*(spots - thing.centre).T) < radius / 2) | (now > CLEARER * before)
        rims = now * own * (self._sampled(self.cards | self.arms, spots[None])[0] == 0)
        best = disc(spots[rims >= 0.85 * rims.max()].mean(axis=0), radius)
        clear = A_LITTLE * rims.max() > self.rim(thing, before=True)
        return best if clear and self.has_colour(best, self.colour(thing, before=True)) else None

    def colour(self, thing: Shape, before: bool = False) -> Floats:
        pixels = self.scene.place(thing, 0.7).pixels(
            self.scene.arms.backdrop if before else self.scene.picture.small
        )
        return np.asarray(_LOG[pixels].sum(axis=0) / max(len(pixels), 1))

    def has_colour(self, thing: Shape, colour: Floats) -> bool:
        off = self.colour(thing) - colour
        return bool(np.ptp(off) < _OTHER_HUE and abs(off.mean()) < 1.5 * _OTHER_HUE)

    def apart(self, thing: Shape, point: Points) -> float:
        return math.dist(thing.centre, point) / self.scene.card_size

    @cached_property
    def _joined(self) -> Mask:
        return np.asarray(cv2.morphologyEx(self.scene.changed, cv2.MORPH_CLOSE, _THIN), np.uint8)

    def _rims(self, centres: Points, radius: float, before: bool) -> Floats:
        scene = self.scene
        rays = _WAYS[:, None] * np.linspace(0.3 * radius, radius + 2 / scene.picture.scale, 6)[:, None]
        small = scene.arms.backdrop if before else scene.picture.small
        logs = _LOG[self._sampled(small, centres[:, None] + rays.reshape(-1, 2))].reshape(-1, len(_WAYS), 18)
        steepest = np.abs(logs[..., 6:] - logs[..., :-6]).max(axis=2)
        return np.asarray(np.sort(steepest)[:, len(_WAYS) // 3] + _NO_RIM)

    def _sampled(self, small: Image, points: Points) -> Image:
        at = ((points + 0.5) * self.scene.picture.scale - 0.5).astype(np.float32)
        return np.asarray(cv2.remap(small, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))

    def _things(self, mask: Mask) -> list[Shape]:
        """The nearest to the middle comes first."""
        solid, scale, things = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _THIN), self.scene.picture.scale, []
        for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            centre, radius = cv2.minEnclosingCircle(outline)
            sized = _SMALLEST < radius / scale / self.scene.card_size < _LARGEST
            if sized and cv2.contourArea(outline) > _COMPACT * math.pi * radius**2:
                things.append(disc((np.array(centre) + 0.5) / scale - 0.5, radius / scale))
        free = (thing for thing in things if self.apart(thing, self.at) < _AROUND and self._free(thing))
        return sorted(free, key=lambda thing: self.apart(thing, self.at))

    def _free(self, thing: Shape) -> bool:
        """What the picture's edge cuts off may be a player's fingertips."""
        scene, at = self.scene, thing.centre
        inside = min(*at, *(scene.picture.frame.shape[1::-1] - at)) > scene.card_size
        on_card = scene.place(thing, 1).share(self.cards) > _ON_A_CARD
        return inside and not on_card and not scene.place(thing, 1.4).count(self.arms)


def _steps(picture: Image) -> Mask:
    return reduce(cv2.max, cv2.split(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _THIN)))


def _cells(pixels: Image) -> np.typing.NDArray[np.int32]:
    cells = cv2.transform(cv2.LUT(pixels, _LOG), _TO_CELLS).clip(0, _LEVELS - 1).astype(np.int32)
    return np.asarray((cells[..., 0] * _LEVELS + cells[..., 1]) * _LEVELS + cells[..., 2])

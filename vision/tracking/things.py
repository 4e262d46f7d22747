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

_SMALLEST, _LARGEST = 0.15, 0.5  # radii in card sizes; anything larger may be a card that was not found
_COMPACT = 0.42  # of the circle around it is filled
_AROUND = 3.5  # card sizes from the middle, in which the table's own colours are counted
_NEARBY = 0.75  # card sizes by which a thing may lie beside its old place
_USUAL = 0.7  # card areas; a colour that covers more is the table's
_PLAIN, _FAINTEST_STEP = 0.93, 10  # the share of the table that sets its usual step, and grey levels
_SAME_PATTERN = 0.93  # a correlation
_OTHER_HUE = 0.25  # in logarithms
_MOSTLY, _ON_A_CARD = 0.5, 0.4  # shares of its place
_LOG = np.log(np.arange(256, dtype=np.float32) + 16)
# From the logarithms of blue, green and red to cells of brightness and of two hues.
_LEVELS = 32
_TO_CELLS = np.array([[3.3, 3.3, 3.3, -26], [16, -16, 0, 16], [0, -16, 16, 16]], np.float32)
_THIN, _WIDE = (cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)) for side in (3, 7))


@dataclass(frozen=True, eq=False)
class Middle:
    """One look at the middle of the table."""

    scene: Scene
    cards: Mask  # also those that have only just left
    at: Points

    @cached_property
    def arms(self) -> Mask:
        """Whatever moves, and every change that is larger than cards can explain."""
        count, labels = cv2.connectedComponents(self._joined, ltype=cv2.CV_16U)
        areas = np.bincount(labels[self._joined > self.cards], minlength=count)
        large: Mask = (areas > self.scene.card_area).astype(np.uint8).take(np.asarray(labels, np.uint16))
        return large | self.scene.picture.moving

    def changes(self, farthest: float) -> list[Shape]:
        """Where something small has come or gone, within so many card sizes of the middle."""
        glints = self.scene.changed & (1 - (self.cards | grown(self.arms, 2)))  # all that shows of glass
        solid, spread = self._things(self._joined, farthest), self._joined | _joined_glints(glints)
        faint = (t for t in self._things(spread, farthest) if all(self.apart(t, s.centre) > 1 for s in solid))
        return [thing for thing in (*solid, *faint) if not self.only_relit(thing)]

    def oddities(self, farthest: float = math.inf) -> list[Shape]:
        """Small things in colours, or with edges, that the table does not have."""
        return self._things(
            cv2.morphologyEx(self._odd_now & (1 - self.cards), cv2.MORPH_CLOSE, _THIN), farthest
        )

    def odder(self, thing: Shape) -> float:
        """How much more of its place (0-1) is so odd than in the backdrop."""
        place = self.scene.place(thing, 0.8)
        return place.share(self._odd_now) - place.share(self._odd_before)

    def only_relit(self, thing: Shape) -> bool:
        """Whether its place shows the same pattern as before, under another lamp or in a shadow."""
        part = self.scene.picture.around(thing.centre, 0.6 * thing.size)
        before, now = self.scene.arms.backdrop[part], self.scene.picture.small[part]
        if not before.size or cv2.meanStdDev(before)[1].max() < 1:  # OpenCV finds an even patch like anything
            return False
        same = cv2.matchTemplate(now, before, cv2.TM_CCOEFF_NORMED)[0, 0] > _SAME_PATTERN
        return bool(same) and abs(self.odder(thing)) < _MOSTLY  # a bold card's edge outweighs a glass thing

    def colour(self, thing: Shape, before: bool = False) -> Floats:
        pixels = self.scene.place(thing, 0.7).pixels(
            self.scene.arms.backdrop if before else self.scene.picture.small
        )
        return np.asarray(_LOG[pixels].sum(axis=0) / max(len(pixels), 1))

    def has_colour(self, thing: Shape, colour: Floats, before: bool = False) -> bool:
        off = self.colour(thing, before) - colour
        return bool(np.ptp(off) < _OTHER_HUE and abs(off.mean()) < 1.5 * _OTHER_HUE)

    def lone_change(self, place: Shape, least: float) -> Shape | None:
        """What lies alone at or beside this place, on the bare table. An arm or a card reaches further."""
        scene = self.scene
        near = scene.cover([place], 1 + 2 * _NEARBY * scene.card_size / place.size)
        new = scene.bare.changes(scene.picture).mask & scene.bare.known & (1 - grown(self.cards, 1))
        new &= grown(scene.changed, 2) | scene.cover([place], 1)  # not the shadows that cards have long had
        count, labels = cv2.connectedComponents(_joined_glints(new))
        inside, outside = (
            np.bincount(labels[part > 0], minlength=count) for part in (new & near, new > near)
        )
        best = int(np.argmax(inside * (outside == 0)))
        if outside[best] or inside[best] <= least:
            return None
        centre, _ = cv2.minEnclosingCircle(cv2.findNonZero(new & (labels == best)))
        return disc((np.array(centre) + 0.5) / scene.picture.scale - 0.5, place.size / 2)

    def apart(self, thing: Shape, point: Points) -> float:
        return math.dist(thing.centre, point) / self.scene.card_size

    @cached_property
    def _joined(self) -> Mask:
        return np.asarray(cv2.morphologyEx(self.scene.changed, cv2.MORPH_CLOSE, _THIN), np.uint8)

    @cached_property
    def _table(self) -> tuple[tuple[slice, slice], Mask, float]:
        """Its part of the picture, which cells of colour it lacks, and the steepest step that it has."""
        picture = self.scene.picture
        part = picture.around(self.at, _AROUND * self.scene.card_size)
        bare = (self.cards | grown(self.scene.changed | picture.moving, 1))[part] == 0
        counts = np.bincount(_cells(picture.small[part])[bare], minlength=_LEVELS**3)
        cube = cv2.boxFilter(counts.astype(np.float32).reshape((_LEVELS,) * 3), -1, (3, 3), normalize=False)
        usual = (cube + np.roll(cube, 1, axis=2) + np.roll(cube, -1, axis=2)).ravel()
        step = 2 * float(np.quantile(_steps(picture.small[part])[bare], _PLAIN)) if bare.any() else math.inf
        return part, usual < _USUAL * self.scene.card_area, max(step, _FAINTEST_STEP)

    @cached_property
    def _odd_now(self) -> Mask:
        return self._odd_in(self.scene.picture.small)

    @cached_property
    def _odd_before(self) -> Mask:
        return self._odd_in(self.scene.arms.backdrop)

    def _odd_in(self, small: Image) -> Mask:
        """Glass has the table's colours, but on a plain table its edges give it away."""
        odd, (part, lacks, step) = np.zeros_like(self.cards), self._table
        facets = (_steps(small[part]) > step) & (grown(self.cards, 1)[part] == 0)
        odd[part] = lacks[_cells(small[part])] | facets
        return odd

    def _things(self, mask: Mask, farthest: float) -> list[Shape]:
        """The nearest to the middle comes first."""
        solid, scale, things = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _THIN), self.scene.picture.scale, []
        for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            centre, radius = cv2.minEnclosingCircle(outline)
            sized = _SMALLEST < radius / scale / self.scene.card_size < _LARGEST
            if sized and cv2.contourArea(outline) > _COMPACT * math.pi * radius**2:
                things.append(disc((np.array(centre) + 0.5) / scale - 0.5, radius / scale))
        free = (thing for thing in things if self.apart(thing, self.at) < farthest and self._free(thing))
        return sorted(free, key=lambda thing: self.apart(thing, self.at))

    def _free(self, thing: Shape) -> bool:
        on_card = self.scene.place(thing, 1).share(self.cards) > _ON_A_CARD
        return not on_card and not self.scene.place(thing, 1.4).count(self.arms)


def _joined_glints(glints: Mask) -> Mask:
    return np.asarray(cv2.morphologyEx(grown(glints, 1), cv2.MORPH_CLOSE, _WIDE), np.uint8)


def _steps(picture: Image) -> Mask:
    return reduce(cv2.max, cv2.split(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _THIN)))


def _cells(pixels: Image) -> np.typing.NDArray[np.int32]:
    cells = cv2.transform(cv2.LUT(pixels, _LOG), _TO_CELLS).clip(0, _LEVELS - 1).astype(np.int32)
    return np.asarray((cells[..., 0] * _LEVELS + cells[..., 1]) * _LEVELS + cells[..., 2])

"""Small things among the cards, whatever they look like."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask, Points
from vision.flatten import Shape
from vision.footprint import Footprint
from vision.look import grown
from vision.steady.picture import Steadied
from vision.steady.reference import Reference
from vision.tracking.tracks import footprint

_SMALLEST, _LARGEST = 0.15, 0.5  # radii in card sizes; anything larger may be a card that was not found
_COMPACT = 0.42  # of the circle around it is filled
_AROUND = 3.5  # card sizes from the middle, in which the table's own colours are counted
_NEARBY = 0.75  # card sizes by which a thing may lie beside its old place
_USUAL = 0.7  # card areas; a colour that covers more is the table's
_PLAIN, _FAINTEST_STEP = 0.93, 10  # the share of the table that sets its usual step, and grey levels
_SAME_PATTERN, _SLID_PATTERN = 0.93, 0.7  # correlations; a thing that slides also turns, on other cloth
_OTHER_HUE = 0.25  # in logarithms
_FRESH, _MOSTLY, _ON_A_CARD = 0.1, 0.5, 0.4  # shares of its place
_LOG = np.log(np.arange(256, dtype=np.float32) + 16)
# From the logarithms of blue, green and red to cells of brightness and of two hues.
_LEVELS = 32
_TO_CELLS = np.array([[3.3, 3.3, 3.3, -26], [16, -16, 0, 16], [0, -16, 16, 16]], np.float32)
_THIN, _WIDE = (cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)) for side in (3, 7))


@dataclass(frozen=True, eq=False)
class Thing:
    at: Points  # frame pixels
    radius: float

    def footprint(self, picture: Steadied, size: float = 1.0) -> Footprint:
        return footprint(picture, disc(self.at, self.radius), size)


def disc(at: Points, radius: float) -> Shape:
    return Shape(np.array([[radius, 0, at[0]], [0, radius, at[1]], [0, 0, 1]]), square=False)


@dataclass(frozen=True, eq=False)
class Middle:
    """One look at the middle of the table. The masks have the size of the small picture."""

    picture: Steadied
    backdrop: Image
    changed: Mask  # unlike the backdrop
    card_shapes: Sequence[Shape]  # also of cards that have only just left
    card_size: float
    at: Points

    @cached_property
    def cards(self) -> Mask:
        mask = np.zeros_like(self.changed)
        for shape in self.card_shapes:
            cv2.fillConvexPoly(mask, _outline(shape, self.picture.scale), (1,))
        return mask

    @cached_property
    def arms(self) -> Mask:
        """Whatever moves, and every change that is larger than cards can explain."""
        count, labels = cv2.connectedComponents(self._joined, ltype=cv2.CV_16U)
        areas = np.bincount(labels[self._joined > self.cards], minlength=count)
        large: Mask = (areas > self._card_area).astype(np.uint8).take(np.asarray(labels, np.uint16))
        return large | self.picture.moving

    def changes(self, farthest: float) -> list[Thing]:
        """Where something small has come or gone, within so many card sizes of the middle."""
        glints = self.changed & (1 - (self.cards | grown(self.arms, 2)))  # all that shows of a clear thing
        solid, spread = self._things(self._joined), self._joined | _joined_glints(glints)
        faint = (t for t in self._things(spread) if all(self.apart(t, other.at) > 1 for other in solid))
        near = (thing for thing in (*solid, *faint) if self.apart(thing, self.at) < farthest)
        return [thing for thing in near if not self.only_relit(thing)]

    def only_relit(self, thing: Thing) -> bool:
        """Whether its place shows the same pattern as before, under another lamp or in a shadow."""
        if self._likeness(thing, 0).max() <= _SAME_PATTERN:
            return False
        was, now = self.oddness(thing)  # the edge of a bold card beside it outweighs a glass thing
        return abs(was - now) < _MOSTLY

    def same_colour(self, thing: Thing, moved: Thing) -> bool:
        """Whether the second place has the colour that the first had. Moved glass shows other cloth."""
        was, now = (
            _LOG[place.footprint(self.picture, 0.7).pixels(small)]
            for place, small in ((thing, self.backdrop), (moved, self.picture.small))
        )
        limit = _OTHER_HUE * (1 + min(math.dist(thing.at, moved.at) / thing.radius, 1))
        return bool(len(was) and len(now) and np.ptp(now.mean(axis=0) - was.mean(axis=0)) < limit)

    def colour(self, thing: Thing, before: bool = False) -> Floats | None:
        pixels = thing.footprint(self.picture, 0.7).pixels(self.backdrop if before else self.picture.small)
        return _LOG[pixels].mean(axis=0) if len(pixels) else None

    def has_colour(self, thing: Thing, colour: Floats | None, before: bool = False) -> bool:
        now = self.colour(thing, before)
        if now is None or colour is None:
            return False
        return bool(np.ptp(now - colour) < _OTHER_HUE and abs((now - colour).mean()) < 1.5 * _OTHER_HUE)

    def lone_change(self, bare: Reference, place: Thing, least: float) -> Thing | None:
        """What lies alone at or beside this place, on the bare table. An arm or a card reaches further."""
        near = np.zeros_like(self.changed)
        Thing(place.at, place.radius + _NEARBY * self.card_size).footprint(self.picture).fill(near, 1)
        new = bare.changes(self.picture).mask & bare.known & (1 - grown(self.cards, 1))
        count, labels = cv2.connectedComponents(_joined_glints(new))
        inside, outside = (
            np.bincount(labels[part > 0], minlength=count) for part in (new & near, new > near)
        )
        best = int(np.argmax(inside * (outside == 0)))
        if outside[best] or inside[best] <= least:
            return None
        centre, _ = cv2.minEnclosingCircle(cv2.findNonZero(new & (labels == best)))
        return Thing((np.array(centre) + 0.5) / self.picture.scale - 0.5, place.radius)

    def slid(self, thing: Thing, farthest: float) -> Thing | None:
        """The thing that the backdrop shows here, if it now lies a little to one side."""
        reach = round(farthest * self.card_size * self.picture.scale)
        _, best, _, at = cv2.minMaxLoc(self._likeness(thing, reach))
        moved = Thing(thing.at + (np.array(at) - reach) / self.picture.scale, thing.radius)
        new_there = self.is_new(moved, thing) and moved.footprint(self.picture).share(self.arms) < _MOSTLY
        return moved if best > _SLID_PATTERN and new_there and self.same_colour(thing, moved) else None

    def is_new(self, moved: Thing, thing: Thing) -> bool:
        """Whether a place has changed, and not only where it overlaps the one that the thing has left."""
        fresh = self.changed.copy()
        thing.footprint(self.picture, 1.1).fill(fresh, 0)
        return moved.footprint(self.picture).share(fresh) > _FRESH

    def oddities(self) -> list[Thing]:
        """Small things in colours, or with edges, that the table does not have."""
        return self._things(_closed(self._odd_now & (1 - self.cards), _THIN))

    def oddness(self, thing: Thing) -> tuple[float, float]:
        """The share of its place that is so odd: in the backdrop, and now."""
        place = thing.footprint(self.picture, 0.8)
        return place.share(self._odd_before), place.share(self._odd_now)

    def apart(self, thing: Thing, point: Points) -> float:
        return math.dist(thing.at, point) / self.card_size

    @property
    def _card_area(self) -> float:
        return (self.card_size * self.picture.scale) ** 2

    @cached_property
    def _joined(self) -> Mask:
        return _closed(self.changed, _THIN)

    @cached_property
    def _part(self) -> tuple[slice, slice]:
        reach = _AROUND * self.card_size
        corners = np.array([self.at - reach, self.at + reach]) * self.picture.scale
        (left, top), (right, bottom) = corners.clip(0)
        return np.s_[int(top) : int(bottom) + 1, int(left) : int(right) + 1]

    @cached_property
    def _bare(self) -> np.typing.NDArray[np.bool_]:
        return np.asarray((self.cards | grown(self.changed | self.picture.moving, 1))[self._part] == 0)

    @cached_property
    def _usual_step(self) -> float:
        """Glass has the table's colours, but on a plain table its edges give it away."""
        steps = _steps(self.picture.small[self._part])[self._bare]
        return max(2 * float(np.quantile(steps, _PLAIN)), _FAINTEST_STEP) if len(steps) else math.inf

    @cached_property
    def _usual(self) -> Floats:
        """For each cell of colour, how many of the table's pixels are like it."""
        counts = np.bincount(_cells(self.picture.small[self._part])[self._bare], minlength=_LEVELS**3)
        cube = cv2.boxFilter(counts.astype(np.float32).reshape((_LEVELS,) * 3), -1, (3, 3), normalize=False)
        return np.asarray(cube + np.roll(cube, 1, axis=2) + np.roll(cube, -1, axis=2)).ravel()

    @cached_property
    def _odd_now(self) -> Mask:
        return self._odd_in(self.picture.small)

    @cached_property
    def _odd_before(self) -> Mask:
        return self._odd_in(self.backdrop)

    def _odd_in(self, small: Image) -> Mask:
        odd = np.zeros_like(self.changed)
        if odd[self._part].size:
            part = small[self._part]
            facets = (_steps(part) > self._usual_step) & (grown(self.cards, 1)[self._part] == 0)
            odd[self._part] = (self._usual[_cells(part)] < _USUAL * self._card_area) | facets
        return odd

    def _likeness(self, thing: Thing, reach: int) -> Floats:
        """Of its place in the backdrop to each place within `reach` small pixels."""
        side = 2 * round(1.2 * thing.radius * self.picture.scale) + 1
        x, y = (thing.at + 0.5) * self.picture.scale - 0.5
        before = cv2.getRectSubPix(self.backdrop, (side, side), (x, y))
        now = cv2.getRectSubPix(self.picture.small, (side + 2 * reach,) * 2, (x, y))
        if cv2.meanStdDev(before)[1].max() < 1:  # OpenCV finds an even patch like anything
            return np.zeros((1, 1))
        return np.asarray(cv2.matchTemplate(now, before, cv2.TM_CCOEFF_NORMED))

    def _things(self, mask: Mask) -> list[Thing]:
        solid, things = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _THIN), []
        for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            centre, radius = cv2.minEnclosingCircle(outline)
            thing = Thing((np.array(centre) + 0.5) / self.picture.scale - 0.5, radius / self.picture.scale)
            sized = _SMALLEST < thing.radius / self.card_size < _LARGEST
            if sized and cv2.contourArea(outline) > _COMPACT * math.pi * radius**2 and self._free(thing):
                things.append(thing)
        return sorted(things, key=lambda thing: self.apart(thing, self.at))

    def _free(self, thing: Thing) -> bool:
        on_card = thing.footprint(self.picture).share(self.cards) > _ON_A_CARD
        return not on_card and not thing.footprint(self.picture, 1.4).count(self.arms)


def _joined_glints(glints: Mask) -> Mask:
    return _closed(grown(glints, 1), _WIDE)


def _steps(picture: Image) -> Mask:
    return reduce(cv2.max, cv2.split(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _THIN)))


def _closed(mask: Mask, kernel: cv2.typing.MatLike) -> Mask:
    return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, kernel), np.uint8)


@lru_cache(maxsize=128)
def _outline(card: Shape, scale: float) -> np.typing.NDArray[np.int32]:
    """In small pixels, with its edge and shadow."""
    return np.asarray(np.rint((card.outline(1.12) + 0.5) * scale - 0.5), np.int32)


def _cells(pixels: Image) -> np.typing.NDArray[np.int32]:
    cells = cv2.transform(cv2.LUT(pixels, _LOG), _TO_CELLS).clip(0, _LEVELS - 1).astype(np.int32)
    return np.asarray((cells[..., 0] * _LEVELS + cells[..., 1]) * _LEVELS + cells[..., 2])

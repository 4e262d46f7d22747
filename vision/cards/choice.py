"""Chooses one outline for each card, among all that were appraised."""

import math
import statistics
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from models.arrays import Image
from models.networks import threshold
from vision.cards.check import Hint
from vision.flatten import CORNERS, Shape

T = TypeVar("T")

_FITS = 0.8  # of what a name is worth: a poor outline that happens to give one must not beat a close call
_SURELY_NO_CARD, _SURELY_A_CARD = 5, -7  # logits
_AS_LARGE, _OTHER_SIZE = 0.15, 0.24  # in logarithms
_NEARER = 0.15  # the same, by which a card may be larger for each card width that it lies nearer the camera
_ALIKE_SIZES = 1.25  # times; such a size is usual, whichever cards are nearest
_MUCH_HIDDEN = 0.4
_ALL_OVER = np.array([(x, y) for x in (-0.6, -0.2, 0.2, 0.6) for y in (-0.6, -0.2, 0.2, 0.6)])
_EDGE = {
    True: np.concatenate([CORNERS * [1, 0.7], CORNERS * [0.7, 1]]),
    False: np.array([(math.cos(i * math.pi / 4), math.sin(i * math.pi / 4)) for i in range(8)]),
}


@dataclass(frozen=True)
class Appraisal(Generic[T]):
    """What the caller makes of one shape."""

    value: T
    name: object  # None while it is in doubt
    no_card: float  # logit
    likeness: float
    fits: bool = False  # a taught picture, even if its name is in doubt
    guess: object = None  # the likeliest name, if its drawing is certain
    hint: Hint | None = None
    thumbed: bool = False  # something seems to lie on it

    @property
    def plainly_a_card(self) -> bool:
        """To the reader, however faint its mark is. A finger across a card parts that mark."""
        return self.thumbed and self.no_card < _SURELY_A_CARD and self.likeness > threshold("guess_likeness")


@dataclass(frozen=True, eq=False)
class Outline(Generic[T]):
    shape: Shape
    strength: float
    appraisal: Appraisal[T]
    half_hidden: bool = False  # under a card that was read

    @property
    def named(self) -> bool:
        return self.appraisal.name is not None

    @property
    def clear(self) -> bool:
        return self.strength > threshold("clear_outline")

    @property
    def quality(self) -> float:
        whole = min(-self.appraisal.no_card, 6) / 12
        return (
            (1 if self.named else _FITS * self.appraisal.fits)
            + self.strength
            + whole
            + 2 * self.appraisal.likeness
        )

    def overlaps(self, other: "Outline[T]") -> bool:
        if self.shape.distance(other.shape) > 0.7 * max(self.shape.sides[0], other.shape.sides[0]):
            return False
        return min(self.shape.reach(other.shape.centre), other.shape.reach(self.shape.centre)) < 0.85


def same_place(a: Shape, b: Shape) -> bool:
    return a.distance(b) < 0.3 * b.sides[1]


def same_outline(a: Shape, b: Shape, slack: float) -> bool:
    return same_place(a, b) and all(abs(b.reach(point) - 1) < slack for point in a.place(_EDGE[a.square]))


def choose(pool: list[Outline[T]], frame: Image) -> list[Outline[T]]:
    marked = sorted(pool, key=lambda outline: -outline.quality)
    pool = [outline for outline in marked if outline.appraisal.no_card < 0]
    named = [outline.shape for outline in pool if outline.named]
    kept: list[Outline[T]] = []
    sizes = [shape.size for shape in named]
    smallest, largest = min(sizes, default=1), max(sizes, default=1)
    for outline in pool:
        needed = 0.65 if outline.appraisal.no_card < -5 else 0.75  # a finger across a card weakens its mark
        card_like = outline.appraisal.no_card < -1.5 or outline.appraisal.likeness > 0.85
        credible = (
            outline.named
            or outline.appraisal.fits
            or outline.appraisal.plainly_a_card
            or (outline.strength > needed and card_like)
        )
        familiar = outline.named or outline.appraisal.likeness > 0.75
        like_them_all = largest / _ALIKE_SIZES < outline.shape.size < smallest * _ALIKE_SIZES
        if (
            credible
            and not any(map(outline.overlaps, kept))
            and (like_them_all or usual_size(outline.shape, named, familiar))
        ):
            kept.append(outline)
    for outline in marked:
        if outline not in kept and _half_hidden(outline, kept, frame):
            kept.append(outline)
    return kept


def _half_hidden(outline: Outline[T], cards: list[Outline[T]], frame: Image) -> bool:
    """Half a card is no card to the reader. But its mark is clear, and as large as the nearest card."""
    if outline.half_hidden:
        return all(card.shape.reach(outline.shape.centre) > 0.7 for card in cards)
    if not cards or not outline.clear or outline.appraisal.no_card > _SURELY_NO_CARD:
        return False
    shape = outline.shape
    nearest = min(cards, key=lambda card: card.shape.distance(shape)).shape
    if abs(math.log(shape.size / nearest.size)) > _AS_LARGE or any(map(outline.overlaps, cards)):
        return False
    inner = shape.place(_EDGE[shape.square] * 0.8)
    off_the_edge = ((inner < 0) | (inner > frame.shape[1::-1])).any()
    return bool(off_the_edge) or any(nearest.reach(point) < 1 for point in inner)


def usual_size(shape: Shape, sure: list[Shape], familiar: bool) -> bool:
    """The cards of a deck are all one size, so a shape must be about as large as its sure neighbours.

    That tells the plastic diamond or a coaster from a card. One that looks `familiar` is allowed more.
    """
    near = sorted(sure, key=shape.distance)[:5]
    if len(near) < 2:
        return True
    usual = statistics.median(other.size for other in near)
    if not familiar:
        return abs(math.log(shape.size / usual)) < _OTHER_SIZE
    return -0.45 < math.log(shape.size / usual) < 0.45 + _NEARER * max(shape.distance(near[0]) / usual - 1, 0)


def settled(outlines: list[Outline[T]]) -> list[Outline[T]]:
    """Those that are named on a clear outline, or on one that its neighbours or another outline confirm."""
    named = [outline for outline in outlines if outline.named]
    return [outline for outline in named if outline.clear or _confirmed(outline, named)]


def _confirmed(one: Outline[T], named: list[Outline[T]]) -> bool:
    larger = _larger(one, named)
    if larger is not None and larger < -_OTHER_SIZE:
        return False
    familiar = one.appraisal.likeness > threshold("familiar_likeness")
    as_large = larger is not None and abs(larger) < _AS_LARGE
    return (familiar and as_large) or any(_confirms(other, one) for other in named)


def a_part(one: Outline[T], outlines: list[Outline[T]]) -> bool:
    """One symbol of several is a whole face too. Such an outline is too small, or lies under other cards."""
    if one.clear or not one.named:
        return False
    named = [outline for outline in outlines if outline.named]
    above = [other.shape for other in named if other.quality > one.quality and not other.overlaps(one)]
    hidden = sum(any(shape.reach(point) < 1 for shape in above) for point in one.shape.place(_ALL_OVER))
    return (_larger(one, named) or 0) < -_OTHER_SIZE or hidden > _MUCH_HIDDEN * len(_ALL_OVER)


def _larger(one: Outline[T], named: list[Outline[T]]) -> float | None:
    """Than the nearest other cards, in logarithms."""
    near: list[Outline[T]] = []
    for other in sorted(named, key=lambda other: other.shape.distance(one.shape)):
        if len(near) < 3 and not any(map(other.overlaps, [one, *near])):
            near.append(other)
    return math.log(one.shape.size / statistics.median(o.shape.size for o in near)) if len(near) > 1 else None


def _confirms(other: Outline[T], one: Outline[T]) -> bool:
    return (
        other is not one and same_place(other.shape, one.shape) and other.appraisal.name == one.appraisal.name
    )


def disputes(other: Outline[T], best: Outline[T]) -> bool:
    """Among many outlines of a card whose colour is a close thing, one will give a wrong name by chance."""
    differs = best.named and other.appraisal.guess != best.appraisal.name
    quality = other.quality + (0 if other.named else 1 - _FITS)
    return differs and same_place(other.shape, best.shape) and quality > best.quality - 0.15

"""Searches a whole picture for cards, and looks again at other scales while anything is in doubt."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import cv2
import numpy as np

from models.arrays import Image
from vision import finder
from vision.cards.snap import snap
from vision.flatten import MARGIN, Shape, flatten, from_crop

T = TypeVar("T")

_MOST_SHAPES = 300  # in one look
_WEAKEST, _SETTLED, _CLEAR = 0.45, 0.85, 0.9  # strengths
_FITS = 0.8  # of what a name is worth: a poor outline that happens to give one must not beat a close call
_SECOND_LOOKS = (0.72, 1.35)
_MOST_REFITS = 12  # bounds the time
_CLOSE_LOOK = 96  # pixels across the picture in which one card is found anew
_CLOSE_SIZES = (42, 32, 54)  # pixels across the card in it
_NEXT_TURN = 80  # degrees


@dataclass(frozen=True)
class Appraisal(Generic[T]):
    """What the caller makes of one shape."""

    value: T
    name: object  # None while it is in doubt
    no_card: float  # logit
    likeness: float
    fits: bool = False  # a taught picture, even if its name is in doubt


@dataclass(frozen=True, eq=False)
class _Candidate(Generic[T]):
    shape: Shape
    strength: float
    appraisal: Appraisal[T]

    @property
    def named(self) -> bool:
        return self.appraisal.name is not None

    @property
    def quality(self) -> float:
        whole = min(-self.appraisal.no_card, 6) / 12
        return (
            (1 if self.named else _FITS * self.appraisal.fits)
            + self.strength
            + whole
            + 2 * self.appraisal.likeness
        )

    def overlaps(self, other: "_Candidate[T]") -> bool:
        if math.dist(self.shape.centre, other.shape.centre) > max(self.shape.sides[0], other.shape.sides[0]):
            return False
        return min(self.shape.reach(other.shape.centre), other.shape.reach(self.shape.centre)) < 0.85


def search(
    frame: Image,
    square: bool | None,
    appraise: Callable[[list[Shape]], list[Appraisal[T]]],
    exact: bool = False,
) -> list[tuple[T, bool]]:
    """The best appraisal of each card, and whether another one that was as good gave it another name.

    Unless `exact`, a clear outline is snapped to the card's edge only if its reading leaves a doubt.
    """

    def examine(
        marks: finder.Marks, settled: list[_Candidate[T]], quick: bool = False
    ) -> list[_Candidate[T]]:
        found = (
            marks.cards([c.shape.centre for c in settled])
            if settled
            else zip(marks.shapes, marks.strengths, strict=True)
        )
        ranked = sorted(found, key=lambda pair: -pair[1])[:_MOST_SHAPES]
        new = [
            (v, s) for s, v in ranked if v > _WEAKEST and not any(_same_place(s, c.shape) for c in settled)
        ]
        shapes = [
            shape if quick and strength > _CLEAR else snap(frame, shape, strength) for strength, shape in new
        ]
        return [_Candidate(s, v, a) for (v, _), s, a in zip(new, shapes, appraise(shapes), strict=True)]

    marks, scale = finder.find(frame, square)
    square = marks.shapes[0].square if marks.shapes else square
    pool = examine(marks, [], quick=not exact)
    settled = [c for c in pool if c.named and c.strength > _SETTLED]
    looks = [marks]
    if len(settled) < len(pool):
        pool += [] if exact else examine(marks, settled)
        for factor in _SECOND_LOOKS:
            zoom = min(scale * factor, finder.first_scale(frame) * finder.LARGEST_ZOOM)
            looks.append(finder.mark(frame, zoom, square))
            pool += examine(looks[-1], settled)
        # The doubt may lie in the outline.
        vague = [c for c in _choose(pool) if not c.named]
        anew = [found for c in vague[:_MOST_REFITS] for found in find_closely(frame, c.shape, 0)]
        appraisals = appraise([shape for shape, _ in anew])
        pool += [_Candidate(*found, appraisal) for found, appraisal in zip(anew, appraisals, strict=True)]
    for look in () if exact else looks:
        pool += _faint(frame, look, _choose(pool), appraise)
    named = [candidate for candidate in pool if candidate.named and candidate.appraisal.no_card < 0]
    return [(best.appraisal.value, any(_disputes(other, best) for other in named)) for best in _choose(pool)]


def _faint(
    frame: Image,
    marks: finder.Marks,
    chosen: list[_Candidate[T]],
    appraise: Callable[[list[Shape]], list[Appraisal[T]]],
) -> list[_Candidate[T]]:
    known = [candidate.shape for candidate in chosen if candidate.named]
    found = [(s, v) for s, v in marks.faint_cards(known) if usual_size(s, known, True)]
    shapes = [snap(frame, shape, strength) for shape, strength in found]
    return [
        _Candidate(s, v, a) for s, (_, v), a in zip(shapes, found, appraise(shapes), strict=True) if a.fits
    ]


def find_closely(frame: Image, shape: Shape, attempt: int) -> list[tuple[Shape, float]]:
    """Outlines for a card, found anew in a picture of it as if from overhead, with their strengths.

    Each `attempt` looks at another size and angle, so that asking again can help.
    """
    reach = _CLOSE_LOOK / _CLOSE_SIZES[attempt % len(_CLOSE_SIZES)]
    turn = cv2.getRotationMatrix2D((0, 0), _NEXT_TURN * attempt, reach / MARGIN)
    around = shape.adjusted(np.vstack([turn, [0, 0, 1]]))
    to_frame, middle = around.matrix @ from_crop(_CLOSE_LOOK), np.full(2, _CLOSE_LOOK / 2)
    found = finder.mark(flatten(frame, around, _CLOSE_LOOK), 1, shape.square).cards()
    return [(snap(frame, near.moved(to_frame), v), v) for near, v in found if near.reach(middle) < 0.7]


def _same_place(a: Shape, b: Shape) -> bool:
    return math.dist(a.centre, b.centre) < 0.3 * b.sides[1]


def _choose(pool: list[_Candidate[T]]) -> list[_Candidate[T]]:
    pool = sorted((c for c in pool if c.appraisal.no_card < 0), key=lambda candidate: -candidate.quality)
    named = [candidate for candidate in pool if candidate.named]
    kept: list[_Candidate[T]] = []
    for candidate in pool:
        credible = (
            candidate.named
            or candidate.appraisal.fits
            or (candidate.strength > 0.75 and candidate.appraisal.no_card < -1.5)
        )
        familiar = candidate.named or candidate.appraisal.likeness > 0.75
        fits = usual_size(candidate.shape, [other.shape for other in named], familiar)
        if credible and fits and not any(map(candidate.overlaps, kept)):
            kept.append(candidate)
    return kept


def usual_size(shape: Shape, sure: list[Shape], familiar: bool) -> bool:
    """The cards of a deck are all one size, so a shape must be about as large as its sure neighbours.

    That tells the plastic diamond or a coaster from a card. One that looks `familiar` is allowed more.
    """
    near = sorted(sure, key=lambda other: math.dist(other.centre, shape.centre))[:5]
    if len(near) < 2:
        return True
    return bool(
        abs(np.log(shape.size / np.median([other.size for other in near]))) < (0.45 if familiar else 0.24)
    )


def _disputes(other: _Candidate[T], best: _Candidate[T]) -> bool:
    differs = best.named and other.appraisal.name != best.appraisal.name
    return differs and other.quality > best.quality - 0.15 and _same_place(other.shape, best.shape)

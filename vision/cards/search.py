"""Searches a whole picture for cards, and looks again at other scales while anything is in doubt."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import cv2
import numpy as np

from models.arrays import Image
from models.networks import threshold
from vision import finder
from vision.cards.budget import COMPARISON, FINDER_PIXEL, OUTLINE, READING, SNAP, Budget
from vision.cards.looks import Looks
from vision.cards.snap import snap
from vision.flatten import CORNERS, MARGIN, Shape, flatten, from_crop

T = TypeVar("T")
Marked = list[tuple[Shape, float]]  # each with its strength

_MOST_SHAPES = 300  # in one look
_WEAKEST, _CRISP = 0.45, 0.9  # strengths
_FITS = 0.8  # of what a name is worth: a poor outline that happens to give one must not beat a close call
_EXACTLY, _ROUGHLY = 0.03, 0.15  # of half a card, between two outlines
_NO_CARD, _SURELY_NO_CARD = 3, 5  # logits
_AS_LARGE = 0.15  # in logarithms
_ALIKE_SIZES = 1.25  # times; such a size is usual, whichever cards are nearest
_PROMISING = 0.72  # strength; weaker marks seldom give a name
_HALF_KNOWN = 0.6  # likeness
_AN_APPRAISAL = READING + 3 * COMPARISON
_EDGE = {
    True: np.concatenate([CORNERS * [1, 0.7], CORNERS * [0.7, 1]]),
    False: np.array([(math.cos(i * math.pi / 4), math.sin(i * math.pi / 4)) for i in range(8)]),
}
_CLOSE_LOOK = 96  # pixels across the picture in which one card is found anew
_CLOSE_SIZES = (42, 32, 54)  # pixels across the card in it
_NEXT_TURN = 80  # degrees
_A_CLOSE_LOOK = 2 * FINDER_PIXEL * _CLOSE_LOOK**2 + OUTLINE + SNAP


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

    def overlaps(self, other: "_Candidate[T]") -> bool:
        if self.shape.distance(other.shape) > 0.7 * max(self.shape.sides[0], other.shape.sides[0]):
            return False
        return min(self.shape.reach(other.shape.centre), other.shape.reach(self.shape.centre)) < 0.85


def search(
    frame: Image,
    square: bool | None,
    appraise: Callable[[list[Shape]], list[Appraisal[T]]],
    budget: Budget,
    exact: bool = False,
) -> list[tuple[T, bool]]:
    """The best appraisal of each card, and whether another one that was as good gave it another name.

    Unless `exact`, a clear outline is snapped to the card's edge only if its reading leaves a doubt.
    """
    looks, pool = Looks(frame, square, budget), _Pool(frame, appraise, budget)
    scale = looks.best_scale(thorough=exact)
    first = looks.at(scale)
    looks.square = first.square if first.shapes else square
    marked, seen = list(zip(first.shapes, first.strengths, strict=True)), [first]
    pool.begin(marked, exact)
    if exact or len(pool.settled()) < len(pool.candidates):
        pool.add([] if exact else marked)
        for other in looks.second_scales(scale):
            if looks.affords(other):
                seen.append(looks.at(other))
                found = seen[-1].cards([candidate.shape.centre for candidate in pool.settled()])
                budget.spend(OUTLINE * len(found))
                pool.add(found)
        pool.refit(0 if exact else _HALF_KNOWN)
    for marks in () if exact else seen:
        pool.add_faint(marks)
    chosen = pool.chosen()
    beaten = [c for c in pool.candidates if c.named and c.appraisal.no_card < 0 and c not in chosen]
    return [(best.appraisal.value, any(_disputes(other, best) for other in beaten)) for best in chosen]


class _Pool(Generic[T]):
    """The outlines that were appraised so far."""

    def __init__(
        self, frame: Image, appraise: Callable[[list[Shape]], list[Appraisal[T]]], budget: Budget
    ) -> None:
        self._frame, self._appraise, self._budget = frame, appraise, budget
        self.candidates: list[_Candidate[T]] = []
        self._dismissed: list[_Candidate[T]] = []
        self._chosen: list[_Candidate[T]] | None = None

    def begin(self, marked: Marked, exact: bool) -> None:
        """Each mark of the first look is appraised, whatever is left of the budget."""
        best = _strongest(marked)[:_MOST_SHAPES]
        self._budget.allow_for(sum(strength > threshold("clear_outline") for _, strength in best))
        self._take([(s, v) if v > _CRISP and not exact else self._snapped(s, v) for s, v in best])

    def add(self, marked: Marked, if_it_fits: bool = False) -> None:
        """The marks that may still change something, as far as the budget goes."""
        settled = [candidate.shape for candidate in self.settled()]
        done = settled + [candidate.shape for candidate in self._dismissed]
        self._budget.allow_for(len(self.chosen()))
        fresh: Marked = []
        for shape, strength in _strongest(marked):
            if not self._budget.affords(SNAP + _AN_APPRAISAL * (len(fresh) + 1)):
                break
            if strength < _PROMISING and not if_it_fits and not self._budget.affords_a_long_shot():
                break
            if any(_same_place(shape, known) for known in done) or not usual_size(shape, settled, True):
                continue
            if not self._tried(shape, rough=True):
                snapped = self._snapped(shape, strength)
                fresh += [] if self._tried(snapped[0]) else [snapped]
        self._take(fresh, if_it_fits)

    def refit(self, likeness: float) -> None:
        """The doubt may lie in the outline, if a card is at least this much like a taught one."""
        for vague in [c for c in self.chosen() if not c.named and c.appraisal.likeness >= likeness]:
            if self._budget.affords(_A_CLOSE_LOOK + _AN_APPRAISAL):
                self._budget.spend(_A_CLOSE_LOOK)
                self._take(
                    [new for new in find_closely(self._frame, vague.shape, 0) if not self._tried(new[0])]
                )

    def add_faint(self, marks: finder.Marks) -> None:
        if self._budget.affords():
            known = [c.shape for c in self.chosen() if c.named or c.appraisal.fits]
            self.add(marks.faint_cards(known), if_it_fits=True)

    def settled(self) -> list[_Candidate[T]]:
        """Those that are named on a clear outline, or on two outlines alike."""
        named = [candidate for candidate in self.candidates if candidate.named]
        return [c for c in named if c.clear or any(_confirms(other, c) for other in named)]

    def chosen(self) -> list[_Candidate[T]]:
        if self._chosen is None:
            self._chosen = _choose(self.candidates, self._frame)
        return self._chosen

    def _snapped(self, shape: Shape, strength: float) -> tuple[Shape, float]:
        self._budget.spend(SNAP * shape.square)
        return snap(self._frame, shape, strength), strength

    def _tried(self, shape: Shape, rough: bool = False) -> bool:
        """Whether the same outline was appraised. For what is plainly no card, a `rough` match will do."""
        return any(
            _same_outline(shape, old.shape, _ROUGHLY if rough else _EXACTLY)
            for old in self.candidates + self._dismissed
            if not rough or old.appraisal.no_card > _NO_CARD
        )

    def _take(self, marked: Marked, if_it_fits: bool = False) -> None:
        appraisals = self._appraise([shape for shape, _ in marked]) if marked else []
        for (shape, strength), appraisal in zip(marked, appraisals, strict=True):
            if appraisal.fits or not if_it_fits:
                self.candidates.append(_Candidate(shape, strength, appraisal))
                self._chosen = None
            else:
                self._dismissed.append(_Candidate(shape, strength, appraisal))


def _strongest(marked: Marked) -> Marked:
    return sorted((mark for mark in marked if mark[1] > _WEAKEST), key=lambda mark: -mark[1])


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
    return a.distance(b) < 0.3 * b.sides[1]


def _same_outline(a: Shape, b: Shape, slack: float) -> bool:
    return _same_place(a, b) and all(abs(b.reach(point) - 1) < slack for point in a.place(_EDGE[a.square]))


def _choose(pool: list[_Candidate[T]], frame: Image) -> list[_Candidate[T]]:
    marked = sorted(pool, key=lambda candidate: -candidate.quality)
    pool = [candidate for candidate in marked if candidate.appraisal.no_card < 0]
    named = [candidate.shape for candidate in pool if candidate.named]
    kept: list[_Candidate[T]] = []
    sizes = [shape.size for shape in named]
    smallest, largest = min(sizes, default=1), max(sizes, default=1)
    for candidate in pool:
        needed = 0.65 if candidate.appraisal.no_card < -5 else 0.75  # a finger across a card weakens its mark
        card_like = candidate.appraisal.no_card < -1.5 or candidate.appraisal.likeness > 0.85
        credible = candidate.named or candidate.appraisal.fits or (candidate.strength > needed and card_like)
        familiar = candidate.named or candidate.appraisal.likeness > 0.75
        like_them_all = largest / _ALIKE_SIZES < candidate.shape.size < smallest * _ALIKE_SIZES
        if (
            credible
            and not any(map(candidate.overlaps, kept))
            and (like_them_all or usual_size(candidate.shape, named, familiar))
        ):
            kept.append(candidate)
    for candidate in marked:
        if candidate not in kept and _half_hidden(candidate, kept, frame):
            kept.append(candidate)
    return kept


def _half_hidden(candidate: _Candidate[T], cards: list[_Candidate[T]], frame: Image) -> bool:
    """Half a card is no card to the reader. But its mark is clear, and as large as the nearest card."""
    if not cards or not candidate.clear or candidate.appraisal.no_card > _SURELY_NO_CARD:
        return False
    shape = candidate.shape
    nearest = min(cards, key=lambda card: card.shape.distance(shape)).shape
    if abs(math.log(shape.size / nearest.size)) > _AS_LARGE or any(map(candidate.overlaps, cards)):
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
    return abs(math.log(shape.size / usual)) < (0.45 if familiar else 0.24)


def _confirms(other: _Candidate[T], one: _Candidate[T]) -> bool:
    return (
        other is not one
        and _same_place(other.shape, one.shape)
        and other.appraisal.name == one.appraisal.name
    )


def _disputes(other: _Candidate[T], best: _Candidate[T]) -> bool:
    differs = (
        best.named and _same_place(other.shape, best.shape) and other.appraisal.name != best.appraisal.name
    )
    return differs and other.quality > best.quality - 0.15

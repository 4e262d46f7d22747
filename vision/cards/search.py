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
from vision.cards.check import Hint
from vision.cards.looks import Looks
from vision.cards.remains import Remain, remains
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
_FEW = 3  # cards in doubt; a close look at each costs less than another at the whole picture
_LIKELY = 0.5  # clarity of a mark that is worth another look at the whole picture
_AN_APPRAISAL = READING + 3 * COMPARISON
_EDGE = {
    True: np.concatenate([CORNERS * [1, 0.7], CORNERS * [0.7, 1]]),
    False: np.array([(math.cos(i * math.pi / 4), math.sin(i * math.pi / 4)) for i in range(8)]),
}
_CLOSE_LOOK = 96  # pixels across the picture in which one card is found anew
_CLOSE_SIZES = (42, 32, 54)  # pixels across the card in it
_TOO_SMALL = 24  # pixels across a card, for the finder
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
    guess: object = None  # the likeliest name, if its drawing is certain
    hint: Hint | None = None


@dataclass(frozen=True, eq=False)
class _Candidate(Generic[T]):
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
    pool.begin(list(zip(first.shapes, first.strengths, strict=True)), exact)
    if exact:
        _look_again(looks, scale, pool, transposed=False)
        pool.refit(0)
    else:
        _settle(looks, scale, pool)
    chosen = pool.chosen()
    beaten = [c for c in pool.candidates if c.appraisal.guess and c.appraisal.no_card < 0 and c not in chosen]
    return [(best.appraisal.value, any(_disputes(other, best) for other in beaten)) for best in chosen]


def _settle(looks: Looks, scale: float, pool: "_Pool[T]") -> None:
    """The cheapest remedy first, and each only where a doubt is left."""
    seen = [looks.at(scale)]
    if pool.in_doubt():
        pool.add(list(zip(seen[0].shapes, seen[0].strengths, strict=True)))
        if len(pool.in_doubt()) <= _FEW:
            pool.refit(_HALF_KNOWN)
    left, vague = pool.remains(looks), pool.in_doubt()
    unexplained = any(r.clarity > _LIKELY for r in left) or not all(c.appraisal.fits for c in vague)
    if unexplained or len(vague) > _FEW or not pool.known():
        seen += _look_again(looks, scale, pool, transposed=True)
        pool.refit(_HALF_KNOWN)
        left = pool.remains(looks)
    for remain in left:
        pool.seek(remain)
    for marks in seen if left else ():
        pool.add_faint(marks)
    pool.realign()
    pool.try_once_more()


def _look_again(looks: Looks, scale: float, pool: "_Pool[T]", transposed: bool) -> list[finder.Marks]:
    seen = []
    for other in looks.second_scales(scale):
        if looks.affords(other) and pool.suits(other):
            seen.append(looks.at(other, transposed))
            found = seen[-1].cards([candidate.shape.centre for candidate in pool.settled()])
            looks.budget.spend(OUTLINE * len(found))
            pool.add(found)
    return seen


class _Pool(Generic[T]):
    """The outlines that were appraised so far."""

    def __init__(
        self, frame: Image, appraise: Callable[[list[Shape]], list[Appraisal[T]]], budget: Budget
    ) -> None:
        self._frame, self._appraise, self._budget = frame, appraise, budget
        self.candidates: list[_Candidate[T]] = []
        self._dismissed: list[_Candidate[T]] = []
        self._refitted: list[_Candidate[T]] = []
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
            if strength < _PROMISING and not if_it_fits and not self._long_shots():
                break
            if any(_same_place(shape, known) for known in done) or not usual_size(shape, settled, True):
                continue
            if not self._tried(shape, rough=True):
                snapped = self._snapped(shape, strength)
                fresh += [] if self._tried(snapped[0]) else [snapped]
        self._take(fresh, if_it_fits)

    def refit(self, likeness: float) -> None:
        """The doubt may lie in the outline, if a card is at least this much like a taught one."""
        for vague in [c for c in self.in_doubt() if c.appraisal.likeness >= likeness]:
            if vague not in self._refitted:
                self._refitted.append(vague)
                self._look_closely(vague.shape, 0)

    def realign(self) -> None:
        """A taught picture that lies over a card shows its outline, and the reader is surer within that."""
        for vague in self.in_doubt():
            there = (c.appraisal.hint for c in self.candidates + self._dismissed if c.overlaps(vague))
            hint = max(filter(None, there), key=lambda hint: hint.agreement, default=None)
            if vague.named or not hint or self._tried(hint.shape):
                continue
            if usual_size(hint.shape, self.known(), False) and self._budget.affords(_AN_APPRAISAL):
                self._take([(hint.shape, vague.strength)], if_it_fits=True)

    def try_once_more(self) -> None:
        for vague in self.in_doubt():
            if not vague.named:
                self._look_closely(vague.shape, 1, if_it_fits=True)

    def _look_closely(self, shape: Shape, attempt: int, if_it_fits: bool = False) -> None:
        if self._budget.affords(_A_CLOSE_LOOK + _AN_APPRAISAL):
            self._budget.spend(_A_CLOSE_LOOK)
            found = find_closely(self._frame, shape, attempt)
            self._take([new for new in found if not self._tried(new[0])], if_it_fits)

    def add_faint(self, marks: finder.Marks) -> None:
        if self._budget.affords():
            self.add(marks.faint_cards(self.known()), if_it_fits=True)

    def seek(self, remain: Remain) -> None:
        """A card of the usual size. A round one has no angle to find, so its neighbour's outline may do."""
        shape, before = remain.shape, len(self.candidates)
        if remain.half_hidden and not any(shape.reach(c.shape.centre) < 0.7 for c in self.chosen()):
            self._add(_Candidate(shape, remain.clarity, self._appraise([shape])[0], half_hidden=True))
            return
        if not shape.square and self._budget.affords(_AN_APPRAISAL):
            self._take([(shape, _PROMISING)], if_it_fits=True)
        if len(self.candidates) == before:
            self._look_closely(shape, 0, if_it_fits=True)

    def _long_shots(self) -> bool:
        """Once a card is known, its size makes more of a weak mark than the mark's own outline does."""
        return not self.known() and self._budget.affords_a_long_shot()

    def in_doubt(self) -> list[_Candidate[T]]:
        settled = self.settled()
        return [candidate for candidate in self.chosen() if candidate not in settled]

    def remains(self, looks: Looks) -> list[Remain]:
        return remains(looks.taken.values(), self.known()) if self.known() else []

    def known(self) -> list[Shape]:
        return [c.shape for c in self.chosen() if c.named or c.appraisal.fits]

    def suits(self, scale: float) -> bool:
        """Whether the finder could make out the cards that are known."""
        return scale * max((shape.size for shape in self.known()), default=math.inf) > _TOO_SMALL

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
                self._add(_Candidate(shape, strength, appraisal))
            else:
                self._dismissed.append(_Candidate(shape, strength, appraisal))

    def _add(self, candidate: _Candidate[T]) -> None:
        self.candidates.append(candidate)
        self._chosen = None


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
    if candidate.half_hidden:
        return all(card.shape.reach(candidate.shape.centre) > 0.7 for card in cards)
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
    """Among many outlines of a card whose colour is a close thing, one will give a wrong name by chance."""
    differs = best.named and other.appraisal.guess != best.appraisal.name
    quality = other.quality + (0 if other.named else 1 - _FITS)
    return differs and _same_place(other.shape, best.shape) and quality > best.quality - 0.15

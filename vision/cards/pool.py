"""The outlines that were tried in one picture, and the ways to try further ones."""

import math
import statistics
from collections.abc import Callable
from typing import Generic

import cv2
import numpy as np

from models.arrays import Image
from models.networks import threshold
from vision import finder
from vision.cards.budget import COMPARISON, FINDER_PIXEL, OUTLINE, READING, SNAP, Budget
from vision.cards.choice import (
    Appraisal,
    Outline,
    T,
    a_part,
    choose,
    same_outline,
    same_place,
    settled,
    usual_size,
)
from vision.cards.remains import Remain
from vision.cards.snap import snap
from vision.flatten import MARGIN, Shape, flatten, from_crop

Marked = list[tuple[Shape, float]]  # each with its strength

_MOST_SHAPES = 300  # in one look
_FAINT_LEVELS = (finder.FAINT, -1)  # logits
_MOST_FAINT = 16  # marks in one look
_IN_VAIN, _FOR_A_FIND = 3, 4  # faint marks that may be no card, and further ones for each that was
_WEAKEST, _CREDIBLE, _PROMISING, _CRISP = 0.45, 0.65, 0.72, 0.9  # strengths
_EXACTLY, _ROUGHLY = 0.03, 0.15  # of half a card, between two outlines
_NO_CARD = 3  # logit
_AN_APPRAISAL = READING + 3 * COMPARISON
_CLOSE_LOOK = 96  # pixels across the picture in which one card is found anew
_CLOSE_SIZES = (42, 32, 54)  # pixels across the card in it
_TOO_SMALL = 24  # pixels across a card, for the finder
_NEXT_TURN = 80  # degrees
_A_CLOSE_LOOK = 2 * FINDER_PIXEL * _CLOSE_LOOK**2 + OUTLINE + SNAP


class Pool(Generic[T]):
    """The outlines that were appraised so far."""

    def __init__(
        self, frame: Image, appraise: Callable[[list[Shape]], list[Appraisal[T]]], budget: Budget
    ) -> None:
        self._frame, self._appraise, self._budget = frame, appraise, budget
        self.outlines: list[Outline[T]] = []
        self._dismissed: list[Outline[T]] = []
        self._faint_finds = self._faint_misses = 0
        self._refitted: list[Outline[T]] = []
        self._chosen: list[Outline[T]] | None = None
        self._known: list[Shape] | None = None
        self._settled: list[Outline[T]] | None = None

    def begin(self, marked: Marked, exact: bool) -> None:
        """Each credible mark of the first look is appraised, whatever is left of the budget."""
        best = [(s, v) for s, v in _strongest(marked)[:_MOST_SHAPES] if exact or v > _CREDIBLE]
        self._budget.allow_for(sum(strength > _PROMISING for _, strength in best))
        self._take([(s, v) if v > _CRISP and not exact else self._snapped(s, v) for s, v in best])
        self._allow()

    def add(self, marked: Marked, if_it_fits: bool = False) -> None:
        """The marks that may still change something, as far as the budget goes."""
        settled = [outline.shape for outline in self.settled()]
        fresh: Marked = []
        for shape, strength in _strongest(marked):
            if not self._budget.affords(SNAP + _AN_APPRAISAL * (len(fresh) + 1)):
                break
            if strength < _PROMISING and not if_it_fits and not self._long_shots():
                break
            if any(same_place(shape, known) for known in settled) or not usual_size(shape, settled, True):
                continue
            if not self._tried(shape, rough=True):
                snapped = self._snapped(shape, strength)
                fresh += [] if self._tried(snapped[0]) else [snapped]
        self._take(fresh, if_it_fits)
        self._allow()

    def add_from(self, marks: finder.Marks) -> None:
        least = 0 if self._long_shots() else _PROMISING
        found = marks.cards([outline.shape.centre for outline in self.settled()], least, _TOO_SMALL)
        self._budget.spend(OUTLINE * len(found))
        self._budget.allow_for(len(self.known()) + sum(v > threshold("clear_outline") for _, v in found))
        self.add(found)

    def refit(self, likeness: float) -> None:
        """The doubt may lie in the outline, if a card is at least this much like a taught one."""
        for vague in [c for c in self.in_doubt() if c.appraisal.likeness >= likeness]:
            if vague not in self._refitted:
                self._refitted.append(vague)
                self._look_closely(vague.shape)

    def realign(self) -> None:
        """A taught picture that lies over a card shows its outline, and the reader is surer within that."""
        for vague in self.in_doubt():
            there = (c.appraisal.hint for c in self.outlines + self._dismissed if c.overlaps(vague))
            hint = max(filter(None, there), key=lambda hint: hint.agreement, default=None)
            if vague.named or not hint or self._tried(hint.shape):
                continue
            if usual_size(hint.shape, self.known(), False) and self._budget.affords(_AN_APPRAISAL):
                self._take([(hint.shape, vague.strength)], if_it_fits=True)

    def _look_closely(self, shape: Shape, if_it_fits: bool = False) -> None:
        if self._budget.affords(_A_CLOSE_LOOK + _AN_APPRAISAL):
            self._budget.spend(_A_CLOSE_LOOK)
            found = find_closely(self._frame, shape, 0)
            self._take([new for new in found if not self._tried(new[0])], if_it_fits)

    def add_faint(self, marks: finder.Marks) -> None:
        """For as long as that pays on this table."""
        for level in _FAINT_LEVELS:
            pays = self._faint_misses < _IN_VAIN + _FOR_A_FIND * self._faint_finds
            if pays and self._budget.affords(OUTLINE + SNAP + _AN_APPRAISAL):
                known, tried = len(self.known()), len(self.outlines + self._dismissed)
                found = marks.faint_cards(self.known(), level, _MOST_FAINT)
                self._budget.spend(OUTLINE * len(found))
                self.add(found, if_it_fits=True)
                finds = len(self.known()) - known
                self._faint_finds += finds
                self._faint_misses += len(self.outlines + self._dismissed) - tried - finds
                self._allow()

    def seek(self, remain: Remain) -> None:
        """A card of the usual size. A round one has no angle to find, so its neighbour's outline may do."""
        shape, before = remain.shape, len(self.outlines)
        if remain.half_hidden and not any(shape.reach(c.shape.centre) < 0.7 for c in self.chosen()):
            self._add(Outline(shape, remain.clarity, self._appraise([shape])[0], half_hidden=True))
            return
        if not shape.square and self._budget.affords(_AN_APPRAISAL):
            self._take([(shape, _PROMISING)], if_it_fits=True)
        if len(self.outlines) == before:
            self._look_closely(shape, if_it_fits=True)

    @property
    def faintly_marked(self) -> bool:
        return self._faint_finds > 1

    def _allow(self) -> None:
        """A card that is only faintly marked takes the work of several."""
        self._budget.allow_for(len(self.known()) + 3 * self._faint_finds)

    def _long_shots(self) -> bool:
        """Once a card is known, its size makes more of a weak mark than the mark's own outline does."""
        return not self.known() and self._budget.affords_a_long_shot()

    def in_doubt(self) -> list[Outline[T]]:
        settled = self.settled()
        return [outline for outline in self.chosen() if outline not in settled]

    def known(self) -> list[Shape]:
        if self._known is None:
            chosen = self.chosen()
            self._known = [c.shape for c in chosen if (c.named or c.appraisal.fits) and not a_part(c, chosen)]
        return self._known

    def suits(self, scale: float) -> bool:
        """Whether the finder could make out the cards that are known."""
        return scale * statistics.median([shape.size for shape in self.known()] or [math.inf]) > _TOO_SMALL

    def settled(self) -> list[Outline[T]]:
        if self._settled is None:
            self._settled = settled(self.outlines)
        return self._settled

    def chosen(self) -> list[Outline[T]]:
        if self._chosen is None:
            self._chosen = choose(self.outlines, self._frame)
        return self._chosen

    def _snapped(self, shape: Shape, strength: float) -> tuple[Shape, float]:
        self._budget.spend(SNAP * shape.square)
        return snap(self._frame, shape, strength), strength

    def _tried(self, shape: Shape, rough: bool = False) -> bool:
        """Whether the same outline was appraised. For what is plainly no card, a `rough` match will do."""
        return any(
            same_outline(shape, old.shape, _ROUGHLY if rough else _EXACTLY)
            for old in self.outlines + self._dismissed
            if not rough or old.appraisal.no_card > _NO_CARD
        )

    def _take(self, marked: Marked, if_it_fits: bool = False) -> None:
        appraisals = self._appraise([shape for shape, _ in marked]) if marked else []
        for (shape, strength), appraisal in zip(marked, appraisals, strict=True):
            if appraisal.fits or appraisal.plainly_a_card or not if_it_fits:
                self._add(Outline(shape, strength, appraisal))
            else:
                self._dismissed.append(Outline(shape, strength, appraisal))

    def _add(self, outline: Outline[T]) -> None:
        self.outlines.append(outline)
        self._chosen = self._settled = self._known = None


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
    found = finder.mark(flatten(frame, around, _CLOSE_LOOK), 1, shape.square).cards_at(middle)
    return [(snap(frame, near.moved(to_frame), v), v) for near, v in found]

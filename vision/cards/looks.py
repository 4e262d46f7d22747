"""Chooses the scale at which the finder looks at a picture whose cards may be any size."""

import math
import statistics
from dataclasses import dataclass, field

from models.arrays import Image
from vision import finder
from vision.cards.budget import FINDER_PIXEL, OUTLINE, Budget
from vision.finder import Marks
from vision.flatten import Shape

_USUAL, _FAR, _NEAR = 0.55, (0.3, 0.18), (1, 2)  # times the finder's first scale
_SECOND = (0.72, 1.35)  # times the best scale
_INTO_A_HEAP = (1.2, 1.0)  # times the first scale
_GOOD_SIZES = (28, 60)  # pixels across a card
_ROOMY = (31, 60)  # the same, leaving room for smaller cards at the far side
_CLEAR = 0.87  # mean strength of a look that needs no other
_FAR_BEHIND = 0.25  # in strength; a mark that is so much vaguer than the best adds nothing to a look
_A_TRACE = -2.2  # logit


@dataclass
class Looks:
    frame: Image
    square: bool | None
    budget: Budget = field(default_factory=Budget)
    taken: dict[float, Marks] = field(default_factory=dict)  # by scale

    def at(self, scale: float, transposed: bool = False) -> Marks:
        if scale not in self.taken:
            self.budget.spend(self._cost(scale))
            self.taken[scale] = finder.mark(self.frame, scale, self.square, None, transposed)
        return self.taken[scale]

    def affords(self, scale: float) -> bool:
        """With as much again for what the look may find."""
        within_bounds = scale <= finder.first_scale(self.frame) * finder.LARGEST_ZOOM
        return within_bounds and self.budget.affords(1.5 * self._cost(scale))

    def best_scale(self, thorough: bool = False) -> float:
        """The cheap looks come first. Seen from too near, a card falls apart into its symbols."""
        first = finder.first_scale(self.frame)
        scale = first * _USUAL
        size = self.at(scale).rough_size
        if self._plain(scale, _ROOMY):
            return scale
        if thorough or size * scale < _ROOMY[0]:
            scale = min(first * _NEAR[0], math.inf if thorough else (_ROOMY[0] + 5) / max(size, 1))
            if self._plain(scale, _GOOD_SIZES):
                return scale
        for factor in _FAR:
            if self._plain(first * factor, _ROOMY):
                return first * factor
        if self._tiny(scale) and self.affords(first * _NEAR[1]):
            self.at(first * _NEAR[1])
        self.budget.spend(OUTLINE * sum(len(self._in_the_running(scale)) for scale in self.taken))
        return self._suited(max(self.taken, key=self._worth))

    def second_scales(self, best: float) -> list[float]:
        """Somewhat further and nearer. If no mark was clear, it may be a heap, which parts only from near."""
        if all(marks.core.max() < _A_TRACE for marks in self.taken.values()):
            return []
        scales = [best * factor for factor in _SECOND]
        if self.vague(best):
            near = [finder.first_scale(self.frame) * factor for factor in _INTO_A_HEAP]
            scales = [scale for scale in near if scale > 1.2 * scales[-1]] + scales
        return scales

    def vague(self, scale: float) -> bool:
        return max(self.at(scale).strengths, default=1) < _CLEAR

    def _tiny(self, scale: float) -> bool:
        """Tiny cards show only as traces."""
        if any(v > _CLEAR for marks in self.taken.values() for _, v in marks.cards(least=_CLEAR)):
            return False
        marks = self.at(scale)
        return bool(marks.core.max() > _A_TRACE) and marks.rough_size * scale < _GOOD_SIZES[0]

    def _plain(self, scale: float, sizes: tuple[int, int]) -> bool:
        marks = self.at(scale)
        if not sizes[0] <= marks.rough_size * scale <= sizes[1] or statistics.fmean(marks.clarities) < _CLEAR:
            return False
        return len(marks.shapes) > 2 and statistics.fmean(marks.strengths) > _CLEAR

    def _suited(self, scale: float) -> float:
        """A scale that suits the cards that were marked at this one."""
        marks = self.at(scale)
        if not marks.shapes:
            return scale
        clear = max(marks.strengths) * 0.8
        size = statistics.median(
            s.size for s, v in zip(marks.shapes, marks.strengths, strict=True) if v >= clear
        )
        if _GOOD_SIZES[0] <= size * scale <= _GOOD_SIZES[1]:
            return scale
        better = finder.BEST_SIZE / size
        while better > scale and not self.affords(better):
            better *= 0.85
        return better if self._worth(better) > 0.6 * self._worth(scale) else scale

    def _worth(self, scale: float) -> float:
        """Larger shapes count for more, as a card outranks its symbols; vague ones hardly count."""
        return float(
            sum(
                shape.size**0.7 * strength**14
                for shape, strength in self._in_the_running(scale)
                if shape.sides[1] < min(self.frame.shape[:2])  # or it is the picture itself, seen from afar
            )
        )

    def _in_the_running(self, scale: float) -> list[tuple[Shape, float]]:
        marks = self.at(scale)
        clearest = max((clarity for other in self.taken.values() for clarity in other.clarities), default=0)
        return marks.cards(least=clearest - _FAR_BEHIND)

    def _cost(self, scale: float) -> float:
        return float(FINDER_PIXEL * self.frame.shape[0] * self.frame.shape[1] * scale**2)

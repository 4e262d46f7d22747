"""Measures the worst place where a card's drawing differs from the taught one that it lies over."""

from functools import cache, cached_property

import cv2
import numpy as np

from models.arrays import Floats, Image
from models.networks import CROP
from vision.cards.edges import Edges, answering, inside, middling, reach, unanswered
from vision.cards.shadows import steps
from vision.flatten import Shape

_SPOT = 2.5  # pixels; the deviation of the spot over which a difference is gathered
_OFF_PEAK = 1.2  # edges that lie a fraction of a pixel off are sampled this much too faint
_CLEAR_OF_THE_EDGE = 0.74
MIDDLE = 0.7  # of a card is free of its rim
_CROSSING = 0.2  # the weakest step that hides a line
_CALMEST, _BLANK = 1 / 8, 0.03  # of a taught picture counts as flat, and all that is weaker than this
_PEAKS = 2.0  # times its median, that grain reaches


class Pattern:
    """What a taught picture shows at one sharpness."""

    def __init__(self, edges: Edges) -> None:
        strengths, compared = edges.strengths(edges.bold), inside(CROP, edges.square)
        self.edges = edges
        self.directed = edges.directed(edges.bold)
        middle = self.directed.ravel() * _middle()
        self.middle = middle / (np.linalg.norm(middle) + 1e-6)
        self.answers = answering(self.directed)
        self.total = float((unanswered(self.directed, 0 * self.directed) * compared).sum()) + 1e-6
        weights = (strengths**2 * compared).ravel()
        self._boldness = weights * _OFF_PEAK * edges.bold / (weights @ edges.steepness.ravel() + 1e-6)
        calm = np.where(compared > 0.99, cv2.blur(strengths, (5, 5)), 2).ravel()
        self.detail = float((strengths > 0.5)[compared > 0.99].mean())  # the share of it that is edge
        # From all over the blank parts, or a symbol that the taught card lacks could pass for grain.
        blank = np.flatnonzero(calm <= max(np.sort(calm)[int(_CALMEST * len(calm))], _BLANK))
        self._flat = blank[:: max(int(len(blank) / (_CALMEST * len(calm))), 1)]

    def bold_in(self, edges: Edges) -> float:
        """Judged by the edges that were taught, or a bold shadow would make all the others seem faint."""
        return min(edges.bold, float(self._boldness @ edges.steepness.ravel()) + 1)

    def grain_in(self, edges: Edges) -> float:
        """The usual steepness where the taught card is flat."""
        return float(middling(edges.steepness.take(self._flat)))


class Comparison:
    """The maps and the crop lie as the taught picture does. Differences run from 0 to about 0.5."""

    def __init__(self, pattern: Pattern, shape: Shape, crop: Image, within: Floats) -> None:
        """`shape` is where the taught outline falls in the frame; `within` is 1 inside the card in view."""
        self._pattern, self.shape, self.crop, self.within = pattern, shape, crop, within
        self.edges = Edges(crop, shape.square)
        bold = pattern.bold_in(self.edges)
        self.directed, self.grain = self.edges.directed(bold), pattern.grain_in(self.edges) / bold
        self.missing = unanswered(pattern.directed, answering(self.directed)) * inside(CROP, shape.square)
        self.added = unanswered(self.directed, pattern.answers, _PEAKS * self.grain) * within

    @cached_property
    def differences(self) -> Floats:
        return _gathered(cv2.max(self.missing, self.added))

    @cached_property
    def difference(self) -> float:
        return float(self.differences.max())

    @cached_property
    def in_any_shade(self) -> float:
        """The difference without steps that come in from outside: a shadow's edge, or a stretch of table.

        The taught picture may have been in a shadow too.
        """
        return self._without(self._steps)

    def fits_in_shade(self, limit: float, of_a_hand: bool) -> bool:
        """Whether that is under a `limit`. The taught picture's steps are traced only if need be."""
        now = steps(self.edges, self.added, self.within, of_a_hand=True) if of_a_hand else self._steps
        if _gathered(cv2.max(self.missing, self.added * ~now)).max() < limit:
            return True
        return self._without(now) < limit

    def _without(self, now: Floats) -> float:
        then = self._taught_steps
        missing = self.missing * ~then * (1 - _crossed(now, self.added))
        added = self.added * ~now * (1 - _crossed(then, self.missing))
        return float(_gathered(cv2.max(missing, added)).max())

    @cached_property
    def but_for_its_edge(self) -> float:
        """The difference without what is missing at the rim, where a loosely cut picture shows its table."""
        inner = reach(CROP, self.shape.square) < _CLEAR_OF_THE_EDGE
        return float(_gathered(cv2.max(self.missing * inner, self.added * ~self._steps)).max())

    @cached_property
    def _taught_steps(self) -> Floats:
        return steps(self._pattern.edges, self.missing, inside(CROP, self.shape.square))

    @cached_property
    def _steps(self) -> Floats:
        return steps(self.edges, self.added, self.within)

    @cached_property
    def agreement(self) -> float:
        """The cosine between both pictures' edges in the card's middle, however faint they are."""
        seen, taught = self.directed.ravel() * _middle(), self._pattern.middle
        return float(seen @ taught / (np.sqrt(seen @ seen) + 1e-6))

    @property
    def intact(self) -> float:
        """The share of the taught edges that show."""
        return 1 - float(self.missing.sum()) / self._pattern.total

    def only_lacks(self, limit: float) -> bool:
        """Whether all that shows was taught."""
        return bool(_gathered(self.added).max() < limit)


@cache
def _middle() -> Floats:
    return np.tile((reach(CROP, False) < MIDDLE).ravel(), 4).astype(np.float32)


def _crossed(shaded: Floats, differences: Floats) -> Floats:
    """Where a shadow's edge crosses a line, it turns that line's slope."""
    bold = (shaded & (differences > _CROSSING)).astype(np.uint8)
    return np.asarray(cv2.dilate(bold, np.ones((5, 5), np.uint8)))


def _gathered(differences: Floats) -> Floats:
    return np.asarray(cv2.GaussianBlur(differences.astype(np.float32, copy=False), (13, 13), _SPOT))

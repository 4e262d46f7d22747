"""Lays a card in view over a taught picture, and measures the worst place where their drawings differ."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from typing import Any

import cv2
import numpy as np

from models.arrays import Floats, Image
from models.networks import CROP
from vision.cards.edges import FADE, Edges, answering, inside, reach, unanswered
from vision.cards.ink import colourless
from vision.cards.pose import Aligner, Relief
from vision.flatten import CloseUp, Shape, flatten, from_crop

_SPOT = 2.5  # pixels; the deviation of the spot over which a difference is gathered
_TURNS_FITTED, _POSES_TRIED = 3, 2  # in a search
_ZOOM = (0.5, 1.4)  # a pose that shrinks or stretches the drawing more has found something else in it
_OFF_PEAK = 1.2  # edges that lie a fraction of a pixel off are sampled this much too faint
_TRACE = 0.03  # the weakest difference that is traced to the card's edge
_ONE_WAY = 0.45  # of a step's slopes add up; those of a closed figure, such as a symbol, cancel
_STRAIGHT, _LONG = 0.85, 50  # the same, and its pixels, for a step that is coloured or whose ends are lost
_TINT, _BLACK = 0.45, np.float32(20)  # a shadow dims the three channels alike, but for this share
_AT_THE_EDGE = 0.6  # of `within`
_MIDDLE = 0.7  # of a card is free of its rim
_CROSSING = 0.2  # the weakest step that hides a line
_PEAKS = 2.0  # times its median, that grain reaches
_OUTLINE = 0.93  # of the card in view; nothing beyond counts as added
_SOFT = 1.3  # pixels
_TO_CARD = from_crop(CROP)
_TO_PIXELS = np.linalg.inv(_TO_CARD)


class Sighting:
    """A card in a picture."""

    def __init__(
        self, frame: Image, shape: Shape, crop: Image | None = None, original: Shape | None = None
    ) -> None:
        """If `frame` is a close-up, `original` tells how the camera saw the card."""
        self.frame, self.shape, self.original = frame, shape, original or shape
        self.crop = flatten(frame, shape, CROP) if crop is None else crop

    @staticmethod
    def of(close_up: CloseUp) -> "Sighting":
        return Sighting(close_up.picture, close_up.shape)

    @property
    def colourless(self) -> bool:
        """Whether the whole picture is. The crop is asked first, as it mostly says no."""
        return colourless(self.crop) and colourless(self.frame)

    @cached_property
    def edges(self) -> Edges:
        return Edges(self.crop, self.shape.square)

    @cached_property
    def whole(self) -> Relief:
        return Relief(self.edges.strengths(self.edges.bold), self.shape.square)

    @cached_property
    def bare(self) -> Relief:
        """Without the card's own edge: the outline may be loose, or the symbols printed smaller."""
        strengths = self.edges.strengths(self.edges.bold) * inside(CROP, self.shape.square)
        return Relief(strengths, self.shape.square)


class Pattern:
    """What a taught picture shows at one sharpness."""

    def __init__(self, edges: Edges) -> None:
        strengths, compared = edges.strengths(edges.bold), inside(CROP, edges.square)
        self.directed = edges.directed(edges.bold)
        middle = self.directed.ravel() * _middle()
        self.middle = middle / (np.linalg.norm(middle) + 1e-6)
        self.answers = answering(self.directed)
        self.total = float((unanswered(self.directed, 0 * self.directed) * compared).sum()) + 1e-6
        weights = (strengths**2 * compared).ravel()
        self._boldness = weights * _OFF_PEAK * edges.bold / (weights @ edges.steepness.ravel() + 1e-6)
        calm = np.where(compared > 0.99, cv2.blur(strengths, (5, 5)), 2).ravel()
        self._flat = np.argsort(calm)[: CROP * CROP // 8]

    def bold_in(self, edges: Edges) -> float:
        """Judged by the edges that were taught, or a bold shadow would make all the others seem faint."""
        return min(edges.bold, float(self._boldness @ edges.steepness.ravel()) + 1)

    def grain_in(self, edges: Edges) -> float:
        """The usual steepness where the taught card is flat."""
        flat = edges.steepness.take(self._flat)
        return float(np.partition(flat, len(flat) // 2)[len(flat) // 2])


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
        """The difference without steps that come in from outside: a shadow's edge, or a stretch of table."""
        shaded = self._steps()
        # Where a shadow's edge crosses a line, it turns that line's slope.
        crossed = cv2.dilate((shaded & (self.added > _CROSSING)).astype(np.uint8), np.ones((5, 5), np.uint8))
        return float(_gathered(cv2.max(self.missing * (1 - crossed), self.added * ~shaded)).max())

    def _steps(self) -> Floats:
        """True on the added edges that belong to a step in the light."""
        traced = cv2.dilate((self.added > _TRACE).astype(np.uint8), np.ones((2, 2), np.uint8))
        number, labels = cv2.connectedComponents(traced)
        at = np.flatnonzero(traced)
        ids, weights = labels.take(at), self.added.take(at)

        def summed(values: Floats) -> Floats:
            return np.bincount(ids, values * weights, number)

        across, down, levels = (
            part.reshape(-1, 3)[at].T for part in (self.edges.across, self.edges.down, self.crop)
        )
        x, y = across.sum(axis=0), down.sum(axis=0)
        one_way = np.hypot(summed(x), summed(y)) / (summed(np.hypot(x, y)) + 1e-9)
        shares = np.array([across, down]) / (levels + _BLACK)
        grey = summed(np.ptp(shares, axis=1).sum(axis=0)) < _TINT * summed(
            np.abs(shares).max(axis=1).sum(axis=0)
        )
        from_outside = np.bincount(ids[self.within.take(at) < _AT_THE_EDGE], minlength=number) > 0
        straight = (one_way > _STRAIGHT) & (np.bincount(ids, minlength=number) > _LONG)
        return np.asarray(
            (straight | (grey & from_outside & (one_way > _ONE_WAY))).take(labels.astype(np.intp))
        )

    @property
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


class Drawing:
    """A taught picture, prepared for comparisons."""

    def __init__(self, taught: Sighting) -> None:
        self.taught, self._square = taught, taught.shape.square
        self.pattern = Pattern(taught.edges)
        self._whole = Aligner(taught.whole)

    @cached_property
    def _bare(self) -> Aligner:
        return Aligner(self.taught.bare)

    @cached_property
    def _soft(self) -> Pattern:
        return Pattern(Edges(_softened(self.taught.crop), self._square))

    def resemblance(self, seen: Sighting, loose: bool = False) -> float:
        """A rough correlation, at a fraction of the cost of a comparison."""
        return self._whole.resemblance(seen.whole, loose)

    def inverted(self, laid: Comparison) -> bool:
        """Whether the card's middle is dark where the taught one is light. Edges alone cannot tell."""
        middle = reach(CROP, False) < _MIDDLE
        seen, taught = (crop[middle].sum(axis=1, dtype=np.float32) for crop in (laid.crop, self.taught.crop))
        return bool((seen - seen.mean()) @ (taught - taught.mean()) < 0)

    def softly(self, laid: Comparison) -> Comparison:
        """The same comparison without the fine detail, for a picture that cannot show it."""
        return Comparison(self._soft, laid.shape, _softened(laid.crop), laid.within)

    def glance(self, seen: Sighting) -> Comparison:
        """In the likeliest pose alone."""
        pose = self._whole.likeliest(seen.whole)
        return self._at(seen, pose, _warped(seen.crop, pose, cv2.INTER_CUBIC))

    def search(self, seen: Sighting) -> Iterator[Comparison]:
        """In one pose after another, for as long as the caller is not content."""
        for aligner, relief in ((self._bare, seen.bare), (self._whole, seen.whole)):
            for pose in islice(filter(_plausible, aligner.others(relief, _TURNS_FITTED)), _POSES_TRIED):
                yield self._at(seen, pose, flatten(seen.frame, seen.shape.adjusted(pose), CROP))

    def closest(self, seen: Sighting, enough: float) -> Comparison:
        """The best comparison, or the first whose difference is under `enough`."""
        best, others = self.glance(seen), self.search(seen)
        while best.difference >= enough and (other := next(others, None)):
            best = min(best, other, key=lambda comparison: comparison.difference)
        return best

    def _at(self, seen: Sighting, pose: Floats, crop: Image) -> Comparison:
        out = _warped(reach(CROP, self._square), pose, cv2.INTER_LINEAR)
        within = inside(CROP, self._square) * np.minimum(np.maximum((_OUTLINE - out) / FADE, 0), 1)
        return Comparison(self.pattern, seen.shape.adjusted(pose), crop, within)


def _warped(crop: Image | Floats, pose: Floats, interpolation: int) -> Any:
    matrix, flags = _TO_PIXELS @ pose @ _TO_CARD, interpolation | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(crop, matrix, (CROP, CROP), flags=flags, borderMode=cv2.BORDER_REPLICATE)


@cache
def _middle() -> Floats:
    return np.tile((reach(CROP, False) < _MIDDLE).ravel(), 4).astype(np.float32)


def _softened(crop: Image) -> Image:
    return cv2.GaussianBlur(crop, (0, 0), _SOFT)


def _plausible(pose: Floats) -> bool:
    longest, shortest = Shape(pose, True).sides
    return _ZOOM[0] < shortest / 2 and longest / 2 < _ZOOM[1]


def _gathered(differences: Floats) -> Floats:
    return np.asarray(cv2.GaussianBlur(differences.astype(np.float32, copy=False), (13, 13), _SPOT))

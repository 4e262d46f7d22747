"""Lays a card in view over a taught picture."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from models.arrays import Floats, Image
from models.networks import CROP
from vision.cards.budget import COMPARISON, POSE, ROUGH_WEIGHING
from vision.cards.comparison import MIDDLE, Comparison, Pattern
from vision.cards.edges import FADE, Edges, inside, positive, reach
from vision.cards.ink import all_one_tint, colourless, has_a_spot_of_colour
from vision.cards.pose import Aligner, Pose, Relief
from vision.flatten import CloseUp, Shape, flatten, from_crop

_TURNS_FITTED, _POSES_TRIED = 3, 2  # in a search
_LIKE_TURNS = 4
_RUNNER_UP = 0.1  # in correlation; a pose that is further behind the best one is not tried
_ZOOM = (0.5, 1.4)  # a pose that shrinks or stretches the drawing more has found something else in it
_STRETCH = 1.55  # one way against the other; more can turn a row of symbols into any other
_OUTLINE = 0.93  # of the card in view; nothing beyond counts as added
_SOFT = 1.3  # pixels
_WIDEST_SYMBOL = np.ones((13, 13), np.uint8)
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
        self.work = 0  # that comparing it has cost, as a budget counts it
        self.correlation = 0.0  # of the small pictures, in its best comparison so far

    @staticmethod
    def of(close_up: CloseUp) -> "Sighting":
        return Sighting(close_up.picture, close_up.shape)

    @property
    def colourless(self) -> bool:
        """Whether the whole picture is. The crop is asked first, as it mostly says no."""
        return colourless(self.crop) and colourless(self.frame)

    @property
    def all_one_tint(self) -> bool:
        return all_one_tint(self.crop) and all_one_tint(self.frame) and not has_a_spot_of_colour(self.frame)

    def stretched_to(self, shape: Shape) -> bool:
        """Whether a taught picture had to be pulled out of shape to lie there."""
        longest, shortest = shape.moved(np.linalg.inv(self.shape.matrix)).sides
        return longest >= _STRETCH * shortest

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

    @cached_property
    def levelled(self) -> Relief:
        """Without what is wider than a symbol, such as a shadow, which would pull a pose aside."""
        paper = cv2.morphologyEx(self.crop, cv2.MORPH_CLOSE, _WIDEST_SYMBOL)
        edges = Edges(cv2.divide(self.crop, paper, scale=255), self.shape.square)
        return Relief(edges.strengths(edges.bold) * inside(CROP, self.shape.square), self.shape.square)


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
    def _levelled(self) -> Aligner:
        return Aligner(self.taught.levelled)

    @cached_property
    def _soft(self) -> Pattern:
        return Pattern(Edges(_softened(self.taught.crop), self._square))

    def resemblance(self, seen: Sighting, loose: bool = False) -> float:
        """A rough correlation, at a fraction of the cost of a comparison."""
        return self._whole.resemblance(seen.whole, loose)

    def inverted(self, laid: Comparison) -> bool:
        """Whether the card's middle is dark where the taught one is light. Edges alone cannot tell."""
        middle = reach(CROP, False) < MIDDLE
        seen, taught = (crop[middle].sum(axis=1, dtype=np.float32) for crop in (laid.crop, self.taught.crop))
        return bool((seen - seen.mean()) @ (taught - taught.mean()) < 0)

    def softly(self, laid: Comparison) -> Comparison:
        """The same comparison without the fine detail, for a picture that cannot show it."""
        return Comparison(self._soft, laid.shape, _softened(laid.crop), laid.within)

    def glance(self, seen: Sighting) -> Comparison:
        """In the likeliest pose alone."""
        return glance_at_all([self], [seen])[0]

    def glances(self, seen: Sighting, least: float) -> Iterator[Comparison]:
        """The same, or nothing if the small pictures correlate by under `least`."""
        pose = self._whole.likeliest(seen.whole, least)
        seen.work += POSE
        if pose.correlation >= least:
            yield self._at(seen, pose, _warped(seen.crop, pose.matrix, cv2.INTER_CUBIC))

    def in_shade(self, seen: Sighting) -> Iterator[Comparison]:
        """In the likeliest pose of its symbols alone."""
        pose = self._levelled.likeliest(seen.levelled)
        seen.work += POSE + ROUGH_WEIGHING
        if _plausible(pose.matrix):
            yield self._at(seen, pose, _warped(seen.crop, pose.matrix, cv2.INTER_CUBIC))

    def search(self, seen: Sighting, least: float = -1) -> Iterator[Comparison]:
        """In one pose after another, for as long as the caller is not content."""
        for bare in (True, False):
            aligner, relief = (self._bare, seen.bare) if bare else (self._whole, seen.whole)
            poses = [pose for pose in aligner.others(relief, _TURNS_FITTED, least) if _plausible(pose.matrix)]
            seen.work += ROUGH_WEIGHING + len(poses) * POSE
            for pose in poses[:_POSES_TRIED]:
                if pose.correlation >= max(least, poses[0].correlation - _RUNNER_UP):
                    yield self._at(seen, pose, flatten(seen.frame, seen.shape.adjusted(pose.matrix), CROP))

    def at_each_turn(self, seen: Sighting) -> Iterator[Comparison]:
        """At the turns that fit about as well as the best one, as those of a regular symbol do."""
        seen.work += ROUGH_WEIGHING
        for pose in self._whole.others(seen.whole, _LIKE_TURNS, -1):
            yield self._at(seen, pose, _warped(seen.crop, pose.matrix, cv2.INTER_CUBIC))

    def closest(self, seen: Sighting, enough: float) -> Comparison:
        """The best comparison, or the first whose difference is under `enough`."""
        best, others = self.glance(seen), self.search(seen)
        while best.difference >= enough and (other := next(others, None)):
            best = min(best, other, key=lambda comparison: comparison.difference)
        return best

    def _at(self, seen: Sighting, pose: Pose, crop: Image) -> Comparison:
        out = _warped(reach(CROP, self._square), pose.matrix, cv2.INTER_LINEAR)
        within = inside(CROP, self._square) * np.minimum(positive((_OUTLINE - out) / FADE), 1)
        seen.work += COMPARISON
        seen.correlation = max(seen.correlation, pose.correlation)
        return Comparison(self.pattern, seen.shape.adjusted(pose.matrix), crop, within)


def glance_at_all(drawings: Sequence[Drawing], sightings: Sequence[Sighting]) -> list[Comparison]:
    """Each step is taken for all cards in turn, which is twice as quick: its code stays in the cache."""
    reliefs = [seen.whole for seen in sightings]
    poses = [drawing._whole.likeliest(relief) for drawing, relief in zip(drawings, reliefs, strict=True)]
    crops = [_warped(s.crop, pose.matrix, cv2.INTER_CUBIC) for s, pose in zip(sightings, poses, strict=True)]
    return list(map(Drawing._at, drawings, sightings, poses, crops))


def _warped(crop: Image | Floats, pose: Floats, interpolation: int) -> Any:
    matrix, flags = _TO_PIXELS @ pose @ _TO_CARD, interpolation | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(crop, matrix, (CROP, CROP), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _softened(crop: Image) -> Image:
    return cv2.GaussianBlur(crop, (0, 0), _SOFT)


def _plausible(pose: Floats) -> bool:
    longest, shortest = Shape(pose, True).sides
    return _ZOOM[0] < shortest / 2 and longest / 2 < _ZOOM[1] and longest < _STRETCH * shortest

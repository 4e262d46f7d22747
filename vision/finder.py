"""Finds the cards in a frame."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models import networks
from models.arrays import Floats, Image, Points, Window
from vision.flatten import Shape
from vision.look import Look
from vision.outlines import outlines

FIRST_LOOK = 512 * 288  # pixels given to the finder while the size of the cards is unknown
LARGEST_ZOOM = 2.9  # times the first look; bounds time and memory
BEST_SIZE = 42  # pixels across a card, where the finder is at its best
FAINT = -2.2  # logit; a card that looks like a coaster or a box is still outlined at this level
_FAINT_AREAS = (0.4, 2.5)  # of a known card
_FAINT_STRENGTH, _MOST_FAINT = 0.7, 6


@dataclass(frozen=True, eq=False)
class Marks:
    """What one pass of the finder marked. The map holds logits; shapes are in frame pixels."""

    core: Floats
    to_frame: Floats  # from the map's pixels
    square: bool

    def cards(self, except_at: Iterable[Points] = ()) -> list[tuple[Shape, float]]:
        """Each shape, with how clear and card-shaped it is (0-1). Leaving known cards out saves time."""
        known = [(point - self.to_frame[:2, 2]) / self.to_frame[0, 0] for point in except_at]
        return [
            (shape.moved(self.to_frame), strength)
            for shape, strength in outlines(self.core, self.square, known)
        ]

    def faint_cards(self, known: Sequence[Shape]) -> list[tuple[Shape, float]]:
        """Faint marks as large as the `known` cards. Only a match with a taught picture makes one a card."""
        if not known:
            return []
        core, to_map = self.core - FAINT, np.linalg.inv(self.to_frame)
        for shape in known:
            cv2.fillConvexPoly(core, np.rint(shape.moved(to_map).outline()).astype(np.int32), (FAINT,))
        area = (np.median([shape.size for shape in known]) * networks.CORE * to_map[0, 0]) ** 2
        found = outlines(core, self.square, [], (area * _FAINT_AREAS[0], area * _FAINT_AREAS[1]))
        best = sorted(found, key=lambda pair: -pair[1])[:_MOST_FAINT]
        return [(shape.moved(self.to_frame), strength * _FAINT_STRENGTH) for shape, strength in best]

    @cached_property
    def rough_size(self) -> float:
        """Of the card that the typical marked pixel belongs to, without the cost of fitting outlines."""
        areas = np.sort(
            cv2.connectedComponentsWithStats((self.core > 0).astype(np.uint8), connectivity=4)[2][1:, 4]
        )
        typical = areas[np.searchsorted(areas.cumsum(), areas.sum() / 2)] if len(areas) else 0
        return float(
            np.sqrt(typical / (1 if self.square else np.pi / 4)) / networks.CORE * self.to_frame[0, 0]
        )

    @cached_property
    def _all(self) -> list[tuple[Shape, float]]:
        return self.cards()

    @property
    def shapes(self) -> list[Shape]:
        return [shape for shape, _ in self._all]

    @property
    def strengths(self) -> list[float]:
        return [strength for _, strength in self._all]


def mark(
    frame: Image,
    scale: float,
    square: bool | None = None,
    window: Window | None = None,
    transposed: bool = False,
) -> Marks:
    """One pass of the finder over the frame or a window of it, resized by `scale`.

    `square` is the deck's shape, if known. The finder errs in other places if the picture is `transposed`.
    """
    look = Look(frame, scale, window)
    if transposed:
        maps = networks.run_finder(cv2.transpose(look.at(frame))).transpose(0, 2, 1).copy()
    else:
        maps = networks.run_finder(look.at(frame))
    core, cornered = look.unpadded(maps)
    if square is None:  # the cards in one picture are of one deck, so they vote
        square = bool(cornered[core > 1].clip(-3, 3).sum() > 0)
    return Marks(core, look.to_frame, square)


def first_scale(frame: Image, pixels: int = FIRST_LOOK) -> float:
    return float(np.sqrt(pixels / max(frame.shape[0] * frame.shape[1], max(frame.shape[:2]) ** 2 / 8)))

"""Finds the cards in a frame."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models import networks
from models.arrays import Floats, Image, Points, Window
from vision.flatten import Shape
from vision.look import Look
from vision.outlines import Cores

FIRST_LOOK = 512 * 288  # pixels given to the finder while the size of the cards is unknown
LARGEST_ZOOM = 2.9  # times the first look; bounds time and memory
BEST_SIZE = 42  # pixels across a card, where the finder is at its best
FAINT = -2.2  # logit; a card that looks like a coaster or a box is still outlined at this level
_FAINT_AREAS = (0.4, 4)  # of a known card
_FAINT_STRENGTH, _FAINTEST = 0.7, 0.68


@dataclass(frozen=True, eq=False)
class Marks:
    """What one pass of the finder marked. The map holds logits; shapes are in frame pixels."""

    core: Floats
    to_frame: Floats  # from the map's pixels
    square: bool

    @cached_property
    def _cores(self) -> Cores:
        return Cores(self.core, self.square)

    def cards(
        self, except_at: Iterable[Points] = (), least: float = 0, smallest: float = 0
    ) -> list[tuple[Shape, float]]:
        """Each shape, with how clear and card-shaped it is (0-1).

        It saves time to leave out known cards, and the marks that cannot have the `least` strength or
        are not `smallest` pixels across to the finder.
        """
        known = [((point - self.to_frame[:2, 2]) / self.to_frame[0, 0]).tolist() for point in except_at]
        area = (smallest / 2 * networks.CORE) ** 2
        blobs = (
            blob
            for blob in self._cores.blobs
            if blob.clarity > least and blob.area > area and not blob.lies_at(known)
        )
        return self._in_frame(self._cores.outlines(blobs))

    def cards_at(self, point: Points) -> list[tuple[Shape, float]]:
        on_map = (point - self.to_frame[:2, 2]) / self.to_frame[0, 0]
        found = self._in_frame(self._cores.outlines(blob for blob in self._cores.blobs if blob.spans(on_map)))
        return [(shape, strength) for shape, strength in found if shape.reach(point) < 0.7]

    def faint_cards(self, known: Sequence[Shape], level: float, most: int) -> list[tuple[Shape, float]]:
        """The marks above a lower logit, beside the `known` cards and about as large.

        There the panels of one card run together. Only a match with a taught picture makes one a card.
        """
        core, to_map = self.core - level, np.linalg.inv(self.to_frame)
        for shape in known:
            cv2.fillConvexPoly(core, np.rint(shape.moved(to_map).outline()).astype(np.int32), (FAINT,))
        size = statistics.median(shape.size for shape in known) * to_map[0, 0] if known else BEST_SIZE / 2
        area = (size * networks.CORE) ** 2
        cores = Cores(core, self.square, (area * _FAINT_AREAS[0], area * _FAINT_AREAS[1]))
        blobs = [blob for blob in cores.blobs if blob.clarity > _FAINTEST]
        best = cores.outlines(sorted(blobs, key=lambda blob: -blob.clarity)[:most])
        return [(shape, strength * _FAINT_STRENGTH) for shape, strength in self._in_frame(best)]

    def _in_frame(self, found: list[tuple[Shape, float]]) -> list[tuple[Shape, float]]:
        return [(shape.moved(self.to_frame), strength) for shape, strength in found]

    @cached_property
    def rough_size(self) -> float:
        """Of the card that the typical marked pixel belongs to, without the cost of fitting outlines."""
        areas = np.sort([blob.area for blob in self._cores.blobs])
        typical = areas[np.searchsorted(areas.cumsum(), areas.sum() / 2)] if len(areas) else 0
        return float(
            np.sqrt(typical / (1 if self.square else np.pi / 4)) / networks.CORE * self.to_frame[0, 0]
        )

    @property
    def clarities(self) -> list[float]:
        """The most strength that each mark can have, without that cost."""
        return [blob.clarity for blob in self._cores.blobs]

    @cached_property
    def every_card(self) -> list[tuple[Shape, float]]:
        return self.cards()

    @property
    def shapes(self) -> list[Shape]:
        return [shape for shape, _ in self.every_card]

    @property
    def strengths(self) -> list[float]:
        return [strength for _, strength in self.every_card]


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

"""Finds cards, arms and pointing fingertips in a frame."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models import networks
from models.arrays import Box, Floats, Image, Mask, Points
from vision.flatten import Shape, zoom
from vision.outlines import outlines

FIRST_LOOK = 512 * 288  # pixels given to the finder while the size of the cards is unknown
LARGEST_ZOOM = 2.9  # times the first look; bounds time and memory
BEST_SIZE = 42  # pixels across a card, where the finder is at its best
_GOOD_SIZES = (28, 60)


@dataclass(frozen=True, eq=False)
class Marks:
    """What one pass of the finder marked. Shapes and fingertips are in frame pixels."""

    core: Floats  # logits
    to_frame: Floats
    square: bool
    arms: Mask  # a small map of the whole frame
    fingertips: list[Points]

    def cards(self, except_at: Iterable[Points] = ()) -> list[tuple[Shape, float]]:
        """Each shape, with how clear and card-shaped it is (0-1). Leaving known cards out saves time."""
        known = [(point - self.to_frame[:2, 2]) / self.to_frame[0, 0] for point in except_at]
        return [
            (shape.moved(self.to_frame), strength)
            for shape, strength in outlines(self.core, self.square, known)
        ]

    @cached_property
    def _all(self) -> list[tuple[Shape, float]]:
        return self.cards()

    @property
    def shapes(self) -> list[Shape]:
        return [shape for shape, _ in self._all]

    @property
    def strengths(self) -> list[float]:
        return [strength for _, strength in self._all]


def shrink(frame: Image, scale: float) -> Image:
    """Resize without aliasing. Halving first is several times quicker than one area resize."""
    size = (max(1, round(frame.shape[1] * scale)), max(1, round(frame.shape[0] * scale)))
    while frame.shape[1] >= 2 * size[0] and frame.shape[0] >= 2 * size[1]:
        frame = cv2.resize(frame, (frame.shape[1] // 2, frame.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(frame, size, interpolation=cv2.INTER_LINEAR)


def mark(frame: Image, scale: float, square: bool | None = None, within: Box | None = None) -> Marks:
    """One pass of the finder over the frame, resized by `scale`.

    `square` is the deck's shape, if known. Nothing is marked outside `within`, which saves time.
    """
    small = shrink(frame, scale)
    height, width = small.shape[:2]
    left, top, right, bottom = np.clip(within or (0, 0, 1, 1), 0, 1) * ([width, height] * 2)
    x, y = int(left) // 2, int(top) // 2  # in the maps, which are half the size
    part = small[2 * y : math.ceil(bottom) + 1, 2 * x : math.ceil(right) + 1]
    rows, columns = part.shape[:2]
    padded = cv2.copyMakeBorder(
        part, 0, -rows % networks.STRIDE, 0, -columns % networks.STRIDE, cv2.BORDER_REPLICATE
    )
    core, cornered, arms, tips = networks.run_finder(padded)[:, : (rows + 1) // 2, : (columns + 1) // 2]
    to_frame = zoom(2 * max(frame.shape[:2]) / max(height, width)) @ np.array(
        [[1, 0, x], [0, 1, y], [0, 0, 1]]
    )
    if square is None:  # the cards in one picture are of one deck, so they vote
        square = bool(cornered[core > 1].clip(-3, 3).sum() > 0)
    _, _, stats, centres = cv2.connectedComponentsWithStats((tips > 0).astype(np.uint8))
    fingertips = [c * to_frame[0, 0] + to_frame[:2, 2] for c in centres[1:][stats[1:, cv2.CC_STAT_AREA] >= 3]]
    all_arms = np.zeros(((height + 1) // 2, (width + 1) // 2), bool)
    all_arms[y : y + len(arms), x : x + arms.shape[1]] = arms > 0
    return Marks(core, to_frame, square, all_arms, fingertips)


def first_scale(frame: Image) -> float:
    return float(np.sqrt(FIRST_LOOK / max(frame.shape[0] * frame.shape[1], max(frame.shape[:2]) ** 2 / 8)))


def find(frame: Image, square: bool | None = None) -> tuple[Marks, float]:
    """Mark a frame whose cards may be any size. Also gives the scale that suited them."""
    first = first_scale(frame)
    marks, scale = mark(frame, first, square), first
    if len(marks.shapes) > 2 and np.mean(marks.strengths) > 0.87 and _suits(marks, scale):
        return marks, scale
    # Large cards fall apart into their symbols, and tiny ones are not seen at all.
    factors = (0.18, 0.3, 0.55) if len(marks.shapes) > 2 else (0.18, 0.3, 0.55, 2)
    looks = [(marks, scale), *((mark(frame, first * factor, square), first * factor) for factor in factors)]
    marks, scale = max(looks, key=lambda look: _worth(look[0]))
    if marks.shapes and not _suits(marks, scale):
        better = min(BEST_SIZE / typical_size(marks), first * LARGEST_ZOOM)
        again = mark(frame, better, square)
        if _worth(again) > 0.6 * _worth(marks):
            return again, better
    return marks, scale


def _suits(marks: Marks, scale: float) -> bool:
    return _GOOD_SIZES[0] <= typical_size(marks) * scale <= _GOOD_SIZES[1]


def typical_size(marks: Marks) -> float:
    """The median size of the clearest shapes."""
    clear = max(marks.strengths) * 0.8
    return float(
        np.median([s.size for s, v in zip(marks.shapes, marks.strengths, strict=True) if v >= clear])
    )


def _worth(marks: Marks) -> float:
    """Larger shapes count for more, as a card outranks its symbols; vague ones count for next to nothing."""
    return float(
        sum(
            shape.size**0.7 * strength**14
            for shape, strength in zip(marks.shapes, marks.strengths, strict=True)
        )
    )

"""Telling bare walls from a finished storey, by their outline."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from models.arrays import Image, Mask
from vision.tower.box import Box
from vision.tower.pixels import runs


class Shape(Enum):
    """What stands where the next storey goes."""

    NOTHING = auto()
    WALLS = auto()
    CEILING = auto()
    OVERBUILT = auto()  # walls on top of walls, with no ceiling to be seen between them
    TOPPLED = auto()  # walls stood there and are gone
    FALLEN = auto()  # the storey below is gone too
    HIDDEN = auto()


@dataclass(frozen=True)
class Reading:
    shape: Shape
    box: Box | None = None
    cover: int = 0  # how many columns of pixels are wall
    pieces: int = 0  # how many separate stretches of wall those make


def read_storey(strength: Image, threshold: int, window: Box, top: int, width: int | None) -> Reading:
    """Read the storey that fills `window` from row `top` down. `strength` is the window's change.

    Walls have upright sides. A ceiling is whatever fills the columns beside and between them, at
    the top only. That holds for a hairline seen edge-on as for a broad card seen from above or below.
    `width` is that of the ceilings so far.
    """
    bottom = strength.shape[0]
    height = window.bottom - top
    faint = strength > threshold // 2
    low = faint[max(bottom - round(0.45 * height), 0) : bottom - round(0.22 * height)]
    high = faint[max(bottom - height - 1, 0) : bottom - round(0.55 * height)]
    if not low.size or not high.size:
        return Reading(Shape.NOTHING)
    walls = _stretches(low.mean(axis=0) >= 0.5, 2)
    beside = ~np.convolve(walls, np.ones(3), "same").astype(bool)
    lid = high.any(axis=0) & beside
    pieces, cover = runs(walls), int(walls.sum())

    covered = lid | ~beside
    covered[1:-1] |= covered[:-2] & covered[2:]
    left, right = max(runs(covered), key=lambda run: run[1] - run[0], default=(0, 0))
    span = right - left
    inside = left + np.flatnonzero(walls[left:right])
    first, last = (int(inside[0]), int(inside[-1])) if inside.size else (left, left)
    overhangs = int(lid[left:first].sum() >= 2) + int(lid[last:right].sum() >= 2)
    bridged = lid[first:last].sum() >= 2
    carried = inside.size >= 0.8 * cover
    if width is None:
        ceiling = overhangs + bridged >= 2 and inside.size > 0 and span < 2 * (last - first + 1)
    else:
        ceiling = (0.85 if overhangs else 0.98) * width <= span <= 1.4 * width and bool(overhangs or bridged)
    if ceiling and carried:
        box = Box(window.left + left, top, window.left + right, window.bottom)
        return Reading(Shape.CEILING, box, cover, len(pieces))
    if not pieces or cover < 0.2 * (width or 0):
        return Reading(Shape.NOTHING)
    box = Box(window.left + pieces[0][0], top, window.left + pieces[-1][1], window.bottom)
    return Reading(Shape.WALLS, box, cover, len(pieces))


def _stretches(flags: Mask, shortest: int) -> Mask:
    kept = np.zeros(len(flags), bool)
    for start, end in runs(flags):
        kept[start:end] = end - start >= shortest
    return kept

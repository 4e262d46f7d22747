"""Telling bare walls from a finished storey, by their outline."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from models.arrays import Image, Mask
from vision.tower.box import Box
from vision.tower.pixels import opened, runs


class Phase(Enum):
    """What stands where the next storey goes."""

    NOTHING = auto()
    WALLS = auto()
    CEILING = auto()
    BUILT_ON = auto()  # a ceiling that already bears the next walls
    OVERBUILT = auto()  # walls on top of walls, with no ceiling to be seen between them
    TOPPLED = auto()  # walls stood there and are gone
    FALLEN = auto()  # the storey below is gone too
    HIDDEN = auto()


@dataclass(frozen=True)
class Reading:
    shape: Phase
    box: Box | None = None
    cover: int = 0  # how many columns of pixels are wall
    inset: tuple[int, int] = (0, 0)  # how far the walls stand in from the box's left and right


def read_storey(
    strength: Image, threshold: int, window: Box, top: int, width: int | None, bare: int = 0
) -> Reading:
    """Read the storey that fills `window` from row `top` down. `strength` is the window's change.

    Walls have upright sides. A ceiling is whatever fills the columns beside and between them, at
    the top only. That holds for a hairline seen edge-on as for a broad card seen from above or below.
    `width` is that of the ceilings so far, and `bare` that of these walls if they were seen without one.
    """
    bottom = strength.shape[0]
    height = window.bottom - top
    if bottom < 4 or strength.shape[1] < 8:
        return Reading(Phase.NOTHING)
    faint = strength > threshold // 2 + _haze(strength, threshold)
    lines = opened(faint, 3, 1)  # noise comes in specks
    low = faint[max(bottom - round(0.45 * height), 0) : bottom - round(0.22 * height)]
    high = lines[max(bottom - height - 1, 0) : bottom - round(0.55 * height)]
    if not low.size or not high.size:
        return Reading(Phase.NOTHING)
    walls = _stretches(low.mean(axis=0) >= 0.5, 2)
    beside = ~np.convolve(walls, np.ones(3), "same").astype(bool)
    lid = high.any(axis=0) & beside
    pieces, cover = runs(walls), int(walls.sum())

    covered = lid | ~beside
    covered[1:-1] |= covered[:-2] & covered[2:]
    for (_, end), (start, _) in pairwise(pieces):
        covered[end:start] |= start - end < 0.4 * height
    left, right = max(runs(covered), key=lambda run: run[1] - run[0], default=(0, 0))
    span = right - left
    inside = left + np.flatnonzero(walls[left:right])
    first, last = (int(inside[0]), int(inside[-1])) if inside.size else (left, left)
    overhangs = _level(high, lid, left, first) + _level(high, lid, last, right)
    bridged = lid[first:last].sum() >= 2
    gaping = (beside & ~lid)[first:last].sum() >= 2
    carried = inside.size >= 0.8 * cover
    if width is None:
        walled = last - first + 1
        ceiling = (
            (overhangs + bridged >= 2 or span > 1.2 * walled + 3) and inside.size > 0 and span < 2 * walled
        )
    else:
        ceiling = _like_earlier_ceilings(span, width, bare, overhangs, bool(bridged))
    if ceiling and carried and not (gaping and not bridged and overhangs < 2):
        if width is not None and span > 1.1 * width:  # something in the room lengthens it
            middle = (first + last + 1) / 2
            left, right = max(left, round(middle - 0.55 * width)), min(right, round(middle + 0.55 * width))
        box = Box(window.left + left, top, window.left + right, window.bottom)
        inset = (max(first - left, 0), max(right - last - 1, 0)) if inside.size >= span / 3 else (0, 0)
        return Reading(Phase.CEILING, box, cover, inset)
    if not pieces or cover < 0.2 * (width or 0):
        return Reading(Phase.NOTHING)
    box = Box(window.left + pieces[0][0], top, window.left + pieces[-1][1], window.bottom)
    return Reading(Phase.WALLS, box, cover)


def _like_earlier_ceilings(span: int, width: int, bare: int, overhangs: int, bridged: bool) -> bool:
    """The more signs of a ceiling there are, the shorter it may look."""
    needed = 0.8 if overhangs + bridged >= 2 else 0.88 if overhangs else 0.98
    if overhangs and bare > 0.55 * width:
        needed = min(needed, (bare + 2) / width + 0.04)
    return needed * width <= span <= 1.4 * width and bool(overhangs or bridged)


def _level(high: Mask, lid: Mask, start: int, end: int) -> int:
    """1 if a level line sticks out between these columns. The edge of a head or shoulder slopes."""
    part = high[:, start:end][:, lid[start:end]]
    return int(part.shape[1] >= 2 and part.mean(axis=1).max() > 0.6)


def _haze(strength: Image, most: int) -> Image:
    """For each row and each half, the change at the window's side, where no card can be."""
    width = strength.shape[1]
    margin = max(width // 8, 2)
    sides = [
        np.sort(part, axis=1)[:, margin * 2 // 3] for part in (strength[:, :margin], strength[:, -margin:])
    ]
    haze: Image = np.minimum(np.stack(sides, axis=1), most).repeat((width // 2, width - width // 2), axis=1)
    return haze


def _stretches(flags: Mask, shortest: int) -> Mask:
    kept = np.zeros(len(flags), bool)
    for start, end in runs(flags):
        kept[start:end] = end - start >= shortest
    return kept

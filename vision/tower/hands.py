"""Whether anyone is at the tower. Needs no skin colour: a hand is thick change beside it."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Mask
from vision.tower.backdrop import Glance, without_shifts
from vision.tower.box import CELL, Box
from vision.tower.pixels import opened, share


@dataclass(frozen=True)
class Hands:
    near: bool = False  # anywhere along the tower
    at_top: bool = False
    at_pile: bool = False
    body: bool = False  # something too tall for an arm: someone passes or sits there


def find_hands(view: Glance, tower: Box, width: int, pitch: int) -> Hands:
    """`tower` includes room for the storey being built; a storey is `width` by `pitch` pixels."""
    around = tower.grown(1.6 * width, 3 * width, width).cells().within(view.cells)
    if around.width <= 0 or around.height <= 0:
        return Hands()

    def local(box: Box) -> Box:
        return box.cells().moved(-around.left, -around.top)

    foreign = around.of(view.changed_cells) & ~_shadows(view, around)
    local(tower).of(foreign)[:] = False
    thickness = max(3, round(0.25 * width / CELL))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(opened(foreign, thickness, thickness))
    reach = tower.grown(0.4 * width, 0.3 * width, 0.2 * width)
    top = local(reach.rows(reach.top, tower.top + 2.4 * pitch))
    pile = local(reach.rows(tower.bottom - pitch, reach.bottom))
    near = at_top = at_pile = body = False
    for label in range(1, count):
        if not (local(reach).of(labels) == label).any():
            continue
        if stats[label, cv2.CC_STAT_HEIGHT] * CELL > 3 * width:
            body = True
            continue
        # An arm comes from outside the picture, or at least it moves. The rest is someone sitting there.
        own = labels == label
        if not around.of(view.reaching)[own].any():
            x, y, wide, high, _ = stats[label].tolist()
            box = Box(x, y, x + wide, y + high).moved(around.left, around.top).pixels()
            unexplained = np.count_nonzero(without_shifts(view, box, width) > view.threshold)
            if share(around.of(view.rested)[own] < 0.5) < 0.5 or unexplained < 0.4 * own.sum() * CELL**2:
                continue
        near = True
        at_top |= bool((top.of(labels) == label).any())
        at_pile |= bool((pile.of(labels) == label).any())
    return Hands(near, at_top, at_pile, body)


def _shadows(view: Glance, cells: Box) -> Mask:
    ratio = (cells.of(view.cells) + np.float32(1)) / (cells.of(view.expected_cells) + np.float32(1))
    blue, green, red = cv2.split(ratio)
    low, high = cv2.min(cv2.min(blue, green), red), cv2.max(cv2.max(blue, green), red)
    shadows: Mask = (low > 0.6) & (high < 1) & (high - low < 0.06)
    return shadows

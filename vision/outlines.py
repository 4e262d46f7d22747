"""Fits quadrilaterals and ellipses to the finder's map of card cores."""

import cmath
import math
from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from models import networks
from models.arrays import Floats, Mask, Points
from vision.flatten import CORNERS, Shape, corners_between, zoom
from vision.overlap import completed

_FINE = 4  # outlines are traced on maps enlarged this much
_MIN_CORE = 9  # map pixels
_GOOD_FIT = 0.86
_VAGUE = 0.7  # strength; too little to be part of a card
_NEIGHBOURS = 5
_FACING = np.arange(-1, 3)[:, None] * np.pi / 2


def outlines(
    core: Floats, square: bool, except_at: list[Points], areas: tuple[float, float] = (_MIN_CORE, math.inf)
) -> list[tuple[Shape, float]]:
    """The whole card for each core in the map, and its strength. Cores at `except_at` are left out."""
    marked = (core > 0).astype(np.uint8)
    number, labels, stats, centres = cv2.connectedComponentsWithStats(marked, connectivity=4)
    sized = [label for label in range(1, number) if areas[0] <= stats[label, 4] <= areas[1]]

    @cache
    def fitted(label: int) -> list[tuple[Shape, float, float]]:
        return _fitted(core, labels, label, stats[label], square)

    def clear_cards_near(shape: Shape) -> Iterator[Shape]:
        clear = networks.threshold("clear_outline")
        for label in sorted(sized, key=lambda other: math.dist(centres[other], shape.centre))[:_NEIGHBOURS]:
            yield from (card for card, fit, clarity in fitted(label) if _strength(fit, clarity) > clear)

    def whole(part: Shape, fit: float, clarity: float) -> tuple[Shape, float]:
        placed = completed(part, marked, clear_cards_near(part)) if clarity > _VAGUE else None
        card, new_fit = placed or (part, fit)
        return card, _strength(max(fit, new_fit), clarity)

    return [
        whole(*part)
        for label in sized
        if all(math.dist(at, centres[label]) >= 0.2 * stats[label, 4] ** 0.5 for at in except_at)
        for part in fitted(label)
    ]


def _strength(fit: float, clarity: float) -> float:
    return clarity * min(1.0, fit / 0.93)


def _fitted(
    core: Floats, labels: Mask, label: int, stats: Floats, square: bool
) -> list[tuple[Shape, float, float]]:
    """The cards of one blob, each with its fit and how clearly it is marked."""
    left, top, width, height, _ = stats
    left, top = max(left - 2, 0), max(top - 2, 0)
    box = np.s_[top : top + height + 4, left : left + width + 4]
    own = labels[box] == label
    logits = np.where(own | (labels[box] == 0), core[box], -4).astype(np.float32)
    clarity = float((1 / (1 + np.exp(-logits[own]))).mean())
    fine = cv2.resize(logits, None, fx=_FINE, fy=_FINE, interpolation=cv2.INTER_LINEAR)
    back = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]]) @ zoom(1 / _FINE)
    to_card = np.diag([1 / networks.CORE, 1 / networks.CORE, 1])
    return [(shape.adjusted(to_card).moved(back), fit, clarity) for shape, fit in _split(fine, square)]


def _split(logits: Floats, square: bool) -> list[tuple[Shape, float]]:
    """One shape for a blob, or several where the cores of overlapping cards ran together."""
    blob = (logits > 0).astype(np.uint8)
    whole = fit_outline(blob, square)
    if whole is None:
        return []
    if whole[1] >= _GOOD_FIT:
        return [whole]
    depth = cv2.distanceTransform(cv2.copyMakeBorder(blob, 1, 1, 1, 1, cv2.BORDER_CONSTANT), cv2.DIST_L2, 3)[
        1:-1, 1:-1
    ]
    height = depth * np.clip(logits, 0, 4)
    best = [whole]
    for level in (0.15, 0.3, 0.45, 0.6):
        seeds = (height <= level * height.max()).astype(np.uint8)
        _, owners = cv2.distanceTransformWithLabels(seeds, cv2.DIST_L2, 3)
        if 1 < owners.max() <= 8:
            masks = [blob & (owners == owner) for owner in range(1, owners.max() + 1)]
            large = [mask for mask in masks if mask.sum() > 0.35 * blob.sum() / len(masks)]
            parts = [part for mask in large if (part := fit_outline(mask, square))]
            if len(parts) > 1 and np.mean([fit for _, fit in parts]) > max(
                _GOOD_FIT, *(fit for _, fit in best)
            ):
                best = parts
    return best


def fit_outline(blob: Mask, square: bool) -> tuple[Shape, float] | None:
    """The quadrilateral or ellipse that a blob is most like, and their overlap (0-1)."""
    contours, _ = cv2.findContours(blob, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if not contours:
        return None
    contour = max(contours, key=len)
    m = cv2.moments(contour)
    if m["m00"] < _MIN_CORE * _FINE**2 / 2:
        return None
    centre = np.array([m["m10"], m["m01"]]) / m["m00"]
    variances, directions = np.linalg.eigh(
        np.array([[m["mu20"], m["mu11"]], [m["mu11"], m["mu02"]]]) / m["m00"]
    )
    # The finder marks cores a fraction of a pixel too wide.
    axes = directions @ np.diag(np.sqrt(variances) * (np.sqrt(3) if square else 2) - 0.3) @ directions.T
    matrix = np.eye(3)
    matrix[:2, :2], matrix[:2, 2] = axes, centre
    if square:
        matrix = matrix @ _square_up((contour[:, 0] - centre) @ np.linalg.inv(axes))
    shape = Shape(matrix, square)
    drawn = cv2.fillConvexPoly(np.zeros_like(blob), np.round(shape.outline()).astype(np.int32), (1,))
    return shape, cv2.countNonZero(drawn & blob) / cv2.countNonZero(drawn | blob)


def _square_up(edge: Points) -> Floats:
    """The perspective map from the unit square to an outline that is roughly a turned unit square."""
    z = edge[:, 0] + 1j * edge[:, 1]
    squared = z * z
    angle = cmath.phase(-(squared * squared * np.abs(squared)).sum()) / 4
    local = z * np.exp(-1j * (angle + _FACING))  # one row for each side, turned to face right
    along, out = local.imag, local.real
    on_side = (out > 0.5) & (np.abs(along) < 0.7)
    sums = (np.stack([on_side, along, out, along * along, along * out]) * on_side).sum(axis=2)
    sides = []
    for n, y, x, yy, xy in sums.T.tolist():
        slope = min(max((n * xy - x * y) / (n * yy - y * y + 1e-6), -0.25), 0.25)
        sides.append(((x - slope * y) / n, slope) if n > 4 else (1.0, 0.0))
    return cv2.getPerspectiveTransform(CORNERS, corners_between(angle, sides))

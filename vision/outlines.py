"""Fits quadrilaterals and ellipses to the finder's map of card cores."""

import cmath
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from models import networks
from models.arrays import Floats, Mask, Points
from vision.flatten import CORNERS, Shape, corners_between
from vision.overlap import LEAST_LARGER, completed

_FINE, _LARGE = 4, 600  # outlines are traced on maps enlarged this much, or half as much for a large blob
_MIN_CORE = 9  # map pixels
_GOOD_FIT = 0.86
_VAGUE = 0.7  # strength; too little to be part of a card
_NEIGHBOURS = 5
_FACING = np.exp(-1j * np.arange(-1, 3)[:, None] * np.pi / 2)
_TO_CARD = np.array([1 / networks.CORE, 1 / networks.CORE, 1])


class Blob(NamedTuple):
    label: int
    box: list[int]  # left, top, width and height
    area: int
    centre: list[float]
    clarity: float  # the mean chance of its pixels; no outline in it is stronger

    def spans(self, point: Points) -> bool:
        left, top, width, height = self.box
        return bool(abs(point[0] - left - width / 2) < width and abs(point[1] - top - height / 2) < height)

    def lies_at(self, points: Iterable[Points]) -> bool:
        return any(math.dist(at, self.centre) < 0.2 * self.area**0.5 for at in points)


class Cores:
    """The blobs of one map. Fitting costs far more than finding them, so each is fitted on demand."""

    def __init__(
        self, core: Floats, square: bool, areas: tuple[float, float] = (_MIN_CORE, math.inf)
    ) -> None:
        self._core, self._square, self._marked = core, square, (core > 0).astype(np.uint8)
        _, self._labels, stats, centres = cv2.connectedComponentsWithStats(self._marked, connectivity=4)
        at = np.flatnonzero(self._marked.view(bool))
        chances = np.bincount(self._labels.take(at), 1 / (1 + np.exp(-core.take(at)))).tolist()
        self.blobs = [
            Blob(label, box, area, centre, chances[label] / area)
            for label, ((*box, area), centre) in enumerate(zip(stats.tolist(), centres.tolist(), strict=True))
            if label and areas[0] <= area <= areas[1]
        ]
        self._parts: dict[int, list[tuple[Shape, float]]] = {}
        self._cards: dict[int, list[tuple[Shape, float]]] = {}

    def outlines(self, blobs: Iterable[Blob]) -> list[tuple[Shape, float]]:
        """The whole card for each core in these blobs, and its strength."""
        found = []
        for blob in blobs:
            if blob.label not in self._cards:
                self._cards[blob.label] = [self._whole(*part, blob.clarity) for part in self._fitted(blob)]
            found += self._cards[blob.label]
        return found

    def _whole(self, part: Shape, fit: float, clarity: float) -> tuple[Shape, float]:
        placed = completed(part, self._marked, self._larger_cards_near(part)) if clarity > _VAGUE else None
        card, new_fit = placed or (part, fit)
        return card, _strength(max(fit, new_fit), clarity)

    def _larger_cards_near(self, part: Shape) -> Iterator[Shape]:
        clear, centre = networks.threshold("clear_outline"), part.centre.tolist()
        least = (part.size * networks.CORE) ** 2 * (1 if self._square else math.pi / 4) * LEAST_LARGER
        for blob in sorted(self.blobs, key=lambda other: math.dist(other.centre, centre))[:_NEIGHBOURS]:
            if blob.clarity > clear and blob.area > least:
                yield from (card for card, fit in self._fitted(blob) if _strength(fit, blob.clarity) > clear)

    def _fitted(self, blob: Blob) -> list[tuple[Shape, float]]:
        """What shows of the cards of one blob, each with its fit."""
        if blob.label not in self._parts:
            left, top, width, height = blob.box
            left, top = max(left - 2, 0), max(top - 2, 0)
            box = np.s_[top : top + height + 4, left : left + width + 4]
            labels, times = self._labels[box], _FINE if blob.area < _LARGE else _FINE // 2
            logits = np.where((labels == blob.label) | (labels == 0), self._core[box], np.float32(-4))
            fine = cv2.resize(logits, None, fx=times, fy=times, interpolation=cv2.INTER_LINEAR)
            step, off = 1 / times, (1 / times - 1) / 2
            back = np.array([[step, 0, left + off], [0, step, top + off], [0, 0, 1]])
            self._parts[blob.label] = [
                (Shape(back @ shape.matrix * _TO_CARD, self._square), fit)
                for shape, fit in _split(fine, self._square)
            ]
        return self._parts[blob.label]


def outlines(
    core: Floats, square: bool, except_at: list[Points], areas: tuple[float, float] = (_MIN_CORE, math.inf)
) -> list[tuple[Shape, float]]:
    """The whole card for each core in the map, and its strength. Cores at `except_at` are left out."""
    cores = Cores(core, square, areas)
    return cores.outlines(blob for blob in cores.blobs if not blob.lies_at(except_at))


def _strength(fit: float, clarity: float) -> float:
    return clarity * min(1.0, fit / 0.93)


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
        seeds = (height > level * height.max()).view(np.uint8)
        if not 1 < (number := cv2.connectedComponents(seeds)[0] - 1) <= 8:
            continue
        _, owners = cv2.distanceTransformWithLabels(1 - seeds, cv2.DIST_L2, 3)
        masks = [blob & (owners == owner) for owner in range(1, number + 1)]
        large = [mask for mask in masks if cv2.countNonZero(mask) > 0.35 * cv2.countNonZero(blob) / number]
        parts = [part for mask in large if (part := fit_outline(mask, square))] if len(large) > 1 else []
        mean_fit = sum(fit for _, fit in parts) / len(parts) if len(parts) > 1 else 0
        if mean_fit > max(_GOOD_FIT, *(fit for _, fit in best)):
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
    x, y, xx, xy, yy = (m[name] / m["m00"] for name in ("m10", "m01", "mu20", "mu11", "mu02"))
    # The root of the covariance, in closed form. The finder marks cores a fraction of a pixel too wide.
    root = math.sqrt(max(xx * yy - xy * xy, 0))
    scale = (math.sqrt(3) if square else 2) / math.sqrt(xx + yy + 2 * root)
    a, b, d = (xx + root) * scale - 0.3, xy * scale, (yy + root) * scale - 0.3
    matrix = np.array([[a, b, x], [b, d, y], [0, 0, 1]])
    if square:
        evened = np.array([complex(d, -b), complex(-b, a)]) / (a * d - b * b)
        matrix = matrix @ _square_up((contour[:, 0] - (x, y)) @ evened)
    shape = Shape(matrix, square)
    drawn = cv2.fillConvexPoly(
        np.zeros(blob.shape, np.uint8), np.rint(shape.outline()).astype(np.int32), (1,)
    )
    return shape, cv2.countNonZero(drawn & blob) / cv2.countNonZero(drawn | blob)


def _square_up(z: Floats) -> Floats:
    """The perspective map from the unit square to an outline `z` that is roughly a turned unit square."""
    squared = z * z
    angle = cmath.phase(-(squared * squared * np.abs(squared)).sum()) / 4
    local = z * (cmath.exp(-1j * angle) * _FACING)  # one row for each side, turned to face right
    along, out = local.imag, local.real
    on_side = (out > 0.5) & (np.abs(along) < 0.7)
    terms = np.array([on_side, along * on_side, out])
    sides = []
    for (n, y, x), (_, yy, xy) in (terms[:2].swapaxes(0, 1) @ terms.transpose(1, 2, 0)).tolist():
        slope = min(max((n * xy - x * y) / (n * yy - y * y + 1e-6), -0.25), 0.25)
        sides.append(((x - slope * y) / n, slope) if n > 4 else (1.0, 0.0))
    return cv2.getPerspectiveTransform(CORNERS, corners_between(angle, sides))

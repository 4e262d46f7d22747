"""A flattened card as its edges. They stay the same in other light, in another ink and in another fill."""

from functools import cache, cached_property

import cv2
import numpy as np

from models.arrays import Floats, Image
from vision.flatten import MARGIN

_INSIDE = 0.88  # of the card is compared; the rest may be table, as no outline is exact
FADE = 0.06  # over which that part ends
_BOLD = 0.93  # the quantile of a card's edges that counts as full strength
_FAINTER = 2.0  # times: an edge this much weaker is still the same edge
_GRAIN = 0.12  # of full strength; weaker edges are noise or shading
_SMOOTH = cv2.getGaussianKernel(5, 0.8, cv2.CV_32F)
_OFF_BY = np.ones((3, 3), np.uint8)  # an edge may lie a pixel off
_SUM = np.ones((1, 3), np.float32)
_DIRECTIONS = np.array([[0.4, 0.7, 0], [0.4, 0, 1.4], [0.4, -0.7, 0], [0.4, 0, -1.4]], np.float32)


@cache
def coordinates(size: int) -> tuple[Floats, Floats]:
    """The card's own x and y at each pixel of a crop."""
    steps = ((np.arange(size, dtype=np.float32) + 0.5) / size * 2 - 1) * MARGIN
    x, y = np.meshgrid(steps, steps)
    return x, y


@cache
def reach(size: int, square: bool) -> Floats:
    """How far out each pixel of a crop lies: 1 on the card's edge, whose corners may be rounded."""
    x, y = coordinates(size)
    return np.asarray((x**8 + y**8) ** (1 / 8) if square else np.hypot(x, y))


@cache
def inside(size: int, square: bool) -> Floats:
    """1 on the part of a crop that is compared, fading to 0."""
    return np.asarray(np.clip((_INSIDE - reach(size, square)) / FADE + 0.5, 0, 1), np.float32)


def slopes(picture: Floats) -> tuple[Floats, Floats]:
    smooth = cv2.sepFilter2D(picture, -1, _SMOOTH, _SMOOTH)
    # Sobel's filter gives the same, in three times as long.
    across, down = np.zeros((2, *smooth.shape), np.float32)
    flat, pixel = smooth.ravel(), smooth[0, 0].size
    np.subtract(flat[2 * pixel :], flat[: -2 * pixel], out=across.ravel()[pixel:-pixel])
    across[:, :: len(smooth[0]) - 1] = 0
    np.subtract(smooth[2:], smooth[:-2], out=down[1:-1])
    return across, down


class Edges:
    def __init__(self, crop: Image, square: bool) -> None:
        self.crop, self.square = crop, square
        self.across, self.down = slopes(crop.astype(np.float32))
        self._xx, self._yy = (cv2.transform(slope * slope, _SUM) for slope in (self.across, self.down))
        self.steepness = cv2.sqrt(self._xx + self._yy)

    @cached_property
    def bold(self) -> float:
        """The steepness of the card's bold edges. One small symbol has too few to reach the quantile."""
        own = self.steepness.take(_compared(len(self.steepness), self.square))
        rank = int(len(own) * _BOLD)
        return float(max(np.partition(own, rank)[rank], 0.35 * own.max())) + 1

    @cached_property
    def crispness(self) -> float:
        """How narrow its edges are."""
        where = _compared(len(self.steepness), self.square)
        bends = np.abs(cv2.Laplacian(self.steepness, -1)).take(where)
        own = self.steepness.take(where)
        return float(bends @ own / (own @ own + 1))

    def strengths(self, bold: float) -> Floats:
        return cv2.threshold(self.steepness * (1 / bold), 1, 1, cv2.THRESH_TRUNC)[1]

    def directed(self, bold: float) -> Floats:
        """The strengths, shared out over four directions, one map below the other. Polarity drops out."""
        strength = self.strengths(bold)
        scale = strength / (self._xx + self._yy + 1e-3)
        upright, oblique = (self._xx - self._yy) * scale, cv2.transform(self.across * self.down, _SUM) * scale
        shared = _DIRECTIONS @ np.concatenate([strength, upright, oblique]).reshape(3, -1)
        return positive(shared.reshape(-1, len(strength)))


def positive(values: Floats) -> Floats:
    """With 0 for what is negative. This is several times quicker than numpy's maximum."""
    return cv2.threshold(values, 0, 0, cv2.THRESH_TOZERO)[1]


def middling(values: Floats) -> Floats:
    """The median along the first axis, or the value just above it. Numpy's own costs ten times as much."""
    return np.asarray(np.partition(values, len(values) // 2, axis=0)[len(values) // 2])


def answering(edges: Floats) -> Floats:
    """The strongest directed edges that these can stand for: a pixel off, and bolder."""
    return np.asarray(cv2.dilate(edges, _OFF_BY) * _FAINTER)


def unanswered(edges: Floats, answers: Floats, grain: float = 0) -> Floats:
    """For each pixel, how much of these directed edges has no counterpart."""
    worst = np.maximum.reduce((edges - answers).reshape(4, edges.shape[1], -1))
    return positive(worst - max(_GRAIN, grain))


@cache
def _compared(size: int, square: bool) -> Floats:
    return np.flatnonzero(inside(size, square) > 0.5)

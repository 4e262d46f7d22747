"""From a card's outline to a square, upright-or-not picture of it."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.arrays import Floats, Image, Points

MARGIN = 1.12  # a crop reaches this far past the card, so that a loose outline keeps the rim
# Deck files hold close-ups, so these two are part of that format.
CLOSE_UP, _SURROUND = 160, 1.4
_LONGEST_STRIDE = 1.3  # pixels of the frame between two samples
CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
_CIRCLE = np.stack([np.cos(np.arange(20) * np.pi / 10), np.sin(np.arange(20) * np.pi / 10)], axis=1)


@dataclass(frozen=True, eq=False)
class Shape:
    """Where a card lies: `matrix` takes the square or disc from -1 to 1 to frame pixels."""

    matrix: Floats
    square: bool

    def place(self, points: Points) -> Points:
        return cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(-1, 1, 2), self.matrix)[:, 0]

    def outline(self, scale: float = 1.0) -> Points:
        return self.place((CORNERS if self.square else _CIRCLE) * scale)

    @cached_property
    def centre(self) -> Points:
        return np.asarray(self.matrix[:2, 2] / self.matrix[2, 2])

    @cached_property
    def sides(self) -> tuple[float, float]:
        """The card's longest and shortest extent in pixels."""
        (a, b, x), (c, d, y), (g, h, w) = self.matrix.tolist()
        x, y = x / w, y / w
        a, b, c, d = (a - x * g) / w, (b - x * h) / w, (c - y * g) / w, (d - y * h) / w
        turned, mirrored = math.hypot(a + d, c - b), math.hypot(a - d, c + b)
        return turned + mirrored, abs(turned - mirrored)

    @cached_property
    def size(self) -> float:
        longest, shortest = self.sides
        return math.sqrt(longest * shortest)

    @cached_property
    def _inverse(self) -> tuple[float, ...]:
        """But for a factor. Plain numbers are several times quicker than arrays this small."""
        (a, b, c), (d, e, f), (g, h, i) = self.matrix.tolist()
        return (
            *(e * i - f * h, c * h - b * i, b * f - c * e),
            *(f * g - d * i, a * i - c * g, c * d - a * f),
            *(d * h - e * g, b * g - a * h, a * e - b * d),
        )

    def reach(self, point: Points) -> float:
        """How far out a pixel lies: 0 at the card's centre, 1 on its edge."""
        a, b, c, d, e, f, g, h, i = self._inverse
        u, v = float(point[0]), float(point[1])
        x, y, w = a * u + b * v + c, d * u + e * v + f, g * u + h * v + i
        return (max(abs(x), abs(y)) if self.square else math.hypot(x, y)) / abs(w) if w else math.inf

    @cached_property
    def _at(self) -> list[float]:
        return list(self.centre.tolist())

    def distance(self, other: "Shape") -> float:
        """Pixels between the two centres."""
        return math.dist(self._at, other._at)

    def apart(self, other: "Shape") -> float:
        """Card widths between the two centres."""
        return self.distance(other) / max(self.sides[1], other.sides[1])

    def moved(self, transform: Floats) -> "Shape":
        """This shape after a 3 x 3 change of frame coordinates."""
        return Shape(transform @ self.matrix, self.square)

    def adjusted(self, transform: Floats) -> "Shape":
        """This shape after a 3 x 3 change of the card's own coordinates."""
        return Shape(self.matrix @ transform, self.square)


def corners_between(angle: float, sides: list[tuple[float, float]]) -> Points:
    """Where the top, right, bottom and left side meet, each given as its distance and slope."""
    corners = []
    for side, (distance, slope) in enumerate(sides):
        previous, previous_slope = sides[side - 1]
        # Turned to face right, this side is x = distance + slope * y.
        x = (distance - slope * previous) / (1 + slope * previous_slope)
        corner = complex(x, -previous - previous_slope * x) * cmath.exp(
            1j * (angle + (side - 1) * math.pi / 2)
        )
        corners.append((corner.real, corner.imag))
    return np.array(corners, np.float32)


def zoom(factor: float) -> Floats:
    """The change of pixel coordinates when a picture is resized by `factor`."""
    return np.array([[factor, 0, (factor - 1) / 2], [0, factor, (factor - 1) / 2], [0, 0, 1]])


def moved(points: Points, change: Floats) -> Points:
    """After a change of coordinates that keeps lines parallel."""
    return np.asarray(points @ change[:2, :2].T + change[:2, 2])


def shifted(x: float, y: float) -> Floats:
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])


def from_crop(size: int) -> Floats:
    """From the pixels of a flattened picture to the card's own coordinates."""
    step = 2 * MARGIN / size
    return np.array([[step, 0, step / 2 - MARGIN], [0, step, step / 2 - MARGIN], [0, 0, 1]])


def flatten(frame: Image, shape: Shape, size: int) -> Image:
    """The card as a `size` x `size` picture. A rectangle is squeezed square, so slant drops out."""
    # Sample finely and then average, or thin ink falls between the samples. Only halving is quick.
    matrix, stride = shape.matrix, shape.sides[0] * MARGIN / size
    if stride > 2 * _LONGEST_STRIDE:
        frame, matrix = _around(frame, shape)
    while stride > 2 * _LONGEST_STRIDE and min(frame.shape[:2]) > 1:
        frame, matrix, stride = _halved(frame), zoom(0.5) @ matrix, stride / 2
    fine = size if stride <= _LONGEST_STRIDE else 2 * size
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpPerspective(
        frame, matrix @ from_crop(fine), (fine, fine), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    return crop if fine == size else _halved(crop)


def _around(frame: Image, shape: Shape) -> tuple[Image, Floats]:
    """The part of the frame that a crop shows, and the shape's matrix in it."""
    xs, ys = shape.place(CORNERS * MARGIN).T.tolist()
    left, top = (
        int(min(max(min(at) - 2, 0), end - 1)) for at, end in ((xs, frame.shape[1]), (ys, len(frame)))
    )
    part = frame[top : max(int(max(ys)) + 4, top + 1), left : max(int(max(xs)) + 4, left + 1)]
    return part, shifted(-left, -top) @ shape.matrix


def _halved(picture: Image) -> Image:
    rows, columns = picture.shape[0] // 2, picture.shape[1] // 2
    return cv2.resize(picture[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)


@dataclass(frozen=True, eq=False)
class CloseUp:
    """A flattened card with some table around it, so that it can be flattened again in other ways."""

    picture: Image
    square: bool

    @staticmethod
    def of(frame: Image, shape: Shape) -> "CloseUp":
        wide = shape.adjusted(np.diag([_SURROUND / MARGIN, _SURROUND / MARGIN, 1]))
        return CloseUp(flatten(frame, wide, CLOSE_UP), shape.square)

    @property
    def shape(self) -> Shape:
        half, middle = len(self.picture) / 2 / _SURROUND, (len(self.picture) - 1) / 2
        return Shape(np.array([[half, 0, middle], [0, half, middle], [0, 0, 1]]), self.square)

    def card(self, size: int) -> Image:
        return flatten(self.picture, self.shape, size)


def loosen(rng: np.random.Generator, square: bool, slack: float) -> Floats:
    """A random turn and mirror of a card's own coordinates, with a finder's error of about `slack`."""
    angle = rng.integers(4) * np.pi / 2 + rng.normal(0, slack) if square else rng.uniform(0, 2 * np.pi)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    corners = (CORNERS * [rng.choice([-1, 1]), 1]) @ turn * (1 + rng.normal(0, slack * 0.7))
    corners += rng.normal(0, slack, (4, 2)) + rng.normal(0, slack * 0.6, 2)
    return cv2.getPerspectiveTransform(CORNERS, corners.astype(np.float32))

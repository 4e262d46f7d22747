"""Chooses the part of the camera's picture to show, as if the camera hung straight over the cards."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from models.arrays import Floats, Points
from vision.flatten import CORNERS, Shape

_FOCAL_LENGTH = 0.85  # picture widths, as in most webcams; it decides only where the cards cannot tell
_STRETCHES = np.geomspace(1, 2.6, 25)  # up to 67 degrees from overhead
_STEEPEST = 0.8  # the share by which the table may come nearer from the picture's top to its bottom
_MARGIN, _LEAST_HEIGHT = 0.28, 4.2  # in card sizes


def through(matrix: Floats, points: Points) -> Points:
    flat = np.asarray(points, np.float64).reshape(-1, 1, 2)
    return cv2.perspectiveTransform(flat, matrix).reshape(np.shape(points))


def whole_picture(size: tuple[int, int], aspect: float) -> Points:
    """Corners around all of the picture, `aspect` times as wide as high."""
    height = max(size[1], size[0] / aspect)
    return np.asarray((np.array(size) - 1) / 2 + CORNERS * [aspect * height / 2, height / 2])


def framed(
    shapes: Sequence[Shape], size: tuple[int, int], aspect: float, also: Sequence[Points] = ()
) -> Points:
    """The corners, in the picture, of a rectangle on the table around these cards and points."""
    if not shapes:
        return whole_picture(size, aspect)
    level = straightening(shapes, size)
    straight = [shape.moved(level) for shape in shapes]
    card = float(np.median([shape.size for shape in straight]))
    points = np.vstack([*(shape.outline() for shape in straight), *(through(level, point) for point in also)])
    low, high = points.min(axis=0) - _MARGIN * card, points.max(axis=0) + _MARGIN * card
    seen = through(level, (CORNERS + 1) / 2 * size)
    # The part of the table that the picture shows from side to side, and from top to bottom.
    first, last = np.sort(seen, axis=0)[1:3]
    widest = max(np.ptp(seen, axis=0) / [aspect, 1])
    height = max(*((high - low) / [aspect, 1]), min(_LEAST_HEIGHT * card, widest))
    half, middle = np.array([aspect, 1]) * height / 2, (low + high) / 2
    inside = np.where(last - first > 2 * half, middle.clip(first + half, last - half), (first + last) / 2)
    return through(np.linalg.inv(level), inside.clip(high - half, low + half) + CORNERS * half)


def straightening(shapes: Sequence[Shape], size: tuple[int, int]) -> Floats:
    """Undoes a camera that is tipped forward: far cards get as large as near ones, and none is squashed."""
    x, y = np.mean([shape.centre for shape in shapes], axis=0)
    down = np.array([shape.centre[1] - y for shape in shapes]) / size[1]
    # Under any perspective, this power of a card's size grows evenly with its distance from the horizon.
    nearness = np.array([shape.size for shape in shapes]) ** (2 / 3)
    slope = down @ (nearness / nearness.mean() - 1) / (down @ down + 0.005)
    slope = float(np.clip(slope, 0, _STEEPEST)) / size[1]
    level = np.array([[1, 0, 0], [0, 1, 0], [0, slope, 1]]) @ np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]])
    expected = math.hypot(1, slope * _FOCAL_LENGTH * max(size))
    axes = np.array([_axes(shape.moved(level)) for shape in shapes])
    misfits = [
        _misfit(axes * [1, stretch], shapes[0].square) + 0.05 * math.log(stretch / expected) ** 2
        for stretch in _STRETCHES
    ]
    return np.asarray(np.diag([1, _STRETCHES[np.argmin(misfits)], 1]) @ level)


def _axes(shape: Shape) -> Points:
    return shape.place(np.eye(2)) - shape.place(-np.eye(2))


def _misfit(axes: Floats, cornered: bool) -> float:
    """Seen from overhead, every card has right angles and the same proportions. A round one is not oblong."""
    lengths = np.linalg.norm(axes, axis=2)
    skew = (axes[:, 0] * axes[:, 1]).sum(axis=1) / lengths.prod(axis=1)
    oblong = np.abs(np.log(lengths[:, 0] / lengths[:, 1]))
    return float(np.sum(skew**2 + (oblong - (np.median(oblong) if cornered else 0)) ** 2))

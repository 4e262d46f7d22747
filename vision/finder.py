"""Finds cards, arms and pointing fingertips in a frame."""

from dataclasses import dataclass

import cv2
import numpy as np

from models import networks
from models.arrays import Floats, Image, Mask, Points
from vision.flatten import CORNERS, Shape, corners_between, zoom

FIRST_LOOK = 512 * 288  # pixels given to the finder while the size of the cards is unknown
LARGEST_ZOOM = 2.9  # times the first look; bounds time and memory
BEST_SIZE = 42  # pixels across a card, where the finder is at its best
_GOOD_SIZES = (28, 60)
_FINE = 4  # outlines are traced on maps enlarged this much
_MIN_CORE = 9  # map pixels
_GOOD_FIT = 0.86


@dataclass(frozen=True)
class Marks:
    """What one pass of the finder marked. Shapes and fingertips are in frame pixels."""

    shapes: list[Shape]
    strengths: list[float]  # 0-1: how clear and card-shaped each one was
    arms: Mask  # a small map of the whole frame
    fingertips: list[Points]


def shrink(frame: Image, scale: float) -> Image:
    """Resize without aliasing. Halving first is several times quicker than one area resize."""
    size = (max(1, round(frame.shape[1] * scale)), max(1, round(frame.shape[0] * scale)))
    while frame.shape[1] >= 2 * size[0] and frame.shape[0] >= 2 * size[1]:
        frame = cv2.resize(frame, (frame.shape[1] // 2, frame.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(frame, size, interpolation=cv2.INTER_LINEAR)


def mark(frame: Image, scale: float, square: bool | None = None) -> Marks:
    """One pass of the finder over the frame, resized by `scale`. `square` is the deck's shape, if known."""
    small = shrink(frame, scale)
    height, width = small.shape[:2]
    padded = cv2.copyMakeBorder(
        small, 0, -height % networks.STRIDE, 0, -width % networks.STRIDE, cv2.BORDER_REPLICATE
    )
    core, cornered, arms, tips = networks.run_finder(padded)[:, : (height + 1) // 2, : (width + 1) // 2]
    to_frame = zoom(2 * max(frame.shape[:2]) / max(height, width))
    if square is None:  # the cards in one picture are of one deck, so they vote
        square = bool(cornered[core > 1].clip(-3, 3).sum() > 0)
    found = _cards(core, square)
    _, _, stats, centres = cv2.connectedComponentsWithStats((tips > 0).astype(np.uint8))
    fingertips = [c * to_frame[0, 0] + to_frame[:2, 2] for c in centres[1:][stats[1:, cv2.CC_STAT_AREA] >= 3]]
    return Marks([shape.moved(to_frame) for shape, _ in found], [s for _, s in found], arms > 0, fingertips)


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
    return sum(
        shape.size * strength**6 for shape, strength in zip(marks.shapes, marks.strengths, strict=True)
    )


def _cards(core: Floats, square: bool) -> list[tuple[Shape, float]]:
    number, labels, stats, _ = cv2.connectedComponentsWithStats((core > 0).astype(np.uint8), connectivity=4)
    found = []
    for label in range(1, number):
        left, top, width, height, area = stats[label]
        if area < _MIN_CORE:
            continue
        left, top = max(left - 2, 0), max(top - 2, 0)
        box = np.s_[top : top + height + 4, left : left + width + 4]
        own = labels[box] == label
        logits = np.where(own | (labels[box] == 0), core[box], -4).astype(np.float32)
        clarity = float((1 / (1 + np.exp(-logits[own]))).mean())
        fine = cv2.resize(logits, None, fx=_FINE, fy=_FINE, interpolation=cv2.INTER_LINEAR)
        back = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]]) @ zoom(1 / _FINE)
        for shape, fit in _split(fine, square):
            whole = shape.adjusted(np.diag([1 / networks.CORE, 1 / networks.CORE, 1]))
            found.append((whole.moved(back), clarity * min(1.0, fit / 0.93)))
    return found


def _split(logits: Floats, square: bool) -> list[tuple[Shape, float]]:
    """One shape for a blob, or several where the cores of overlapping cards ran together."""
    blob = (logits > 0).astype(np.uint8)
    whole = _fit(blob, square)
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
            parts = [part for mask in large if (part := _fit(mask, square))]
            if len(parts) > 1 and np.mean([fit for _, fit in parts]) > max(
                _GOOD_FIT, *(fit for _, fit in best)
            ):
                best = parts
    return best


def _fit(blob: Mask, square: bool) -> tuple[Shape, float] | None:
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
    angle = np.angle(-(z**4 * np.abs(z) ** 2).sum()) / 4
    sides = []
    for side in range(4):
        facing = np.exp(1j * (angle + (side - 1) * np.pi / 2))
        local = z / facing
        local = local[(local.real > 0.5) & (np.abs(local.imag) < 0.7)]
        slope, distance = 0.0, 1.0
        if len(local) > 4:
            along = local.imag - local.imag.mean()
            slope = np.clip(along @ local.real / (along @ along + 1e-6), -0.25, 0.25)
            distance = local.real.mean() - slope * local.imag.mean()
        sides.append((distance, slope))
    return cv2.getPerspectiveTransform(CORNERS, corners_between(angle, sides))

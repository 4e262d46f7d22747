"""Tightens the finder's outline onto the card's edge, which at full size shows even white on white."""

import cv2
import numpy as np

from models.arrays import Floats, Image
from vision.cards.edges import middling
from vision.flatten import CORNERS, MARGIN, Shape, corners_between, flatten

_SIDE, _REACH = 120, 1.5  # the patch: its pixels, and the card half-widths that it spans each way
_UNIT = _SIDE / 2 / _REACH
_OFFSETS = np.linspace(0.7, 1.35, 27)
_SLOPES = np.linspace(-0.2, 0.2, 15)
_ALONG = np.linspace(-0.78, 0.78, 12)
_STRETCHES = 6  # an edge must show along all of a side; a symbol's shows along only a part
_LOG = (np.log(np.arange(256) + 20.0) * 100).astype(np.float32)
_GREY_AND_HUES = np.array([[1, 1, 1], [1, 0, -1], [0.5, -1, 0.5]]) / 3
_STEP, _STRETCH = np.array([-1, 0, 1], np.float32), np.full(7, 1 / 7, np.float32)

# A row for each side and place along it, and a column for each line.
_ACROSS = (_OFFSETS[:, None] + _SLOPES * _ALONG[:, None, None]).reshape(len(_ALONG), -1)
_MAP_X = np.tile(_ACROSS * _UNIT - 0.5, (4, 1)).astype(np.float32)
_DOWN = np.arange(4)[:, None] * _SIDE + _ALONG * _UNIT + (_SIDE - 1) / 2
_MAP_Y = np.repeat(_DOWN.reshape(-1, 1), _MAP_X.shape[1], axis=1).astype(np.float32)
# Too tight an outline loses a rim or a symbol, which is worse than too loose a one.
_STRAY = (np.where(_OFFSETS < 1, 1.4, 1) * (_OFFSETS - 1))[:, None] ** 2 + _SLOPES**2


def snap(frame: Image, shape: Shape, strength: float) -> Shape:
    """A four-cornered shape with each side moved to the best straight edge near it.

    The greater the finder's `strength`, the less far a side may move.
    """
    if not shape.square:
        return shape
    wide = shape.adjusted(np.diag([_REACH / MARGIN, _REACH / MARGIN, 1]))
    patch = cv2.transform(cv2.LUT(flatten(frame, wide, _SIDE), _LOG), _GREY_AND_HUES)
    prior = -0.25 * _STRAY / float(np.interp(strength, [0.8, 0.95], [0.22, 0.11])) ** 2
    middle = _SIDE // 2
    halves = [
        cv2.rotate(patch[:middle], cv2.ROTATE_90_CLOCKWISE),
        patch[:, middle:],
        cv2.rotate(patch[middle:], cv2.ROTATE_90_COUNTERCLOCKWISE),
        cv2.flip(patch[:, :middle], -1),
    ]
    return shape.adjusted(
        cv2.getPerspectiveTransform(CORNERS, corners_between(0, _best_lines(halves, prior)))
    )


def _best_lines(halves: list[Floats], prior: Floats) -> list[tuple[float, float]]:
    """The distance and slope of the card's edge in each half of a patch, turned to face right."""
    steps = cv2.sepFilter2D(np.concatenate(halves), -1, _STEP, _STRETCH)
    along = cv2.remap(steps, _MAP_X, _MAP_Y, cv2.INTER_LINEAR).reshape(4 * _STRETCHES, 2, -1, 3)
    samples = cv2.transform(np.abs(along[:, 0] + along[:, 1]), np.full((1, 3), 0.5)).reshape(
        4, _STRETCHES, -1
    )
    noise = middling(samples[..., ::5].reshape(4, -1).T) + 0.3
    support = np.log1p(np.minimum(samples / noise[:, None, None], 12))
    scores = (support.mean(axis=1) + support.min(axis=1) * 0.5) / 1.5 + prior.ravel()
    best = [divmod(at, len(_SLOPES)) for at in scores.argmax(axis=1).tolist()]
    return [
        (float(_OFFSETS[offset]), float(_SLOPES[slope])) if score > 0.9 else (1.0, 0.0)
        for (offset, slope), score in zip(best, scores.max(axis=1), strict=True)
    ]

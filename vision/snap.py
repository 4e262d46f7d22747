"""Tightens the finder's outline onto the card's edge, which at full size shows even white on white."""

import cv2
import numpy as np

from models.arrays import Floats, Image
from vision.flatten import CORNERS, MARGIN, Shape, corners_between, flatten

_SIDE, _REACH = 120, 1.5  # the patch: its pixels, and the card half-widths that it spans each way
_UNIT = _SIDE / 2 / _REACH
_OFFSETS = np.linspace(0.7, 1.35, 27)
_SLOPES = np.linspace(-0.2, 0.2, 17)
_ALONG = np.linspace(-0.8, 0.8, 18)
_STRETCHES = 6  # an edge must show along all of a side; a symbol's shows along only a part
_LOG = (np.log(np.arange(256) + 20.0) * 100).astype(np.float32)

_ACROSS = _OFFSETS[:, None, None] + _SLOPES[:, None] * _ALONG
_MAP_X = (_ACROSS * _UNIT + (_SIDE - 1) / 2).astype(np.float32).reshape(-1, len(_ALONG))
_MAP_Y = np.tile(_ALONG * _UNIT + (_SIDE - 1) / 2, (len(_MAP_X), 1)).astype(np.float32)
_PRIOR = -(((_OFFSETS[:, None] - 1) / 0.2) ** 2 + (_SLOPES / 0.2) ** 2) * 0.25


def snap(frame: Image, shape: Shape) -> Shape:
    """A four-cornered shape with each side moved to the best straight edge near it."""
    if not shape.square:
        return shape
    patch = cv2.LUT(
        flatten(frame, shape.adjusted(np.diag([_REACH / MARGIN, _REACH / MARGIN, 1])), _SIDE), _LOG
    )
    grey = cv2.transform(patch, np.full((1, 3), 1 / 3))
    lines = [_best_line(np.ascontiguousarray(np.rot90(grey, side - 1))) for side in range(4)]
    return shape.adjusted(cv2.getPerspectiveTransform(CORNERS, corners_between(0, lines)))


def _best_line(patch: Floats) -> tuple[float, float]:
    """The distance and slope of the card's right-hand edge."""
    steps = cv2.blur(cv2.Sobel(patch, cv2.CV_32F, 1, 0, ksize=1), (1, 5))
    samples = cv2.remap(steps, _MAP_X, _MAP_Y, cv2.INTER_LINEAR)
    strength = np.abs(samples.reshape(len(_OFFSETS), len(_SLOPES), _STRETCHES, -1).mean(axis=3))
    noise = float(np.median(strength)) + 0.3
    support = np.log1p(np.minimum(strength / noise, 20))
    score = (support.mean(axis=2) + support.min(axis=2) * 0.5) / 1.5 + _PRIOR
    offset, slope = np.unravel_index(np.argmax(score), score.shape)
    return (float(_OFFSETS[offset]), float(_SLOPES[slope])) if score[offset, slope] > 0.9 else (1.0, 0.0)

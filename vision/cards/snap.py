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
_GREY_AND_HUES = np.array([[1, 1, 1], [1, 0, -1], [0.5, -1, 0.5]]) / 3

_ACROSS = _OFFSETS[:, None, None] + _SLOPES[:, None] * _ALONG
_MAP_X = (_ACROSS * _UNIT - 0.5).astype(np.float32).reshape(-1, len(_ALONG))
_MAP_Y = np.tile(_ALONG * _UNIT + (_SIDE - 1) / 2, (len(_MAP_X), 1)).astype(np.float32)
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
    turned = [
        cv2.rotate(patch, cv2.ROTATE_90_CLOCKWISE),
        patch,
        cv2.rotate(patch, cv2.ROTATE_90_COUNTERCLOCKWISE),
        cv2.flip(patch, -1),
    ]
    lines = [_best_line(side, prior) for side in turned]
    return shape.adjusted(cv2.getPerspectiveTransform(CORNERS, corners_between(0, lines)))


def _best_line(patch: Floats, prior: Floats) -> tuple[float, float]:
    """The distance and slope of the card's right-hand edge."""
    steps = cv2.blur(cv2.Sobel(patch[:, _SIDE // 2 :], cv2.CV_32F, 1, 0, ksize=1), (1, 5))
    samples = cv2.remap(steps, _MAP_X, _MAP_Y, cv2.INTER_LINEAR)
    stretches = cv2.resize(samples, (_STRETCHES, len(samples)), interpolation=cv2.INTER_AREA)
    contrast = cv2.transform(np.abs(stretches), np.ones((1, 3))).T
    noise = float(np.median(contrast[:, ::5])) + 0.3
    support = np.log1p(np.minimum(np.ascontiguousarray(contrast) / noise, 12))
    score = ((support.mean(axis=0) + support.min(axis=0) * 0.5) / 1.5).reshape(prior.shape) + prior
    offset, slope = np.unravel_index(np.argmax(score), score.shape)
    return (float(_OFFSETS[offset]), float(_SLOPES[slope])) if score[offset, slope] > 0.9 else (1.0, 0.0)

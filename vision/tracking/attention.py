"""Chooses the parts of a frame that are worth the models' time."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from models.arrays import Mask, Points, Window
from models.networks import STRIDE
from vision.look import grown
from vision.steady.picture import Steadied

_MARGIN = 28  # model pixels around what is looked at: the hand that belongs to a finger
_ARM_RESTS = 0.4  # seconds that a known arm must lie still before its place is looked at again


class Attention:
    """Remembers where the picture has changed since it was last looked at."""

    def __init__(self, picture: Steadied) -> None:
        self.unseen: Mask = np.zeros_like(picture.moving)
        self._moved_at = np.full(picture.moving.shape, -np.inf, np.float32)
        self.stirred_at = picture.t

    def note(self, picture: Steadied) -> None:
        if cv2.countNonZero(picture.moving):
            self.unseen |= picture.moving
            self._moved_at[picture.moving.view(bool)] = picture.t
            self.stirred_at = picture.t

    def moved_since(self, t: float) -> Mask:
        return (self._moved_at > t).view(np.uint8)

    def come_to_rest(self, picture: Steadied, arms: Mask) -> Mask:
        """The parts that have changed and now lie still. They count as seen from here on."""
        fidgeting = grown(self.moved_since(picture.t - _ARM_RESTS) & arms, 7)
        resting: Mask = self.unseen & (1 - (grown(picture.moving, 3) | fidgeting))
        self.unseen &= 1 - resting
        return resting


def windows(parts: Sequence[Points], scale: float, frame_shape: tuple[int, ...]) -> list[Window]:
    """Windows around sets of points, joined where one window costs no more than two."""
    margin, apart = _MARGIN / scale, list[Points]()
    boxes = [np.array([part.min(axis=0) - margin, part.max(axis=0) + margin]) for part in parts]
    while boxes:
        box = boxes.pop()
        for index, old in enumerate(apart):
            both = np.array([np.minimum(box, old)[0], np.maximum(box, old)[1]])
            if _area(both) <= _area(box) + _area(old):
                boxes.append(both)
                del apart[index]
                break
        else:
            apart.append(box)
    return [_whole_strides(box, scale, frame_shape) for box in apart]


def _area(box: Points) -> float:
    return float(math.prod(box[1] - box[0]))


def _whole_strides(box: Points, scale: float, frame_shape: tuple[int, ...]) -> Window:
    """Grown to what a model would pad it to anyway, and pushed inside the frame."""
    spans = []
    for low, high, limit in zip(*box.tolist(), frame_shape[1::-1], strict=True):
        length = min(int(math.ceil((high - low) * scale / STRIDE) * STRIDE / scale), limit)
        start = int(min(max((low + high - length) / 2, 0), limit - length))
        spans.append((start, start + length))
    (left, right), (top, bottom) = spans
    return left, top, right, bottom

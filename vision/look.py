"""Cuts a frame to what a U-Net takes, and leads its maps back to the frame."""

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask, Window
from models.networks import STRIDE
from vision.flatten import shifted, zoom
from vision.pictures import shrink


class Look:
    """The frame, or a window of it, resized by `scale`."""

    def __init__(self, frame: Image, scale: float, window: Window | None = None) -> None:
        left, top, right, bottom = window or (0, 0, frame.shape[1], frame.shape[0])
        self._part, self._scale = np.s_[top:bottom, left:right], scale
        self._rows, self._columns = (max(1, round(side * scale)) for side in (bottom - top, right - left))
        factor = 2 * max(bottom - top, right - left) / max(self._rows, self._columns)
        self.to_frame: Floats = shifted(left, top) @ zoom(factor)  # from the maps' pixels

    def at(self, frame: Image) -> Image:
        small = shrink(frame[self._part], self._scale)
        return cv2.copyMakeBorder(
            small, 0, -self._rows % STRIDE, 0, -self._columns % STRIDE, cv2.BORDER_REPLICATE
        )

    def unpadded(self, maps: Floats) -> Floats:
        return maps[:, : (self._rows + 1) // 2, : (self._columns + 1) // 2]


def grown(mask: Mask, pixels: int) -> Mask:
    return cv2.dilate(mask, np.ones((2 * pixels + 1,) * 2, np.uint8))

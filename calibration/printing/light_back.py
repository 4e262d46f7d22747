"""The back of the printed cards. It takes little ink, unlike the dark one of the drawn games."""

import cv2
import numpy as np

from models.arrays import Image
from models.synthetic import paint
from models.synthetic.paint import Colour

_INK: Colour = (150, 105, 85)
_DRAWN_AT = 732  # pixels


def draw_light_back(size: int) -> Image:
    """Its frame keeps well clear of the edge, as printers shift the second side."""
    picture, half = paint.flat(_DRAWN_AT, _DRAWN_AT, (255, 255, 255)), _DRAWN_AT / 2
    paint.stroke(picture, (paint.rounded_box(0.86, 0.86, 0.12) + 1) * half, _INK, 0.025 * half, True)
    for x, y in np.mgrid[-0.44:0.5:0.44, -0.44:0.5:0.44].reshape(2, -1).T:
        paint.stroke(picture, (paint.ring(4) * 0.17 + [x + 1, y + 1]) * half, _INK, 0.035 * half, True)
    return cv2.resize(picture, (size, size), interpolation=cv2.INTER_AREA)

"""Teaching crops, and the many views of each from which a deck is learnt."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from models.arrays import Image
from models.networks import CROP
from models.synthetic import optics, paint, tables
from models.synthetic.paint import Rng
from rules.faces import Card
from vision.flatten import CLOSE_UP, CloseUp, Shape, flatten, loosen
from vision.pictures import decode_picture, encode_jpeg


@dataclass(frozen=True)
class Example:
    """One sight of a known face."""

    card: Card
    jpeg: bytes  # a close-up
    square: bool
    correction: bool = False  # added during play, rather than in teaching

    @staticmethod
    def of(card: Card, close_up: CloseUp, correction: bool = False) -> "Example":
        return Example(card, encode_jpeg(close_up.picture, 95), close_up.square, correction)

    def close_up(self) -> CloseUp:
        picture = decode_picture(self.jpeg, f"the picture of {self.card}", CLOSE_UP**2)
        return CloseUp(cv2.resize(picture, (CLOSE_UP, CLOSE_UP)), self.square)


def views(example: Example, number: int, rng: Rng) -> list[Image]:
    """The card as it was, then as it might look in play."""
    close_up = example.close_up()
    sides = (int(paint.log_uniform(rng, 64, 128)) for _ in range(number - 1))
    return [close_up.card(CROP), *(flatten(*spoilt_view(close_up, side, rng), CROP) for side in sides)]


def spoilt_view(close_up: CloseUp, side: int, rng: Rng, harsh: bool = True) -> tuple[Image, Shape]:
    """Turned, further off, on another table and in other light, with an outline as loose as a finder's."""
    image = cv2.resize(close_up.picture, (side, side), interpolation=cv2.INTER_AREA)
    shape = CloseUp(image, close_up.square).shape
    if rng.random() < 0.6:
        around = np.full((side, side), 255, np.uint8)
        paint.fill(around, shape.outline(1.03), 0)
        paint.blend(image, paint.pick(rng, _table_tops())[:side, :side], around)
    image = paint.scale_by(image, optics.random_light(rng, side, side, shape.size, 0.8 if harsh else 0.3))
    if harsh and rng.random() < 0.2:
        optics.add_glare(image, rng, rng.uniform(0, side, 2), side, rng.uniform(0.15, 0.45))
    image = optics.photograph(image, rng, blur=side / 90 if harsh else 0.8)
    return image, shape.adjusted(loosen(rng, close_up.square, 0.025))


@cache
def _table_tops() -> list[Image]:
    rng = np.random.default_rng(0)
    return [tables.random_table(rng) for _ in range(12)]

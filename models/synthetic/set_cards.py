"""Cards that are like SET's, drawn from plain geometry. Lengths are in halves of a card's shorter side."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Image, Mask, Points
from models.synthetic import paint
from models.synthetic.cards.decks import Face
from models.synthetic.paint import Colour
from rules.faces import Card

_HALF_LENGTH, _CORNER = 1.54, 0.12
_UNIT = 260  # pixels
_PAPER: Colour = (240, 242, 242)
_STRIPES, _SPECK = 0.058, 0.022  # from one to the next, and across
# Half of a squiggle, which is the same upside down.
_SQUIGGLE = [(-0.95, -0.83), (-0.5, -1), (0.3, -0.87), (0.75, -0.48), (0.66, -0.04), (0.6, 0.36), (0.8, 0.63)]


def _smooth(points: Points) -> Points:
    """The closed curve of the fewest waves through these points."""
    return np.asarray(np.fft.irfft(np.fft.rfft(points, axis=0), 12 * len(points), axis=0) * 12)


def _squiggle() -> Points:
    return _smooth(np.vstack([_SQUIGGLE, np.negative(_SQUIGGLE)]))


@dataclass(frozen=True, eq=False)
class Printing:
    """One of the ways in which the game has been published."""

    outlines: Mapping[str, Points]
    inks: Mapping[str, Colour]
    pitch: float  # from one symbol to the next
    line: float
    speckled: bool  # where the other has stripes

    @property
    def colours(self) -> tuple[str, ...]:
        return tuple(self.inks)

    def face(self, card: Card) -> Face:
        edge = paint.rounded_box(_HALF_LENGTH, 1, _CORNER) / [_HALF_LENGTH, 1]
        return Face(self._draw(card), edge)

    def _draw(self, card: Card) -> Image:
        size, count, shading = (
            (2 * _UNIT, round(2 * _HALF_LENGTH * _UNIT)),
            card.count or 1,
            card.values["shading"],
        )
        within, lines = np.zeros((2, *size), np.uint8)
        for place in np.arange(count) - (count - 1) / 2:
            outline = (self.outlines[card.kind] + [_HALF_LENGTH + place * self.pitch, 1]) * _UNIT - 0.5
            paint.fill(within, outline, 255)
            paint.stroke(lines, outline, 255, self.line * _UNIT * (0.75 if shading == "striped" else 1), True)
        fill = self._hatching(size) if shading == "striped" else shading == "solid"
        picture = paint.flat(*size, _PAPER)
        paint.blend(picture, self.inks[str(card.colour)], np.maximum(within * fill, lines))
        return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)

    def _hatching(self, size: tuple[int, int]) -> Mask:
        if self.speckled:
            specks = (np.array(size) / (_SPECK * _UNIT)).astype(int)
            return paint.clouds(np.random.default_rng(0), *size, *specks) > 0.4
        return np.asarray(np.indices(size)[0] / (_STRIPES * _UNIT) % 1 < 0.25)


STRIPED = Printing(
    {
        "squiggle": _squiggle() * [0.28, 0.635],
        "oval": paint.rounded_box(0.31, 0.67, 0.31),
        "diamond": paint.ring(4) * [0.33, 0.7],
    },
    {"red": (36, 40, 222), "green": (75, 155, 15), "purple": (118, 40, 96)},
    pitch=0.875,
    line=0.042,
    speckled=False,
)
SPECKLED = Printing(
    {
        "squiggle": _squiggle() * [0.275, 0.6],
        "oval": paint.ring(64) * [0.28, 0.65],
        "diamond": paint.rounded_box(0.23, 0.61, 0.005),
    },
    {"red": (40, 38, 225), "green": (55, 125, 10), "purple": (92, 30, 56)},
    pitch=0.75,
    line=0.028,
    speckled=True,
)
PRINTINGS = (STRIPED, SPECKLED)

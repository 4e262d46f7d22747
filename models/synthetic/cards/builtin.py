"""The art of the built-in deck, drawn at any size."""

from functools import lru_cache

import cv2
import numpy as np

from models.arrays import Image, Points
from models.synthetic import paint
from models.synthetic.cards.decks import Face, all_faces
from models.synthetic.paint import Colour
from rules.hands_up.cards import Card

# Far apart in lightness as well as hue, and each with its own corner mark, for colour-blind players.
INKS: dict[str, Colour] = {"red": (30, 52, 205), "yellow": (20, 200, 250), "blue": (215, 130, 20)}
COLOURS = tuple(INKS)
FACES = [*all_faces(COLOURS), Card("power-off")]
_MARKS = {
    "red": paint.ring(3, -np.pi / 2) * 1.25,
    "yellow": paint.ring(24),
    "blue": paint.ring(4, np.pi / 4) * 1.2,
}
_BLACK: Colour = (34, 28, 26)
_WHITE: Colour = (250, 250, 250)
_GREY: Colour = (120, 112, 108)
_SPOTS: dict[int, tuple[list[tuple[float, float]], float]] = {
    1: ([(0, 0)], 0.5),
    2: ([(-0.31, -0.29), (0.31, 0.29)], 0.33),
    3: ([(0, -0.34), (-0.37, 0.34), (0.37, 0.34)], 0.3),
}
_BOLT = [(0.25, -1), (-0.6, 0.15), (-0.08, 0.15), (-0.25, 1), (0.6, -0.2), (0.08, -0.2)]


class _Pen:
    """Draws in coordinates from -1 to 1 around a point of the card."""

    def __init__(self, picture: Image, centre: tuple[float, float] = (0, 0), half: float = 1.0) -> None:
        self.picture = picture
        self.unit = half * len(picture) / 2
        self.origin = (np.array(centre) + 1) * len(picture) / 2

    def fill(self, points: Points | list[tuple[float, float]], colour: Colour) -> None:
        paint.fill(self.picture, np.array(points) * self.unit + self.origin, colour)

    def line(
        self, points: Points | list[tuple[float, float]], colour: Colour, width: float, closed: bool = False
    ) -> None:
        paint.stroke(
            self.picture, np.array(points) * self.unit + self.origin, colour, width * self.unit, closed
        )


def _arc(start: float, end: float) -> Points:
    angles = np.radians(np.linspace(start, end, 40))
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def _thief(pen: _Pen, _: Colour) -> None:
    pen.fill(paint.ring(48) * [0.66, 0.72] + [0, 0.28], _BLACK)
    pen.fill([(-0.58, -0.3), (-0.42, -1), (0, -0.88), (0.42, -1), (0.58, -0.3)], _BLACK)
    pen.line([(-0.98, -0.3), (0.98, -0.3)], _BLACK, 0.22)
    for side in (-1, 1):
        pen.fill(paint.ring(24) * [0.22, 0.16] + [0.29 * side, 0.16], _WHITE)
        pen.fill(paint.ring(24) * 0.09 + [0.29 * side + 0.08, 0.16], _BLACK)
    pen.line(_arc(45, 120) * 0.32 + [0, 0.36], _WHITE, 0.08)


def _fingerprint(pen: _Pen, _: Colour) -> None:
    for radius, start, end in ((0.95, 115, 425), (0.64, 150, 470), (0.33, 100, 400)):
        pen.line(_arc(start, end) * [radius * 0.82, radius], _BLACK, 0.135)
    pen.line([(0, -0.04), (0.03, 0.3)], _BLACK, 0.135)


def _diamond(pen: _Pen, ink: Colour) -> None:
    outline = [(-0.55, -0.72), (0.55, -0.72), (1, -0.2), (0, 0.95), (-1, -0.2)]
    pen.fill(outline, ink)
    pen.line(outline, _BLACK, 0.14, closed=True)
    pen.line([(-1, -0.2), (1, -0.2)], _BLACK, 0.09)
    pen.line([(0, -0.72), (-0.38, -0.2), (0, 0.95), (0.38, -0.2)], _BLACK, 0.07, closed=True)


def _camera(pen: _Pen, ink: Colour) -> None:
    pen.fill(paint.rounded_box(1, 0.62, 0.15) + np.array([0, 0.12]), _BLACK)
    pen.fill([(-0.5, -0.45), (-0.32, -0.78), (0.32, -0.78), (0.5, -0.45)], _BLACK)
    pen.fill(paint.ring(40) * 0.46 + [0, 0.12], _WHITE)
    pen.fill(paint.ring(40) * 0.31 + [0, 0.12], ink)


def _lights_out(pen: _Pen) -> None:
    pen.fill(np.concatenate([_arc(55, 305) * 0.62, (_arc(275, 85) * 0.51 + [0.33, 0])]), _WHITE)
    for x, y in ((0.42, -0.1), (0.62, 0.3)):
        pen.fill(paint.ring(8) * np.tile([[0.16], [0.05]], (4, 1)) + [x, y], _WHITE)


def _back(pen: _Pen) -> None:
    for x, y in np.mgrid[-0.56:0.6:0.28, -0.56:0.6:0.28].reshape(2, -1).T:
        pen.fill(paint.ring(4) * 0.11 + [x, y], _WHITE)


def _power(pen: _Pen, on: bool) -> None:
    if on:
        pen.fill(np.array(_BOLT) * 0.7, _WHITE)
    else:
        pen.line(_arc(-55, 235) * 0.52, _WHITE, 0.14)
        pen.line([(0, -0.66), (0, -0.08)], _WHITE, 0.14)


def draw(card: Card, size: int) -> Image:
    """One square card, `size` pixels across."""
    if size < 384:  # pens have whole widths, so small cards are drawn large and reduced
        return cv2.resize(draw(card, 512), (size, size), interpolation=cv2.INTER_AREA)
    picture = paint.flat(size, size, _WHITE)
    pen = _Pen(picture)
    grounds: dict[str, Colour] = {"lights-out": _BLACK, "back": (92, 58, 44), "power-on": (80, 125, 20)}
    ink = INKS[card.colour] if card.colour else grounds.get(card.kind, _GREY)
    pen.fill(paint.rounded_box(0.93, 0.93, 0.1), ink)
    if card.kind == "lights-out":
        _lights_out(pen)
    elif card.kind == "back":
        _back(pen)
    elif not card.colour:
        _power(pen, card.kind == "power-on")
    else:
        pen.fill(paint.rounded_box(0.77, 0.77, 0.3), _WHITE)
        for corner in paint.ring(4, np.pi / 4) * 1.125:
            pen.fill(_MARKS[card.colour] * 0.07 + corner, _BLACK if card.colour == "yellow" else _WHITE)
        symbol = {"thief": _thief, "fingerprint": _fingerprint, "diamond": _diamond, "camera": _camera}[
            card.kind
        ]
        centres, half = _SPOTS[card.count or 1]
        for centre in centres:
            symbol(_Pen(picture, centre, half), ink)
    return picture


class BuiltinDeck:
    colours = COLOURS

    @staticmethod
    @lru_cache(maxsize=64)
    def face(card: Card) -> Face:
        return Face(draw(card, 192), paint.rounded_box(1, 1, 0.02))


def full_pack(colours: tuple[str, ...]) -> list[Card]:
    """The 60 playing cards (H2): each theft card twice, a camera of each colour, three Lights Out."""
    faces = [card for card in all_faces(colours) if card.playing]
    return [card for card in faces for _ in range({"camera": 1, "lights-out": 3}.get(card.kind, 2))]

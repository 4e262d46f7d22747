"""Made-up decks whose faces are pictures, pips or figures, so that the finder knows those as cards too."""

import cv2
import numpy as np

from models.arrays import Image
from models.synthetic import paint
from models.synthetic.cards import glyphs
from models.synthetic.cards.decks import COLOUR_NAMES, Face, RandomDeck, all_faces
from models.synthetic.paint import Colour, Rng
from rules.hands_up.cards import Card


class IllustratedDeck:
    """Every face has a picture of its own, and shows its colour only in two dots."""

    colours = COLOUR_NAMES

    def __init__(self, rng: Rng) -> None:
        cut, cards = RandomDeck(rng), [*all_faces(self.colours), Card("power-off")]
        style = paint.pick(rng, ["figure", "framed", "full"])
        self._faces = dict(zip(cards, illustrated_faces(rng, cut, len(cards), style), strict=True))
        for card, face in self._faces.items():
            size = face.picture.shape[1::-1]
            for side in (1, -1) if card.colour else ():
                dot = (paint.ring(20) * [0.13, 0.13 / cut.aspect] + [0, side * 0.68] + 1) * size / 2
                paint.fill(face.picture, dot, cut.palette[self.colours.index(str(card.colour))])

    def face(self, card: Card) -> Face:
        return self._faces[card]


def illustrated_faces(rng: Rng, deck: RandomDeck, number: int, style: str | None = None) -> list[Face]:
    """Faces in one style, cut like those of `deck`."""
    style = style or paint.pick(rng, ["pips", "figure", "framed", "full"], [3, 2, 3, 2])
    height, width = round(128 * deck.aspect), 128
    rim = paint.pick(rng, [deck.white, deck.dark, paint.any_colour(rng), None], [3, 2, 1, 2])
    rim_width = rng.uniform(0.04, 0.13)
    faces = []
    for _ in range(number):
        if style == "pips":
            picture = _pips(rng, deck, height, width)
        elif style == "figure":
            picture = _figure(rng, deck, height, width)
        else:
            picture = _framed(rng, height, width) if style == "framed" else _painting(rng, height, width)
            if rim:
                outside = np.full((height, width), 255, np.uint8)
                inner = deck.edge * [1 - rim_width, 1 - rim_width / deck.aspect]
                paint.fill(outside, (inner + 1) * [width / 2, height / 2], 0)
                paint.blend(picture, rim, outside)
        faces.append(Face(picture, deck.edge))
    return faces


def _stamp(picture: Image, glyph: glyphs.Glyph, at: tuple[float, float], side: float, ink: Colour) -> None:
    """`at` is in fractions of the picture, and `side` in its widths."""
    height, width = picture.shape[:2]
    scale = side * width / glyphs.SIZE
    small = cv2.resize(glyph.layers[..., 0], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    move = np.array([[1, 0, at[0] * width - len(small) / 2], [0, 1, at[1] * height - len(small) / 2]])
    paint.blend(picture, ink, cv2.warpAffine(small, move, (width, height)))


def _indexed(rng: Rng, deck: RandomDeck, height: int, width: int, ink: Colour) -> Image:
    picture = paint.flat(height, width, deck.white)
    if deck.aspect > 1:
        index = paint.pick(rng, deck.glyphs)
        for at in [(0.1, 0.09), (0.9, 0.91)]:
            _stamp(picture, index, at, 0.13, ink)
    return picture


def _pips(rng: Rng, deck: RandomDeck, height: int, width: int) -> Image:
    ink, glyph = paint.pick(rng, [deck.dark, *deck.palette[:2]]), paint.pick(rng, deck.glyphs)
    picture, count = _indexed(rng, deck, height, width, ink), int(rng.integers(1, 11))
    rows = np.linspace(0.2, 0.8, count // 2) if count > 3 else [0.5] * (count // 2)
    side = rng.uniform(0.2, 0.6) if count == 1 else rng.uniform(0.17, 0.27)
    for at in [(x, y) for y in rows for x in (0.3, 0.7)] + [(0.5, 0.5)] * (count % 2):
        _stamp(picture, glyph, at, side, ink)
    return picture


def _figure(rng: Rng, deck: RandomDeck, height: int, width: int) -> Image:
    picture = _indexed(rng, deck, height, width, deck.dark)
    x, y = round(width * rng.uniform(0.15, 0.22)), round(height * rng.uniform(0.08, 0.2))
    picture[y:-y, x:-x] = _painting(rng, height - 2 * y, width - 2 * x, deck.white)
    if rng.random() < 0.7:
        cv2.rectangle(picture, (x, y), (width - x, height - y), deck.dark, 1)
    return picture


def _painting(rng: Rng, height: int, width: int, ground: Colour | None = None) -> Image:
    sky = paint.pick(rng, [paint.any_colour(rng), paint.shade(paint.any_colour(rng), 0.3)])
    picture = paint.flat(height, width, ground or sky)
    if ground is None:
        haze = paint.clouds(rng, height, width, *rng.integers(2, 9, 2)) * 90 + 60
        paint.blend(picture, paint.any_colour(rng), np.clip(haze, 0, 255).astype(np.uint8))
    inks = [paint.any_colour(rng) for _ in range(4)]
    spread = rng.uniform(0.1, 0.3)
    for _ in range(rng.integers(5, 40)):
        corners = int(rng.integers(3, 10))
        blot = paint.ring(corners) * rng.uniform(0.3, 1, (corners, 1)) * paint.log_uniform(rng, 0.04, 0.3)
        outline = (blot + rng.normal(0.5, spread, 2)) * [width, height]
        paint.fill(picture, outline, paint.pick(rng, inks))
        if rng.random() < 0.4:
            paint.stroke(picture, outline, 25, 1, closed=True)
    return picture


def _framed(rng: Rng, height: int, width: int) -> Image:
    """A picture above a box of text, as on trading cards."""
    picture = paint.flat(height, width, paint.any_colour(rng))
    x, top, middle = round(width * 0.12), round(height * rng.uniform(0.1, 0.2)), round(height * 0.65)
    picture[top:middle, x:-x] = _painting(rng, middle - top, width - 2 * x)
    picture[middle + 6 : -x, x:-x] = paint.hsv(rng.uniform(0, 360), rng.uniform(0, 0.25), rng.uniform(0.7, 1))
    for y in [top - 7, *range(middle + 11, height - x - 3, 6)]:
        cv2.line(picture, (x + 3, y), (int(width * rng.uniform(0.5, 0.85)), y), (60, 60, 60), 1)
    return picture

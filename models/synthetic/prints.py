"""Busy things for cards to lie on or under: carpets, printed cloths, game boards and pages."""

import string

import cv2
import numpy as np

from models.arrays import Image, Points
from models.synthetic import paint, tables
from models.synthetic.cards import glyphs
from models.synthetic.cutouts import Photographs
from models.synthetic.paint import Colour, Rng

_SIZE = 320
_FONTS = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX)
_LETTERS = list(string.ascii_letters + string.digits + " " * 12)


def write(image: Image, rng: Rng, at: Points, height: float, letters: int, ink: Colour) -> None:
    """A line of nonsense. `at` is its lower left corner."""
    text, pen = "".join(rng.choice(_LETTERS, letters)), max(1, round(height * rng.uniform(0.06, 0.16)))
    cv2.putText(image, text, (int(at[0]), int(at[1])), paint.pick(rng, _FONTS), height / 22, ink, pen)


def _paper(rng: Rng) -> Colour:
    white = paint.hsv(rng.uniform(0, 360), rng.uniform(0, 0.15), rng.uniform(0.8, 1))
    return paint.pick(rng, [white, paint.any_colour(rng)])


def carpet(rng: Rng, photographs: Photographs) -> Image:
    """Tufts, streaks or a photographed surface, with more contrast than a table has."""
    if photographs.surfaces and rng.random() < 0.55:
        top, gain = paint.pick(rng, photographs.surfaces), rng.uniform(1, 3)
        return cv2.addWeighted(top, gain, top, 0, float(top[::8, ::8].mean()) * (rng.uniform(0.6, 1) - gain))
    top, rows = paint.flat(_SIZE, _SIZE, _paper(rng)), int(paint.log_uniform(rng, 25, 220))
    for _ in range(rng.integers(1, 4)):
        tufts = paint.clouds(rng, _SIZE, _SIZE, rows, paint.pick(rng, [rows, rows // 12 + 2]))
        ink = paint.shade(paint.any_colour(rng), rng.uniform(0.2, 1))
        paint.blend(top, ink, np.clip(tufts * rng.uniform(50, 220), 0, 255).astype(np.uint8))
    return top


def motifs(rng: Rng, photographs: Photographs) -> Image:
    """A cloth or rug with symbols printed on it, in rows or anyhow."""
    top = paint.pick(rng, [paint.flat(_SIZE, _SIZE, _paper(rng)), carpet(rng, photographs)], [3, 1])
    for _ in range(rng.integers(1, 3)):
        pitch = int(paint.log_uniform(rng, 14, 90))
        side = int(pitch * rng.uniform(0.5, 1))
        glyph = glyphs.random_glyph(rng, rng.random() < 0.3).layers
        tile = np.zeros((pitch, pitch, 3), np.uint8)
        tile[:side, :side] = cv2.resize(glyph, (side, side), interpolation=cv2.INTER_AREA)
        turn = cv2.getRotationMatrix2D((0, 0), paint.pick(rng, [0, 45, rng.uniform(0, 90)]), 1)
        layers = cv2.warpAffine(tile, turn, (_SIZE, _SIZE), borderMode=cv2.BORDER_WRAP)
        for layer in cv2.split(layers)[:2]:
            paint.blend(top, paint.any_colour(rng), layer)
    return top


def ruled(rng: Rng, photographs: Photographs) -> Image:
    """A cutting mat, a tiled floor or a gaming cloth with lettering."""
    top = paint.pick(rng, [paint.flat(_SIZE, _SIZE, paint.any_colour(rng)), carpet(rng, photographs)], [3, 1])
    ink, pen = _paper(rng), int(rng.integers(1, 4))
    pitch = int(paint.log_uniform(rng, 6, 110)) + 2 * pen
    for line in range(pen):
        top[line::pitch] = top[:, line :: pitch * paint.pick(rng, [1, 2], [4, 1])] = ink
    for _ in range(paint.pick(rng, [0, 6])):
        write(top, rng, rng.uniform(0, _SIZE, 2), rng.uniform(6, 25), 9, ink)
    return top


def board(rng: Rng, _: Photographs) -> Image:
    """A game board: rows of coloured squares or discs, which are blank or carry a little writing."""
    top = paint.flat(_SIZE, _SIZE, _paper(rng))
    pitch = paint.log_uniform(rng, 14, 60) * np.array([1, paint.pick(rng, [1, rng.uniform(1, 1.6)])])
    half = pitch * rng.uniform(0.36, 0.5)
    box = paint.rounded_box(half[0], half[1], half[0] * rng.uniform(0.01, 0.3))
    cell = paint.pick(rng, [box, paint.ring(20) * half[0]], [5, 1])
    inks = [paint.hsv(rng.uniform(0, 360), rng.uniform(0.2, 1), rng.uniform(0.5, 1)) for _ in range(5)]
    line, lettered = paint.pick(rng, [None, (25.0, 25.0, 25.0), _paper(rng)]), rng.random() < 0.4
    for row, y in enumerate(np.arange(pitch[1] / 2, _SIZE, pitch[1])):
        mixed = rng.random() < 0.5
        for x in np.arange(pitch[0] / 2, _SIZE, pitch[0]) if rng.random() < 0.85 else ():
            at = np.array([x, y])
            paint.fill(top, cell + at, paint.pick(rng, inks) if mixed else inks[row % len(inks)])
            if line:
                paint.stroke(top, cell + at, line, 1, closed=True)
            if lettered:
                write(top, rng, at - [half[0] / 2, -half[0] / 4], half[0] * 0.6, 2, line or inks[0])
    return top


def page(rng: Rng, photographs: Photographs) -> Image:
    """Of a magazine, or the cover of a book: pictures, headings and columns of text."""
    paper = _paper(rng)
    top, ink = paint.flat(_SIZE, _SIZE, paper), (30.0,) * 3 if np.mean(paper) > 110 else (235.0,) * 3
    y, height = rng.uniform(10, 40), rng.uniform(4, 10)
    while y < _SIZE - 20:
        heading = rng.random() < 0.15
        tall = rng.uniform(12, 40) if heading else height
        y += tall * 1.6 + paint.pick(rng, [0, 50], [12, 1])
        colour = paint.any_colour(rng) if heading else ink
        write(top, rng, np.array([20, y]), tall, int(rng.uniform(250, 340) / tall), colour)
    for _ in range(rng.integers(0, 4)):
        left, upper = rng.integers(0, _SIZE - 60, 2)
        part = np.s_[upper : upper + rng.integers(40, 200), left : left + rng.integers(40, 200)]
        top[part] = paint.pick(rng, [carpet, motifs])(rng, photographs)[part]
    return top


def busy_top(rng: Rng, photographs: Photographs) -> Image:
    return paint.pick(rng, [carpet, motifs, ruled, board, page], [6, 3, 2, 2, 1.5])(rng, photographs)


def sheet(rng: Rng, photographs: Photographs) -> Image:
    """The face of something flat that is larger than a card."""
    if rng.random() < 0.2:
        return tables.bare_table(rng, _paper(rng))
    return paint.pick(rng, [page, board, motifs], [5, 3, 1])(rng, photographs)


def draw_chips(image: Image, rng: Rng, centre: Points, card_px: float) -> None:
    """A few gaming chips, with their dashed rims."""
    radius, squash = card_px * rng.uniform(0.18, 0.36), [1, rng.uniform(0.55, 1)]
    for at in centre + rng.normal(0, 2 * radius, (rng.integers(1, 6), 2)):
        rim, pale = paint.ring(24) * radius * squash, _paper(rng)
        paint.fill(image, rim + at, paint.any_colour(rng))
        for dash in rim.reshape(6, 4, 2):
            paint.stroke(image, dash[:2] * 0.88 + at, (235.0, 235.0, 235.0), radius * 0.2)
        paint.fill(image, rim * 0.6 + at, pale)
        write(image, rng, at + np.array([-0.3, 0.25]) * radius, radius * 0.5, 1, (30.0, 30.0, 30.0))

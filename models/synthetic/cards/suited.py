"""Made-up faces in the manner of ordinary playing cards and of letter tiles."""

import cv2
import numpy as np

from models.arrays import Image, Points
from models.synthetic import paint, prints
from models.synthetic.cards.decks import Face, RandomDeck
from models.synthetic.paint import Colour, Rng

_WIDTH = 128


def suited_faces(rng: Rng, deck: RandomDeck, number: int) -> list[Face]:
    """Pips or a two-headed figure on white, with an index in the corners. Cut like those of `deck`."""
    size = np.array([_WIDTH, round(_WIDTH * deck.aspect)])
    red = paint.hsv(rng.normal(355, 8), rng.uniform(0.6, 0.95), rng.uniform(0.7, 0.95))
    pip_size, index, margin = rng.uniform(10, 19), rng.uniform(11, 30), rng.uniform(0.11, 0.2)
    faces = []
    for _ in range(number):
        picture, ink = paint.flat(size[1], size[0], deck.white), paint.pick(rng, [red, deck.dark])
        pip, count = _pip(rng), paint.pick(rng, range(11), [4, 1, *[1.3] * 9])
        if count == 0:
            _figure(picture, rng, size * [margin, margin * 0.7], [red, deck.dark, deck.white])
        prints.write(picture, rng, np.array([4, index + 7]), index, 1, ink)
        paint.fill(picture, pip * index * 0.4 + [11, index * 1.6 + 9], ink)
        half = len(picture) // 2
        picture[-half:] = picture[half - 1 :: -1, ::-1]
        for at in _pip_places(count):
            paint.fill(picture, pip * pip_size * (rng.uniform(1, 3) if count == 1 else 1) + at * size, ink)
        faces.append(Face(picture, deck.edge))
    return faces


def lettered_faces(rng: Rng, deck: RandomDeck, number: int) -> list[Face]:
    """One large character, often in a frame of its own colour."""
    height, frame = round(_WIDTH * deck.aspect), paint.pick(rng, [0, int(rng.integers(6, 30))], [1, 2])
    ground = paint.hsv(rng.uniform(20, 50), rng.uniform(0, 0.35), rng.uniform(0.8, 1))
    faces = []
    for _ in range(number):
        picture, ink = paint.flat(height, _WIDTH, ground), paint.pick(rng, deck.palette)
        if frame:
            cv2.rectangle(picture, (5, 5), (_WIDTH - 6, height - 6), ink, frame)
        prints.write(picture, rng, np.array([32, height / 2 + 34]), 70, 1, ink)
        faces.append(Face(picture, deck.edge))
    return faces


def _pip(rng: Rng) -> Points:
    """A bold shape with a few lobes."""
    lobes = np.cos(np.arange(24) * np.pi / 12 * rng.integers(2, 5)) * rng.uniform(0.1, 0.3)
    return np.asarray(paint.ring(24, np.pi / 2) * (0.88 + lobes[:, None]) * [1, 1.15])


def _pip_places(count: int) -> Points:
    rows = min(count // 2, 4) if count > 3 else 0
    middle = count - 2 * rows
    reach = 0.2 if rows else 0.3
    column = [(0.5, y) for y in np.linspace(0.5 - reach, 0.5 + reach, middle)] if middle > 1 else [(0.5, 0.5)]
    return np.array([(x, y) for y in np.linspace(0.2, 0.8, rows) for x in (0.3, 0.7)] + column[:middle])


def _figure(picture: Image, rng: Rng, inset: Points, inks: list[Colour]) -> None:
    """Robes of small patches and hatching, which fill most of a thin frame."""
    x, y = inset.astype(int)
    robe = picture[y:-y, x:-x].copy()
    size = np.array(robe.shape[1::-1])
    inks = [*inks, paint.hsv(50, 0.8, 0.9), paint.hsv(rng.uniform(150, 250), 0.7, 0.55)]
    for at in rng.uniform([0.08, 0.08], [0.92, 0.55], (45, 2)) * size:
        patch = at + rng.normal(0, 2 + at[1] * 0.2, (4, 2))
        paint.fill(robe, patch, paint.pick(rng, inks))
        paint.stroke(robe, patch, paint.pick(rng, inks), 1)
    picture[y:-y, x:-x] = robe
    if rng.random() < 0.85:
        cv2.rectangle(picture, (x, y), (_WIDTH - x, len(picture) - y), inks[paint.pick(rng, [1, 4])], 1)

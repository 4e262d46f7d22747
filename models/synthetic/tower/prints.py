"""What is printed on a tower's cards. Nobody here has seen them, so it can be nearly anything."""

from typing import TypeAlias

import numpy as np

from models.arrays import Points
from models.synthetic import paint
from models.synthetic.paint import Colour, Rng

# Shapes from the back to the front, in a square from 0 to 1 whose second axis runs up or away.
Print: TypeAlias = tuple[tuple[Points, Colour], ...]


def printed(rng: Rng) -> Colour:
    usual = paint.hsv(rng.uniform(0, 360), rng.uniform(0.1, 0.8), rng.uniform(0.45, 0.95))
    return paint.pick(rng, [usual, paint.any_colour(rng), paper(rng)], [8, 1, 1])


def paper(rng: Rng) -> Colour:
    return paint.hsv(45, rng.uniform(0, 0.12), rng.uniform(0.8, 0.97))


def box(left: float = 0, bottom: float = 0, right: float = 1, top: float = 1) -> Points:
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]], float)


def wall_prints(rng: Rng, number: int) -> tuple[Print, ...]:
    """For half of a folded card. The walls of a set have one style, in different colours."""
    rim = paint.pick(rng, [None, paper(rng), (30.0, 30.0, 30.0)], [4, 1, 1])
    width, courses = rng.uniform(0.02, 0.08), paint.pick(rng, [0, int(rng.integers(2, 7))], [4, 1])
    openings = _openings(rng) if rng.random() < 0.8 else ()
    figures = paint.pick(rng, [0, 2, 5], [3, 1, 1])
    prints = []
    for _ in range(number):
        ground = printed(rng)
        shapes = (
            [(box(), rim), (box(width, width, 1 - width, 1 - width), ground)] if rim else [(box(), ground)]
        )
        mortar = paint.shade(ground, rng.uniform(0.6, 1.4))
        shapes += [(box(0, y, 1, y + 0.04), mortar) for y in np.linspace(0, 1, courses + 2)[1:-1]]
        prints.append((*shapes, *openings, *_figures(rng, figures)))
    return tuple(prints)


def ceiling_prints(rng: Rng) -> tuple[Print, ...]:
    rim, figures = rng.random() < 0.3 and paper(rng), paint.pick(rng, [0, 4], [2, 1])
    grounds = [printed(rng) for _ in range(paint.pick(rng, [1, 5], [3, 1]))]
    plain = [((box(), rim), (box(0.06, 0.08, 0.94, 0.92), g)) if rim else ((box(), g),) for g in grounds]
    return tuple((*shapes, *_figures(rng, figures)) for shapes in plain)


def _openings(rng: Rng) -> Print:
    glass, frame = (
        paint.pick(rng, [paint.any_colour(rng), (45.0, 35.0, 30.0)]),
        rng.random() < 0.3 and paper(rng),
    )
    across, half = paint.pick(rng, [1, 2], [3, 1]), rng.uniform(0.12, 0.33)
    low, high = paint.pick(rng, [rng.uniform(0.2, 0.45), 0.0], [5, 1]), rng.uniform(0.6, 0.88)
    shapes = []
    for middle in (np.arange(across) + 0.5 + rng.normal(0, 0.05)) / across:
        left, right = middle - half / across, middle + half / across
        shapes += [(box(left - 0.06, max(low - 0.05, 0), right + 0.06, high + 0.05), frame)] if frame else []
        shapes.append((box(left, low, right, high), glass))
    return tuple(shapes)


def _figures(rng: Rng, number: int) -> Print:
    rings = (paint.ring(paint.pick(rng, [3, 4, 8]), rng.uniform(0, 7)) for _ in range(number))
    return tuple(
        ((ring * rng.uniform(0.08, 0.35, 2) + rng.random(2)).clip(0, 1), paint.any_colour(rng))
        for ring in rings
    )

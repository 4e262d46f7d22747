"""Symbols drawn as lines, because fonts lack them and colour alone must never carry a meaning."""

import numpy as np

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.theme import Colour


def _arc(radius: float, start: float, end: float, y: float = 0.0) -> list[Point]:
    angles = np.radians(np.linspace(start, end, 12))
    return [(radius * np.cos(angle), y - radius * np.sin(angle)) for angle in angles]


def _box(x: float, y: float, width: float, height: float) -> list[Point]:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


_BOLT = [(0.35, -1.1), (-0.65, 0.15), (-0.05, 0.15), (-0.35, 1.1), (0.65, -0.2), (0.05, -0.2)]
_STROKES: dict[str, list[list[Point]]] = {
    "thief": [[(-1, -0.1), (1, -0.1)], _arc(0.58, 180, 360, 0.3)],
    "fingerprint": [[(0.72, 0.55), *_arc(0.72, 0, 180, -0.15), (-0.72, 0.55)], [(0, -0.2), (0, 0.9)]],
    "tick": [[(-0.8, 0.05), (-0.25, 0.6), (0.8, -0.55)]],
    "cross": [[(-0.62, -0.62), (0.62, 0.62)], [(-0.62, 0.62), (0.62, -0.62)]],
    "plus": [[(-0.7, 0), (0.7, 0)], [(0, -0.7), (0, 0.7)]],
    "down": [[(-0.65, -0.3), (0, 0.35), (0.65, -0.3)]],
    "return": [[(0, -0.8), (0, 0.7)], [(-0.6, 0.1), (0, 0.7), (0.6, 0.1)]],
    "no-power": [[(-1, -0.9), (1, 0.9)]],
    "wave": [[(x * 0.6, 0.4), (x, -0.9 + abs(x) * 0.6)] for x in (-0.55, -0.18, 0.18, 0.55)]
    + [[(0.3, 0.7), (0.95, 0.2)]],
    "lock": [[(-0.4, -0.1), (-0.4, -0.6), (-0.2, -0.85), (0.2, -0.85), (0.4, -0.6), (0.4, -0.1)]],
}
_FILLS: dict[str, list[list[Point]]] = {
    "lock": [[(-0.75, -0.15), (0.75, -0.15), (0.75, 0.9), (-0.75, 0.9)]],
    "thief": [[(-0.65, -0.1), (-0.45, -0.95), (0, -0.8), (0.45, -0.95), (0.65, -0.1)]],
    "camera": [_box(-1, -0.6, 1.35, 1.2), [(0.35, 0), (1.1, -0.6), (1.1, 0.6)]],
    "tower": [
        *(_box(-0.8, y, 1.6, 0.14) for y in (-1, -0.07, 0.86)),
        *(_box(x, y, 0.38, 0.55) for x in (-0.55, 0.17) for y in (-0.74, 0.19)),
    ],
    "shapes": [[(x - 0.36, 0), (x, -0.9), (x + 0.36, 0), (x, 0.9)] for x in (-0.8, 0, 0.8)],
    "play": [[(-0.5, -0.8), (0.9, 0), (-0.5, 0.8)]],
    "crown": [[(-0.8, 0.7), (-1, -0.55), (-0.42, 0), (0, -0.8), (0.42, 0), (1, -0.55), (0.8, 0.7)]],
    "diamond": [list(theme.EMBLEM)],
    "no-power": [_BOLT],
    "power": [_BOLT],
    "page": [[(-0.7, -0.95), (0.25, -0.95), (0.7, -0.5), (0.7, 0.95), (-0.7, 0.95)]],
    "wave": [[(-0.5, 0.1), *_arc(0.48, 180, 360, 0.5), (0.5, 0.1)]],
    "lights-out": [[*_arc(1, 60, 300), (-0.05, 0.55), (-0.25, 0), (-0.05, -0.55)]],
}


def symbol(canvas: Canvas, name: str, centre: Point, radius: float, colour: Colour) -> None:
    """A name that is no symbol, such as "?" or "3", is drawn as text."""
    if name not in _STROKES and name not in _FILLS:
        canvas.text(name, centre, radius * 2.2, colour, "center", heavy=True)
    for stroke in _STROKES.get(name, []):
        canvas.line(np.array(stroke) * radius + centre, colour, radius * 0.3)
    for fill in _FILLS.get(name, []):
        canvas.polygon(np.array(fill) * radius + centre, colour)


def badge(canvas: Canvas, name: str, centre: Point, radius: float, colour: Colour) -> None:
    """A symbol on a coloured disc."""
    canvas.disc(centre, radius, colour)
    symbol(canvas, name, centre, radius * 0.6, theme.ink_on(colour))

"""Drawings of good places for a camera. Each is 200 x 100 units, seen from the side."""

import numpy as np
from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.theme import Colour
from referee.window.toolkit.widgets import columns
from referee.words.catalogue import later, say

_WOOD, _SIGHT = (176, 126, 84), theme.faded(theme.GOLD, 56)
_TABLE = 92  # the height at which things stand


class _Sketch:
    def __init__(self, canvas: Canvas, rect: Rect) -> None:
        self._canvas, self._place = canvas, Rect(0, 0, 200, 100).fit(rect)
        self._zoom = self._place.w / 200
        self.box(0, _TABLE, 200, 7, _WOOD)

    def box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        corner, size = self._at([(x, y)])[0], (width * self._zoom, height * self._zoom)
        self._canvas.panel(Rect(corner, size), colour, 2)

    def line(self, points: list[Point], colour: Colour, width: float) -> None:
        self._canvas.line(self._at(points), colour, width * self._zoom)

    def shape(self, points: list[Point], colour: Colour) -> None:
        self._canvas.polygon(self._at(points), colour)

    def sight(self, lens: Point, left: float, right: float) -> None:
        """What the camera sees, with cards in it."""
        self.shape([lens, (left, _TABLE), (right, _TABLE)], _SIGHT)
        for x in np.linspace(left + 6, right - 22, 4):
            self.box(x, _TABLE - 4, 16, 4, theme.TEXT)

    def phone(self, top: Point, foot: Point) -> None:
        self.line([top, foot], theme.SKY, 6)

    def _at(self, points: list[Point]) -> list[Point]:
        return [(self._place.x + x * self._zoom, self._place.y + y * self._zoom) for x, y in points]


def _phone_on_boxes(sketch: _Sketch) -> None:
    sketch.sight((86, 20), 72, 168)
    for row, (x, width) in enumerate(((12, 54), (17, 46), (13, 52), (18, 48))):
        sketch.box(x, _TABLE - 18 * (row + 1), width, 17, theme.SEATS[row + 1])
    sketch.phone((88, 15), (50, 17))
    sketch.box(44, 3, 18, 10, theme.MUTED)  # a weight


def _webcam_on_lamp(sketch: _Sketch) -> None:
    sketch.sight((120, 26), 70, 170)
    sketch.box(12, _TABLE - 6, 36, 6, theme.MUTED)
    sketch.line([(30, _TABLE - 4), (20, 44), (66, 8), (146, 8)], theme.MUTED, 4)
    sketch.shape([(146, 3), (158, 3), (172, 24), (140, 24)], theme.MUTED)
    sketch.box(108, 9, 24, 13, theme.SKY)
    sketch.box(115, 20, 10, 7, theme.SKY)


def _mirror_on_laptop(sketch: _Sketch) -> None:
    sketch.sight((92, 12), 96, 190)
    for row in range(2):
        sketch.box(12 + 4 * row, _TABLE - 11 * (row + 1), 70, 10, theme.SEATS[row + 3])
    sketch.line([(84, 66), (24, 66), (66, 16)], theme.MUTED, 5)
    sketch.line([(68, 18), (90, 12)], theme.GOLD, 1.5)
    sketch.line([(66, 12), (70, 4), (84, 3)], theme.MUTED, 2)
    sketch.line([(82, 2), (104, 16)], theme.SKY, 4)


def _beside_tower(sketch: _Sketch) -> None:
    sketch.shape([(38, 48), (170, 2), (170, _TABLE)], _SIGHT)
    for row in range(2):
        sketch.box(12 + 3 * row, _TABLE - 12 * (row + 1), 44, 11, theme.SEATS[row + 1])
    sketch.phone((35, 44), (33, 66))
    for storey in range(3):
        y = _TABLE - 18 * (storey + 1)
        sketch.box(152, y, 36, 3, theme.TEXT)
        for x in (157, 174):
            sketch.box(x, y + 3, 9, 15, theme.MUTED)


_FROM_ABOVE = {
    later("A phone on boxes or a shelf"): _phone_on_boxes,
    later("A webcam on a lamp"): _webcam_on_lamp,
    later("A pocket mirror on the laptop"): _mirror_on_laptop,
}
_FROM_THE_SIDE = {later("From the side, at half the tower's height"): _beside_tower}


def draw_stands(canvas: Canvas, rect: Rect, side_view: bool) -> None:
    stands = _FROM_THE_SIDE if side_view else _FROM_ABOVE
    step = (rect.h + 12) / len(stands)
    rows = [Rect(rect.x, rect.y + row * step, rect.w, step - 12) for row in range(len(stands))]
    places = columns(rect, len(stands)) if rect.w > rect.h else rows
    for place, (caption, draw) in zip(places, stands.items(), strict=True):
        canvas.panel(place)
        draw(_Sketch(canvas, Rect(place.x + 12, place.y + 10, place.w - 24, place.h - 44)))
        canvas.text(say(caption), (place.centerx, place.bottom - 18), 17, anchor="center", width=place.w - 16)

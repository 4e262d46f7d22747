"""What is drawn on a picture of the table: outlines, labels, letters and hints."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, permutations

import numpy as np
import pygame.colordict
from pygame import FRect as Rect

from referee.window import theme
from referee.window.canvas import Canvas, Point
from referee.window.hands_up.wording import cause
from referee.window.symbols import badge, symbol
from referee.window.theme import Colour
from referee.window.view import View
from referee.window.words import colour_name, english_colour, kind_name
from rules.cards import Card
from vision.flatten import Shape
from vision.reading import SeenCard

MOST_HINTS = 99
_ALL_AT_ONCE = 3  # the lines of more claims than this are a tangle
_CHIPS = 6  # on one card
_INKS: dict[str, Colour] = {
    "red": (214, 48, 49),
    "yellow": (255, 216, 60),
    "blue": (28, 112, 216),
    "green": (24, 138, 72),
    "purple": (134, 70, 190),
}


def ink(card: Card) -> Colour:
    """A deck's colours are only names, so one that we cannot picture stays dark."""
    name = english_colour(card.colour or "")
    return _INKS.get(name) or pygame.colordict.THECOLORS.get(name.replace(" ", ""), theme.NIGHT)[:3]


def outline(canvas: Canvas, view: View, shape: Shape, colour: Colour, width: float = 2) -> None:
    points = view.from_pixels(shape.outline(1.04))
    canvas.line(points, theme.NIGHT, width + 2.5, closed=True)  # so that it shows on any table
    canvas.line(points, colour, width, closed=True)


def dim(canvas: Canvas, view: View, shape: Shape) -> None:
    canvas.polygon(view.from_pixels(shape.outline(1.04)), theme.faded(theme.NIGHT, 150))


def stamp(canvas: Canvas, view: View, shape: Shape, mark: str, colour: Colour) -> None:
    """A thick outline, and a symbol at the card's upper right."""
    outline(canvas, view, shape, colour, 5)
    _chip(canvas, mark, _on_rim(view, shape, 45), 14 * _unit(view, shape), colour)


def name_tag(canvas: Canvas, view: View, shape: Shape, name: str, large: bool = False) -> None:
    radius = (15 if large else 11) * _unit(view, shape)
    _chip(canvas, name, _on_rim(view, shape, 135), radius, theme.TEXT)


def label(canvas: Canvas, view: View, seen: SeenCard) -> None:
    """Count, kind and colour under the card; or why it is unsure."""
    card, size = seen.card, 14 * _unit(view, seen.shape)
    if card is None:
        before, mark, after = "", "?", cause(seen.doubt) if seen.doubt else ""
    else:
        before, mark = str(card.count or ""), card.kind if card.playing else ""
        after = colour_name(card.colour)[:12] if card.colour else kind_name(card.kind)
    fill = ink(card) if card else theme.UNSURE
    colour, lead = theme.ink_on(fill), size * (0.8 * bool(before) + 1.25 * bool(mark))
    rect = Rect(0, 0, round(lead + canvas.text_width(after, size) + size * 0.8), round(size * 1.4))
    rect.center = (view.point(seen.shape.centre)[0], view.from_pixels(seen.shape.outline())[:, 1].max())
    rect.clamp_ip(view.rect)
    canvas.panel(rect, fill, size / 2)
    x = rect.x + size * 0.4
    if before:
        canvas.text(before, (x, rect.centery), size * 1.1, colour, heavy=True)
    if mark:
        symbol(canvas, mark, (x + lead - size * 0.72, rect.centery), size * 0.43, colour)
    canvas.text(after, (x + lead, rect.centery), size, colour)


def hint_colour(number: int) -> Colour:
    return theme.SEATS[number % len(theme.SEATS)]


def spotlit(count: int, t: float) -> range:
    """The claims whose lines are drawn now: all of a few, or each of many in turn."""
    turn = int(t / 1.8) % max(min(count, MOST_HINTS), 1)
    return range(count) if count <= _ALL_AT_ONCE else range(turn, turn + 1)


def hint_lines(canvas: Canvas, view: View, claims: Sequence[Sequence[Shape]], lit: range) -> None:
    """Joins and rings the cards of each claim. A card that is in two gets a ring around its ring."""
    rings: Counter[Shape] = Counter()
    for place, number in enumerate(lit):
        for shape in claims[number]:
            wider = 1.1 + 0.17 * rings[shape]
            canvas.line(view.from_pixels(shape.outline(wider)), hint_colour(number), 6, closed=True)
            rings[shape] += 1
        # Side by side, so that claims which share two cards do not hide each other.
        shift = (place - (len(lit) - 1) / 2) * np.array([7, 9])
        for shape, other in pairwise(min(permutations(claims[number]), key=_length)):
            ends = view.from_pixels(np.array([shape.centre, other.centre]))
            length = float(np.hypot(*(ends[1] - ends[0]))) + 1e-6
            clear = np.array([[shape.size], [-other.size]]) * view.zoom * 0.55  # of the card's own picture
            ends = ends + shift + clear * (ends[1] - ends[0]) / length
            canvas.line(ends, theme.NIGHT, 7)
            canvas.line(ends, hint_colour(number), 4)


def hint_numbers(canvas: Canvas, view: View, claims: Sequence[Sequence[Shape]], lit: range) -> None:
    """Each card shows the numbers of the claims that it is part of."""
    used: Counter[Shape] = Counter()
    order = [*lit, *(number for number in range(min(len(claims), MOST_HINTS)) if number not in lit)]
    for number in order if len(claims) > _CHIPS else range(len(claims)):
        for shape in claims[number]:
            if used[shape] < _CHIPS - 2 or number in lit:
                radius = (11 if number in lit else 9) * _unit(view, shape)
                _chip(
                    canvas,
                    str(number + 1),
                    _on_rim(view, shape, 62 - 36 * used[shape]),
                    radius,
                    hint_colour(number),
                )
                used[shape] += 1


def _length(route: Sequence[Shape]) -> float:
    return sum(math.dist(shape.centre, other.centre) for shape, other in pairwise(route))


def _chip(canvas: Canvas, mark: str, centre: Point, radius: float, colour: Colour) -> None:
    canvas.disc(centre, round(radius) + 2, theme.NIGHT)
    badge(canvas, mark, centre, round(radius), colour)


def _unit(view: View, shape: Shape) -> float:
    """Marks grow with the card, in steps, so that they do not quiver."""
    return round(min(max(shape.size * view.zoom / 70, 0.8), 1.6) * 5) / 5


def _on_rim(view: View, shape: Shape, degrees: float) -> Point:
    (x, y), radius = view.point(shape.centre), shape.size * view.zoom * 0.56
    return x + radius * np.cos(np.radians(degrees)), y - radius * np.sin(np.radians(degrees))

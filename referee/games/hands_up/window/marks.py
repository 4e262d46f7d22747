"""What is drawn on a picture of the table: outlines, labels, letters and hints."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise, permutations

import numpy as np
from pygame import FRect as Rect

from referee.games.hands_up.doubts import cause
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.picture import Viewport
from referee.window.toolkit.swatches import swatch
from referee.window.toolkit.symbols import badge, symbol
from referee.window.toolkit.theme import Colour
from referee.words.cards import colour_name, kind_name
from vision.cards.reading import SeenCard
from vision.flatten import Shape

_ALL_AT_ONCE = 3  # the lines of more claims than this are a tangle
_CHIPS = 4  # on one card


def hint_colour(number: int) -> Colour:
    return theme.SEATS[number % len(theme.SEATS)]


def spotlit(count: int, t: float) -> range:
    """The claims whose lines are drawn now: all of a few, or each of many in turn."""
    turn = int(t / 1.8) % max(count, 1)
    return range(count) if count <= _ALL_AT_ONCE else range(turn, turn + 1)


class Marker:
    """The marks are sized to suit `shapes`, the cards in the picture."""

    def __init__(self, canvas: Canvas, view: Viewport, shapes: Sequence[Shape]) -> None:
        self._canvas, self._viewport = canvas, view
        usual = statistics.median(shape.size for shape in shapes) * view.zoom if shapes else 0
        self._unit = round(min(max(usual / 70, 0.8), 1.6) * 5) / 5  # in steps, so that they do not quiver

    def outline(self, shape: Shape, colour: Colour, width: float = 3) -> None:
        points = self._viewport.from_pixels(shape.outline(1.04))
        self._canvas.line(points, theme.NIGHT, width + 2, closed=True)  # so that it shows on any table
        self._canvas.line(points, colour, width, closed=True)

    def dim(self, shape: Shape) -> None:
        self._canvas.polygon(self._viewport.from_pixels(shape.outline(1.04)), theme.faded(theme.NIGHT, 150))

    def stamp(self, shape: Shape, mark: str, colour: Colour) -> None:
        """A thick outline, and a symbol at the card's upper right."""
        self.outline(shape, colour, 6)
        self._chip(shape, 45, mark, 14, colour)

    def letter(self, shape: Shape, name: str, large: bool = False) -> None:
        self._chip(shape, 135, name, 15 if large else 11, theme.TEXT)

    def label(self, seen: SeenCard) -> None:
        """Count, kind and colour under the card; or why it is unsure."""
        canvas, view, card, size = self._canvas, self._viewport, seen.card, 14 * self._unit
        if card is None:
            before, mark, after = "", "?", cause(seen.doubt) if seen.doubt else ""
        else:
            before, mark = str(card.count or ""), card.kind if card.playing else ""
            after = colour_name(card.colour)[:12] if card.colour else kind_name(card.kind)
        fill = swatch(card.colour) if card else theme.UNSURE
        colour, lead = theme.ink_on(fill), size * ((0.8 if before else 0) + (1.25 if mark else 0))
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

    def hint_lines(self, claims: Sequence[Sequence[Shape]], lit: range) -> None:
        """Joins and rings the cards of each claim. A card that is in two gets a ring around its ring."""
        canvas, view = self._canvas, self._viewport
        rings: Counter[Shape] = Counter()
        for place, number in enumerate(lit):
            for shape in claims[number]:
                ring = view.from_pixels(shape.outline(1.16 + 0.17 * rings[shape]))
                canvas.line(ring, hint_colour(number), 6, closed=True)
                rings[shape] += 1
            # Side by side, so that claims which share two cards do not hide each other.
            shift = (place - (len(lit) - 1) / 2) * np.array([7, 9])
            for shape, other in pairwise(min(permutations(claims[number]), key=_length)):
                ends = view.from_pixels(np.array([shape.centre, other.centre]))
                along = (ends[1] - ends[0]) / (math.dist(*ends) + 1e-6)
                clear = np.array([[shape.size], [-other.size]]) * view.zoom * 0.55  # of the cards themselves
                canvas.line(ends + shift + clear * along, theme.NIGHT, 8)
                canvas.line(ends + shift + clear * along, hint_colour(number), 5)

    def hint_numbers(self, claims: Sequence[Sequence[Shape]], lit: range) -> None:
        """Each card shows the numbers of its claims; of many, those whose turn is now or comes next."""
        numbers: defaultdict[Shape, list[int]] = defaultdict(list)
        for number in (*range(lit.start, len(claims)), *range(lit.start)):
            for shape in claims[number]:
                numbers[shape].append(number)
        for shape, own in numbers.items():
            shown = own[: _CHIPS - 1] if len(own) > _CHIPS else sorted(own)
            for place, number in enumerate(shown):
                self._chip(
                    shape, 74 - 36 * place, str(number + 1), 11 if number in lit else 9, hint_colour(number)
                )
            if len(own) > _CHIPS:
                self._chip(shape, 74 - 36 * len(shown), "plus", 9, theme.RAISED)

    def _chip(self, shape: Shape, degrees: float, mark: str, radius: float, colour: Colour) -> None:
        (x, y), reach = self._viewport.point(shape.centre), shape.size * self._viewport.zoom * 0.56
        centre = x + reach * math.cos(math.radians(degrees)), y - reach * math.sin(math.radians(degrees))
        self._canvas.disc(centre, round(radius * self._unit) + 2, theme.NIGHT)
        badge(self._canvas, mark, centre, round(radius * self._unit), colour)


def _length(route: Sequence[Shape]) -> float:
    return sum(math.dist(shape.centre, other.centre) for shape, other in pairwise(route))

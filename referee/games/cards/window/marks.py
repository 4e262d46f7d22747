"""What is drawn on a picture of the table: outlines, lights and labels. No label covers a card."""

import statistics
from collections.abc import Sequence

import numpy as np
from pygame import FRect as Rect

from models.arrays import Points
from referee.games.cards.doubts import cause
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.labels import Label, Part, draw_labels
from referee.window.toolkit.lens import Lens
from referee.window.toolkit.swatches import swatch
from referee.window.toolkit.theme import Colour
from referee.words.cards import card_name, colour_name
from rules.faces import Card
from vision.cards.reading import SeenCard
from vision.flatten import Shape

_RIM = 1.04  # of a card's size, where its outline runs
_HINT_STAYS = 2.2  # seconds


def lit_hint(count: int, t: float) -> int:
    """The valid claims take turns."""
    return int(t / _HINT_STAYS) % max(count, 1)


class Marker:
    """`shapes` are the cards to keep clear. Labels are gathered, and then drawn by `finish`."""

    def __init__(self, canvas: Canvas, lens: Lens, shapes: Sequence[Shape]) -> None:
        self._canvas, self._lens = canvas, lens
        self._keep_clear = [self._rim(shape) for shape in shapes]
        self._labels: list[Label] = []
        usual = statistics.median(lens.shape(shape).size for shape in shapes) if shapes else 0
        self._height = round(min(max(usual * 0.3, 20), 32) / 4) * 4  # in steps, so that they do not quiver

    def outline(self, shape: Shape, colour: Colour, width: float = 2) -> None:
        self._canvas.line(self._rim(shape), theme.NIGHT, width + 2, closed=True)  # to show on any table
        self._canvas.line(self._rim(shape), colour, width, closed=True)

    def dim(self, shape: Shape, depth: int = 150) -> None:
        self._canvas.polygon(self._rim(shape), theme.faded(theme.NIGHT, depth))

    def light(self, shape: Shape) -> None:
        """The light of a hint."""
        self._canvas.line(self._lens.from_pixels(shape.outline(1.1)), theme.HINT, 9, closed=True)
        self._canvas.line(self._rim(shape), theme.TEXT, 3, closed=True)

    def stamp(self, shape: Shape, mark: str, colour: Colour) -> None:
        """A thick outline, with a symbol beside it."""
        self.outline(shape, colour, 6)
        self._labels.append(Label(self._rim(shape), ((Part(mark, symbol=True),),), colour, self._height))

    def label(self, seen: SeenCard, letter: str) -> None:
        """Its letter; where there is room, what it is too, or why it is unsure."""
        card, cap = seen.card, (Part(letter, cap=True),) if letter else ()
        if seen.spot is not None:
            self._canvas.polygon(
                self._lens.from_pixels(seen.shape.place(seen.spot)), theme.faded(theme.UNSURE, 130)
            )
        captions = self._names(card) if card else self._doubts(seen)
        forms = tuple(dict.fromkeys(form for form in (cap, *(cap + each for each in captions)) if form))
        colour = swatch(card.colour) if card else theme.UNSURE
        self._labels.append(Label(self._rim(seen.shape), forms, colour, self._height))

    def add(self, label: Label) -> None:
        self._labels.append(label)

    def keep_clear_of(self, shape: Shape) -> None:
        self._keep_clear.append(self._rim(shape))

    def keep_clear(self, rect: Rect) -> None:
        self._keep_clear.append(np.array([rect.topleft, rect.topright, rect.bottomright, rect.bottomleft]))

    def finish(self) -> None:
        if not self._lens.gliding:
            draw_labels(self._canvas, self._lens.rect, self._labels, self._keep_clear)

    def _rim(self, shape: Shape) -> Points:
        return self._lens.from_pixels(shape.outline(_RIM))

    def _names(self, card: Card) -> list[tuple[Part, ...]]:
        """From the shortest to the fullest. The colour comes first, for those who cannot tell it by eye."""
        colour = [colour_name(card.colour)[:2], colour_name(card.colour)] if card.colour else []
        return [(Part(text),) for text in (*colour, card_name(card))]

    def _doubts(self, seen: SeenCard) -> list[tuple[Part, ...]]:
        return [(Part("?"),), *([(Part("?"), Part(cause(seen.doubt)))] if seen.doubt else [])]

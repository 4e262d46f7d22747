"""A game of SET in the window."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from pygame import FRect as Rect

from referee.games.cards.view import CardView
from referee.games.cards.window.marks import Marker
from referee.games.cards.window.screen import CardScreen
from referee.games.set.window.announcer import SetAnnouncer
from referee.play.match import Match
from referee.window.screens.game import Lobby
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.lens import Lens
from referee.window.toolkit.swatches import swatch
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.theme import Colour
from referee.words.cards import colour_name
from vision.cards.reading import SeenCard
from vision.flatten import CORNERS, Shape

_INSET = 0.8  # of the way from a card's middle to its corner


class CornerMarker(Marker):
    """SET's cards lie edge to edge, and their corners are blank, so the marks go there."""

    def __init__(self, canvas: Canvas, lens: Lens, shapes: Sequence[Shape]) -> None:
        super().__init__(canvas, lens, shapes)
        self._marks: list[Action] = []  # drawn last, so that no outline runs over them

    def label(self, seen: SeenCard, letter: str) -> None:
        self._marks.append(partial(self._draw_label, seen, letter))

    def stamp(self, shape: Shape, mark: str, colour: Colour) -> None:
        self.outline(shape, colour, 6)
        (_, top), (right, _) = self._corners(shape)
        self._marks.append(
            partial(badge, self._canvas, mark, (right, top), 1.3 * self._radius(shape), colour)
        )

    def finish(self) -> None:
        for draw in self._marks:
            draw()
        super().finish()

    def _draw_label(self, seen: SeenCard, letter: str) -> None:
        """Its letter, and the first letters of its colour for those who cannot tell red from green."""
        canvas, radius = self._canvas, self._radius(seen.shape)
        first, last = self._corners(seen.shape)
        if letter:
            badge(canvas, letter, first, radius, theme.TEXT)
        if seen.card is None:
            badge(canvas, "?", last, radius, theme.UNSURE)
            return
        tag, fill = Rect(0, 0, 2.5 * radius, 1.7 * radius), swatch(seen.card.colour)
        tag.center = (last[0] - radius / 4, last[1])
        canvas.panel(tag, fill, radius)
        name = colour_name(str(seen.card.colour))[:2]
        canvas.text(name, tag.center, 1.4 * radius, theme.ink_on(fill), "center", heavy=True)

    def _radius(self, shape: Shape) -> int:
        return round(min(max(self._lens.shape(shape).size * 0.12, 10), 18))

    def _corners(self, shape: Shape) -> tuple[Point, Point]:
        """The upper left and the lower right one."""
        corners = self._lens.from_pixels(shape.place(CORNERS * _INSET))
        (left, top), *_, (right, bottom) = corners[np.argsort(corners.sum(axis=1))].tolist()
        return (left, top), (right, bottom)


class SetScreen(CardScreen[CardView]):
    marker = CornerMarker

    def __init__(self, lobby: Lobby, match: Match[CardView]) -> None:
        super().__init__(lobby, match, SetAnnouncer)

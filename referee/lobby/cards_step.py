"""The second step of the guide: which cards the family has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pygame import FRect as Rect

from models.synthetic import paint
from referee.lobby.preparation import Preparation
from referee.window.screens.steps import HEADER, draw_header
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.screen import Screen
from referee.window.toolkit.symbols import symbol
from referee.window.toolkit.theme import Colour
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import say

_CARD, _WIDEST = paint.rounded_box(56, 78, 10), 380


@dataclass(frozen=True)
class Option:
    rank: int  # the lowest stands first
    title: str  # in English, as is the detail
    symbol: str
    detail: str
    choose: Action
    usual: bool = False  # for cards that the referee did not recognise
    built_in: str | None = None  # the game whose built-in deck these cards are


class CardsStep(Screen):
    """Cards that are recognised only now, as on a slow laptop, are selected until the user selects others."""

    def __init__(self, preparation: Preparation, options: Sequence[Option]) -> None:
        super().__init__(preparation.app)
        self._preparation, self._options = preparation, options
        self._settled = bool(preparation.game_in_view)  # the user has said that they are other cards
        self._chosen = next((index for index, option in enumerate(options) if option.usual), 0)

    def update(self) -> None:
        self._preparation.tend_camera()
        if not self._settled and (game := self._preparation.game_in_view):
            fitting = (index for index, option in enumerate(self._options) if option.built_in == game.name)
            self._chosen = next(fitting, self._chosen)

    def key(self, name: str) -> None:
        if name in ("return", "space"):
            self._options[self._chosen].choose()
        elif name == "escape":
            self.app.pop()
        elif step := {"left": -1, "right": 1, "tab": 1}.get(name):
            self._chosen, self._settled = (self._chosen + step) % len(self._options), True

    def draw(self, canvas: Canvas) -> None:
        whole = canvas.rect
        draw_header(canvas, say("Which cards do you have?"), 2)
        row = Rect(0, 0, min(whole.w - 56, _WIDEST * len(self._options)), 480)
        row.center = (whole.centerx, (HEADER + whole.h - 90) / 2)
        for index, place in enumerate(columns(row, len(self._options), 16)):
            option, chosen = self._options[index], index == self._chosen
            over = canvas.clickable(place, option.choose, say(option.title))
            canvas.panel(place, theme.RAISED if chosen or over else theme.PANEL, 22)
            if chosen:
                canvas.panel(place, theme.GOLD, 22, border=5)
            _draw_fan(
                canvas, (place.centerx, place.y + 140), option.symbol, theme.SEATS[index % len(theme.SEATS)]
            )
            canvas.text(
                say(option.title),
                (place.centerx, place.y + 290),
                42,
                anchor="center",
                heavy=True,
                width=place.w - 24,
            )
            canvas.paragraph(
                say(option.detail), Rect(place.x + 20, place.y + 330, place.w - 40, 130), 25, centred=True
            )
        button(canvas, Rect(28, whole.h - 88, 200, 64), say("Back (Esc)"), self.app.pop)
        go_on = self._options[self._chosen].choose
        button(canvas, Rect(whole.w - 348, whole.h - 88, 320, 64), say("Next (Enter)"), go_on, theme.GOLD, 30)


def _draw_fan(canvas: Canvas, at: Point, sign: str, colour: Colour) -> None:
    for side, fill in ((-1, colour), (1, colour), (0, theme.TEXT)):
        card = _CARD @ paint.turn(0.3 * side) + np.array(at) + [46 * side, 10 * abs(side)]
        canvas.polygon(card, fill)
        canvas.line(card, theme.NIGHT, 3, closed=True)
    symbol(canvas, sign, at, 34, theme.NIGHT)

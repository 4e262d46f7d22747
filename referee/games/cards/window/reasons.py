"""A verdict's reason in pictures, for a child who cannot read: dice, paint and the signs of the kinds."""

from collections.abc import Sequence
from dataclasses import dataclass

from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.labels import pill
from referee.window.toolkit.swatches import swatch
from referee.window.toolkit.symbols import symbol
from referee.words.cards import colour_name

RADIUS, _GAP = 14, 4


@dataclass(frozen=True)
class Sign:
    """The symbol of this name."""

    value: str

    @property
    def width(self) -> float:
        return 2 * RADIUS

    def draw(self, canvas: Canvas, at: Point) -> None:
        symbol(canvas, self.value, at, RADIUS - 2, theme.TEXT)


class Die(Sign):
    """For a count of 1 to 3."""

    def draw(self, canvas: Canvas, at: Point) -> None:
        canvas.panel(Rect(at[0] - RADIUS, at[1] - RADIUS, 2 * RADIUS, 2 * RADIUS), theme.TEXT, 6)
        for step in {"1": (0,), "2": (-6, 6), "3": (-7.5, 0, 7.5)}[self.value]:
            canvas.disc((at[0] + step, at[1] - step), 3.8, theme.NIGHT)


class Paint(Sign):
    """With its name, so that it is told from another without colour."""

    @property
    def width(self) -> float:
        return 66

    def draw(self, canvas: Canvas, at: Point) -> None:
        rect = Rect(at[0] - self.width / 2, at[1] - RADIUS, self.width, 2 * RADIUS)
        pill(canvas, rect, colour_name(self.value), swatch(self.value))


def draw_signs(canvas: Canvas, rect: Rect, signs: Sequence[Sign]) -> None:
    x = rect.centerx - (sum(sign.width + _GAP for sign in signs) - _GAP) / 2
    for sign in signs:
        sign.draw(canvas, (x + sign.width / 2, rect.centery))
        x += sign.width + _GAP

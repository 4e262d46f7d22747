"""A verdict's reason in pictures, for a child who cannot read: dice, paint and the signs of the kinds."""

from collections.abc import Sequence
from dataclasses import dataclass

from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.swatches import swatch
from referee.window.toolkit.symbols import symbol
from referee.words.cards import colour_name

RADIUS = 18


@dataclass(frozen=True)
class Sign:
    """The symbol of this name."""

    value: str

    def draw(self, canvas: Canvas, at: Point) -> None:
        symbol(canvas, self.value, at, RADIUS - 2, theme.TEXT)


class Die(Sign):
    """For a count of 1 to 3."""

    def draw(self, canvas: Canvas, at: Point) -> None:
        canvas.panel(Rect(at[0] - RADIUS, at[1] - RADIUS, 2 * RADIUS, 2 * RADIUS), theme.TEXT, 8)
        for step in {"1": (0,), "2": (-8, 8), "3": (-10, 0, 10)}[self.value]:
            canvas.disc((at[0] + step, at[1] - step), 5, theme.NIGHT)


class Paint(Sign):
    """With the first letters of its name, so that it is told from another without colour."""

    def draw(self, canvas: Canvas, at: Point) -> None:
        fill = swatch(self.value)
        canvas.disc(at, RADIUS + 2, theme.TEXT)
        canvas.disc(at, RADIUS, fill)
        canvas.text(colour_name(self.value)[:2], at, 21, theme.ink_on(fill), "center", heavy=True)


def draw_signs(canvas: Canvas, rect: Rect, signs: Sequence[Sign]) -> None:
    step = min(2 * RADIUS + 10, rect.w / max(len(signs), 1))
    for index, sign in enumerate(signs):
        sign.draw(canvas, (rect.centerx + (index - (len(signs) - 1) / 2) * step, rect.centery))

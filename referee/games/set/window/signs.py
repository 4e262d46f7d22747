"""Why three cards are a set or not, in pictures that need no colour."""

from dataclasses import dataclass

import numpy as np

from models.arrays import Points
from models.synthetic import paint
from models.synthetic.set_cards import STRIPED
from referee.games.cards.window.reasons import RADIUS, Die, Paint, Sign
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from rules.faces import Card

_BLOCK = paint.rounded_box(1, 1, 0.2)
_STRIPES = (-0.5, 0, 0.5)


@dataclass(frozen=True)
class Shape(Sign):
    def draw(self, canvas: Canvas, at: Point) -> None:
        outline: Points = STRIPED.outlines[self.value]
        canvas.polygon(outline / np.abs(outline).max(axis=0) * [0.62, 1.05] * RADIUS + at, theme.TEXT)


@dataclass(frozen=True)
class Shading(Sign):
    def draw(self, canvas: Canvas, at: Point) -> None:
        size = RADIUS - 2
        canvas.line(_BLOCK * size + at, theme.TEXT, 3, closed=True)
        if self.value == "solid":
            canvas.polygon(_BLOCK * size + at, theme.TEXT)
        for y in _STRIPES if self.value == "striped" else ():
            canvas.line(np.array([[-1, y], [1, y]]) * size + at, theme.TEXT, 3)


def signs_of(reason: str, card: Card) -> tuple[Sign, ...]:
    """The attribute that fails. A set shows the two that are hard to see from afar."""
    colour, shading = Paint(str(card.colour)), Shading(str(card.values["shading"]))
    signs: dict[str, tuple[Sign, ...]] = {
        "ok": (colour, shading),
        "kinds": (Shape(card.kind),),
        "counts": (Die(str(card.count)),),
        "colours": (colour,),
        "shadings": (shading,),
    }
    return signs.get(reason, ())

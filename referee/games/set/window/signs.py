"""Why three cards are a set or not, in pictures that can be read without seeing colours."""

from dataclasses import dataclass

import numpy as np

from models.arrays import Points
from models.synthetic import paint
from models.synthetic.set_cards import STRIPED
from referee.games.cards.window.reasons import RADIUS, Die, Paint, Sign
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.swatches import swatch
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
    """In the card's ink on white, since a block of white would look open and not solid."""

    colour: str

    def draw(self, canvas: Canvas, at: Point) -> None:
        size, ink = RADIUS - 4, swatch(self.colour)
        canvas.polygon(_BLOCK * RADIUS + at, theme.TEXT)
        canvas.line(_BLOCK * size + at, ink, 2, closed=True)
        if self.value == "solid":
            canvas.polygon(_BLOCK * size + at, ink)
        for y in _STRIPES if self.value == "striped" else ():
            canvas.line(np.array([[-1, y], [1, y]]) * size + at, ink, 2)


def signs_of(reason: str, card: Card) -> tuple[Sign, ...]:
    """The attribute that fails. A set shows the two that are hard to see from afar."""
    colour, shading = Paint(str(card.colour)), Shading(str(card.values["shading"]), str(card.colour))
    signs: dict[str, tuple[Sign, ...]] = {
        "ok": (colour, shading),
        "kinds": (Shape(card.kind),),
        "counts": (Die(str(card.count)),),
        "colours": (colour,),
        "shadings": (shading,),
    }
    return signs.get(reason, ())

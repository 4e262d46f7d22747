"""What is drawn on a picture of the table. A letter or a word lies on its own card, and on no other."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from pygame import FRect as Rect

from models.arrays import Points
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.labels import pill, pill_width
from referee.window.toolkit.lens import Lens
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.theme import Colour
from vision.cards.reading import SeenCard
from vision.flatten import CORNERS, Shape

_RIM = 1.04  # of a card's size, where its outline runs
_TOP_LEFT, _TOP_RIGHT = np.array([-1, -1.2]), np.array([1.2, -1])


class Marker:
    """`shapes` are all the cards in the picture."""

    def __init__(self, canvas: Canvas, lens: Lens, shapes: Sequence[Shape]) -> None:
        self._canvas, self._lens = canvas, lens
        self._rims = {shape: self._rim(shape) for shape in shapes}

    @property
    def rims(self) -> list[Points]:
        return list(self._rims.values())

    def under_the_mouse(self, shape: Shape) -> bool:
        mouse = self._canvas.mouse
        return self._lens.rect.collidepoint(mouse) and _depth(self._rim(shape), mouse) > 0

    def trace(self, shape: Shape) -> None:
        """Just enough to show that the referee has seen this card."""
        self._canvas.line(self._rim(shape), theme.MUTED, 1.5, closed=True)

    def outline(self, shape: Shape, colour: Colour, width: float = 2) -> None:
        self._canvas.line(self._rim(shape), theme.NIGHT, width + 2, closed=True)  # to show on any table
        self._canvas.line(self._rim(shape), colour, width, closed=True)

    def doubt(self, seen: SeenCard) -> None:
        """With a patch on the part that is covered or glares."""
        self.outline(seen.shape, theme.UNSURE, 4)
        if seen.spot is not None:
            patch = self._lens.from_pixels(seen.shape.place(seen.spot))
            self._canvas.polygon(patch, theme.faded(theme.UNSURE, 130))

    def dim(self, shape: Shape, depth: int = 150) -> None:
        self._canvas.polygon(self._rim(shape), theme.faded(theme.NIGHT, depth))

    def light(self, shape: Shape) -> None:
        """The light of a hint."""
        self._canvas.line(self._lens.from_pixels(shape.outline(1.1)), theme.HINT, 9, closed=True)
        self._canvas.line(self._rim(shape), theme.TEXT, 3, closed=True)

    def stamp(self, shape: Shape, mark: str, colour: Colour) -> None:
        """A thick outline, with a symbol in a corner."""
        self.outline(shape, colour, 6)
        radius = 1.2 * self._radius(shape)
        badge(self._canvas, mark, self._corner(shape, radius, _TOP_RIGHT), radius, colour)

    def letter(self, shape: Shape, letter: str, colour: Colour = theme.TEXT) -> None:
        radius = self._radius(shape)
        x, y = at = self._corner(shape, radius, _TOP_LEFT)
        self._canvas.disc(at, radius + 1.5, theme.NIGHT)
        self._canvas.disc(at, radius, colour)
        self._canvas.text(letter, at, radius * 1.5, theme.NIGHT, "center", heavy=True, width=radius * 1.7)
        self._canvas.labels.append(Rect(x - radius, y - radius, 2 * radius, 2 * radius))

    def caption(self, shape: Shape, text: str, colour: Colour) -> None:
        """Across the lower half of the card."""
        placed, height = self._lens.shape(shape), 1.5 * self._radius(shape)
        rect = Rect(0, 0, min(pill_width(self._canvas, text, height), 1.05 * placed.size), height)
        rect.center = (placed.centre[0], placed.centre[1] + 0.3 * placed.sides[1])
        pill(self._canvas, rect, text, colour)

    def tell(self, shape: Shape, text: str) -> None:
        """All about the card under the mouse, just below it."""
        rim = self._rim(shape)
        rect = Rect(0, 0, pill_width(self._canvas, text, 36), 36)
        rect.midtop = (rim[:, 0].mean(), rim[:, 1].max() + 4)
        self.outline(shape, theme.TEXT, 3)
        pill(self._canvas, rect.clamp(self._lens.rect), text, theme.NIGHT)

    def _rim(self, shape: Shape) -> Points:
        return self._lens.from_pixels(shape.outline(_RIM))

    def _radius(self, shape: Shape) -> int:
        return round(min(max(self._lens.shape(shape).size * 0.15, 10), 20))

    def _corner(self, shape: Shape, radius: float, towards: Points) -> Point:
        """For a disc in the corner that lies most that way, of those that no other card reaches."""
        placed = self._lens.shape(shape)
        corners = placed.place(CORNERS if shape.square else CORNERS * math.sqrt(0.5))
        inward = placed.centre - corners
        spots = corners + inward / np.linalg.norm(inward, axis=1)[:, None] * radius * (
            1.3 if shape.square else 1
        )
        others = [rim for other, rim in self._rims.items() if other is not shape]
        ranked = [(x, y) for x, y in spots[np.argsort(-spots @ towards)].tolist()]
        free = (at for at in ranked if all(_depth(rim, at) < -radius / 2 for rim in others))
        return next(free, (placed.centre[0], placed.centre[1]))


def _depth(outline: Points, at: Point) -> float:
    """How far a point lies inside an outline; outside it is negative."""
    return cv2.pointPolygonTest(np.asarray(outline, np.float32), at, True)

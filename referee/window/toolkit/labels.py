"""Names at the edge of a picture. Each says as much as it has room for."""

from collections.abc import Sequence
from dataclasses import dataclass

from pygame import FRect as Rect

from models.arrays import Points
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.placing import Wish, outline_of, place_labels
from referee.window.toolkit.theme import Colour

_LETTERING = 0.66  # of a label's height


@dataclass(frozen=True, eq=False)
class Label:
    at: Points  # one point, on the canvas
    forms: tuple[str, ...]  # from the shortest to the fullest
    colour: Colour
    height: int


def draw_labels(canvas: Canvas, within: Rect, labels: Sequence[Label], keep_clear: Sequence[Points]) -> None:
    wishes = tuple(
        Wish(
            outline_of([label.at.tolist()]), tuple(_size(canvas, form, label.height) for form in label.forms)
        )
        for label in labels
    )
    places = place_labels(tuple(within), tuple(map(outline_of, keep_clear)), wishes)
    for label, place in zip(labels, places, strict=True):
        if place:
            pill(canvas, place.rect, label.forms[place.size], label.colour)
            canvas.labels.append(place.rect)


def pill(canvas: Canvas, rect: Rect, text: str, colour: Colour) -> None:
    canvas.panel(rect, colour, rect.h / 2)
    ink, room = theme.ink_on(colour), rect.w - rect.h / 4
    canvas.text(text, rect.center, rect.h * _LETTERING, ink, "center", heavy=True, width=room)


def pill_width(canvas: Canvas, text: str, height: float) -> float:
    return max(canvas.text_width(text, height * _LETTERING, True) + 0.6 * height, height)


def _size(canvas: Canvas, text: str, height: int) -> tuple[int, int]:
    return round(pill_width(canvas, text, height)), height

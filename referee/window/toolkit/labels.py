"""Labels beside things in a picture. Each says as much as it has room for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pygame import FRect as Rect

from models.arrays import Points
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.placing import Wish, outline_of, place_labels
from referee.window.toolkit.symbols import symbol
from referee.window.toolkit.theme import Colour

_LETTERING, _PADDING = 0.68, 0.24  # of a label's height


@dataclass(frozen=True)
class Part:
    text: str
    symbol: bool = False
    cap: bool = False  # on a white disc, as it is a key to press


@dataclass(frozen=True, eq=False)
class Label:
    about: Points  # an outline or a point, on the canvas
    forms: tuple[tuple[Part, ...], ...]  # from the shortest to the fullest
    colour: Colour
    height: int


def draw_labels(canvas: Canvas, within: Rect, labels: Sequence[Label], keep_clear: Sequence[Points]) -> None:
    wishes = tuple(
        Wish(outline_of(label.about), tuple(_size(canvas, form, label.height) for form in label.forms))
        for label in labels
    )
    places = place_labels(tuple(within), tuple(map(outline_of, keep_clear)), wishes)
    placed = [(label, place) for label, place in zip(labels, places, strict=True) if place]
    for label, place in placed:
        if len(label.about) > 1:
            _draw_stem(canvas, place.rect, label.about)
    for label, place in placed:
        _draw(canvas, place.rect, label.forms[place.size], label.colour)
    canvas.labels += [place.rect for _, place in placed]


def _width(canvas: Canvas, part: Part, height: float) -> float:
    if part.cap or part.symbol:
        return height if part.cap else 0.8 * height
    return canvas.text_width(part.text, height * _LETTERING, True) + 0.2 * height


def _size(canvas: Canvas, form: Sequence[Part], height: int) -> tuple[int, int]:
    if len(form) == 1 and (form[0].cap or form[0].symbol):
        return height, height
    padding = _PADDING * height * (1 if form[0].cap else 2)
    return max(round(sum(_width(canvas, part, height) for part in form) + padding), height), height


def _draw_stem(canvas: Canvas, rect: Rect, outline: Points) -> None:
    """Between cards that lie close together, it shows whose label this is."""
    middle, radius = outline.mean(axis=0), rect.h / 2
    start = np.array([min(max(middle[0], rect.x + radius), rect.right - radius), rect.centery])
    rim = np.concatenate(np.linspace(outline, np.roll(outline, 1, axis=0), 12))
    end = rim[np.argmin(np.linalg.norm(rim - start, axis=1))]
    way = (end - start) / max(float(np.linalg.norm(end - start)), 1)
    across, tip = np.array([way[1], -way[0]]), end + way * 4
    if np.linalg.norm(end - start) < 2 * rect.h:
        canvas.polygon(
            np.array([start + across * radius * 0.8, tip, start - across * radius * 0.8]), theme.TEXT
        )
    else:
        canvas.line(np.array([start, tip]), theme.TEXT, 2)


def _draw(canvas: Canvas, rect: Rect, form: Sequence[Part], colour: Colour) -> None:
    canvas.panel(rect, colour, rect.h / 2)
    widths = [_width(canvas, part, rect.h) for part in form]
    x = rect.x if form[0].cap else rect.centerx - sum(widths) / 2
    for part, width in zip(form, widths, strict=True):
        at, ink = (x + width / 2, rect.centery), theme.NIGHT if part.cap else theme.ink_on(colour)
        if part.cap:
            canvas.disc(at, rect.h / 2, theme.TEXT)
        if part.symbol:
            symbol(canvas, part.text, at, rect.h * 0.3, ink)
        else:
            canvas.text(part.text, at, rect.h * _LETTERING, ink, "center", heavy=True, width=width)
        x += width

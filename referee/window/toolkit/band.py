"""The band under the picture, which says one thing, large enough for the far side of the table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.symbols import symbol
from referee.window.toolkit.theme import Colour
from referee.window.toolkit.widgets import button

_ANSWER, _ASIDE, _GAP = 184, 168, 10  # widths
_WITH_KEY = re.compile(r"(.*?)(?: \((\w+)\))?")


@dataclass(frozen=True)
class News:
    """What the band says. Any colour but `theme.PANEL` fills the band, to be seen across the table."""

    headline: str
    detail: str = ""
    advice: str = ""
    mark: str = "diamond"
    colour: Colour = theme.PANEL
    clock: float | None = None  # how much of the ring around the mark is drawn
    buttons: Sequence[tuple[str, Action]] = ()  # a phone leaves out a key in brackets at a label's end
    # A phone has no keys and no mouse, so a line that speaks of those is given again for it.
    phone_detail: str | None = None
    phone_advice: str | None = None
    asides: Sequence[tuple[str, Action]] = ()  # small buttons that answer nothing; a phone has its own


def band(canvas: Canvas, rect: Rect, news: News, reserved: float = 0, radius: float = 22) -> Rect:
    """Gives a place of the `reserved` width, between the words and the buttons, for the caller to fill."""
    plain = news.colour == theme.PANEL
    canvas.panel(rect, news.colour, radius)
    size = rect.h * 0.37
    centre = (rect.x + 20 + size, rect.centery)
    canvas.disc(centre, size, theme.NIGHT)
    symbol(canvas, news.mark, centre, size * 0.55, theme.GOLD if plain else news.colour)
    if news.clock is not None:
        canvas.ring(centre, size * 0.9, theme.GOLD if plain else theme.TEXT, 7, news.clock)
    room = rect.inflate(-24, -24)
    room.w -= _draw_asides(canvas, room, news.asides, plain)
    room.w -= _draw_answers(canvas, room, news.buttons, plain)
    left = centre[0] + size + 20
    _draw_words(canvas, Rect(left, rect.y, room.right - reserved - left - 8, rect.h), news)
    return Rect(room.right - reserved, rect.y, reserved, rect.h)


def _draw_words(canvas: Canvas, rect: Rect, news: News) -> None:
    ink = theme.ink_on(news.colour)
    soft = theme.MUTED if news.colour == theme.PANEL else ink
    lines = [(text, colour) for text, colour in ((news.detail, ink), (news.advice, soft)) if text]
    wraps = len(lines) == 1 and canvas.text_width(lines[0][0], 23) > rect.w
    rows = len(lines) + wraps
    large, small = ((64, 0), (56, 27), (48, 23))[rows]
    # A long headline is better small than cut short.
    large = max(min(large, int(large * rect.w / (canvas.text_width(news.headline, large, True) + 1))), 36)
    y = rect.centery - (large * 1.16 + rows * small * 1.2) / 2 - 2
    canvas.text(news.headline, (rect.x, y + large * 0.58), large, ink, heavy=True, width=rect.w)
    if wraps:
        canvas.paragraph(lines[0][0], Rect(rect.x, y + large * 1.16, rect.w, 2.5 * small), small, ink)
        return
    for row, (text, colour) in enumerate(lines):
        canvas.text(text, (rect.x, y + large * 1.16 + (row + 0.5) * small * 1.2), small, colour, width=rect.w)


def _draw_asides(canvas: Canvas, room: Rect, asides: Sequence[tuple[str, Action]], plain: bool) -> float:
    """Gives the width that they take, at the right of `room`."""
    fill, step = theme.RAISED if plain else theme.faded(theme.TEXT, 110), min(55, room.h / (len(asides) or 1))
    for index, (label, action) in enumerate(asides):
        top = room.centery + (index - len(asides) / 2) * step + 3
        button(canvas, Rect(room.right - _ASIDE, top, _ASIDE, step - 6), label, action, fill, 19)
    return _ASIDE + _GAP if asides else 0


def _draw_answers(canvas: Canvas, room: Rect, answers: Sequence[tuple[str, Action]], plain: bool) -> float:
    """Two are equals. Of more, the first is the usual one, and the others stand small beside it."""
    width = min(len(answers), 2) * (_ANSWER + _GAP)
    first = Rect(room.right - width + _GAP, room.y, _ANSWER, room.h)
    step = (room.h + 5) / max(len(answers) - 1, 1)
    for index, (label, action) in enumerate(answers):
        fill = theme.NIGHT if not plain else theme.RAISED if index else theme.GOLD
        place = Rect(first.right + _GAP, room.y + (index - 1) * step, _ANSWER, step - 5) if index else first
        if place.h < room.h:
            button(canvas, place, label, action, fill, 18)
        else:
            _draw_answer(canvas, place, label, action, fill)
    return width


def _draw_answer(canvas: Canvas, rect: Rect, label: str, action: Action, fill: Colour) -> None:
    """With its key under its words."""
    words, key = match.groups() if (match := _WITH_KEY.fullmatch(label)) else (label, None)
    canvas.panel(rect, theme.lighter(fill) if canvas.clickable(rect, action, label) else fill, 16)
    ink, (x, y) = theme.ink_on(fill), rect.center
    room = rect.w - 16
    lines = [words] if canvas.text_width(words, 24, True) <= room else words.rsplit(" ", 1)
    top = y - 14 * (len(lines) - 1) - (13 if key else 0)
    for row, line in enumerate(lines):
        canvas.text(line, (x, top + 28 * row), 32 - 4 * len(lines), ink, "center", heavy=True, width=room)
    if key:
        canvas.text(key, (x, top + 28 * len(lines) + 5), 20, ink, "center")

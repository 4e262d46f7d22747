"""A sketch of the browser's warning about our certificate, with the taps that pass it."""

from collections.abc import Sequence

from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.widgets import columns
from referee.words.catalogue import say

_RED, _LINK, _GREY = (210, 50, 45), (20, 95, 210), (214, 216, 226)


def draw_warnings(canvas: Canvas, rect: Rect, host: str) -> None:
    android, iphone = columns(rect, 2, 28)
    chrome = [say("Advanced"), say("Proceed to {host} (unsafe)", host=host)]
    _draw_phone(canvas, android, "Android", say("Your connection is not private"), chrome)
    safari = [say("Show Details"), say("visit this website"), say("Visit Website")]
    _draw_phone(canvas, iphone, "iPhone, iPad", say("This Connection Is Not Private"), safari)


def _draw_phone(canvas: Canvas, body: Rect, system: str, title: str, taps: Sequence[str]) -> None:
    canvas.panel(body, theme.RAISED, 26)
    canvas.text(system, (body.centerx, body.y + 21), 20, theme.TEXT, "center", heavy=True)
    screen = Rect(body.x + 10, body.y + 42, body.w - 20, body.h - 52)
    canvas.panel(screen, theme.TEXT, 18)
    x, y = screen.x + 16, screen.y + 14
    canvas.polygon([(x + 22, y), (x + 44, y + 40), (x, y + 40)], _RED)
    canvas.text("!", (x + 22, y + 25), 26, theme.TEXT, "center", heavy=True)
    canvas.paragraph(title, Rect(x + 56, y - 4, screen.w - 84, 52), 20, theme.NIGHT)
    for row, share in enumerate((1, 0.7)):
        canvas.panel(Rect(x, y + 60 + 16 * row, (screen.w - 32) * share, 7), _GREY, 4)
    for row, label in enumerate(taps):
        tap = Rect(x, y + 98 + 49 * row, screen.w - 32, 40)
        canvas.panel(tap, theme.GOLD, 12, border=4)
        canvas.text(label, (tap.x + 14, tap.centery), 19, _LINK, width=tap.w - 28)
        if row:
            canvas.polygon(
                [(tap.centerx - 11, tap.y - 9), (tap.centerx + 11, tap.y - 9), (tap.centerx, tap.y + 4)],
                theme.NIGHT,
            )

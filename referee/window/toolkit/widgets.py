"""Buttons, text fields and the help line."""

import math
import time
from collections.abc import Callable, Iterable, Sequence

import pygame
from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.theme import Colour
from rules.text import showable

HELP_HEIGHT = 48
_FIRST_REPEAT, _NEXT_REPEAT = 0.45, 0.03  # seconds


def button(
    canvas: Canvas,
    rect: Rect,
    label: str,
    action: Action | None,
    colour: Colour = theme.RAISED,
    size: float = 24,
) -> None:
    """With no action it is greyed out. The one thing to do next is `theme.GOLD`."""
    if action and canvas.clickable(rect, action, label):
        colour = theme.lighter(colour)
    canvas.panel(rect, colour if action else theme.faded(theme.RAISED, 90), 12)
    ink = theme.ink_on(colour) if action else theme.MUTED
    canvas.text(label, rect.center, size, ink, "center", heavy=True, width=rect.w - 20)


def columns(rect: Rect, count: int, gap: float = 12) -> list[Rect]:
    width = (rect.w - gap * (count - 1)) / max(count, 1)
    return [Rect(rect.x + index * (width + gap), rect.y, width, rect.h) for index in range(count)]


def help_line(canvas: Canvas, items: Iterable[tuple[str, str, Action | None]]) -> None:
    """Keys and what they do, along the bottom edge, as many as fit. A click on one does the same."""
    shown, whole = list(items), canvas.rect
    size = 20.0

    def widths(key: str, meaning: str) -> tuple[float, float]:
        return canvas.text_width(key, size - 2, True) + 16 if key else 0, canvas.text_width(
            meaning, size
        ) + 28

    while size > 15 and sum(sum(widths(key, meaning)) for key, meaning, _ in shown) > whole.w - 16:
        size -= 1
    x, y = 16.0, whole.bottom - HELP_HEIGHT / 2
    for key, meaning, action in shown:
        cap, rest = widths(key, meaning)
        if x + cap + rest - 24 > whole.right:
            break
        over = action and canvas.clickable(Rect(x, y - 20, cap + rest - 12, 40), action, meaning)
        if key:
            canvas.panel(Rect(x, y - 15, cap, 30), theme.GOLD if over else theme.RAISED, 7)
            canvas.text(key, (x + cap / 2, y), size - 2, theme.NIGHT if over else theme.TEXT, "center", True)
        canvas.text(meaning, (x + cap + 7, y), size, theme.TEXT if over else theme.MUTED)
        x += cap + rest


class TextField:
    """One line of text. As on a form, the first thing typed replaces what it held."""

    def __init__(self, text: str = "", limit: int = 40, shown: Callable[[str], str] = str) -> None:
        self.text, self.limit, self.shown = text, limit, shown
        self.selected = True
        self._erase_again_at = math.inf

    def type(self, text: str) -> None:
        kept = "" if self.selected else self.text
        typed = "".join(letter for letter in text if showable(f"a{letter}"))
        self.text, self.selected = (kept + typed)[: self.limit], False

    def press(self, key: str) -> None:
        """A key that types no letter."""
        if key == "backspace":
            self._erase(_FIRST_REPEAT)
        elif key == "ctrl+a":
            self.selected = True
        elif key == "ctrl+v" and (pasted := " ".join(pygame.scrap.get_text().split())):
            self.type(pasted)

    def repeat(self) -> None:
        """The system repeats held letters. pygame can repeat keys too, but then also Enter, into a game."""
        if not pygame.key.get_pressed()[pygame.K_BACKSPACE]:
            self._erase_again_at = math.inf
        elif time.monotonic() >= self._erase_again_at:
            self._erase(_NEXT_REPEAT)

    def _erase(self, again_after: float) -> None:
        self.text, self.selected = "" if self.selected else self.text[:-1], False
        self._erase_again_at = time.monotonic() + again_after


class Form:
    """Which of a screen's text fields is being typed in. Every screen has one, as `form`."""

    def __init__(self) -> None:
        self.focused: TextField | None = None

    def focus(self, field: TextField | None) -> None:
        if field:
            field.selected = field is not self.focused
        self.focused = field

    def update(self) -> None:
        if self.focused:
            self.focused.repeat()

    def focus_next(self, fields: Sequence[TextField]) -> None:
        self.focus(fields[(fields.index(self.focused) + 1) % len(fields) if self.focused in fields else 0])

    def draw(self, canvas: Canvas, field: TextField, rect: Rect, hint: str = "", size: float = 26) -> None:
        canvas.clickable(rect, lambda: self.focus(field), hint)
        canvas.panel(rect, theme.NIGHT, 10)
        active = field is self.focused
        canvas.panel(rect, theme.GOLD if active else theme.RAISED, 10, border=2)
        at, room = (rect.x + 14, rect.centery), rect.w - 28
        if active and field.selected and field.text:
            wide = min(canvas.text_width(field.shown(field.text), size), room)
            canvas.panel(Rect(at[0] - 3, at[1] - size * 0.62, wide + 6, size * 1.24), theme.RAISED, 4)
        ink = theme.TEXT if field.text else theme.MUTED
        end = canvas.text(field.shown(field.text) or hint, at, size, ink, width=room).right
        if active:
            x = end + 2 if field.text else at[0] - 3
            canvas.line([(x, at[1] - size / 2), (x, at[1] + size / 2)], theme.GOLD, 2)

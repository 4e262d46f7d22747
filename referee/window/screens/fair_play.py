"""Chooses one player's help."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.popups import Popup
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.widgets import button
from referee.words.catalogue import later, say
from rules.helps import MAX_HEAD_START, Help

_ROW = 88
_TEXTS = {
    "easy": (later("No fine"), later("A wrong claim costs no points.")),
    "more_time": (later("More time"), later("Twice as long to point at the cards.")),
    "head_start": (later("Head start"), later("Points to begin with.")),
    "phone_hints": (later("Hints on a phone"), later("Only on their own. F7 shows the code to scan.")),
}


class FairPlay(Popup):
    """Each change goes to `choose` at once. Up and down pick a row; space, left and right change it."""

    def __init__(
        self, app: App, name: str, own: Help, kinds: Sequence[str], choose: Callable[[Help], object]
    ) -> None:
        super().__init__(app)
        self._name, self._own, self._kinds, self._choose = name, own, kinds, choose
        self._row: int | None = None

    def key(self, name: str) -> None:
        if name in ("up", "down"):
            step = 1 if name == "down" else -1
            self._row = 0 if self._row is None else (self._row + step) % len(self._kinds)
        elif name in ("space", "left", "right") and self._row is not None:
            self._change(self._kinds[self._row], -1 if name == "left" else 1)
        elif name in ("return", "escape"):
            self.dismiss()

    def draw(self, canvas: Canvas) -> None:
        inside = self.sheet(canvas, (760, 200 + _ROW * len(self._kinds))).inflate(-56, -48)
        title = say("Help for {name}", name=self._name)
        canvas.text(title, (inside.x, inside.y + 24), 36, heavy=True, width=inside.w)
        for row, kind in enumerate(self._kinds):
            self._draw_row(canvas, Rect(inside.x, inside.y + 72 + row * _ROW, inside.w, _ROW - 8), kind, row)
        button(canvas, Rect(inside.x, inside.bottom - 60, inside.w, 60), "OK", self.dismiss, theme.GOLD, 28)

    def _draw_row(self, canvas: Canvas, rect: Rect, kind: str, row: int) -> None:
        (title, meaning), value = map(say, _TEXTS[kind]), getattr(self._own, kind)
        is_switch = isinstance(value, bool)
        over = is_switch and canvas.clickable(rect, partial(self._change, kind, 1), title)
        canvas.panel(rect, theme.RAISED if over or row == self._row else theme.NIGHT, 12)
        room = rect.w - (110 if is_switch else 240)
        canvas.text(title, (rect.x + 20, rect.y + 27), 28, heavy=True, width=room)
        canvas.text(meaning, (rect.x + 20, rect.y + 58), 21, theme.MUTED, width=room)
        if not is_switch:
            self._draw_number(canvas, Rect(rect.right - 206, rect.y + 12, 194, rect.h - 24), kind, value)
        elif value:
            badge(canvas, "tick", (rect.right - 40, rect.centery), 26, theme.GOOD)
        else:
            canvas.ring((rect.right - 40, rect.centery), 24, theme.MUTED, 3)

    def _draw_number(self, canvas: Canvas, rect: Rect, kind: str, value: int) -> None:
        less = partial(self._change, kind, -1) if value else None
        button(canvas, Rect(rect.topleft, (rect.h, rect.h)), "\N{MINUS SIGN}", less, size=32)
        canvas.text(str(value), rect.center, 38, theme.GOOD if value else theme.MUTED, "center", heavy=True)
        more = Rect(rect.right - rect.h, rect.y, rect.h, rect.h)
        button(canvas, more, "+", partial(self._change, kind, 1), size=32)

    def _change(self, kind: str, step: int) -> None:
        value = getattr(self._own, kind)
        new: Any = not value if isinstance(value, bool) else min(max(value + step, 0), MAX_HEAD_START)
        self._own = replace(self._own, **{kind: new})
        self._choose(self._own)

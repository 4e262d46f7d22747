"""Menus and questions, shown over a screen that keeps running. Open one with `app.show`."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.screen import Screen
from referee.window.toolkit.widgets import TextField, button, columns
from referee.words.catalogue import say
from rules.errors import InputError


class Popup(Screen):
    """Escape or a click beside it closes it."""

    def dismiss(self) -> None:
        self.app.popup = None

    def choose(self, action: Action) -> None:
        self.dismiss()
        action()

    def key(self, name: str) -> None:
        if name == "escape":
            self.dismiss()

    def click(self, at: Point) -> None:
        self.dismiss()

    def right_click(self, at: Point) -> None:
        self.dismiss()

    def sheet(self, canvas: Canvas, size: Point, at: Point | None = None) -> Rect:
        """Draws the background, near `at` or in the middle, and gives its place."""
        rect = Rect(at or (0, 0), size)
        if at is None:
            canvas.panel(canvas.rect, theme.faded(theme.NIGHT, 170), 0)
            rect.center = canvas.rect.center
        rect.clamp_ip(canvas.rect.inflate(-16, -16))
        canvas.panel(rect)
        canvas.panel(rect, theme.MUTED, border=2)
        canvas.clickable(rect, lambda: None)
        return rect


class Menu(Popup):
    """Items are a label and an action; one with no action is a heading. Arrows and Enter work too."""

    def __init__(
        self,
        app: App,
        items: Sequence[tuple[str, Action | None]],
        at: Point | None = None,
        chosen: int | None = None,
    ) -> None:
        super().__init__(app)
        self._items, self._at = items, at
        self._chosen = chosen

    def key(self, name: str) -> None:
        usable = [index for index, (_, action) in enumerate(self._items) if action]
        if name in ("up", "down") and usable:
            order = usable if name == "down" else usable[::-1]
            self._chosen = order[(order.index(self._chosen) + 1) % len(order) if self._chosen in order else 0]
        elif name == "return" and self._chosen is not None and (action := self._items[self._chosen][1]):
            self.choose(action)
        else:
            super().key(name)

    def draw(self, canvas: Canvas) -> None:
        # One in the middle of the window is for the whole table; one at the mouse is for whoever holds it.
        step = min(48 if self._at else 72, (canvas.rect.h - 40) / len(self._items))
        size = step / 2
        width = min(max(canvas.text_width(label, size) for label, _ in self._items) + 60, 1180)
        rect = self.sheet(canvas, (width, step * len(self._items) + 20), self._at)
        for index, (label, action) in enumerate(self._items):
            row = Rect(rect.x + 10, rect.y + 10 + index * step, rect.w - 20, step)
            over = action and canvas.clickable(row, partial(self.choose, action), label)
            if over or index == self._chosen:
                canvas.panel(row, theme.RAISED, 10)
            ink = theme.TEXT if action else theme.GOLD
            canvas.text(label, (row.x + 18, row.centery), size, ink, width=row.w - 30)


class Confirmation(Menu):
    """Only Enter or a click says yes. Space and digits go to the game, which has not paused."""

    def __init__(self, app: App, question: str, action: Action) -> None:
        items = [(question, None), (say("Yes (Enter)"), action), (say("No (Esc)"), lambda: None)]
        super().__init__(app, items, chosen=1)

    def key(self, name: str) -> None:
        if name == "space" or name.isdecimal():
            self.choose(partial(self.app.press, name))
        else:
            super().key(name)


class Prompt(Popup):
    """Asks for a line of text. It stays open if `accept` raises InputError, and shows why."""

    def __init__(
        self,
        app: App,
        question: str,
        accept: Callable[[str], object],
        text: str = "",
        limit: int = 40,
        shown: Callable[[str], str] = str,
    ) -> None:
        super().__init__(app)
        self._question, self._accept, self._complaint = question, accept, ""
        self._field = TextField(text, limit, shown)
        self.form.focus(self._field)

    def key(self, name: str) -> None:
        if name != "return":
            super().key(name)
            return
        try:
            self.choose(lambda: self._accept(self._field.text.strip()))
        except InputError as error:
            self.app.popup, self._complaint = self, str(error)

    def draw(self, canvas: Canvas) -> None:
        inside = self.sheet(canvas, (680, 310)).inflate(-56, -48)
        canvas.paragraph(self._question, Rect(inside.topleft, (inside.w, 76)), 30)
        self.form.draw(canvas, self._field, Rect(inside.x, inside.y + 84, inside.w, 60), size=32)
        canvas.text(self._complaint, (inside.x, inside.y + 172), 20, theme.BAD, width=inside.w)
        cancel, accept = columns(Rect(inside.x, inside.bottom - 56, inside.w, 56), 2)
        button(canvas, cancel, say("Cancel"), self.dismiss)
        button(canvas, accept, "OK", lambda: self.key("return"), theme.GOLD)

"""The button "That was wrong" saves a report at once, and then says what it holds and where it is."""

import webbrowser
from pathlib import Path
from typing import Any

from pygame import FRect as Rect

from referee.play.keys import Key
from referee.play.match import Match
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.popups import Popup
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import later, say
from referee.words.complaints import complain
from rules.errors import InputError

REPORT = Key(("f8",), "F8", later("That was wrong"))


def save_report(app: App, match: Match[Any]) -> None:
    """Raises InputError if it cannot be written."""
    assert match.logbook is not None
    path = match.logbook.save()
    complain(f"a report with pictures of the room was saved as {path}")
    app.popup = _Saved(app, path)


class _Saved(Popup):
    """Space and digits go to the game, which has not paused."""

    def __init__(self, app: App, path: Path) -> None:
        super().__init__(app)
        self._path = path

    def key(self, name: str) -> None:
        if name in ("return", "escape"):
            self.dismiss()
        elif name == "space" or name.isdecimal():
            self.choose(lambda: self.app.press(name))

    def draw(self, canvas: Canvas) -> None:
        inside = self.sheet(canvas, (900, 400)).inflate(-64, -56)
        title = say("The last 20 seconds are saved")
        canvas.text(title, (inside.x, inside.y + 22), 40, heavy=True, width=inside.w)
        text = say(
            "The file holds pictures of the room and the players' names. It stays on this laptop. "
            "If you send it to the makers, they can see what went wrong."
        )
        canvas.paragraph(text, Rect(inside.x, inside.y + 66, inside.w, 104), 26)
        canvas.text(self._path.name, (inside.x, inside.y + 196), 24, theme.GOLD, width=inside.w)
        canvas.text(str(self._path.parent), (inside.x, inside.y + 228), 20, theme.MUTED, width=inside.w)
        delete, show, close = columns(Rect(inside.x, inside.bottom - 60, inside.w, 60), 3)
        button(canvas, delete, say("Delete it"), lambda: self.choose(self._delete))
        button(canvas, show, say("Open its folder"), lambda: webbrowser.open(self._path.parent.as_uri()))
        button(canvas, close, "OK", self.dismiss, theme.GOLD)

    def _delete(self) -> None:
        try:
            self._path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"{self._path}: cannot be deleted: {error.strerror}") from None

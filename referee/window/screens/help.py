"""The few keys that matter, and behind them all the others."""

from collections.abc import Sequence

from pygame import FRect as Rect

from referee.play.keys import Key
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.popups import Popup
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import later, say

HELP = Key(("h", "f1"), "H", later("Help"))
_ROW = 84


class Help(Popup):
    """The help key leads on to all keys, and any other closes it."""

    def __init__(self, app: App, main: Sequence[Key], every: Sequence[Key]) -> None:
        super().__init__(app)
        self._main, self._every = main, every

    def key(self, name: str) -> None:
        self.dismiss()
        if name in HELP.names:
            self._show_all()

    def draw(self, canvas: Canvas) -> None:
        inside = self.sheet(canvas, (960, 140 + _ROW * len(self._main))).inflate(-64, -56)
        for row, key in enumerate(self._main):
            _draw_key(canvas, Rect(inside.x, inside.y + row * _ROW, inside.w, _ROW - 16), key, 220, 32)
        every, close = columns(Rect(inside.x, inside.bottom - 60, inside.w, 60), 2, 16)
        button(canvas, every, say("All keys (H)"), self._show_all)
        button(canvas, close, say("Back to the game"), self.dismiss, theme.GOLD)

    def _show_all(self) -> None:
        self.app.popup = AllKeys(self.app, self._every)


class AllKeys(Popup):
    """In two columns. Any key closes it."""

    def __init__(self, app: App, keys: Sequence[Key]) -> None:
        super().__init__(app)
        self._keys = [key for key in keys if key.meaning]

    def key(self, name: str) -> None:
        self.dismiss()

    def draw(self, canvas: Canvas) -> None:
        rows = (len(self._keys) + 1) // 2
        sheet = self.sheet(canvas, (1200, 100 + 42 * rows))
        canvas.clickable(sheet, self.dismiss)
        inside = sheet.inflate(-56, -32)
        canvas.text(say("All keys"), inside.topleft, 36, theme.GOLD, "topleft", heavy=True)
        for index, key in enumerate(self._keys):
            column = columns(inside, 2, 24)[index // rows]
            _draw_key(canvas, Rect(column.x, inside.y + 62 + 42 * (index % rows), column.w, 36), key, 150, 21)


def _draw_key(canvas: Canvas, row: Rect, key: Key, cap_width: float, size: float) -> None:
    cap = Rect(row.topleft, (cap_width, row.h))
    canvas.panel(cap, theme.RAISED, row.h / 4)
    canvas.text(say(key.cap), cap.center, size, anchor="center", heavy=True, width=cap.w - 12)
    x = cap.right + 0.7 * size
    canvas.text(say(key.meaning), (x, cap.centery), size, width=row.right - x)

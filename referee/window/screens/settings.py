"""All that is set once and then left alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.popups import Popup
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import next_language_name, say

_ROW, _IN_A_COLUMN = 58, 8


@dataclass(frozen=True)
class Setting:
    label: str
    action: Action
    on: bool | None = None  # None: it is no switch, and leads elsewhere


class SettingsSheet(Popup):
    """`own` gives the settings of the screen below, as they are now. Arrows and Enter work too."""

    def __init__(self, app: App, own: Callable[[], Sequence[Setting]]) -> None:
        super().__init__(app)
        self._own = own
        self._chosen: int | None = None

    def key(self, name: str) -> None:
        settings = [setting for column in self._columns() for setting in column]
        if step := {"up": -1, "down": 1}.get(name):
            self._chosen = (min(step, 0) if self._chosen is None else self._chosen + step) % len(settings)
        elif name == "return" and self._chosen is not None:
            self._use(settings[self._chosen])
        else:
            super().key(name)

    def draw(self, canvas: Canvas) -> None:
        groups = self._columns()
        size = (40 + 540 * len(groups), 116 + _ROW * max(map(len, groups)))
        inside = self.sheet(canvas, size).inflate(-48, -40)
        canvas.text(say("Settings"), (inside.x + 4, inside.y + 26), 40, theme.GOLD, heavy=True)
        button(canvas, Rect(inside.right - 160, inside.y + 2, 160, 48), say("Close"), self.dismiss, size=20)
        rows = [
            (Rect(column.x, inside.y + 76 + row * _ROW, column.w, _ROW - 6), setting)
            for column, group in zip(columns(inside, len(groups), 24), groups, strict=True)
            for row, setting in enumerate(group)
        ]
        for index, (row, setting) in enumerate(rows):
            over = canvas.clickable(row, partial(self._use, setting), setting.label)
            canvas.panel(row, theme.RAISED if over or index == self._chosen else theme.NIGHT, 12)
            canvas.text(setting.label, (row.x + 16, row.centery), 24, width=row.w - 104)
            if setting.on is not None:
                _draw_switch(canvas, Rect(row.right - 76, row.centery - 16, 62, 32), setting.on)

    def _columns(self) -> list[Sequence[Setting]]:
        own, general = self._own(), self._general()
        return [own, general] if len(own) + len(general) > _IN_A_COLUMN else [[*general, *own]]

    def _use(self, setting: Setting) -> None:
        if setting.on is None:
            self.dismiss()
        setting.action()

    def _general(self) -> list[Setting]:
        app = self.app
        return [
            Setting(say("Sound"), app.toggle_sound, not app.settings.muted),
            Setting(say("Voice"), app.toggle_voice, app.settings.voice),
            Setting(say("Full screen"), app.toggle_full_screen, app.settings.full_screen),
            Setting(next_language_name(), app.toggle_language),
            Setting(say("A phone…"), app.phones.show_code),
        ]


def _draw_switch(canvas: Canvas, rect: Rect, on: bool) -> None:
    canvas.panel(rect, theme.GOOD if on else theme.PANEL, rect.h / 2)
    canvas.panel(rect, theme.GOOD if on else theme.MUTED, rect.h / 2, border=2)
    x = rect.right - rect.h / 2 if on else rect.x + rect.h / 2
    canvas.disc((x, rect.centery), rect.h / 2 - 5, theme.NIGHT if on else theme.MUTED)

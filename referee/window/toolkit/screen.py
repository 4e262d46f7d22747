"""A layer of the app, with its keys."""

from collections.abc import Mapping
from functools import partial
from typing import TypeAlias

from referee.play.keys import Key
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.layer import Layer
from referee.window.toolkit.widgets import help_line
from referee.words.catalogue import say

Bindings: TypeAlias = Mapping[Key, Action]


class Screen(Layer):
    def __init__(self, app: App) -> None:
        super().__init__()
        self.app = app

    def bindings(self) -> Bindings:
        """What each key does now. Of two keys with one name, the first counts."""
        return {}

    def key(self, name: str) -> None:
        if action := next((do for key, do in self.bindings().items() if name in key.names), None):
            action()

    def help_keys(self) -> list[Key]:
        return [*self.bindings(), *self.app.bindings()]

    def draw_help_line(self, canvas: Canvas) -> None:
        keys = [key for key in self.help_keys() if key.brief]
        presses = [partial(self.app.press, key.names[0]) if key.clickable else None for key in keys]
        help_line(canvas, [(say(key.cap), say(key.brief), do) for key, do in zip(keys, presses, strict=True)])

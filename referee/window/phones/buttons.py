"""Gives each button on the scoreboards a token, so that a press that is late or double changes nothing.

A token lasts while its button stays on the board with the same meaning, and until it is pressed.
It never comes back.
"""

import secrets
from collections.abc import Callable, Hashable

from referee.phone.scoreboard import Press
from referee.window.toolkit.canvas import Action


class Buttons:
    def __init__(self) -> None:
        self._position: object = None
        self._step = 0
        self._before: dict[Hashable, str] = {}
        self._tokens: dict[Hashable, str] = {}  # by meaning
        self._actions: dict[str, Action] = {}
        self._counts: dict[str, Callable[[int], object]] = {}

    def begin(self, position: object) -> None:
        """Start on the next board. The buttons that are not offered again are gone for good."""
        self._step += position is not self._position
        self._position, self._before = position, self._tokens
        self._tokens, self._actions, self._counts = {}, {}, {}

    def offer(self, name: Hashable, action: Action, about: Hashable = None) -> str:
        """A button that is `about` one thing outlasts the game's steps. Any other ends with this step."""
        token = self._token((name, about, self._step if about is None else None))
        self._actions[token] = action
        return token

    def ask_number(self, accept: Callable[[int], object]) -> str:
        token = self._token(self._step)
        self._counts[token] = accept
        return token

    def carry_out(self, press: Press) -> bool:
        """False if that button has gone. It may raise InputError."""
        self._tokens = {meaning: token for meaning, token in self._tokens.items() if token != press.token}
        if action := self._actions.pop(press.token, None):
            action()
            return True
        if press.number is not None and (accept := self._counts.pop(press.token, None)):
            accept(press.number)
            return True
        return False

    def _token(self, meaning: Hashable) -> str:
        return self._tokens.setdefault(meaning, self._before.get(meaning) or secrets.token_hex(6))

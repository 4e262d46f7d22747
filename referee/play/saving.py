"""Keeps a live game's files up to date."""

from collections.abc import Callable
from functools import partial
from typing import Any

from calibration.decks.library import save_deck
from referee.play.events import Event
from referee.play.session import GameView, Session
from referee.storage.autosave import Autosave
from referee.storage.saves import GameStore


class Saving:
    """A listener of a match."""

    def __init__(
        self, session: Session[GameView], deck_name: str, store: GameStore, writer: Autosave
    ) -> None:
        self._session, self._deck_name, self._store, self._writer = session, deck_name, store, writer
        self._deck = session.deck
        self._begun = False

    def __call__(self, event: Event) -> None:
        self.save_game()
        if keepsake := event.keepsake():
            self._writer.write(keepsake[0], partial(self._store.save_picture, *keepsake))
        if (deck := self._session.deck) and deck is not self._deck:
            self._deck = deck
            self._writer.write("deck", partial(save_deck, self._deck_name, deck))

    def save_game(self) -> None:
        """Not before its first step, or every look at the table would leave a game behind."""
        view = self._session.view()
        self._begun |= view.begun or view.can_undo or view.can_redo
        if self._begun:
            self._writer.write("game", partial(self._write, self._session.snapshot(), view.over))

    def _write(self, snapshot: Callable[[], dict[str, Any]], finished: bool) -> None:
        self._store.save(snapshot() | {"deck": self._deck_name}, finished)

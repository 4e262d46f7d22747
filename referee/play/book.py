"""A game's history, with each change told as events."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Generic

from referee.play.events import Event, Redone, Undone
from rules.history import E, History, S, Step


class Book(ABC, Generic[E, S]):
    """A change that is not possible raises InputError, and changes nothing."""

    def __init__(self, history: History[E, S]) -> None:
        self.history = history

    @property
    def game(self) -> S:
        return self.history.state

    @abstractmethod
    def describe(self, step: Step[E, S]) -> tuple[str, str]:
        """The kind of step, for programs, and the step in words."""

    def undo(self, t: float) -> list[Event]:
        step, self.history = self.history.to_undo, self.history.undo()
        return [Undone(t, *self.describe(step))] if step else []

    def redo(self, t: float) -> list[Event]:
        step, self.history = self.history.to_redo, self.history.redo()
        return [Redone(t, *self.describe(step))] if step else []

    def snapshot(self, head: Mapping[str, Any], encode: Callable[[E], Any]) -> Callable[[], dict[str, Any]]:
        """A history never changes, so it can be written out later, off the game's thread."""
        history = self.history
        return lambda: {**head, "history": history.to_json(encode)}

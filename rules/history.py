"""A game's list of events, with undo and redo."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from rules.errors import InputError

E = TypeVar("E")

MAX_STEPS = 20_000  # far beyond any game; bounds the work of reading a saved one


@dataclass(frozen=True)
class History(Generic[E]):
    """Steps that each put an event at an index: past the end to add it, or over an older one.

    Only the first `done` steps are in force. The rest were undone, and the next change drops them.
    """

    steps: tuple[tuple[int, E], ...] = ()
    done: int = 0

    @property
    def events(self) -> tuple[E, ...]:
        events: list[E] = []
        for index, event in self.steps[: self.done]:
            events[index : index + 1] = [event]
        return tuple(events)

    @property
    def can_undo(self) -> bool:
        return self.done > 0

    @property
    def can_redo(self) -> bool:
        return self.done < len(self.steps)

    def add(self, event: E) -> "History[E]":
        return self._put(len(self.events), event)

    def replace(self, index: int, event: E) -> "History[E]":
        """Correct an earlier event, as a step of its own. A negative index counts from the end."""
        return self._put(range(len(self.events))[index], event)

    def undo(self) -> "History[E]":
        return History(self.steps, max(self.done - 1, 0))

    def redo(self) -> "History[E]":
        return History(self.steps, min(self.done + 1, len(self.steps)))

    def to_json(self, encode: Callable[[E], Any]) -> dict[str, Any]:
        return {"steps": [[index, encode(event)] for index, event in self.steps], "done": self.done}

    @staticmethod
    def from_json(value: object, decode: Callable[[Any], E]) -> "History[E]":
        """The reverse of `to_json`. Raises InputError, as `decode` must for a bad event."""
        if not isinstance(value, dict) or not isinstance(value.get("steps"), list):
            raise InputError("the history has no list of steps")
        done = value.get("done")
        if type(done) is not int or not 0 <= done <= len(value["steps"]) <= MAX_STEPS:
            raise InputError("the history has an impossible number of steps")
        steps: list[tuple[int, E]] = []
        length = 0
        for number, step in enumerate(value["steps"], 1):
            match step:
                case [index, event] if type(index) is int and 0 <= index <= length:
                    steps.append((index, decode(event)))
                    length = max(length, index + 1)
                case _:
                    raise InputError(f"step {number} of the history is damaged")
        return History(tuple(steps), done)

    def _put(self, index: int, event: E) -> "History[E]":
        return History((*self.steps[: self.done], (index, event)), self.done + 1)

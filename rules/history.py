"""A game as its list of events, with undo and redo. It is the only owner of a game's state."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Protocol, Self, TypeVar

from rules.chain import Chain
from rules.errors import InputError

MAX_STEPS = 20_000  # far beyond any game
_MAX_REPLAYED = 10 * MAX_STEPS  # events played again for corrections; bounds the work of reading a saved game


class Playable(Protocol):
    def after(self, event: Any) -> Self:
        """The next state. Raises InputError if the event cannot happen now."""


E = TypeVar("E")
S = TypeVar("S", bound=Playable)


@dataclass(frozen=True)
class Step(Generic[E, S]):
    """Puts an event at an index: past the end to add it, or over an older one to correct that."""

    index: int
    event: E
    replaced: E | None
    joined: bool  # it follows from the step before, and is undone with it
    seen: bool  # nobody at the keys did it, so undo leaves it standing and it wipes no redo
    played: Chain[tuple[E, S]]  # all the events after this step, each with the state that it led to


@dataclass(frozen=True)
class History(Generic[E, S]):
    """Adding, undoing and redoing cost the same however long the game is. A change drops what was undone."""

    start: S
    done: Chain[Step[E, S]] = field(default_factory=Chain)
    undone: Chain[Step[E, S]] = field(default_factory=Chain)  # the next to redo is last

    @property
    def state(self) -> S:
        return self._state_after(self._played)

    @property
    def events(self) -> tuple[E, ...]:
        return tuple(event for event, _ in self._played)

    def __len__(self) -> int:
        return len(self._played)

    def latest(self, wanted: Callable[[E], bool]) -> tuple[int, E, S] | None:
        """The last such event, with its index and the state before it."""
        played = self._played
        while played.last and not wanted(played.last[0]):
            played = played.without_last()
        if played.last is None:
            return None
        return len(played) - 1, played.last[0], self._state_after(played.without_last())

    @property
    def to_undo(self) -> Step[E, S] | None:
        """The step that undo would take back, together with those that followed from it."""
        return next((step for step in reversed(self.done) if not (step.joined or step.seen)), None)

    @property
    def to_redo(self) -> Step[E, S] | None:
        return self.undone.last

    def add(self, event: E, joined: bool = False) -> Self:
        """Raises InputError, as `replace` does, if the event is not possible."""
        return self._put(len(self), event, joined)

    def add_seen(self, event: E) -> Self:
        """It comes after all that was undone, so that a step which is done again takes its old place."""
        whole = self._back_to(len(self.done) + len(self.undone))
        return whole._put(len(whole), event, False, True)._back_to(len(self.done) + (not self.undone))

    def replace(self, index: int, event: E, joined: bool = False) -> Self:
        return self._put(range(len(self))[index], event, joined)

    def undo(self) -> Self:
        done, undone, last = self.done, self.undone, self.to_undo
        while last and (step := done.last):
            done, undone = done.without_last(), undone.plus(step)
            if step is last:
                break
        return replace(self, done=done, undone=undone)

    def redo(self) -> Self:
        done, undone = self.done, self.undone
        while (step := undone.last) and (step.joined or step.seen or done is self.done):
            done, undone = done.plus(step), undone.without_last()
        return replace(self, done=done, undone=undone)

    def to_json(self, encode: Callable[[E], Any]) -> dict[str, Any]:
        steps = [*self.done, *reversed(self.undone)]
        return {
            "steps": [[s.index, encode(s.event), *["joined"] * s.joined, *["seen"] * s.seen] for s in steps],
            "done": len(self.done),
        }

    def with_saved(self, value: object, decode: Callable[[Any], E]) -> Self:
        """This empty history with the steps from `to_json`, the undone ones too. Raises InputError."""
        if not isinstance(value, dict) or not isinstance(value.get("steps"), list):
            raise InputError("the history has no list of steps")
        if type(value.get("done")) is not int or not 0 <= value["done"] <= len(value["steps"]) <= MAX_STEPS:
            raise InputError("the history has an impossible number of steps")
        history, replayed = self, 0
        for number, step in enumerate(value["steps"], 1):
            match step:
                case [int(index), event, *flags] if flags in ([], ["joined"]) and 0 <= index <= len(history):
                    replayed += len(history) - index
                    history = history._put(int(index), decode(event), bool(flags))
                case [int(index), event, "seen"] if index == len(history):
                    history = history.add_seen(decode(event))
                case _:
                    raise InputError(f"step {number} of the history is damaged")
            if replayed > _MAX_REPLAYED:
                raise InputError("the history has more corrections than any game")
        return history._back_to(value["done"])

    def _back_to(self, steps: int) -> Self:
        done, undone = self.done, self.undone
        while len(done) > steps and (step := done.last):
            done, undone = done.without_last(), undone.plus(step)
        while len(done) < steps and (step := undone.last):
            done, undone = done.plus(step), undone.without_last()
        return replace(self, done=done, undone=undone)

    @cached_property
    def _standing(self) -> "Chain[Step[E, S]]":
        """The steps that are done, and those that were seen after the ones that are undone."""
        done = self.done
        for step in (step for step in reversed(self.undone) if step.seen):
            played = done.last.played if done.last else Chain()
            after = played.plus((step.event, self._state_after(played).after(step.event)))
            done = done.plus(replace(step, index=len(played), played=after))
        return done

    @property
    def _played(self) -> Chain[tuple[E, S]]:
        return self._standing.last.played if self._standing.last else Chain()

    def _state_after(self, played: Chain[tuple[E, S]]) -> S:
        return played.last[1] if played.last else self.start

    def _put(self, index: int, event: E, joined: bool, seen: bool = False) -> Self:
        played, later = self._played, []
        while len(played) > index and played.last:
            later.append(played.last[0])
            played = played.without_last()
        replaced = later.pop() if later else None
        for each in (event, *reversed(later)):
            played = played.plus((each, self._state_after(played).after(each)))
        step = Step(index, event, replaced, joined and self.to_undo is not None, seen, played)
        return replace(self, done=self._standing.plus(step), undone=Chain())

"""What the window, the demo and `replay` need from a game in progress, whichever game it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from calibration.decks.deck import Deck
from models.arrays import Image
from referee.play.events import Event, GameEnded
from referee.play.feats import Feats
from referee.play.keys import Key
from referee.play.plan import Plan
from referee.storage.inputs import Input
from rules.errors import InputError
from rules.helps import Help


@dataclass(frozen=True, eq=False)
class PrivateHint:
    """For one player's own phone. The window and the voice never show it."""

    left: Literal["yes", "no", "unsure"]  # whether there is anything to find
    pictures: tuple[Image, ...] = ()  # of some of its cards


@dataclass(frozen=True)
class GameView:
    """A game at one moment, for showing. Each game adds what its own screen needs."""

    players: tuple[str, ...]
    scores: tuple[int, ...]
    winners: tuple[int, ...]  # the seats that win if the game ends now
    keys: tuple[Key, ...]  # those that mean something now
    all_keys: tuple[Key, ...]
    can_undo: bool
    can_redo: bool
    begun: bool  # something has happened that would be a pity to lose
    over: bool
    helps: tuple[Help, ...] = field(default=(), kw_only=True)  # by seat; empty in a game that knows none
    private_hints: Mapping[int, PrivateHint] = field(default_factory=dict, kw_only=True)  # by seat


V = TypeVar("V", bound=GameView, covariant=True)
Command = Callable[[Input], list[Event]]

SAME_PRESS = 0.4  # seconds


class Session(ABC, Generic[V]):
    """Takes timestamped frames and inputs, and gives events. It never reads a clock, a file or the window."""

    deck: Deck | None = None  # replaced when it learns something
    finished = False
    # All that it last learnt from the camera, as frozen data that is replaced at each look. A report keeps
    # these to rule from. A game that has none is replayed from the report's pictures, which is less exact.
    sighting: object = None
    _contested: Input | None = None  # the last such press, unless it was cancelled or followed by an event

    @abstractmethod
    def view(self) -> V: ...

    @abstractmethod
    def snapshot(self) -> Callable[[], dict[str, Any]]:
        """Gives all that is needed to resume from this moment, as JSON values, later and in any thread."""

    @abstractmethod
    def commands(self) -> Mapping[Key, Command]:
        """What each key does now. Of two keys with one name, the first counts."""

    def wants_frame(self, t: float) -> bool:
        """False if `see` would not look at its pixels, which a replay then need not unpack."""
        return True

    def see(self, t: float, frame: Image) -> list[Event]:
        """Take the next camera frame."""
        return []

    def see_again(self, t: float, sighting: Any) -> list[Event]:
        """What `see` did when it left this sighting."""
        return []

    def handle_again(self, given: Input, sighting: Any) -> list[Event]:
        """What `handle` did when it left this new sighting."""
        return self.handle(given)

    def lose_picture(self, t: float) -> list[Event]:
        """The camera went quiet: judge nothing from the picture until the next frame."""
        return []

    def click(self, t: float, at: tuple[float, float]) -> list[Event]:
        return []

    def act(self, t: float, action: dict[str, Any]) -> list[Event]:
        """A choice from a menu. May raise InputError, as a command may, if it is not possible now."""
        return []

    def choices(self, plan: Plan) -> Plan:
        """The plan with whatever the players have changed during the game, for a rematch."""
        return plan

    def feats(self) -> list[Feats]:
        """What each player has done well so far."""
        return [Feats() for _ in self.view().players]

    def handle(self, given: Input) -> list[Event]:
        """Take a key, click or action. Unknown and impossible ones do nothing."""
        if self.finished or self._same_press(given):
            return []
        key = next((key for key in self.commands() if given.key in key.names), None)
        try:
            events = self.commands()[key](given) if key else self._click_or_act(given)
        except InputError:
            return []
        if key and key.contested:
            self._contested = given
        elif events or given.key == "escape":
            self._contested = None
        return events

    def finish(self, t: float) -> list[Event]:
        """End the game. The last event is `GameEnded`."""
        self.finished, view = True, self.view()
        scores = dict(zip(view.players, view.scores, strict=True))
        return [GameEnded(t, scores, [view.players[seat] for seat in view.winners])]

    def _same_press(self, given: Input) -> bool:
        first = self._contested
        return first is not None and first.key == given.key and 0 <= given.t - first.t < SAME_PRESS

    def _click_or_act(self, given: Input) -> list[Event]:
        if given.click is not None:
            return self.click(given.t, given.click)
        return [] if given.action is None else self.act(given.t, given.action)

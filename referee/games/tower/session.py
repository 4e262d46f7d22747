"""A game of Kaartenhuis in progress: the camera and the keys both keep the score."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from models.arrays import Image
from referee.games.tower.film import AFTER, Film, Shot
from referee.play.session import Event, Input
from rules.errors import InputError
from rules.history import History
from rules.tower import game as tower
from rules.tower.game import TOP_STOREY, Built, Ended, Ending, SetTotal, TowerEvent, TowerGame
from vision.pictures import encode_jpeg
from vision.tower.watcher import Call, TowerWatcher

KEYS: dict[str, TowerEvent] = {
    "space": Built(),
    "f": Ended(Ending.COLLAPSE),
    "a": Ended(Ending.ACCIDENT),
    "o": Ended(Ending.OUT_OF_CARDS),
}
_CALLS: dict[Call, TowerEvent] = {
    Call.STOREY: Built(),
    Call.COLLAPSE: Ended(Ending.COLLAPSE),
    Call.UNTOUCHED_COLLAPSE: Ended(Ending.ACCIDENT),
}
# A key this many seconds after the camera's call is about the same turn: no turn is that quick.
SAME_STOREY, SAME_FALL = 2.5, 8.0


class Question(StrEnum):
    BUILT = "built"  # is the storey finished?
    FELL = "fell"  # did the tower or its new walls fall?


@dataclass(frozen=True)
class Portrait:
    """The picture of a tower at its tallest."""

    jpeg: bytes
    height: int
    round_number: int
    box: tuple[float, float, float, float] | None


class TowerSession:
    """Implements `Session`. Works without frames too.

    Keys: those in `KEYS`, `backspace` (undo), `insert` (redo), and `y` or `n` for the open question.
    Actions: `{"name": "set-total", "seat": 0, "total": 12}`, `{"name": "call", "call": C}` for the turn
    in progress and `{"name": "overrule", "call": C}` for the last call, where C is `built`,
    `collapse`, `accident`, `out-of-cards` or `replay`.
    """

    def __init__(self, players: Iterable[object], history: History[TowerEvent] | None = None) -> None:
        self._history: History[TowerEvent] = history or History()
        self._game = tower.play(players, self._history.events)
        self._watcher = TowerWatcher(self._game.towers_ended, self._game.height)
        self._film = Film()
        self._frame: Image | None = None
        self._portraits: dict[tuple[int, int], Portrait] = {}  # by tower and height
        self._called_at = -math.inf  # by the camera, if nothing has happened since
        self._asked: Question | None = None
        self._finished = False

    @staticmethod
    def resume(saved: object) -> "TowerSession":
        """The reverse of `saved`. Raises InputError."""
        match saved:
            case {"game": "tower", "players": list(players), "history": history}:
                return TowerSession(players, tower.history_from_json(players, history))
        raise InputError("this is not a saved game of Kaartenhuis")

    def saved(self) -> dict[str, Any]:
        history = self._history.to_json(tower.event_to_json)
        return {"game": "tower", "players": list(self._game.players), "history": history}

    @property
    def game(self) -> TowerGame:
        """Players, turn, stake, height, the score sheet (`rounds`, `totals`) and `over`."""
        return self._game

    @property
    def over(self) -> bool:
        return self._finished or self._game.over

    @property
    def winners(self) -> tuple[str, ...]:
        """Empty until the game is over."""
        return tuple(self._game.players[seat] for seat in self._game.leaders) if self.over else ()

    @property
    def can_undo(self) -> bool:
        return self._history.can_undo

    @property
    def can_redo(self) -> bool:
        return self._history.can_redo

    @property
    def question(self) -> Question | None:
        if self.over or self._watcher.doubt is None:
            return None
        return Question.BUILT if self._watcher.doubt is Call.STOREY else Question.FELL

    @property
    def fit_warning(self) -> int | None:
        """How many storeys fit in the picture, if that is fewer than a whole tower."""
        room = self._watcher.room_for
        return room if room is not None and room < TOP_STOREY else None

    @property
    def tower_box(self) -> tuple[float, float, float, float] | None:
        """Left, top, right and bottom of the finished storeys, as fractions of the picture."""
        return self._watcher.box

    @property
    def standing(self) -> float:
        """From 0 to 1: how much of its three seconds a new storey has stood."""
        return self._watcher.standing

    @property
    def collapse_clip(self) -> tuple[Shot, ...]:
        """The last collapse as (time, JPEG). The steps are uneven: show each until the next is due."""
        return self._film.clip

    @property
    def tallest(self) -> Portrait | None:
        """The tallest tower that was seen and still counts; of equals, the first."""
        return max(self._portraits.values(), key=lambda portrait: portrait.height, default=None)

    def see(self, t: float, frame: Image) -> list[Event]:
        if self.over:
            return []
        self._frame = frame
        self._film.add(t, frame)
        events: list[Event] = []
        if (call := self._watcher.see(t, frame)) is not None:
            events = self._add(t, _CALLS[call])
            self._called_at = t
        asked, self._asked = self._asked, self.question
        if self._asked is not None and self._asked is not asked:
            events.append(self._about_turn(t, "question", self._game) | {"question": self._asked.value})
            if self._asked is Question.FELL:  # the answer may come after the film has moved on
                self._film.cut(self._watcher.stood_at)
        return events

    def lose_picture(self, t: float) -> list[Event]:
        self._frame = None
        self._watcher.lose_picture()
        return []

    def handle(self, given: Input) -> list[Event]:
        if self._finished:
            return []
        try:
            if given.action is not None:
                return self._act(given.t, given.action)
            return self._press(given.t, given.key or "")
        except InputError:  # not possible now, such as a storey after the last round
            return []

    def finish(self, t: float) -> list[Event]:
        self._finished = True
        scores = dict(zip(self._game.players, self._game.totals, strict=True))
        return [{"t": t, "event": "end", "scores": scores, "winners": list(self.winners)}]

    def _press(self, t: float, key: str) -> list[Event]:
        if key == "backspace" and self.can_undo:
            return self._change(t, self._history.undo(), [{"t": t, "event": "undo"}])
        if key == "insert" and self.can_redo:
            return self._change(t, self._history.redo(), [{"t": t, "event": "redo"}])
        if key == "y" and self.question is not None:
            return self._add(t, Built() if self.question is Question.BUILT else Ended())
        if key == "n":
            self._watcher.dismiss()
        if key not in KEYS:
            return []
        event, since_call = KEYS[key], t - self._called_at
        if since_call < SAME_FALL:
            called = self._history.events[-1]
            if isinstance(event, Ended) and isinstance(called, Ended):
                return self._overrule(t, event)
            if event == called and since_call < SAME_STOREY:
                self._called_at = -math.inf  # pressing again does count
                return []
        return self._add(t, event)

    def _act(self, t: float, action: dict[str, Any]) -> list[Event]:
        match action:
            case {"name": "set-total"}:
                return self._add(t, tower.event_from_json(action | {"type": "set-total"}))
            case {"name": "call", "call": call}:
                return self._add(t, tower.event_from_json({"type": call}))
            case {"name": "overrule", "call": call}:
                return self._overrule(t, tower.event_from_json({"type": call}))
        return []

    def _add(self, t: float, event: TowerEvent) -> list[Event]:
        before, fell_at, box = self._game, self._watcher.stood_at, self.tower_box
        filmed = self._asked is Question.FELL
        events = self._change(t, self._history.add(event), self._announce(t, before, event))
        if isinstance(event, Built):
            self._portray(before, box)
        elif isinstance(event, Ended) and event.ending is not Ending.OUT_OF_CARDS and not filmed:
            self._film.cut(min(fell_at, t - AFTER / 2))
        return events

    def _overrule(self, t: float, event: TowerEvent) -> list[Event]:
        events = self._history.events
        calls = [index for index, past in enumerate(events) if not isinstance(past, SetTotal)]
        if not calls or events[calls[-1]] == event:
            return []
        before = tower.play(self._game.players, events[: calls[-1]])
        announced = [{"t": t, "event": "undo"}, *self._announce(t, before, event)]
        announced = self._change(t, self._history.replace(calls[-1], event), announced)
        if isinstance(event, Built):
            self._portray(before, self.tower_box)
        return announced

    def _change(self, t: float, history: History[TowerEvent], events: list[Event]) -> list[Event]:
        before, game = self._game, tower.play(self._game.players, history.events)
        self._history, self._game, self._called_at = history, game, -math.inf
        self._watcher.follow(game.towers_ended, game.height)
        self._asked = self._asked if self._asked is self.question else None
        now = (game.towers_ended, game.height)
        self._portraits = {key: portrait for key, portrait in self._portraits.items() if key <= now}
        if game.towers_ended != before.towers_ended and not game.over:
            events.append({"t": t, "event": "round", "number": game.round_number})
        return events

    def _portray(self, before: TowerGame, box: tuple[float, float, float, float] | None) -> None:
        if self._frame is None:
            return
        height = before.height + 1
        portrait = Portrait(encode_jpeg(self._frame), height, before.round_number, box)
        self._portraits[before.towers_ended, height] = portrait
        self._portraits.pop((before.towers_ended, height - 3), None)  # keep enough for two undos

    def _announce(self, t: float, before: TowerGame, event: TowerEvent) -> list[Event]:
        before.after(event)  # refuses an impossible event before its seat is looked up
        if isinstance(event, SetTotal):
            return [{"t": t, "event": "total", "player": before.players[event.seat], "total": event.total}]
        if isinstance(event, Built):
            return [self._about_turn(t, "storey", before) | {"points": before.stake}]
        if event.ending is Ending.COLLAPSE:
            return [self._about_turn(t, "collapse", before)]
        if event.ending is Ending.ACCIDENT:
            return [self._about_turn(t, "collapse", before) | {"player": None}]
        return [{"t": t, "event": event.ending.value}]

    @staticmethod
    def _about_turn(t: float, name: str, game: TowerGame) -> Event:
        assert game.turn is not None
        return {"t": t, "event": name, "player": game.players[game.turn], "number": game.height + 1}

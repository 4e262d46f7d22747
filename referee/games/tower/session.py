"""A game of Kaartenhuis in progress: the camera and the keys both keep the score."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from models.arrays import Box, Image
from referee.games.tower.events import Asked, CannotSee, Question
from referee.games.tower.feats import feats_in
from referee.games.tower.film import Film
from referee.games.tower.scorebook import NAME, TowerBook
from referee.games.tower.view import Portrait, TowerView
from referee.play.events import Event, RoundBegan
from referee.play.feats import Feats
from referee.play.keys import REDO, SPACE_CAP, UNDO, Key
from referee.play.plan import Plan
from referee.play.session import Command, Session
from referee.storage.inputs import Input
from referee.words.catalogue import later
from rules.helps import helps_to_json
from rules.tower.game import (
    TOP_STOREY,
    Built,
    Ended,
    Ending,
    TowerEvent,
    TowerGame,
    event_from_json,
    event_to_json,
)
from vision.pictures import encode_jpeg
from vision.steady.trouble import Trouble
from vision.tower.watcher import Call, Obstacle, TowerWatcher

STANDS = Key(("space",), SPACE_CAP, later("The storey stands"), later("it stands"), contested=True)
FELL = Key(("f",), "F", later("It fell"), later("it fell"), contested=True)
ACCIDENT = Key(("a",), "A", later("It fell, and nobody is to blame"), later("accident"), contested=True)
OUT_OF_CARDS = Key(
    ("o",), "O", later("Out of cards: the round ends"), question=later("Out of cards: end the round?")
)
YES = Key(("y", "j"), "Y", later("Yes, to the referee's question"))  # j for "ja"
NO = Key(("n",), "N", later("No, to the referee's question"))

_CALLS: dict[Call, TowerEvent] = {
    Call.STOREY: Built(),
    Call.COLLAPSE: Ended(Ending.COLLAPSE),
    Call.UNTOUCHED_COLLAPSE: Ended(Ending.ACCIDENT),
}
_QUESTIONS: dict[Call, Question] = {Call.STOREY: "built", Call.RECOUNT: "count"}
_SAID_AGAIN = 60.0  # seconds; a trouble that comes and goes stays on screen, but is not spoken each time
# A key this many seconds after the camera's call is about the same turn: no turn is that quick.
SAME_STOREY, SAME_FALL = 2.5, 8.0


@dataclass(frozen=True)
class Sighting:
    """All that a ruling needs of the watcher."""

    call: Call | None = None
    doubt: Call | None = None
    measured: int = 0
    trouble: Trouble | Obstacle | None = None


class TowerSession(Session[TowerView]):
    """Works without frames too. docs/commands.md lists the keys and actions."""

    sighting: Sighting

    def __init__(self, plan: Plan) -> None:
        """Raises InputError for a damaged saved game."""
        self._book = TowerBook.of(plan)
        self._watcher = TowerWatcher(self._book.game.towers_ended, self._book.game.height)
        self.sighting = Sighting()
        self._reported: Sighting | None = None  # stands in for the watcher while a report is replayed
        self._film = Film()
        self._frame: Image | None = None
        self._portraits: dict[tuple[int, int], Portrait] = {}  # by tower and height
        self._called_at = -math.inf  # by the camera, if nothing has happened since
        self._asked: Question | None = None
        self._trouble: Trouble | Obstacle | None = None
        self._said_at: dict[Trouble | Obstacle, float] = {}

    def view(self) -> TowerView:
        game, history, watcher = self._book.game, self._book.history, self._watcher
        return TowerView(
            players=game.players,
            scores=game.totals,
            winners=game.leaders,
            keys=tuple(self.commands()),
            all_keys=tuple(self.commands()),
            can_undo=history.to_undo is not None,
            can_redo=history.to_redo is not None,
            begun=history.to_undo is not None,
            over=self.finished or game.over,
            helps=game.helps,
            game=game,
            question=self._question,
            measured=watcher.measured,
            trouble=watcher.trouble,
            fit_warning=self._fit_warning,
            tower_box=self._box,
            standing=watcher.standing,
            collapse_clip=self._film.clip,
            tallest=max(self._portraits.values(), key=lambda portrait: portrait.height, default=None),
        )

    def snapshot(self) -> Callable[[], dict[str, Any]]:
        game = self._book.game
        helps = helps_to_json(zip(game.players, game.helps, strict=True))
        return self._book.snapshot(
            {"game": NAME, "players": list(game.players), "helps": helps}, event_to_json
        )

    def feats(self) -> list[Feats]:
        return feats_in(self._book.game)

    def commands(self) -> Mapping[Key, Command]:
        return {
            STANDS: partial(self._call, Built()),
            FELL: partial(self._call, Ended(Ending.COLLAPSE)),
            ACCIDENT: partial(self._call, Ended(Ending.ACCIDENT)),
            OUT_OF_CARDS: partial(self._call, Ended(Ending.OUT_OF_CARDS)),
            YES: self._say_yes,
            NO: self._say_no,
            UNDO: lambda given: self._change(given.t, self._book.undo),
            REDO: lambda given: self._change(given.t, self._book.redo),
        }

    def wants_frame(self, t: float) -> bool:
        return self._watcher.wants(t)

    def see(self, t: float, frame: Image) -> list[Event]:
        if self.finished or self._book.game.over:
            return []
        if frame is not self._frame or self._watcher.wants(t):  # a replay repeats frames that are not wanted
            self._film.add(t, frame)
        self._frame = frame
        return self._rule(t, self._watcher.see(t, frame)) if self._watcher.wants(t) else []

    def see_again(self, t: float, sighting: Sighting) -> list[Event]:
        self._reported = sighting
        return self._rule(t, sighting.call)

    def handle_again(self, given: Input, sighting: Sighting) -> list[Event]:
        self._reported = sighting
        return self.handle(given)

    def _read_watcher(self, call: Call | None) -> None:
        watcher = self._watcher
        self.sighting = self._reported or Sighting(call, watcher.doubt, watcher.measured, watcher.trouble)

    def _rule(self, t: float, call: Call | None) -> list[Event]:
        self._read_watcher(call)
        events: list[Event] = []
        if call is not None:
            events = self._recount(t) if call is Call.RECOUNT else self._add(t, _CALLS[call], called=True)
            self._called_at = t
        asked, self._asked, game = self._asked, self._question, self._book.game
        if self._asked and self._asked != asked:
            events.append(
                Asked(t, game.players[game.turn or 0], game.height + 1, self._asked, self.sighting.measured)
            )
            if self._asked == "fell":  # the answer may come after the film has moved on
                self._film.cut(self._watcher.stood_at, t)
        return events + self._new_trouble(t)

    def lose_picture(self, t: float) -> list[Event]:
        self._frame = None
        self._watcher.lose_picture()
        return []

    def act(self, t: float, action: dict[str, Any]) -> list[Event]:
        match action:
            case {"name": "set-total"}:
                return self._add(t, event_from_json(action | {"type": "set-total"}))
            case {"name": "call", "call": call}:
                return self._add(t, event_from_json({"type": call}))
            case {"name": "overrule", "call": call}:
                return self._overrule(t, event_from_json({"type": call}))
        return []

    @property
    def _question(self) -> Question | None:
        if self.finished or self._book.game.over or self.sighting.doubt is None:
            return None
        return _QUESTIONS.get(self.sighting.doubt, "fell")

    @property
    def _box(self) -> Box | None:
        tower = self._watcher.tower
        if tower is None or not tower.levels or self._frame is None:
            return None
        left, top, right, bottom = (
            (tower.around(1.2, 0.7, 0.4) / self._frame.shape[1::-1]).clip(0, 1).ravel().tolist()
        )
        return left, top, right, bottom

    @property
    def _fit_warning(self) -> int | None:
        tower = self._watcher.tower
        near_the_edge = (
            tower and tower.levels and tower.room_for < min(self._book.game.height + 2, TOP_STOREY)
        )
        return tower.room_for if tower and near_the_edge else None

    def _new_trouble(self, t: float) -> list[Event]:
        before, self._trouble = self._trouble, self.sighting.trouble
        if self._trouble in (None, before) or t - self._said_at.get(self._trouble, -math.inf) < _SAID_AGAIN:
            return []
        self._said_at[self._trouble] = t
        return [CannotSee(t, self._trouble)]

    def _call(self, event: TowerEvent, given: Input) -> list[Event]:
        since_call, last = given.t - self._called_at, self._book.last_call
        if last and since_call < SAME_FALL and isinstance(event, Ended) and isinstance(last[1], Ended):
            return self._overrule(given.t, event)
        if last and since_call < SAME_STOREY and event == last[1]:
            self._called_at = -math.inf  # pressing again does count
            return []
        return self._add(given.t, event)

    def _say_yes(self, given: Input) -> list[Event]:
        question = self._question
        if question == "count":
            return self._recount(given.t)
        return self._add(given.t, Built() if question == "built" else Ended()) if question else []

    def _recount(self, t: float) -> list[Event]:
        """Storeys are built in turn, so their number says who built each."""
        ended, wanted, events = self._book.game.towers_ended, self.sighting.measured, []
        while self._book.game.towers_ended == ended and self._book.game.height < wanted:
            events += self._add(t, Built())
        if (too_many := self._book.game.height - wanted) > 0:
            events += self._change(t, partial(self._book.take_back, storeys=too_many))
        return events

    def _say_no(self, given: Input) -> list[Event]:
        self._watcher.dismiss()
        self._read_watcher(self.sighting.call)
        return []

    def _add(self, t: float, event: TowerEvent, called: bool = False) -> list[Event]:
        before, fell_at, box = self._book.game, self._watcher.stood_at, self._box
        filmed = self._asked == "fell"
        events = self._change(t, partial(self._book.add, event=event), called)
        if isinstance(event, Built):
            self._portray(before, box)
        elif isinstance(event, Ended) and event.ending is not Ending.OUT_OF_CARDS and not filmed:
            self._film.cut(fell_at, t)
        return events

    def _overrule(self, t: float, event: TowerEvent) -> list[Event]:
        last = self._book.last_call
        events = self._change(t, partial(self._book.overrule, event=event))
        if last and events and isinstance(event, Built):
            self._portray(last[2], self._box)
        return events

    def _change(self, t: float, step: Callable[[float], list[Event]], called: bool = False) -> list[Event]:
        """Take a step in the scorebook, and bring the camera's side in line with it."""
        before, events, game = self._book.game, step(t), self._book.game
        if not events:
            return []
        self._called_at = -math.inf
        self._watcher.follow(game.towers_ended, game.height, called)
        self._read_watcher(self.sighting.call)
        self._asked = self._asked if self._asked == self._question else None
        now = (game.towers_ended, game.height)
        self._portraits = {key: portrait for key, portrait in self._portraits.items() if key <= now}
        if game.towers_ended != before.towers_ended and not game.over:
            events.append(RoundBegan(t, game.round_number))
        return events

    def _portray(self, before: TowerGame, box: Box | None) -> None:
        if self._frame is None:
            return
        height = before.height + 1
        portrait = Portrait(encode_jpeg(self._frame), height, before.round_number, box)
        self._portraits[before.towers_ended, height] = portrait
        self._portraits.pop((before.towers_ended, height - 3), None)  # keep enough for two undos

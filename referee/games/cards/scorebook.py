"""The history of a game of cards. Nothing else knows a score, or who won which card."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from models.arrays import Image
from referee.games.cards.events import Corrected, Included, Judged, Seated, SeatsLost
from referee.games.cards.wording import Wording
from referee.play.book import Book
from referee.play.events import Event, RoundBegan, TotalSet
from referee.play.plan import Plan
from referee.words.catalogue import later, say
from rules.cards.events import Claim, Correct, Flip, GameEvent, Include, SetTotal, Sit, Unseat
from rules.cards.game import CardGame
from rules.errors import InputError
from rules.faces import GameFaces
from rules.helps import helps_to_json
from rules.history import History, Step

_STEPS: dict[type[GameEvent], tuple[str, str]] = {
    Flip: ("round", later("the new round")),
    SetTotal: ("total", later("the changed score")),
    Correct: ("correct", later("the correction of a card")),
    Include: ("include", later("counting or ignoring a card")),
    Sit: ("sit", later("taking a seat")),
    Unseat: ("sit", later("taking a seat")),
}


def opening(plan: Plan, faces: GameFaces) -> tuple[list[object], object]:
    """The players and the seats with which the game began. Raises InputError."""
    match plan.saved:
        case None:
            return list(plan.players), plan.seats
        case {"game": faces.game, "players": list(players), "history": _}:
            return players, plan.saved.get("seats", ())
    raise InputError(f"this is not a saved game of {faces.title}")


class Scorebook(Book[GameEvent, CardGame]):
    def __init__(self, start: CardGame, wording: Wording[Any], saved: Mapping[str, Any] | None) -> None:
        """Raises InputError."""
        empty: History[GameEvent, CardGame] = History(start)
        super().__init__(
            empty.with_saved(saved["history"], start.rules.notation.from_json) if saved else empty
        )
        self.wording = wording

    def head(self) -> dict[str, Any]:
        """How the game began, for saving."""
        start = self.history.start
        return {
            "game": start.rules.faces.game,
            "players": list(start.players),
            "seats": start.seats.known,
            "helps": helps_to_json(zip(start.players, start.helps, strict=True)),
        }

    def add(
        self, t: float, event: GameEvent, portraits: tuple[Image, ...] = (), seen: bool = False
    ) -> list[Event]:
        """What the camera has `seen` is not undone."""
        self.history = self.history.add_seen(event) if seen else self.history.add(event)
        return [
            self._judged(t, len(self.history) - 1, True, portraits)
            if isinstance(event, Claim)
            else self._told(t, event)
        ]

    def amend(
        self, t: float, index: int, claim: Claim, joined: bool = False, portraits: tuple[Image, ...] = ()
    ) -> list[Event]:
        """What is `joined` was not asked for, so it is undone together with the step before it."""
        before = self.game.entry(index)
        if before is None or before.claim == claim:
            return []
        self.history = self.history.replace(index, claim, joined)
        if claim == replace(before.claim, side=claim.side, seen=claim.seen):  # only the seats learn from it
            return []
        return [self._judged(t, index, claim.result != before.claim.result, portraits)]

    def describe(self, step: Step[GameEvent, CardGame]) -> tuple[str, str]:
        new, old = step.event, step.replaced
        if not isinstance(new, Claim):
            kind, words = _STEPS[type(new)]
            return kind, say(words)
        if not isinstance(old, Claim):
            entry = step.played.last[1].entry(step.index) if step.played.last else None
            return "verdict", say('the verdict "{title}"', title=self.wording.title(entry) if entry else "")
        if new == replace(old, seat=new.seat, seen=new.seen):
            return "assign", say("the choice of the player")
        return "overrule", say("the change of a verdict")

    def _told(self, t: float, event: GameEvent) -> Event:
        match event:
            case Flip():
                return RoundBegan(t, self.game.round)
            case SetTotal(seat, total):
                return TotalSet(t, self.game.players[seat], total)
            case Correct(_, card, keep):
                return Corrected(t, str(card) if card else None, keep)
            case Include(_, central):
                return Included(t, central)
            case Sit(seat, _):
                return Seated(t, self.game.players[seat])
        assert isinstance(event, Unseat)
        return SeatsLost(t)

    def _judged(self, t: float, index: int, fresh: bool, portraits: tuple[Image, ...]) -> Judged:
        entry = self.game.entry(index)
        assert entry is not None
        seat = entry.claim.seat
        return Judged(
            t, self.wording, entry, None if seat is None else self.game.players[seat], fresh, portraits
        )

"""The history of a game of Hands Up!. Nothing else knows a score, or who won which card."""

from dataclasses import replace

from models.arrays import Image
from referee.games.cards.events import Seated, SeatsLost
from referee.games.hands_up import wording
from referee.games.hands_up.events import (
    BonusSettled,
    Corrected,
    Included,
    Judged,
    PowerSwitched,
    ThievesCounted,
)
from referee.play.book import Book
from referee.play.events import Event, RoundBegan, TotalSet
from referee.play.plan import Plan
from referee.words.catalogue import later, say
from rules.errors import InputError
from rules.hands_up.events import (
    Claim,
    Correct,
    CountThieves,
    Flip,
    GameEvent,
    Include,
    SetPower,
    SetTotal,
    Sit,
    Unseat,
    event_from_json,
)
from rules.hands_up.game import HandsUpGame
from rules.history import History, Step

NAME = "hands-up"
_STEPS = {
    Flip: ("round", later("the new round")),
    SetTotal: ("total", later("the changed score")),
    SetPower: ("power", later("the power switch")),
    CountThieves: ("thieves", later("the count of thieves")),
    Correct: ("correct", later("the correction of a card")),
    Include: ("include", later("counting or ignoring a card")),
    Sit: ("sit", later("taking a seat")),
    Unseat: ("sit", later("taking a seat")),
}


class Scorebook(Book[GameEvent, HandsUpGame]):
    @staticmethod
    def of(plan: Plan) -> "Scorebook":
        """Raises InputError."""
        match plan.saved:
            case None:
                return Scorebook(History(HandsUpGame.new(plan.players, bool(plan.power), plan.seats)))
            case {"game": game, "players": list(players), "power": bool(power), "history": steps} if (
                game == NAME
            ):
                start = HandsUpGame.new(players, power, plan.saved.get("seats", ()))
                empty: History[GameEvent, HandsUpGame] = History(start)
                return Scorebook(empty.with_saved(steps, event_from_json))
        raise InputError("this is not a saved game of Hands Up!")

    def start_with(self, power: bool) -> None:
        """Set the mode from the power card. That is no step of the game, so it is not undone."""
        empty: History[GameEvent, HandsUpGame] = History(replace(self.history.start, power=power))
        self.history = empty.with_saved(self.history.to_json(lambda event: event), lambda event: event)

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
        if _only_bonus_differs(before.claim, claim):
            return [BonusSettled(t, index, claim.bonus_taken)]
        return [self._judged(t, index, claim.result != before.claim.result, portraits)]

    def describe(self, step: Step[GameEvent, HandsUpGame]) -> tuple[str, str]:
        new, old = step.event, step.replaced
        if not isinstance(new, Claim):
            kind, words = _STEPS[type(new)]
            return kind, say(words)
        if not isinstance(old, Claim):
            entry = step.played.last[1].entry(step.index) if step.played.last else None
            return "verdict", say('the verdict "{title}"', title=wording.title(entry) if entry else "")
        if _only_bonus_differs(old, new):
            return "bonus", say("the change of the bonus card")
        if new == replace(old, seat=new.seat, seen=new.seen):
            return "assign", say("the choice of the player")
        return "overrule", say("the change of a verdict")

    def _told(
        self, t: float, event: Flip | SetTotal | SetPower | CountThieves | Correct | Include | Sit | Unseat
    ) -> Event:
        if isinstance(event, Flip | Unseat):
            return RoundBegan(t, self.game.round) if isinstance(event, Flip) else SeatsLost(t)
        match event:
            case SetTotal(seat, total):
                return TotalSet(t, self.game.players[seat], total)
            case SetPower(power):
                return PowerSwitched(t, "on" if power else "off")
            case CountThieves(seat, thieves):
                return ThievesCounted(t, self.game.players[seat], thieves)
            case Correct(_, card, keep):
                return Corrected(t, str(card) if card else None, keep)
            case Include(_, central):
                return Included(t, central)
            case Sit(seat, _):
                return Seated(t, self.game.players[seat])

    def _judged(self, t: float, index: int, fresh: bool, portraits: tuple[Image, ...]) -> Judged:
        entry = self.game.entry(index)
        assert entry is not None
        seat = entry.claim.seat
        return Judged(t, entry, None if seat is None else self.game.players[seat], fresh, portraits)


def _only_bonus_differs(old: Claim, new: Claim) -> bool:
    return new == replace(old, bonus=new.bonus, bonus_number=new.bonus_number, bonus_taken=new.bonus_taken)

"""The history of a game of Hands Up!, with its power and its bonus cards."""

from dataclasses import replace
from typing import Any, cast

from models.arrays import Image
from referee.games.cards.scorebook import Scorebook, opening
from referee.games.hands_up.events import BonusSettled, PowerSwitched, ThievesCounted
from referee.games.hands_up.wording import HandsUpWording
from referee.play.events import Event
from referee.play.plan import Plan
from referee.words.catalogue import say
from rules.cards import events
from rules.cards.events import GameEvent
from rules.cards.game import CardGame
from rules.errors import InputError
from rules.hands_up.cards import FACES
from rules.hands_up.events import Claim, CountThieves, SetPower
from rules.hands_up.game import HandsUpGame
from rules.hands_up.rules import HandsUpRules
from rules.history import History, Step

NAME = FACES.game


class HandsUpBook(Scorebook):
    def __init__(self, plan: Plan) -> None:
        """Raises InputError."""
        players, seats = opening(plan, FACES)
        power = plan.saved.get("power") if plan.saved else bool(plan.power)
        if not isinstance(power, bool):
            raise InputError("this is not a saved game of Hands Up!")
        start = HandsUpGame.new(players, power, seats, plan.helps_in_force)
        super().__init__(start, HandsUpWording(), plan.saved)

    @property
    def game(self) -> HandsUpGame:
        return cast("HandsUpGame", self.history.state)

    def head(self) -> dict[str, Any]:
        return super().head() | {"power": cast("HandsUpGame", self.history.start).power}

    def start_with(self, power: bool) -> None:
        """Set the mode from the power card. That is no step of the game, so it is not undone."""
        empty: History[GameEvent, CardGame] = History(replace(self.history.start, rules=HandsUpRules(power)))
        self.history = empty.with_saved(self.history.to_json(lambda event: event), lambda event: event)

    def amend(
        self,
        t: float,
        index: int,
        claim: events.Claim,
        joined: bool = False,
        portraits: tuple[Image, ...] = (),
    ) -> list[Event]:
        before, told = self.game.entry(index), super().amend(t, index, claim, joined, portraits)
        if told and before and isinstance(claim, Claim) and _only_bonus_differs(before.claim, claim):
            return [BonusSettled(t, index, claim.bonus_taken)]
        return told

    def describe(self, step: Step[GameEvent, CardGame]) -> tuple[str, str]:
        match step.event, step.replaced:
            case SetPower(), _:
                return "power", say("the power switch")
            case CountThieves(), _:
                return "thieves", say("the count of thieves")
            case Claim() as new, Claim() as old if _only_bonus_differs(old, new):
                return "bonus", say("the change of the bonus card")
        return super().describe(step)

    def _told(self, t: float, event: GameEvent) -> Event:
        match event:
            case SetPower(power):
                return PowerSwitched(t, "on" if power else "off")
            case CountThieves(seat, thieves):
                return ThievesCounted(t, self.game.players[seat], thieves)
        return super()._told(t, event)


def _only_bonus_differs(old: Claim, new: Claim) -> bool:
    return new == replace(old, bonus=new.bonus, bonus_number=new.bonus_number, bonus_taken=new.bonus_taken)

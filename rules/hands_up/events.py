"""What can happen in Hands Up! and in no other game of cards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, get_args

from rules.cards import events
from rules.cards.events import GameEvent, require, within
from rules.cards.notation import Notation
from rules.faces import MAX_NUMBER
from rules.hands_up.cards import FACES, Card
from rules.hands_up.claims import ClaimType, Reason, judge
from rules.players import MAX_PLAYERS, MAX_TOTAL


@dataclass(frozen=True)
class Claim(events.Claim):
    """One grab and its verdict. Its `cards` are without the bonus."""

    type: ClaimType | None = None
    reason: Reason = "kinds"
    bonus: Card | None = None  # the special on offer; it counts only with a valid theft
    bonus_taken: bool = True  # a choice only with power OFF (H15, H16)
    bonus_number: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.type in (None, *get_args(ClaimType)), "type", self.type)
        require(self.reason in get_args(Reason), "reason", self.reason)
        require(self.bonus is None or self.bonus.special, "bonus", self.bonus)
        require(isinstance(self.bonus_taken, bool), "bonus_taken", self.bonus_taken)
        require(within(self.bonus_number or 0, MAX_NUMBER), "card number", self.bonus_number)

    @staticmethod
    def judged(named: Sequence[int], table: Mapping[int, Card | None], power: bool) -> "Claim":
        """The claim of the cards with these numbers. The bonus is the one named, or else the first open."""
        verdict = judge([table[number] for number in named], list(table.values()), power)
        aside = None if verdict.aside is None else named[verdict.aside]
        offered = next((number for number, card in table.items() if card in verdict.eligible), None)
        bonus = offered if aside is None else aside
        return Claim(
            verdict.result,
            type=verdict.type,
            reason=verdict.reason,
            cards=verdict.cards,
            bonus=None if bonus is None else table[bonus],
            numbers=tuple(number for number in named if number != aside),
            bonus_number=bonus,
            table=tuple(table.items()),
        )

    @property
    def finding(self) -> tuple[object, ...]:
        return *super().finding, self.bonus

    def revised(self, found: Self) -> Self:
        return replace(super().revised(found), bonus_taken=self.bonus_taken)

    def overrule(self, valid: bool) -> Self:
        """Two cards that were no known type count as a catch."""
        kind = self.type or ("catch" if len(self.cards) == 2 else "theft")
        return replace(self, result="valid", type=kind, overruled=True) if valid else super().overrule(False)


@dataclass(frozen=True)
class SetPower(GameEvent):
    """Corrects the setting from here on (H3). Earlier verdicts stand."""

    power: bool

    def __post_init__(self) -> None:
        require(isinstance(self.power, bool), "power", self.power)


@dataclass(frozen=True)
class CountThieves(GameEvent):
    """The thief figures that a player counted on their win pile (H23)."""

    seat: int
    thieves: int

    def __post_init__(self) -> None:
        require(within(self.seat, MAX_PLAYERS - 1), "seat", self.seat)
        require(within(self.thieves, MAX_TOTAL), "number of thieves", self.thieves)


NOTATION = Notation(FACES, {"claim": Claim, "set-power": SetPower, "count-thieves": CountThieves}, ("bonus",))
event_to_json, event_from_json = NOTATION.to_json, NOTATION.from_json

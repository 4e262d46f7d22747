"""What a game of cards must say about a claim. `None` stands for a card that the camera is unsure of."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import ClassVar, Literal, Protocol, TypeAlias

from rules.cards.events import Claim, Result
from rules.cards.notation import Notation
from rules.faces import Card, GameFaces

Cards: TypeAlias = Sequence[Card | None]


class Verdict(Protocol):
    """A judgement with its grounds."""

    @property
    def result(self) -> Result: ...

    @property
    def reason(self) -> str:
        """`ok`, `unreadable`, or the game's own word for the fault."""

    @property
    def odd(self) -> int | None:
        """Which of the named cards is at fault, or unsure."""


class Rules(ABC):
    """Only `judge` must be written. The rest suits a game whose claims all have `size` cards."""

    faces: ClassVar[GameFaces]
    size: ClassVar[int] = 3
    worth: ClassVar[int] = 1  # points
    fine: ClassVar[int] = 1
    has_diamond: ClassVar[bool] = False  # something to grab, with which a claim begins
    refills: ClassVar[bool] = False  # new cards are laid where those that were won lay

    @abstractmethod
    def judge(self, named: Cards, table: Cards) -> Verdict:
        """The table includes the named cards. There may be any number of those, or none."""

    @property
    def notation(self) -> Notation:
        return Notation(self.faces)

    @property
    def colour_matters(self) -> bool:
        """Otherwise a card counts although its colour is in doubt."""
        return True

    def complete(self, named: Cards) -> bool:
        """Whether naming more cards could not help."""
        return len(named) >= self.size

    def too_many(self, named: Cards) -> bool:
        return len(named) > self.size

    def plausible(self, named: Cards) -> bool:
        """Whether a player could take these for a claim. If not, a fine takes more evidence."""
        return len(named) == self.size and None not in named

    def valid_claims(self, table: Cards) -> list[tuple[int, ...]]:
        """Each as its positions in the table."""
        tries = combinations(range(len(table)), self.size)
        return [at for at in tries if self.judge([table[i] for i in at], table).result == "valid"]

    def may_hide_a_claim(self, table: Cards) -> bool:
        """Whether an unsure card could be one that completes a valid claim."""
        return None in table and len(table) >= self.size

    def anything_left(self, table: Cards) -> Literal["yes", "no", "unsure"]:
        if self.valid_claims(table):
            return "yes"
        return "unsure" if self.may_hide_a_claim(table) else "no"

    def judged(self, named: Sequence[int], table: Mapping[int, Card | None]) -> Claim:
        """The claim of the cards with these numbers. Its type is the game's name."""
        cards = tuple(table[number] for number in named)
        verdict, lying = self.judge(cards, list(table.values())), tuple(table.items())
        return Claim(
            verdict.result, None, self.faces.game, verdict.reason, cards, numbers=tuple(named), table=lying
        )

    def without_cards(self, result: Result) -> Claim:
        return Claim(result, type=self.faces.game)

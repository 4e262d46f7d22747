"""What can happen in any game of cards."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal, Self, TypeAlias, get_args

from rules.errors import InputError
from rules.faces import MAX_NUMBER, Card
from rules.players import MAX_PLAYERS, MAX_TOTAL
from rules.seats import is_side

Result: TypeAlias = Literal["valid", "false-alarm", "unsure"]


@dataclass(frozen=True)
class GameEvent:
    """One step of a history. It checks its own fields, as they may come from a file."""


@dataclass(frozen=True)
class Claim(GameEvent):
    """One claim and its verdict. A false alarm that the players call may have no cards."""

    result: Result
    seat: int | None = None  # from 0; None until the claimant is known
    type: str | None = None
    reason: str = "kinds"  # the referee's own finding, which an overruling leaves as it was
    cards: tuple[Card | None, ...] = ()
    _: KW_ONLY
    assisted: bool = False
    overruled: bool = False
    t: float = 0.0  # when it was judged, for the log
    # Each physical card has a number, so that twins stay apart. The oldest saved games have none.
    numbers: tuple[int, ...] = ()  # of `cards`
    table: tuple[tuple[int, Card | None], ...] = ()  # as it was judged; empty if it cannot be judged again
    side: float | None = None  # that the claimant's arm came from
    seen: bool = False  # the camera chose the seat, so it teaches nothing about that side
    round: int | None = None  # in which it was made, if it was answered from the log

    def __post_init__(self) -> None:
        require(self.result in get_args(Result), "result", self.result)
        require(self.seat is None or within(self.seat, MAX_PLAYERS - 1), "seat", self.seat)
        untyped = self.type is None and self.result != "valid"
        require(untyped or isinstance(self.type, str), "type", self.type)
        require(isinstance(self.reason, str), "reason", self.reason)
        for name in ("assisted", "overruled", "seen"):
            require(isinstance(getattr(self, name), bool), name, getattr(self, name))
        require(isinstance(self.t, int | float) and abs(self.t) < 1e12, "time", self.t)
        require(self.side is None or is_side(self.side), "side", self.side)
        require(self.round is None or within(self.round, MAX_NUMBER), "round", self.round)
        numbers = [*self.numbers, *(number for number, _ in self.table)]
        require(all(within(number, MAX_NUMBER) for number in numbers), "card number", numbers)
        require(len(set(self.numbers)) in (0, len(self.cards)), "list of card numbers", self.numbers)
        require(not self.table or set(self.numbers) <= dict(self.table).keys(), "table", self.table)

    @property
    def finding(self) -> tuple[object, ...]:
        """What the players are told."""
        return self.result, self.reason, self.cards

    def given_to(self, seat: int | None) -> Self:
        """By the players."""
        return replace(self, seat=seat, seen=False)

    def made_as(self, other: "Claim") -> Self:
        """This verdict, for the claim that the other one was about."""
        kept = ("seat", "side", "seen", "assisted", "t", "round")
        return replace(self, **{name: getattr(other, name) for name in kept})

    def revised(self, found: Self) -> Self:
        """After its cards were judged again."""
        return self if found.finding == self.finding else found.made_as(self)

    def overrule(self, valid: bool) -> Self:
        """The players' own verdict (H13)."""
        return replace(self, result="valid" if valid else "false-alarm", overruled=True)


@dataclass(frozen=True)
class Flip(GameEvent):
    """Everyone added a card: a new round. A game without rounds stays in round 0."""


@dataclass(frozen=True)
class SetTotal(GameEvent):
    """The physical pile outranks the tally (H24)."""

    seat: int
    total: int

    def __post_init__(self) -> None:
        require(within(self.seat, MAX_PLAYERS - 1), "seat", self.seat)
        require(within(self.total, MAX_TOTAL), "total", self.total)


@dataclass(frozen=True)
class Correct(GameEvent):
    """The players say what one card is. None takes that back."""

    number: int
    card: Card | None
    keep: bool = False  # the deck learns it too

    def __post_init__(self) -> None:
        require(within(self.number, MAX_NUMBER), "card number", self.number)
        require(isinstance(self.keep, bool), "keep", self.keep)


@dataclass(frozen=True)
class Include(GameEvent):
    """The players say whether one card lies in the centre (H5)."""

    number: int
    central: bool

    def __post_init__(self) -> None:
        require(within(self.number, MAX_NUMBER), "card number", self.number)
        require(isinstance(self.central, bool), "central", self.central)


@dataclass(frozen=True)
class Sit(GameEvent):
    """A player shows where they sit."""

    seat: int
    side: float

    def __post_init__(self) -> None:
        require(within(self.seat, MAX_PLAYERS - 1), "seat", self.seat)
        require(is_side(self.side), "side", self.side)


@dataclass(frozen=True)
class Unseat(GameEvent):
    """The picture has moved in a way that is not known, so nobody's side is."""


def within(value: object, highest: int) -> bool:
    return type(value) is int and 0 <= value <= highest


def require(fine: bool, what: str, value: object) -> None:
    if not fine:
        raise InputError(f"{value!r:.60} is not a possible {what}")

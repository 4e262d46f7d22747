"""What can happen in a game of Hands Up!, and how it is saved."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeAlias, get_args

from rules.errors import InputError
from rules.faces import MAX_NUMBER
from rules.hands_up.cards import Card
from rules.hands_up.claims import ClaimType, Reason, Result, judge
from rules.players import MAX_PLAYERS, MAX_TOTAL
from rules.seats import is_side

_MOST_CARDS = 1000  # on one table


@dataclass(frozen=True)
class Flip:
    """Everyone added a card: a new round (H4)."""


@dataclass(frozen=True)
class Claim:
    """One grab and its verdict. `Claim("false-alarm", seat)` is one called with no cards (H14)."""

    result: Result
    seat: int | None = None  # from 0; None until the claimant is known
    type: ClaimType | None = None
    reason: Reason = "kinds"  # the referee's own finding, which an overruling leaves as it was
    cards: tuple[Card | None, ...] = ()  # without the bonus
    bonus: Card | None = None  # the special on offer; it counts only with a valid theft
    bonus_taken: bool = True  # a choice only with power OFF (H15, H16)
    assisted: bool = False
    overruled: bool = False
    t: float = 0.0  # when it was judged, for the log
    # Each physical card has a number, so that twins stay apart. The oldest saved games have none.
    numbers: tuple[int, ...] = ()  # of `cards`
    bonus_number: int | None = None
    table: tuple[tuple[int, Card | None], ...] = ()  # as it was judged; empty if it cannot be judged again
    side: float | None = None  # that the claimant's arm came from
    seen: bool = False  # the camera chose the seat, so it teaches nothing about that side
    round: int | None = None  # in which it was made, if it was answered from the log

    def __post_init__(self) -> None:
        _require(self.result in get_args(Result), "result", self.result)
        _require(self.seat is None or _within(self.seat, MAX_PLAYERS - 1), "seat", self.seat)
        untyped = self.type is None and self.result != "valid"
        _require(untyped or self.type in get_args(ClaimType), "type", self.type)
        _require(self.reason in get_args(Reason), "reason", self.reason)
        _require(self.bonus is None or self.bonus.special, "bonus", self.bonus)
        for name in ("bonus_taken", "assisted", "overruled", "seen"):
            _require(isinstance(getattr(self, name), bool), name, getattr(self, name))
        _require(isinstance(self.t, int | float) and abs(self.t) < 1e12, "time", self.t)
        _require(self.side is None or is_side(self.side), "side", self.side)
        _require(self.round is None or _within(self.round, MAX_NUMBER), "round", self.round)
        numbers = [*self.numbers, *(number for number, _ in self.table), self.bonus_number or 0]
        _require(all(_within(number, MAX_NUMBER) for number in numbers), "card number", numbers)
        _require(len(set(self.numbers)) in (0, len(self.cards)), "list of card numbers", self.numbers)
        _require(not self.table or set(self.numbers) <= dict(self.table).keys(), "table", self.table)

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

    def given_to(self, seat: int | None) -> "Claim":
        """By the players."""
        return replace(self, seat=seat, seen=False)

    def made_as(self, other: "Claim") -> "Claim":
        """This verdict, for the grab that the other one was about."""
        kept = ("seat", "side", "seen", "assisted", "t", "round")
        return replace(self, **{name: getattr(other, name) for name in kept})

    def overrule(self, valid: bool) -> "Claim":
        """The players' own verdict (H13). Two cards that were no known type count as a catch."""
        if not valid:
            return replace(self, result="false-alarm", overruled=True)
        kind = self.type or ("catch" if len(self.cards) == 2 else "theft")
        return replace(self, result="valid", type=kind, overruled=True)


@dataclass(frozen=True)
class SetTotal:
    """The physical pile outranks the tally (H24)."""

    seat: int
    total: int

    def __post_init__(self) -> None:
        _require(_within(self.seat, MAX_PLAYERS - 1), "seat", self.seat)
        _require(_within(self.total, MAX_TOTAL), "total", self.total)


@dataclass(frozen=True)
class SetPower:
    """Corrects the setting from here on (H3). Earlier verdicts stand."""

    power: bool

    def __post_init__(self) -> None:
        _require(isinstance(self.power, bool), "power", self.power)


@dataclass(frozen=True)
class CountThieves:
    """The thief figures that a player counted on their win pile (H23)."""

    seat: int
    thieves: int

    def __post_init__(self) -> None:
        _require(_within(self.seat, MAX_PLAYERS - 1), "seat", self.seat)
        _require(_within(self.thieves, MAX_TOTAL), "number of thieves", self.thieves)


@dataclass(frozen=True)
class Correct:
    """The players say what one card is. None takes that back."""

    number: int
    card: Card | None
    keep: bool = False  # the deck learns it too

    def __post_init__(self) -> None:
        _require(_within(self.number, MAX_NUMBER), "card number", self.number)
        _require(isinstance(self.keep, bool), "keep", self.keep)


@dataclass(frozen=True)
class Include:
    """The players say whether one card lies in the centre (H5)."""

    number: int
    central: bool

    def __post_init__(self) -> None:
        _require(_within(self.number, MAX_NUMBER), "card number", self.number)
        _require(isinstance(self.central, bool), "central", self.central)


@dataclass(frozen=True)
class Sit:
    """A player shows where they sit."""

    seat: int
    side: float

    def __post_init__(self) -> None:
        _require(_within(self.seat, MAX_PLAYERS - 1), "seat", self.seat)
        _require(is_side(self.side), "side", self.side)


@dataclass(frozen=True)
class Unseat:
    """The picture has moved in a way that is not known, so nobody's side is."""


GameEvent: TypeAlias = Flip | Claim | SetTotal | SetPower | CountThieves | Correct | Include | Sit | Unseat

_EVENTS: dict[str, type[GameEvent]] = {
    "flip": Flip,
    "claim": Claim,
    "set-total": SetTotal,
    "set-power": SetPower,
    "count-thieves": CountThieves,
    "correct": Correct,
    "include": Include,
    "sit": Sit,
    "unseat": Unseat,
}


def event_to_json(event: GameEvent) -> dict[str, Any]:
    name = next(name for name, kind in _EVENTS.items() if isinstance(event, kind))
    return {"event": name} | {field.name: _plain(getattr(event, field.name)) for field in fields(event)}


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    return str(value) if isinstance(value, Card) else value


def _card(text: object) -> Card | None:
    return None if text is None else Card.parse(text)


def _items(value: object) -> list[Any]:
    if not isinstance(value, list) or len(value) > _MOST_CARDS:
        raise InputError(f"{value!r:.60} is not a possible list of cards")
    return value


def _numbered(pair: object) -> tuple[int, Card | None]:
    match pair:
        case [int(number), text]:
            return number, _card(text)
    raise InputError(f"{pair!r:.60} is not a possible card on a table")


_FIELD_READERS: dict[str, Callable[[object], object]] = {
    "card": _card,
    "bonus": _card,
    "cards": lambda value: tuple(map(_card, _items(value))),
    "numbers": lambda value: tuple(_items(value)),
    "table": lambda value: tuple(map(_numbered, _items(value))),
}


def event_from_json(value: object) -> GameEvent:
    """The reverse of `event_to_json`. Raises InputError."""
    if not isinstance(value, dict) or str(value.get("event")) not in _EVENTS:
        raise InputError(f"{value!r:.80} is not an event of Hands Up!")
    given: dict[str, Any] = {
        key: _FIELD_READERS[key](part) if key in _FIELD_READERS else part for key, part in value.items()
    }
    name = given.pop("event")
    try:
        return _EVENTS[name](**given)
    except TypeError:
        raise InputError(f"a {name} event has missing or unknown fields: {value!r:.120}") from None


def _within(value: object, highest: int) -> bool:
    return type(value) is int and 0 <= value <= highest


def _require(fine: bool, what: str, value: object) -> None:
    if not fine:
        raise InputError(f"{value!r:.60} is not a possible {what}")

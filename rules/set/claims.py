"""Judging a claim in SET (S2). `None` stands for a card that the camera is unsure of."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

from rules.faces import Card, Value
from rules.set.cards import FACES

Result: TypeAlias = Literal["valid", "false-alarm", "unsure"]
Reason: TypeAlias = Literal["ok", "not-on-table", "kinds", "counts", "colours", "shadings", "unreadable"]
Cards: TypeAlias = Sequence[Card | None]

# In the order in which faults are reported.
_ATTRIBUTES: dict[Reason, str] = {
    "kinds": "kind",
    "counts": "count",
    "colours": "colour",
    "shadings": "shading",
}
_VALUES = {
    name: frozenset(FACES.values_of(name) or (kind.name for kind in FACES.kinds))
    for name in _ATTRIBUTES.values()
}


@dataclass(frozen=True)
class Verdict:
    """A judgement with its grounds."""

    result: Result
    reason: Reason
    claim: tuple[Card | None, ...]  # as named
    odd: int | None = None  # index in `claim` of the card at fault, or of the unsure one
    type: Literal["set"] = "set"

    @property
    def tally(self) -> tuple[tuple[Value, int], ...]:
        """The failing attribute's values, commonest first: `(("striped", 2), ("open", 1))`."""
        if self.reason not in _ATTRIBUTES or len(self.claim) != 3:
            return ()
        attribute = _ATTRIBUTES[self.reason]
        return tuple(Counter(_value(card, attribute) for card in self.claim if card).most_common())


class ValidClaim(NamedTuple):
    type: Literal["set"]
    positions: tuple[int, ...]  # in the table, ascending


def judge(claim: Cards, table: Cards) -> Verdict:
    """Judge the named cards against the table, which includes them. Any number but three fails on `kinds`."""
    named = tuple(claim)
    known = [card for card in named if card]
    if len(known) < len(named):
        return Verdict("unsure", "unreadable", named, named.index(None))
    lying = Counter(table)
    missing = [i for i, card in enumerate(known) if known[: i + 1].count(card) > lying[card]]
    # The deck has no twins, so a card that is named twice is there only once.
    twice = [i for i, card in enumerate(known) if card in known[:i]]
    if twice or len(missing) > lying[None]:
        return Verdict("false-alarm", "not-on-table", named, min(missing + twice))
    if len(known) != 3:
        return Verdict("false-alarm", "kinds", named)
    for reason, attribute in _ATTRIBUTES.items():
        values = [_value(card, attribute) for card in known]
        if len(set(values)) == 2:
            return Verdict("false-alarm", reason, named, values.index(min(values, key=values.count)))
    # What seems missing may be among the unsure cards.
    return Verdict("unsure", "unreadable", named) if missing else Verdict("valid", "ok", named)


def is_complete(named: Cards) -> bool:
    return len(named) >= 3


def third(first: Card, second: Card) -> Card:
    """The one card that makes a set with these two."""
    values = {}
    for attribute, every in _VALUES.items():
        pair = {_value(first, attribute), _value(second, attribute)}
        (values[attribute],) = pair if len(pair) == 1 else every - pair
    return FACES.card(str(values.pop("kind")), values)


def valid_claims(table: Cards) -> list[ValidClaim]:
    """Every set among the sure cards."""
    places: dict[Card, list[int]] = defaultdict(list)
    for position, card in enumerate(table):
        if card:
            places[card].append(position)
    found = {
        tuple(sorted((i, j, k)))
        for first, second in combinations(places, 2)
        for k in places.get(third(first, second), ())
        for i in places[first]
        for j in places[second]
    }
    return [ValidClaim("set", positions) for positions in sorted(found)]


def anything_left(table: Cards) -> Literal["yes", "no", "unsure"]:
    if valid_claims(table):
        return "yes"
    return "unsure" if None in table and len(table) >= 3 else "no"


def _value(card: Card, attribute: str) -> Value:
    return card.kind if attribute == "kind" else card.values[attribute]

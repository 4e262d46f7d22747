"""Judging a Hands Up! claim (H5-H18). `None` stands for a card that the camera is unsure of."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal, NamedTuple, TypeAlias

from rules.hands_up.cards import THEFT_KINDS, Card

Result: TypeAlias = Literal["valid", "false-alarm", "unsure"]
ClaimType: TypeAlias = Literal["theft", "catch"]
Reason: TypeAlias = Literal["ok", "not-on-table", "kinds", "power-off", "counts", "colours", "unreadable"]
Cards: TypeAlias = Sequence[Card | None]

LIGHTS_OUT = Card("lights-out")
_NUMBERS = {1: "one", 2: "two", 3: "three"}


@dataclass(frozen=True)
class Verdict:
    """A judgement with its grounds. `message` is built from the fields alone, so it can be translated."""

    result: Result
    type: ClaimType | None  # what the named kinds amount to, also when the claim fails
    reason: Reason
    claim: tuple[Card | None, ...]  # as named
    odd: int | None = None  # index in `claim` of the card at fault, or of the unsure one
    aside: int | None = None  # index in `claim` of the bonus card that was named (H18)
    eligible: tuple[Card, ...] = ()  # the open specials that a valid theft could take
    colours_count: bool = False  # power ON and no Lights Out seen (H9)

    @property
    def cards(self) -> tuple[Card | None, ...]:
        """The claim without the bonus card."""
        return tuple(card for index, card in enumerate(self.claim) if index != self.aside)

    @property
    def bonus(self) -> tuple[Card, ...]:
        """The open specials of which one goes with this claim. A catch takes none (H17)."""
        return self.eligible if (self.result, self.type) == ("valid", "theft") else ()

    @property
    def tally(self) -> tuple[tuple[Any, int], ...]:
        """The failing attribute's values, commonest first: `(("red", 2), ("blue", 1))`."""
        attribute = {"kinds": "kind", "counts": "count", "colours": "colour"}.get(self.reason)
        if attribute is None:
            return ()
        return tuple(Counter(getattr(card, attribute) for card in self.cards).most_common())

    @property
    def message(self) -> str:
        odd = None if self.odd is None else self.claim[self.odd]
        match self.reason:
            case "ok" if self.type == "catch":
                return "the camera catches the thief" + ("" if self.colours_count else " in the dark")
            case "ok":
                return "the counts and the colours fit" if self.colours_count else "the counts fit"
            case "unreadable" if self.odd is None:
                return "an unreadable card on the table could change the verdict"
            case "unreadable":
                return "check this card"
            case "not-on-table":
                twin = self.claim[: self.odd].count(odd) > 0
                return f"{odd} is not on the table" + (" that many times" if twin else "")
            case "kinds" if not self.claim:
                return "no cards were named"
            case "kinds":
                named = ", ".join(_kind_in_words(kind, times) for kind, times in self.tally)
                return f"{named}: neither a theft nor a catch"
            case "power-off":
                return "cameras catch nobody with the power off"
            case "counts":
                (usual, _), (other, _) = self.tally
                return f"two cards show {usual}, one shows {other}"
            case "colours" if self.type == "catch":
                return ", ".join(f"{card.colour} {card.kind}" for card in self.claim if card)
            case "colours":
                return ", ".join(f"{_NUMBERS[times]} {colour}" for colour, times in self.tally)


class ValidClaim(NamedTuple):
    type: ClaimType
    positions: tuple[int, ...]  # in the table, ascending


def judge(claim: Cards, table: Cards, power: bool) -> Verdict:
    """Judge the named cards against the table at the grab, which includes them (H12).

    The result is "unsure" if a named card is, or if an unsure table card could change the result.
    """
    named = tuple(claim)
    known = tuple(card for card in named if card)
    if len(known) < len(named):
        return Verdict("unsure", None, "unreadable", named, named.index(None), None, _eligible(table, power))
    open_cards = [card for card in table if card and card.playing]
    missing = _missing(known, open_cards)
    unknown = sum(card is None for card in table) - len(missing)
    if unknown < 0 or not all(card.playing for card in known):
        odd = next((index for index in missing if not known[index].playing), missing[0])
        return Verdict("false-alarm", None, "not-on-table", named, odd, None, _eligible(table, power))
    # Give the claimant the benefit of the doubt: what seems missing may be among the unsure cards.
    verdict = _judge_open(known, open_cards + [known[index] for index in missing], power)
    could_be_dark = verdict.reason == "colours" and unknown > 0
    if could_be_dark or (missing and verdict.result == "valid"):
        return replace(verdict, result="unsure", reason="unreadable", odd=None)
    return verdict


def is_complete(named: Cards, power: bool) -> bool:
    """Whether the cards named so far make a set that is final and must be judged now (H6)."""
    if sum(card is None or not card.special for card in named) >= 3:
        return True
    kinds = {card.kind if card else None for card in named}
    # Beside a camera, an unsure card is either the thief or a mistake: naming more cannot help.
    return power and "camera" in kinds and ("thief" in kinds or None in kinds)


def valid_claims(table: Cards, power: bool) -> list[ValidClaim]:
    """Every theft, then every catch, that the sure cards allow. Twins give separate claims."""
    return sorted(_search(table, power), key=lambda found: (found.type == "catch", found.positions))


def anything_left(table: Cards, power: bool) -> Literal["yes", "no", "unsure"]:
    if any(_search(table, power)):
        return "yes"
    return "unsure" if None in table else "no"


def _judge_open(claim: tuple[Card, ...], table: Cards, power: bool) -> Verdict:
    """Judge cards that all lie on the table, reporting faults in the order of H14."""
    eligible = _eligible(table, power)
    colours_count = power and LIGHTS_OUT not in table
    specials = [index for index, card in enumerate(claim) if card.special]
    with_bonus = len(claim) == 4 and len(specials) == 1 and claim[specials[0]] in eligible
    aside = specials[0] if with_bonus else None
    core = {index: card for index, card in enumerate(claim) if index != aside}
    by_kind = {card.kind: index for index, card in core.items()}

    def verdict(kind: ClaimType | None, reason: Reason, odd: int | None = None) -> Verdict:
        result: Result = "valid" if reason == "ok" else "false-alarm"
        return Verdict(result, kind, reason, claim, odd, aside, eligible, colours_count)

    if len(core) == 2 and by_kind.keys() == {"camera", "thief"}:
        if not power:
            return verdict("catch", "power-off", by_kind["camera"])
        if colours_count and claim[0].colour != claim[1].colour:
            return verdict("catch", "colours", by_kind["thief"])
        return verdict("catch", "ok")
    if len(core) != 3 or by_kind.keys() != set(THEFT_KINDS):
        return verdict(None, "kinds", _misfit(core, power))
    if (odd := _odd_one([card.count for card in core.values()])) is not None:
        return verdict("theft", "counts", list(core)[odd])
    if colours_count and (odd := _odd_one([card.colour for card in core.values()])) is not None:
        return verdict("theft", "colours", list(core)[odd])
    return verdict("theft", "ok")


def _search(table: Cards, power: bool) -> Iterator[ValidClaim]:
    # Each combination of faces is judged once, however many twins show it.
    faces: dict[str, dict[Card, list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, card in enumerate(table):
        if card:
            faces[card.kind][card].append(position)
    colours_count = power and LIGHTS_OUT not in table
    for triple in product(*(faces[kind] for kind in THEFT_KINDS)):
        if len({card.count for card in triple}) == 2:
            continue
        if colours_count and len({card.colour for card in triple}) == 2:
            continue
        for positions in product(*(faces[card.kind][card] for card in triple)):
            yield ValidClaim("theft", tuple(sorted(positions)))
    for camera, thief in product(faces["camera"], faces["thief"]):
        if power and (camera.colour == thief.colour or not colours_count):
            for positions in product(faces["camera"][camera], faces["thief"][thief]):
                yield ValidClaim("catch", tuple(sorted(positions)))


def _eligible(table: Cards, power: bool) -> tuple[Card, ...]:
    """Any special with power OFF (H15); only a Lights Out with power ON (H16)."""
    return tuple(card for card in table if card and (card == LIGHTS_OUT if power else card.special))


def _missing(claim: Sequence[Card], table: Sequence[Card]) -> list[int]:
    """The indices of named cards that the table cannot supply. Naming twins takes two."""
    left = Counter(table)
    missing = []
    for index, card in enumerate(claim):
        left[card] -= 1
        if left[card] < 0:
            missing.append(index)
    return missing


def _odd_one(values: Sequence[object]) -> int | None:
    """Of three values, the one that differs from an equal pair (H8, H9)."""
    if len(set(values)) != 2:
        return None
    return next(index for index, value in enumerate(values) if values.count(value) == 1)


def _misfit(cards: dict[int, Card], power: bool) -> int | None:
    """The first card that has no place in the claim being attempted; None if cards are only lacking."""
    kinds = {card.kind for card in cards.values()}
    catching = power and "camera" in kinds and not kinds.issuperset(THEFT_KINDS)
    wanted = {"camera", "thief"} if catching else set(THEFT_KINDS)
    for index, card in cards.items():
        if card.kind not in wanted:
            return index
        wanted.remove(card.kind)
    return None


def _kind_in_words(kind: str, times: int) -> str:
    one, many = {"thief": ("thief", "thieves"), "lights-out": ("Lights Out",) * 2}.get(
        kind, (kind, f"{kind}s")
    )
    return f"{_NUMBERS.get(times, times)} {one if times == 1 else many}"

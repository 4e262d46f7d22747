"""Judging a Hands Up! claim (H5-H18). `None` stands for a card that the camera is unsure of."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal, NamedTuple, TypeAlias

from rules.hands_up.cards import COUNTS, THEFT_KINDS, Card

Result: TypeAlias = Literal["valid", "false-alarm", "unsure"]
ClaimType: TypeAlias = Literal["theft", "catch"]
Reason: TypeAlias = Literal["ok", "not-on-table", "kinds", "power-off", "counts", "colours", "unreadable"]
Cards: TypeAlias = Sequence[Card | None]

LIGHTS_OUT = Card("lights-out")


@dataclass(frozen=True)
class Verdict:
    """A judgement with its grounds."""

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
    if len([card for card in named if card is None or not card.special]) >= 3:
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


def may_hide_a_claim(table: Cards, power: bool) -> bool:
    """Whether an unsure card could be one that completes a valid claim."""
    known = [card for card in table if card]
    unsure = len(table) - len(known)
    if unsure != 1:
        return unsure > 2 or (unsure == 2 and (power or not all(card.special for card in known)))
    colours = {*(card.colour for card in known if card.colour), "another"}
    faces = [LIGHTS_OUT, *(Card("camera", colour) for colour in colours)]
    faces += [Card(*face) for face in product(THEFT_KINDS, colours, COUNTS)]
    found = len(valid_claims(known, power))
    return any(len(valid_claims([*known, face], power)) > found for face in faces)


def _judge_open(claim: tuple[Card, ...], table: Cards, power: bool) -> Verdict:
    """Judge cards that all lie on the table, reporting faults in the order of H14."""
    eligible = _eligible(table, power)
    colours_count = _colours_count(table, power)
    specials = [index for index, card in enumerate(claim) if card.special]
    with_bonus = len(claim) == 4 and len(specials) == 1 and claim[specials[0]] in eligible
    aside = specials[0] if with_bonus else None
    core = {index: card for index, card in enumerate(claim) if index != aside}
    attempt = attempted(list(core.values()))
    reason: Reason = "ok"
    odd = None
    if attempt is None:
        reason, odd = "kinds", _misfit(core, power)
    elif fault := _fault(attempt, list(core.values()), power, colours_count):
        reason, odd = fault[0], list(core)[fault[1]]
    result: Result = "valid" if reason == "ok" else "false-alarm"
    return Verdict(result, attempt, reason, claim, odd, aside, eligible, colours_count)


def attempted(cards: Cards) -> ClaimType | None:
    """What these kinds amount to, whatever their counts and colours."""
    kinds = sorted(card.kind if card else "" for card in cards)
    if kinds == sorted(THEFT_KINDS):
        return "theft"
    return "catch" if kinds == ["camera", "thief"] else None


def _search(table: Cards, power: bool) -> Iterator[ValidClaim]:
    # Each combination of faces is judged once, however many twins show it.
    faces: dict[str, dict[Card, list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, card in enumerate(table):
        if card:
            faces[card.kind][card].append(position)
    colours_count = _colours_count(table, power)
    attempts: dict[ClaimType, Sequence[str]] = {"theft": THEFT_KINDS, "catch": ("camera", "thief")}
    for attempt, kinds in attempts.items():
        for cards in product(*(faces[kind] for kind in kinds)):
            if _fault(attempt, cards, power, colours_count) is None:
                for positions in product(*(faces[card.kind][card] for card in cards)):
                    yield ValidClaim(attempt, tuple(sorted(positions)))


def _fault(
    attempt: ClaimType, cards: Sequence[Card], power: bool, colours_count: bool
) -> tuple[Reason, int] | None:
    """What is wrong with cards of the right kinds, and the place of the card at fault (H8-H11)."""
    if attempt == "catch":
        kinds = [card.kind for card in cards]
        if not power:
            return "power-off", kinds.index("camera")
        differ = colours_count and cards[0].colour != cards[1].colour
        return ("colours", kinds.index("thief")) if differ else None
    if (odd := _odd_one([card.count for card in cards])) is not None:
        return "counts", odd
    if colours_count and (odd := _odd_one([card.colour for card in cards])) is not None:
        return "colours", odd
    return None


def _colours_count(table: Cards, power: bool) -> bool:
    return power and LIGHTS_OUT not in table


def power_shown(cards: Cards) -> bool | None:
    """The mode that a power card among these shows (H3). None without one, or with both sides in view."""
    sides = {card.kind for card in cards if card} & {"power-on", "power-off"}
    return "power-on" in sides if len(sides) == 1 else None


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

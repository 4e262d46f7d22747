"""The rules of a claim in Hands Up!, as any game of cards must give them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from rules.cards.events import Result
from rules.cards.notation import Notation
from rules.cards.rules import Cards, Rules
from rules.hands_up import claims
from rules.hands_up.cards import FACES, Card
from rules.hands_up.events import NOTATION, Claim


@dataclass(frozen=True)
class HandsUpRules(Rules):
    power: bool

    faces = FACES
    fine = 2  # cards (H19)
    has_diamond = True

    def judge(self, named: Cards, table: Cards) -> claims.Verdict:
        return claims.judge(named, table, self.power)

    @property
    def notation(self) -> Notation:
        return NOTATION

    @property
    def colour_matters(self) -> bool:
        return self.power

    def complete(self, named: Cards) -> bool:
        return claims.is_complete(named, self.power)

    def too_many(self, named: Cards) -> bool:
        """For three cards and a bonus."""
        return len(named) > 4 or len(_without_specials(named)) > 3

    def plausible(self, named: Cards) -> bool:
        with_bonus = len(named) == 4 and claims.attempted(_without_specials(named))
        return bool(claims.attempted(named) or with_bonus)

    def valid_claims(self, table: Cards) -> list[tuple[int, ...]]:
        return [claim.positions for claim in claims.valid_claims(table, self.power)]

    def may_hide_a_claim(self, table: Cards) -> bool:
        return claims.may_hide_a_claim(table, self.power)

    def anything_left(self, table: Cards) -> Literal["yes", "no", "unsure"]:
        return claims.anything_left(table, self.power)

    def judged(self, named: Sequence[int], table: Mapping[int, Card | None]) -> Claim:
        return Claim.judged(named, table, self.power)

    def without_cards(self, result: Result) -> Claim:
        return Claim(result)


def _without_specials(cards: Cards) -> Cards:
    return [card for card in cards if not (card and card.special)]

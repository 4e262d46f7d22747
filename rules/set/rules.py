"""The rules of SET, as any game of cards must give them (S2, S5)."""

from rules.cards.rules import Cards, Rules
from rules.faces import Card
from rules.set import claims
from rules.set.cards import FACES

PACK = 81  # cards (S1)


class SetRules(Rules):
    faces = FACES
    refills = True

    def judge(self, named: Cards, table: Cards) -> claims.Verdict:
        return claims.judge(named, table)

    def valid_claims(self, table: Cards) -> list[tuple[int, ...]]:
        return [claim.positions for claim in claims.valid_claims(table)]

    def plausible(self, named: Cards) -> bool:
        """A player overlooks one attribute. Eight in nine chance triples fail on two or more."""
        match named:
            case [Card() as first, Card() as second, Card() as last]:
                needed = claims.third(first, second)
                wrong = [value != needed.values[name] for name, value in last.values.items()]
                return sum(wrong) + (last.kind != needed.kind) <= 1
        return False

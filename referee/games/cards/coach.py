"""Help that never spoils by itself: hints on request, the claims that were missed, and solo times."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from models.arrays import Image
from referee.games.cards.centre.pieces import Piece
from rules.cards.rules import Rules
from rules.faces import Card

_MOST_MISSED = 24
_SHOWN = (0, 1, None)  # cards given away at the first and second asking; later, all


@dataclass(frozen=True)
class Answer:
    """The reply to "anything left?"."""

    t: float
    left: Literal["yes", "no", "unsure"]
    asked: int = 0
    shown: tuple[Piece, ...] = ()


@dataclass(frozen=True)
class Missed:
    """A valid claim that still lay there when the round or the game ended."""

    round: int
    numbers: frozenset[int]
    portraits: tuple[Image, ...]


def claims_among(pieces: Sequence[Piece], rules: Rules) -> list[tuple[Piece, ...]]:
    found = _valid_claims(tuple(piece.card for piece in pieces), rules)
    return [tuple(pieces[position] for position in positions) for positions in found]


@lru_cache(maxsize=8)  # most looks show the same cards as the one before
def _valid_claims(cards: tuple[Card | None, ...], rules: Rules) -> list[tuple[int, ...]]:
    return rules.valid_claims(cards)


class Coach:
    def __init__(self) -> None:
        self.answer: Answer | None = None
        self.missed: tuple[Missed, ...] = ()
        self.times: tuple[float, ...] = ()  # seconds from a valid claim appearing to its being claimed
        self._searching_since: float | None = None

    def ask(self, t: float, table: Sequence[Piece], rules: Rules) -> Answer:
        left = rules.anything_left([piece.card for piece in table])
        asked = min(self.answer.asked + 1 if self.answer else 1, len(_SHOWN))
        shown = claims_among(table, rules)[0][: _SHOWN[asked - 1]] if left == "yes" else ()
        self.answer = Answer(t, left, asked, shown)
        return self.answer

    def cannot_tell(self, t: float) -> Answer:
        self.answer = Answer(t, "unsure")
        return self.answer

    def table_changed(self, t: float, table: Sequence[Piece], rules: Rules) -> None:
        self.answer = None
        if rules.anything_left([piece.card for piece in table]) != "yes":
            self._searching_since = None
        elif self._searching_since is None:
            self._searching_since = t

    def round_ended(self, number: int, table: Sequence[Piece], rules: Rules) -> None:
        """Note the claims left lying. Of those that share a card, only one could have been won."""
        for pieces in claims_among(table, rules) if len(self.missed) < _MOST_MISSED else []:
            numbers = frozenset(piece.number for piece in pieces)
            if all(known.numbers.isdisjoint(numbers) for known in self.missed):
                self.missed += (Missed(number, numbers, tuple(piece.portrait() for piece in pieces)),)

    def won(self, grabbed_at: float, numbers: Sequence[int]) -> None:
        self.missed = tuple(missed for missed in self.missed if not missed.numbers <= set(numbers))
        if self._searching_since is not None:
            self.times += (max(0.0, grabbed_at - self._searching_since),)
        self._searching_since = self.answer = None

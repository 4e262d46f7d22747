"""Help that never spoils by itself: hints on request, the thefts that were missed, and solo times."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from models.arrays import Image
from referee.games.cards.centre.pieces import Piece
from rules.hands_up.claims import anything_left, valid_claims

_MOST_MISSED = 24
_SHOWN = (0, 1, 3)  # cards given away at the first, second and later askings


@dataclass(frozen=True)
class Answer:
    """The reply to "anything left?"."""

    t: float
    left: Literal["yes", "no", "unsure"]
    asked: int = 0
    shown: tuple[Piece, ...] = ()


@dataclass(frozen=True)
class Missed:
    """A valid claim that still lay there when the players flipped on."""

    round: int
    numbers: frozenset[int]
    portraits: tuple[Image, ...]


def claims_among(pieces: Sequence[Piece], power: bool) -> list[tuple[Piece, ...]]:
    found = valid_claims([piece.card for piece in pieces], power)
    return [tuple(pieces[position] for position in claim.positions) for claim in found]


class Coach:
    def __init__(self) -> None:
        self.answer: Answer | None = None
        self.missed: tuple[Missed, ...] = ()
        self.times: tuple[float, ...] = ()  # seconds from a valid claim appearing to its being claimed
        self._searching_since: float | None = None

    def ask(self, t: float, table: Sequence[Piece], power: bool) -> Answer:
        left = anything_left([piece.card for piece in table], power)
        asked = min(self.answer.asked + 1 if self.answer else 1, len(_SHOWN))
        shown = claims_among(table, power)[0][: _SHOWN[asked - 1]] if left == "yes" else ()
        self.answer = Answer(t, left, asked, shown)
        return self.answer

    def cannot_tell(self, t: float) -> Answer:
        self.answer = Answer(t, "unsure")
        return self.answer

    def table_changed(self, t: float, table: Sequence[Piece], power: bool) -> None:
        self.answer = None
        if anything_left([piece.card for piece in table], power) != "yes":
            self._searching_since = None
        elif self._searching_since is None:
            self._searching_since = t

    def round_ended(self, number: int, table: Sequence[Piece], power: bool) -> None:
        """Note the claims left lying. Of those that share a card, only one could have been won."""
        for pieces in claims_among(table, power) if len(self.missed) < _MOST_MISSED else []:
            numbers = frozenset(piece.number for piece in pieces)
            if all(known.numbers.isdisjoint(numbers) for known in self.missed):
                self.missed += (Missed(number, numbers, tuple(piece.portrait() for piece in pieces)),)

    def won(self, grabbed_at: float, numbers: Sequence[int]) -> None:
        self.missed = tuple(missed for missed in self.missed if not missed.numbers <= set(numbers))
        if self._searching_since is not None:
            self.times += (max(0.0, grabbed_at - self._searching_since),)
        self._searching_since = self.answer = None

"""Hints for one player's own phone. Each asking shows one more card of a valid claim, but never its last."""

from collections.abc import Mapping, Sequence

from referee.games.cards.centre.pieces import Piece
from referee.games.cards.coach import claims_among
from referee.play.session import PrivateHint
from rules.cards.events import Claim
from rules.cards.rules import Rules
from rules.faces import Card


class PrivateHints:
    def __init__(self) -> None:
        self.shown: Mapping[int, PrivateHint] = {}  # by seat; replaced whole
        self._claims: dict[int, tuple[int, ...]] = {}  # by seat: the numbers of the cards hinted at
        self._table: list[tuple[int, Card | None]] = []

    def ask(self, seat: int, table: Sequence[Piece], rules: Rules, blind: bool) -> list[str]:
        """Gives the cards that are shown."""
        found = [] if blind else claims_among(table, rules)
        same = next((claim for claim in found if _numbers(claim) == self._claims.get(seat)), None)
        seen = len(self.shown[seat].pictures) if same else 0
        claim = same or next(iter(found), ())
        pieces = claim[: min(seen + 1, len(claim) - 1)]
        left = "unsure" if blind else rules.anything_left([piece.card for piece in table])
        self.shown = {**self.shown, seat: PrivateHint(left, tuple(piece.portrait() for piece in pieces))}
        self._claims[seat], self._table = _numbers(claim), _lying(table)
        return [str(piece.card) for piece in pieces]

    def follow(self, table: Sequence[Piece], rules: Rules) -> None:
        """A hint goes as soon as it may no longer be true."""
        if not self.shown or _lying(table) == self._table:
            return
        self._table, valid = _lying(table), [_numbers(claim) for claim in claims_among(table, rules)]
        self._claims = {seat: numbers for seat, numbers in self._claims.items() if numbers in valid}
        self.shown = {seat: self.shown[seat] for seat in self._claims}

    def helped(self, claim: Claim) -> bool:
        """Whether it has a card that was shown to its player (H24), or to anyone while that is unknown."""
        return any(
            claim.seat in (seat, None) and set(numbers[: len(self.shown[seat].pictures)]) & set(claim.numbers)
            for seat, numbers in self._claims.items()
        )


def _numbers(claim: Sequence[Piece]) -> tuple[int, ...]:
    return tuple(piece.number for piece in claim)


def _lying(table: Sequence[Piece]) -> list[tuple[int, Card | None]]:
    return [(piece.number, piece.card) for piece in table]

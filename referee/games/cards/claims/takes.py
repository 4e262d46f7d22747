"""The cards that hands have taken from the centre, and that no verdict has dealt with yet."""

from collections.abc import Iterable
from dataclasses import dataclass

from referee.games.cards.centre.centre import Centre
from referee.games.cards.centre.pieces import Piece, Place
from referee.games.cards.centre.stays import TOGETHER
from vision.observation import State

_SETTLING = 0.4  # seconds without another card leaving


@dataclass(frozen=True)
class Take:
    pieces: list[Piece]  # in the order in which they left
    vanished: list[Piece]  # at the same time, with no hand seen at them
    covered: list[Piece]  # they have not shown since its hand came, and may be part of it
    idle: float  # seconds since the last one left

    @property
    def settled(self) -> bool:
        """Whether it is complete as far as the camera can tell."""
        return self.idle >= (TOGETHER if self.covered else _SETTLING)

    @property
    def read(self) -> list[Piece]:
        """What was never read may be the diamond, and does not spoil a whole set."""
        return [piece for piece in self.pieces if piece.reading.guess]

    @property
    def began(self) -> float:
        return min(reached_at(piece) for piece in self.pieces)


class Takes:
    """Each departure is dealt with once, so no undo or resume makes it a claim again."""

    def __init__(self, centre: Centre) -> None:
        self._centre = centre
        self._dealt: dict[int, bool] = {}  # by the card's number: whether it must go back unless it is won

    @property
    def waiting(self) -> list[Piece]:
        taken = (p for p in self._centre.at(Place.TAKEN) if p.number not in self._dealt and not p.won)
        return sorted(taken, key=lambda piece: piece.left_at)

    @property
    def go_back(self) -> list[Piece]:
        return [p for p in self._centre.at(Place.TAKEN) if self._dealt.get(p.number) and not p.won]

    def see(self) -> None:
        gone = {p.number: p for p in self._centre.pieces.values() if p.place is not Place.CENTRE}
        self._dealt = {number: owed for number, owed in self._dealt.items() if number in gone}
        self.deal_with([piece for piece in gone.values() if piece.won], go_back=True)

    def since(self, start: float, t: float) -> Take | None:
        pieces = [piece for piece in self.waiting if piece.left_at >= start]
        if not pieces:
            return None
        reached = min(map(reached_at, pieces)) - TOGETHER
        others = [piece for piece in self._centre.at(Place.CENTRE, Place.LOST) if not piece.won]
        covered = [p for p in others if p.sighting.state is State.HIDDEN and p.sighting.hidden_at > reached]
        vanished = [p for p in others if p.sighting.state is State.MISSING and p.sighting.hidden_at > reached]
        return Take(pieces, vanished, covered, t - pieces[-1].left_at)

    def deal_with(self, pieces: Iterable[Piece], go_back: bool) -> None:
        self._dealt |= {piece.number: go_back for piece in pieces if piece.place is not Place.CENTRE}

    def give_up(self, pieces: list[Piece]) -> None:
        """They made no claim."""
        self.deal_with(pieces, go_back=False)
        self._centre.release([piece.number for piece in pieces])


def reached_at(taken: Piece) -> float:
    """An arm may have lain over it long before."""
    return max(taken.sighting.hidden_at, taken.left_at - TOGETHER)

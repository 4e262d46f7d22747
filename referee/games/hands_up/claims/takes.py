"""Gathers the cards that hands take from the centre into takes."""

from dataclasses import dataclass
from itertools import pairwise

from referee.games.hands_up.centre.centre import Centre
from referee.games.hands_up.centre.pieces import Piece, Place
from vision.tracking.table import State

_SETTLING = 0.4  # seconds without another card leaving
_LONGEST_COVER = 2.5  # seconds that a take waits for the cards that its hand still hides
_ONE_GO = 2.0  # seconds between two cards that are taken in one go
_LONGEST_PAUSE = 4.0  # the same, for a take that can be fined
_SLOWEST = 6.0  # the same, for any take
_CLEARING_UP = 6  # this many cards gone at once is no claim


@dataclass(frozen=True)
class Take:
    pieces: list[Piece]  # in the order in which they left
    vanished: list[Piece]  # at the same time, with no hand seen at them
    covering: bool  # cards that its hand hid have not shown again, and may be part of it
    idle: float  # seconds since the last

    @property
    def settled(self) -> bool:
        """Whether it is complete as far as the camera can tell."""
        return self.idle >= (_LONGEST_COVER if self.covering else _SETTLING)

    @property
    def lapsed(self) -> bool:
        return self.idle > _SLOWEST or len(self.pieces) >= _CLEARING_UP

    @property
    def read(self) -> list[Piece]:
        """What was never read may be the diamond, and does not spoil a whole set."""
        return [piece for piece in self.pieces if piece.reading.guess]

    @property
    def doubtful(self) -> bool:
        """Whether it may hold a card too many or too few."""
        paused = any(b.left_at - a.left_at > _LONGEST_PAUSE for a, b in pairwise(self.pieces))
        return self.covering or paused or bool(self.vanished)

    def last_go(self) -> list[Piece]:
        read = self.read
        breaks = [i for i, (a, b) in enumerate(pairwise(read), 1) if b.left_at - a.left_at > _ONE_GO]
        return read[breaks[-1] if breaks else 0 :]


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

    def see(self, t: float) -> Take | None:
        """The take that awaits a verdict."""
        gone = {p.number: p for p in self._centre.pieces.values() if p.place is not Place.CENTRE}
        self._dealt = {number: owed for number, owed in self._dealt.items() if number in gone}
        self.deal_with([piece for piece in gone.values() if piece.won], go_back=True)
        waiting = self.waiting
        if not waiting:
            return None
        idle, reached_at = t - waiting[-1].left_at, waiting[0].sighting.hidden_at
        covering = any(
            piece.sighting.state is State.HIDDEN and piece.sighting.hidden_at > reached_at - _ONE_GO
            for piece in self._centre.at(Place.CENTRE)
        )
        vanished = [
            piece
            for piece in self._centre.at(Place.LOST)
            if piece.sighting.state is State.MISSING
            and not piece.won
            and piece.left_at > reached_at - _ONE_GO
        ]
        return Take(waiting, vanished, covering, idle)

    def deal_with(self, pieces: list[Piece], go_back: bool) -> None:
        self._dealt |= {piece.number: go_back for piece in pieces if piece.place is not Place.CENTRE}

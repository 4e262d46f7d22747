"""The cards that hands have taken from the centre, and that no verdict has dealt with yet."""

from collections.abc import Iterable
from dataclasses import dataclass

from referee.games.cards.centre.centre import Centre
from referee.games.cards.centre.pieces import Piece, Place
from referee.games.cards.centre.stays import TOGETHER
from referee.games.cards.claims.claimants import among
from referee.games.cards.claims.timing import LATE, PATIENCE
from referee.games.cards.verdicts import Verdicts
from vision.observation import State

_SETTLING = 0.4  # seconds without another card leaving
_CLEARING_UP = 6  # this many cards gone at once is no claim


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

    def claimed(self, book: Verdicts) -> list[Piece]:
        """The cards that it amounts to a claim of, by itself. Empty while it amounts to none."""
        named = self.read
        while book.too_many(named) and named[1].left_at - named[0].left_at > TOGETHER:
            named = named[1:]  # it was moved earlier, and has not been found again
        if len(named) > 1 and not book.complete(named):
            completed = [*named, *self.vanished]
            named = (
                completed
                if book.complete(completed) and book.result(completed, self.pieces) == "valid"
                else []
            )
        return named if self.settled and book.complete(named) and not book.too_many(named) else []


class Takes:
    """Each departure is dealt with once, so no undo or resume makes it a claim again."""

    def __init__(self, centre: Centre, refills: bool) -> None:
        self._centre = centre
        self._gone = (State.MISSING, State.BURIED) if refills else (State.MISSING,)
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
        while len(pieces) > 1 and _apart(*pieces[:2]):
            del pieces[0]
        if not pieces:
            return None
        reached = min(map(reached_at, pieces)) - TOGETHER
        others = [piece for piece in self._centre.at(Place.CENTRE, Place.LOST) if not piece.won]
        covered = [p for p in others if p.sighting.state is State.HIDDEN and p.sighting.hidden_at > reached]
        vanished = [p for p in others if p.sighting.state in self._gone and p.sighting.hidden_at > reached]
        return Take(pieces, vanished, covered, t - pieces[-1].left_at)

    def deal_with(self, pieces: Iterable[Piece], go_back: bool) -> None:
        self._dealt |= {piece.number: go_back for piece in pieces if piece.place is not Place.CENTRE}

    def under_way_since(self, t: float) -> float:
        """When the first card left, of a take that is going on."""
        waiting = self.waiting
        return waiting[0].left_at if waiting and t - waiting[-1].left_at < LATE else t

    def give_up_on_stale(self, t: float) -> None:
        waiting = self.waiting
        if waiting and (t - waiting[-1].left_at > PATIENCE or len(waiting) >= _CLEARING_UP):
            self.deal_with(waiting, go_back=False)
            self._centre.release([piece.number for piece in waiting])


def _apart(first: Piece, second: Piece) -> bool:
    """Whether another player took the first, well before."""
    arms, others = first.sighting.arms, second.sighting.arms
    strangers = bool(arms and others) and not any(among(arm, others) for arm in arms)
    return second.left_at - first.left_at > TOGETHER and strangers


def reached_at(taken: Piece) -> float:
    """An arm may have lain over it long before."""
    return max(taken.sighting.hidden_at, taken.left_at - TOGETHER)

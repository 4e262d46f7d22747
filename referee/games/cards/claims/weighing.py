"""Weighs all that was seen of one claim, and finds its cards by a margin.

Clicks and letters outrank a take, and a take outranks a finger.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from referee.games.cards.centre.pieces import Piece
from referee.games.cards.claims.naming import Pointing
from referee.games.cards.claims.takes import Take
from referee.games.cards.claims.timing import LATE, PAUSE
from referee.games.cards.verdicts import Verdicts
from vision.observation import State

T = TypeVar("T")
_SURE = 0.97  # the chance that a finger named just these cards, from which they are judged


@dataclass(frozen=True, eq=False)
class Evidence:
    book: Verdicts
    keyed: list[Piece]
    take: Take | None
    pointing: Pointing  # the claimant's
    pointed_at: float  # when the claimant's finger was last on a card
    held: Sequence[Piece] = ()  # the last whole claim that was taken
    musing: bool = False  # the finger may be only that, so it wins nothing by itself
    stale: bool = False  # nobody has lately owned up to this, so it fines nobody

    @property
    def taken(self) -> list[Piece]:
        return self.take.read if self.take else []

    @property
    def named(self) -> list[Piece]:
        by_hand = self.taken if self.book.complete(self.taken) else [*self.pointing.meant, *self.taken]
        return once([*self.keyed, *by_hand])

    def decided(self, vouched_for: bool, stopped: bool) -> list[Piece]:
        """The cards of the claim. Empty while there is doubt. `stopped`: the claimant has finished."""
        if self.book.complete(self.keyed):
            return self.keyed
        if valid := next(filter(self._valid, self._clear_sets()), None):
            return valid
        if self.stale or not vouched_for:
            return []
        if stopped and self._put_back:
            return list(self.held)
        if self.take:
            return self._wrong_take(self.take, stopped)
        if self.keyed:
            return self.keyed if stopped and self.book.plausible(self.keyed) else []
        # A hand that takes cards can look like one that points, until their places show empty.
        showing = any(piece.sighting.state is State.THERE for piece in self._pointed)
        return self._pointed if stopped or showing else []

    @property
    def _pointed(self) -> list[Piece]:
        meant = self.pointing.meant
        return meant if self.pointing.sure > _SURE and self.book.complete(meant) else []

    def _clear_sets(self) -> Iterable[list[Piece]]:
        """Each is all that some kinds of evidence name, so there is no choosing among cards."""
        yield once([*self.keyed, *self.taken])
        collected = {piece for piece in self.taken if piece.left_at > self.pointing.began}
        if not (self.keyed or self.musing) and collected <= set(self._pointed):
            yield self._pointed
        # While the hand may be taking one more card, nothing weaker stands in for that one.
        finished = self.take is not None and self.take.settled and not self.take.covered
        if finished and self.take and self.take.vanished:
            yield [] if self.stale else once([*self.keyed, *self.taken, *self.take.vanished])
        elif finished or (self.keyed and not self.take):
            yield self.named

    @property
    def _put_back(self) -> bool:
        """Cards that go back to the table were no valid claim in the players' own eyes either."""
        held, book = self.held, self.book
        nothing_else = not self.keyed and len(self.pointing.meant) < 2 and set(self.taken) <= set(held)
        wrong = book.plausible(held) and book.result(held) == "false-alarm"
        return nothing_else and wrong and 2 * len(self.taken) < len(held)

    def _wrong_take(self, take: Take, stopped: bool) -> list[Piece]:
        named = once([*self.keyed, *take.read])
        named = named if self.book.complete(named) else once([*named, *take.pieces])
        ready = self.book.complete(named) or (stopped and self.book.plausible(named))
        plain = take.settled and take.idle > PAUSE and not (take.covered or take.vanished)
        if self.book.result(named) == "unsure":
            plain = take.settled and (stopped or not take.covered)
        elif not self.book.plausible(named):
            plain = plain and (stopped or take.idle > LATE / 2)
        return named if ready and plain and not self.book.too_many(named) else []

    def _valid(self, named: Sequence[Piece]) -> bool:
        taken = self.take.pieces if self.take else []
        return self.book.complete(named) and self.book.result(named, taken) == "valid"


def once(things: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(things))

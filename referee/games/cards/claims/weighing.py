"""Weighs all that was seen of one claim, and finds its cards by a margin.

Clicks and letters outrank a take, and a take outranks a finger. A valid claim seldom comes about by chance,
so it needs less evidence than a false alarm does.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from referee.games.cards.centre.pieces import Piece
from referee.games.cards.claims.naming import PLAINLY, Pointing
from referee.games.cards.claims.rulebook import Rulebook
from referee.games.cards.claims.takes import Take
from referee.games.cards.claims.timing import LATE, PAUSE
from vision.hands.reaches import Arm
from vision.observation import State

_LEAD, _LEAD_TO_FINE = 1.5, 3.0  # times that the weakest of the named cards was touched more than any other
_SAVING = 2.5  # times that a touch counts against a fine, if its card would have made the claim valid


@dataclass(frozen=True, eq=False)
class Evidence:
    t: float
    book: Rulebook
    keyed: list[Piece]
    take: Take | None
    pointing: Pointing  # the claimant's
    others: Sequence[Pointing] = ()  # of arms that are not known to be the claimant's
    unbroken: bool = True  # every frame since it began showed the table
    contested: bool = False  # another points elsewhere, and nothing tells which of them has claimed
    held: Sequence[Piece] = ()  # the last whole claim that was taken
    stale: bool = False  # it was asked about, and no digit has come since that can be about it
    earlier: Sequence[Pointing] = ()  # everyone's, if this is only what came after a question

    @property
    def taken(self) -> list[Piece]:
        return self.take.read if self.take else []

    @property
    def named(self) -> list[Piece]:
        by_hand = self.taken if self.book.complete(self.taken) else [*self.pointing.meant, *self.taken]
        return once([*self.keyed, *by_hand])

    def forerunners(self, named: Sequence[Piece]) -> list[Arm | None]:
        """The other arms that pointed at these cards before the claimant's had named them all."""
        done = max(self.pointing.began(piece) for piece in self.pointing.meant if piece in named)
        same = ((one, [p for p in one.meant if p in named]) for one in (*self.others, *self.earlier))
        return [one.arm for one, cards in same if len(cards) > 1 and one.began(cards[1]) < done]

    def decided(self, vouched_for: bool, stopped: bool) -> list[Piece]:
        """The cards of the claim. Empty while there is doubt. `stopped`: the claimant has finished."""
        if self.book.complete(self.keyed):
            return self.keyed
        if valid := next(filter(self._valid, self._clear_sets(vouched_for)), None):
            return valid
        if not vouched_for:
            return []
        if stopped and self._put_back:
            return list(self.held)
        if self.take:
            return self._wrong_take(self.take, stopped)
        if self.keyed:
            return self.keyed if stopped and self.book.plausible(self.keyed) else []
        return [] if self.stale else self._wrong_pointing(stopped)

    def _clear_sets(self, vouched_for: bool) -> Iterable[list[Piece]]:
        """Each is all that some kinds of evidence name, so there is no choosing among cards."""
        yield once([*self.keyed, *self.taken])
        pointed = self.pointing.first_complete(self.book.complete)
        began = self.pointing.began(pointed[0]) if pointed else 0
        collected = (piece for piece in self.taken if piece.left_at > began)
        if pointed and not self.keyed and all(piece in self.pointing.meant for piece in collected):
            # The first complete set is final, but where nobody has plainly claimed it must be the only one.
            later, lead = (self.pointing.meant, _LEAD) if vouched_for else (pointed, _LEAD_TO_FINE)
            # A card that was only grazed on the way shows as such once the finger has rested on the others.
            weakest = self.pointing.weakest(pointed)
            plain = weakest > PLAINLY or self.t - self.pointing.last > PAUSE
            if plain and weakest > lead * self.pointing.rival(later):
                yield pointed
        # While the hand may be taking one more card, nothing weaker stands in for that one.
        finished = self.take is not None and self.take.settled and not self.take.covered
        if finished and self.take and self.take.vanished:
            yield once([*self.keyed, *self.taken, *self.take.vanished])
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
            plain = take.settled
        elif not self.book.plausible(named):
            plain = plain and (stopped or take.idle > LATE / 2)
        return named if ready and plain and not self.book.too_many(named) else []

    def _wrong_pointing(self, stopped: bool) -> list[Piece]:
        pointing, named = self.pointing, self.pointing.meant
        plausible, complete = self.book.plausible(named), self.book.complete(named)
        if not (complete or (stopped and plausible)) or self.book.too_many(named):
            return []
        if complete and any(set(other.meant) == set(named) for other in self.others):
            return named  # whoever checked it pointed at just these
        if not (self.unbroken or (plausible and complete)):
            return []
        # A stray touch and a missed one give cards of the wrong kinds more often than a player does.
        odd = not (plausible or any(piece.card is None for piece in named))
        caution = 2 if odd or not self.unbroken else 1
        if not self._plainly(named, caution):
            return []
        paused = self.t - pointing.last > caution * PAUSE
        lingers = self.t - pointing.began(named[-1]) > caution * LATE / 2
        # A hand that takes cards can look like one that points, until their places show empty.
        showing = any(piece.sighting.state is State.THERE for piece in named)
        return named if stopped or (showing and (paused or lingers)) else []

    def _plainly(self, named: list[Piece], caution: float) -> bool:
        """Whether the finger named these cards and no others, surely enough for a fine."""
        pointing = self.pointing
        valid = [set(cards) for cards in self.book.valid_claims(list(pointing.cards.values()))]
        others = set(named) - {min(named, key=lambda piece: pointing.weakest([piece]))}
        # The weakest card does not matter if none in its place would have made the claim a valid one.
        hopeless = self.book.plausible(named) and not any(others < cards for cards in valid)
        # A tap that is nearly missed and a finger that is parked afterwards make a right claim look wrong.
        saving = (pointing.stopped_on(*cards - set(named)) for cards in valid if len(cards - set(named)) == 1)
        doubt = max(pointing.rival(named), pointing.elsewhere, _SAVING * max(saving, default=0))
        parked = pointing.parked(named) and any(set(named[:-1]) < cards for cards in valid)
        times = sorted(map(pointing.began, named))
        return (
            pointing.weakest(others if hopeless else named) >= caution * PLAINLY
            and pointing.weakest(named) >= caution * _LEAD_TO_FINE * doubt
            and all(after - before < LATE for before, after in pairwise(times))
            and not (parked or self.contested or any(map(pointing.beside, named)))
        )

    def _valid(self, named: Sequence[Piece]) -> bool:
        taken = self.take.pieces if self.take else []
        return self.book.complete(named) and self.book.result(named, taken) == "valid"


def once(pieces: Iterable[Piece]) -> list[Piece]:
    return list(dict.fromkeys(pieces))

"""Who claimed, as the camera tells it: by the arm at the diamond, the arm at the cards, and the win pile."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from referee.games.hands_up.centre.centre import Centre
from referee.games.hands_up.centre.pieces import Piece, Place
from referee.games.hands_up.scorebook import Scorebook
from referee.play.events import Event
from rules.hands_up.game import Entry
from rules.hands_up.seats import SAME_SIDE, apart, near_enough
from vision.flatten import Shape
from vision.hands.reaches import distinct
from vision.tracking.table import Grab

_ONE_PILE = 0.9  # card sizes between two cards of one win pile
_TO_THE_PILE = 20.0  # seconds after a verdict
_KEPT_PILES = 40


@dataclass(frozen=True)
class Claimant:
    seat: int | None = None
    side: float | None = None  # that a digit would teach


@dataclass(frozen=True)
class _Case:
    """A verdict that the camera may yet learn more about."""

    entry: int
    grab: Grab | None
    since: float
    seat: int | None  # as the camera left it


class Claimants:
    def __init__(self, centre: Centre, book: Scorebook) -> None:
        self._centre, self._book = centre, book
        self._case: _Case | None = None
        self._piles: dict[int, Shape] = {}  # where the cards of each entry went

    def identify(self, grab: Grab | None, named: Sequence[Piece], since: float) -> Claimant:
        """In a race, the arm that goes on to name the cards is the one that carried the diamond off."""
        seats, sightings = self._book.game.seats, self._sides(named, since)
        namer, times = next(iter(distinct(sightings)), (None, 0))
        if 2 * times <= len(sightings) and sightings:
            return Claimant()
        if grab is None:
            return Claimant(seats.at(namer), namer) if times > 1 else Claimant()
        if namer is None:
            return Claimant(seats.at(grab.sides[0]), grab.sides[0]) if len(grab.sides) == 1 else Claimant()
        side, *rivals = sorted(grab.sides, key=lambda side: apart(side, namer))
        between = any(apart(rival, namer) < apart(side, namer) + SAME_SIDE for rival in rivals)
        a_rival_names = rivals and seats.at(namer) not in (None, seats.at(side))
        if between or a_rival_names or not near_enough(side, namer):
            return Claimant()
        return Claimant(seats.at(side), side)

    def by_another(self, grab: Grab | None, piece: Piece) -> bool:
        """Whether the arm that last pointed at this card cannot be the one with the diamond."""
        sides = self._sides([piece], grab.t)[-1:] if grab else []
        return bool(grab and sides and not any(near_enough(side, sides[0]) for side in grab.sides))

    def keep_watching(self, grab: Grab | None, since: float) -> None:
        """The verdict that was just written."""
        entry = self._book.game.log.last
        assert entry is not None
        self._case = _Case(entry.index, grab, since, entry.claim.seat)
        self._piles = dict([pile for pile in self._piles.items() if pile[0] < entry.index][-_KEPT_PILES:])

    def watch(self, t: float) -> list[Event]:
        """After a verdict, the arm that collects its cards and the pile that they go to say more."""
        case, entry = self._case, self._book.game.log.last
        if case is None or entry is None or entry.index != case.entry or self._book.history.to_redo:
            return []
        if not 0 <= t - entry.claim.t < _TO_THE_PILE:
            return []
        claim, pieces = entry.claim, [p for n in entry.claim.numbers if (p := self._centre.pieces.get(n))]
        owner = self._owner_of_pile(entry, pieces)
        found = Claimant(claim.seat, claim.side)
        if claim.side is None:
            found = self.identify(case.grab, pieces, case.since)
        if claim.seat != case.seat or (claim.seat is not None and not claim.seen):  # the players have spoken
            return self._book.amend(t, entry.index, replace(claim, side=found.side), joined=True)
        candidates = {claim.seat, found.seat, self._book.game.seats.at(found.side), owner} - {None}
        seat = candidates.pop() if len(candidates) == 1 else None
        self._case = None if candidates else replace(case, seat=seat)  # a contradiction is for the players
        told = replace(claim, seat=seat, side=found.side, seen=seat is not None)
        return self._book.amend(t, entry.index, told, joined=True)

    def _sides(self, pieces: Sequence[Piece], since: float) -> list[float]:
        tracks = {track for piece in pieces for track in self._centre.tracks_of(piece)}
        return [r.side for r in self._centre.table.reaches if r.track in tracks and r.t >= since]

    def _owner_of_pile(self, entry: Entry, pieces: Sequence[Piece]) -> int | None:
        piled = next((p.shape for p in pieces if p.number in entry.won and p.place is Place.ASIDE), None)
        if piled is None:
            return None
        self._piles[entry.index] = piled
        same = (
            i
            for i, other in self._piles.items()
            if math.dist(other.centre, piled.centre) < _ONE_PILE * piled.size
        )
        earlier = (self._book.game.entry(index) for index in same if index != entry.index)
        owners = {other.claim.seat for other in earlier if other} - {None}
        return owners.pop() if len(owners) == 1 else None

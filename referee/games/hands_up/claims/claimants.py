"""Who claimed, as the camera tells it: by the arm at the diamond, the arm at the cards, and the win pile."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from referee.games.hands_up.centre.centre import Centre
from referee.games.hands_up.centre.pieces import Piece, Place
from referee.games.hands_up.scorebook import Scorebook
from referee.play.events import Event
from rules.hands_up.game import Entry
from rules.hands_up.seats import apart, near_enough
from vision.flatten import Shape
from vision.hands.reaches import Arm, distinct
from vision.tracking.table import Grab

_ONE_PILE = 0.9  # card sizes between two cards of one win pile
_TO_THE_PILE = 20.0  # seconds after a verdict
_KEPT_PILES = 40
_SAME_SLEEVE = 0.22  # in logarithms
_WIDEST_SHOULDERS = 60.0  # degrees between two arms in the same sleeves that are of one player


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
        seats, sightings = self._book.game.seats, self._arms(named, since)
        namer, times = next(iter(distinct(sightings)), (None, 0))
        if times < 2 or 2 * times <= len(sightings):
            namer = None
        if grab and (arm := _clear_carrier(grab, sightings)):
            return Claimant(seats.at(arm.side), arm.side)
        if namer is None or grab:  # the winner of a race may have gone unseen, but a digit can still teach
            return Claimant(None, namer.side if namer else None)
        # Without a grab, this may be a neighbour's other arm.
        within_reach = {seat for seat, side in seats.known if near_enough(side, namer.side)}
        return Claimant(seats.at(namer.side) if len(within_reach) == 1 else None, namer.side)

    def by_another(self, grab: Grab | None, piece: Piece) -> bool:
        """Whether the arm that last pointed at this card cannot be the one with the diamond."""
        arms = self._arms([piece], grab.t) if grab else []
        return bool(grab and arms and not any(_of_one_player(arm, arms[-1]) for arm in grab.arms))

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
        # Cards that were not won are anyone's, so the next arm at them says nothing.
        if not entry.won or not 0 <= t - entry.claim.t < _TO_THE_PILE:
            return []
        claim, pieces = entry.claim, [p for n in entry.claim.numbers if (p := self._centre.pieces.get(n))]
        owner = self._owner_of_pile(entry, pieces)
        found = Claimant(claim.seat, claim.side)
        if claim.side is None:
            found = self.identify(case.grab, pieces, case.since)
        if claim.seat != case.seat or (claim.seat is not None and not claim.seen):  # the players have spoken
            return self._book.amend(t, entry.index, replace(claim, side=found.side), joined=True)
        candidates = {claim.seat, found.seat, owner} - {None}
        contradiction = len(candidates) > 1
        seat = None if contradiction else next(iter(candidates), None)
        self._case = None if contradiction else replace(case, seat=seat)
        told = replace(claim, seat=seat, side=found.side, seen=seat is not None)
        return self._book.amend(t, entry.index, told, joined=True)

    def _arms(self, pieces: Sequence[Piece], since: float) -> list[Arm]:
        tracks = {track for piece in pieces for track in self._centre.tracks_of(piece)}
        return [r.arm for r in self._centre.table.reaches if r.track in tracks and r.t >= since]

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


def _of_one_player(arm: Arm, other: Arm) -> bool:
    wide_apart = apart(arm.side, other.side) < _WIDEST_SHOULDERS and arm.unlike(other) < _SAME_SLEEVE
    return near_enough(arm.side, other.side) or wide_apart


def _clear_carrier(grab: Grab, sightings: list[Arm]) -> Arm | None:
    votes = [_carrier(grab, namer) for namer in sightings] or [_carrier(grab, None)]
    arm = max(filter(None, votes), key=votes.count, default=None)
    times, against = votes.count(arm), len(votes) - votes.count(arm) - votes.count(None)
    return arm if 2 * times >= len(votes) and times > 2 * against else None


def _carrier(grab: Grab, namer: Arm | None) -> Arm | None:
    """In a race, the player who goes on to name the cards is the one who carried the diamond off."""
    arms = [arm for arm in grab.arms if namer is None or _of_one_player(arm, namer)]
    if namer is None or len(arms) < 2:
        return arms[0] if len(arms) == 1 else None
    likest, second, *_ = sorted(arms, key=namer.unlike)
    return likest if namer.unlike(second) > 1.5 * namer.unlike(likest) + _SAME_SLEEVE / 2 else None

"""Who claimed, as the camera tells it: by the arm at the diamond, the arm at the cards, and the win pile."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from referee.games.hands_up.centre.centre import Centre
from referee.games.hands_up.centre.pieces import Piece, Place
from referee.games.hands_up.scorebook import Scorebook
from referee.play.events import Event
from rules.hands_up.game import Entry
from rules.hands_up.seats import SAME_SIDE, apart, near_enough
from vision.flatten import Shape
from vision.hands.reaches import Arm, distinct
from vision.tracking.table import Grab

T = TypeVar("T")

_ONE_PILE = 0.9  # card sizes between two cards of one win pile
_TO_THE_PILE = 20.0  # seconds after a verdict
_KEPT = 40  # verdicts whose piles and arms are remembered
_MEANWHILE = 1.5  # seconds between a digit and the naming that it goes with
_SAME_SLEEVE = 0.22  # in logarithms
_WIDEST_SHOULDERS = 60.0  # degrees between two arms in the same sleeves that are of one player


@dataclass(frozen=True)
class Claimant:
    seat: int | None = None
    arm: Arm | None = None  # that a digit would teach

    @property
    def side(self) -> float | None:
        return self.arm.side if self.arm else None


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
        self._sleeves: dict[int, Arm] = {}  # the claimant's, by entry
        self._suspects: dict[int, list[Arm]] = {}  # by entry: the arms at a claim whose own was not clear

    def identify(self, grab: Grab | None, named: Sequence[Piece], since: float) -> Claimant:
        seats, sightings = self._book.game.seats, self._arms(named, since)
        namer, times = next(iter(distinct(sightings)), (None, 0))
        if times < 2 or 2 * times <= len(sightings):
            namer = None
        if grab and (arm := _clear_carrier(grab, sightings)):
            return Claimant(self._seat_of(arm), arm)
        if namer is None or grab:  # the winner of a race may have gone unseen, but a digit can still teach
            return Claimant(None, namer)
        # Without a grab, this may be a neighbour's other arm.
        within_reach = {seat for seat, side in seats.known if near_enough(side, namer.side)}
        return Claimant(seats.at(namer.side) if len(within_reach) == 1 else self._by_sleeve(namer), namer)

    def digit_was_anothers(self, pressed: float, since: float, arm: Arm | None) -> bool:
        """It came before this claim, while another arm named cards that got no verdict."""
        if arm is None or pressed >= since:
            return False
        unwon = [piece for piece in self._centre.pieces.values() if not piece.won]
        return _of_others(arm, self._arms(unwon, pressed - _MEANWHILE, min(pressed + _MEANWHILE, since)))

    def by_another(self, grab: Grab | None, piece: Piece, named: Sequence[Piece]) -> bool:
        """Whether the arm that last pointed at this card is not the grabber's, nor at the `named` ones."""
        if grab is None or not (arms := self._arms([piece], grab.t)):
            return False
        again = any(apart(arms[-1].side, arm.side) < 2 * SAME_SIDE for arm in self._arms(named, grab.t))
        return not again and _of_others(arms[-1], grab.arms)

    def not_by(self, entry: Entry, taken: Sequence[Piece]) -> bool:
        """Whether these cards left with another arm than the one that made this claim."""
        own = self._sleeves.get(entry.index)
        return own is not None and _of_others(own, self._arms(taken, entry.claim.t))

    def keep_watching(self, grab: Grab | None, since: float, arm: Arm | None) -> None:
        """The verdict that was just written."""
        entry = self._book.game.log.last
        assert entry is not None
        self._case = _Case(entry.index, grab, since, entry.claim.seat)
        self._piles, self._sleeves = _before(entry, self._piles), _before(entry, self._sleeves)
        self._sleeves |= {entry.index: arm} if arm else {}
        pieces = self._centre.numbered(entry.claim.numbers)
        suspects = [*(grab.arms if grab else ()), *self._arms(pieces, since)]
        self._suspects = _before(entry, self._suspects) | ({} if arm else {entry.index: suspects})

    def watch(self, t: float) -> list[Event]:
        """After a verdict, the arm that collects its cards and the pile that they go to say more."""
        case, entry = self._case, self._book.game.log.last
        if case is None or entry is None or entry.index != case.entry or self._book.history.to_redo:
            return []
        # Cards that were not won are anyone's, so the next arm at them says nothing.
        if not entry.won or not 0 <= t - entry.claim.t < _TO_THE_PILE:
            return []
        claim, pieces = entry.claim, self._centre.numbered(entry.claim.numbers)
        owner = self._owner_of_pile(entry, pieces)
        won = pieces + self._centre.numbered(number for number in entry.won if number not in claim.numbers)
        found = self.identify(case.grab, won, case.since) if claim.side is None else Claimant(claim.seat)
        side = found.side if claim.side is None else claim.side
        self._sleeves |= {entry.index: found.arm} if found.arm else {}
        if claim.seat != case.seat or (claim.seat is not None and not claim.seen):  # the players have spoken
            return self._book.amend(t, entry.index, replace(claim, side=side), joined=True)
        candidates = {claim.seat, found.seat, owner} - {None}
        contradiction = len(candidates) > 1
        seat = None if contradiction else next(iter(candidates), None)
        self._case = None if contradiction else replace(case, seat=seat)
        told = replace(claim, seat=seat, side=side, seen=seat is not None)
        return self._book.amend(t, entry.index, told, joined=True)

    def _seat_of(self, arm: Arm) -> int | None:
        ways = (lambda own: self._book.game.seats.at(own.side), self._by_sleeve, self._by_exclusion)
        return next((seat for way in ways if (seat := way(arm)) is not None), None)

    def _by_exclusion(self, arm: Arm) -> int | None:
        """The one seat whose digit came with no clear arm, if this arm was there and is nobody else's."""
        game = self._book.game
        unknown = [seat for seat in range(len(game.players)) if game.seats.side_of(seat) is None]
        if len(unknown) != 1 or any(near_enough(side, arm.side) for _, side in game.seats.known):
            return None
        claims = (
            (entry.claim, arms) for index, arms in self._suspects.items() if (entry := game.entry(index))
        )
        there = (
            other for claim, arms in claims if claim.seat == unknown[0] and not claim.seen for other in arms
        )
        return unknown[0] if any(apart(other.side, arm.side) < SAME_SIDE for other in there) else None

    def _by_sleeve(self, arm: Arm) -> int | None:
        """Where the side leaves a doubt. Sleeves are known from the claims that a digit confirmed."""
        game = self._book.game
        near = {seat for seat, side in game.seats.known if near_enough(side, arm.side)}
        claims = ((entry.claim, own) for index, own in self._sleeves.items() if (entry := game.entry(index)))
        sleeves = {claim.seat: own for claim, own in claims if claim.seat in near and not claim.seen}
        if not near or len(sleeves) != len(near) or not (game.seats.complete or arm.sleeved):
            return None  # it may be someone whose sleeve is not known yet
        likest = _likest(arm, list(sleeves.values()))
        owners = (seat for seat, own in sleeves.items() if own is likest and arm.unlike(own) < _SAME_SLEEVE)
        return next(owners, None)

    def _arms(self, pieces: Sequence[Piece], since: float, until: float = math.inf) -> list[Arm]:
        tracks = {track for piece in pieces for track in self._centre.tracks_of(piece)}
        return [r.arm for r in self._centre.table.reaches if r.track in tracks and since <= r.t < until]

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


def _of_others(arm: Arm, seen: Sequence[Arm]) -> bool:
    """Arms were seen, and none of them is this player's."""
    return bool(seen) and not any(_of_one_player(arm, other) for other in seen)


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
    within_reach = [arm for arm in arms if near_enough(arm.side, namer.side)]
    same_arm = len(within_reach) == 1 and apart(within_reach[0].side, namer.side) < SAME_SIDE
    likest = _likest(namer, arms)
    if same_arm:  # arms that cross in a race show each other's sleeves, so then the two may disagree
        return within_reach[0] if likest in (None, within_reach[0]) else None
    return likest


def _likest(arm: Arm, others: list[Arm]) -> Arm | None:
    """In skin and sleeve, and by a clear lead."""
    likest, *rest = sorted(others, key=arm.unlike)
    clear = 1.5 * arm.unlike(likest) + _SAME_SLEEVE / 2
    return likest if all(arm.unlike(other) > clear for other in rest) else None


def _before(entry: Entry, remembered: dict[int, T]) -> dict[int, T]:
    """After an undo, later numbers are given out again."""
    return dict([pair for pair in remembered.items() if pair[0] < entry.index][-_KEPT:])

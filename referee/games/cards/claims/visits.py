"""A visit is one arm's stay over the table: where it came from, and on which cards its tip stopped.

Nothing is decided here. Each look at a tip on a card counts for something, and for more if the tip rests.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from models.arrays import Points
from referee.games.cards.centre.ground import Ground
from referee.games.cards.centre.pieces import Piece
from referee.games.cards.centre.stays import REMEMBERED
from referee.games.cards.claims.timing import PAUSE
from rules.seats import SAME_SIDE, apart
from vision.hands.reaches import Arm, distinct
from vision.observation import UNSEEN, Hand, Observation

_REACH, _QUICKEST = 1.0, 30.0  # card sizes that a tip may jump, and more for each second
_AMONG = 3.5  # card sizes from a card
_STAYS = 0.4  # card sizes by which a resting tip may seem to move
_AT_REST = 3.0  # card sizes a second; a tip that passes by is much quicker
_IN_PASSING, _UNKNOWN, _TURNING = 0.06, 0.25, 0.6  # what a look at a moving tip is worth, against one at rest
_WELL_ON, _RIM = 0.75, 1.2  # from a card's middle, where 1 is its edge
_OPEN_HAND, _A_FINGER = 0.2, 0.85  # the model's opinions between which a tip counts in part


@dataclass(eq=False)
class Stop:
    """A tip's time on one card. Its amounts are seconds' worth of a tip at rest."""

    number: int
    visit: "Visit"
    began: float
    ended: float
    found_at: float  # when its tip last came into sight
    arm: Arm | None = None  # its side is on the table
    goes_on: bool = True
    near: float = 0.0
    on: float = 0.0  # the part of that for which it was well on the card
    finger: float = 0.0  # the part of that for which it looked like a pointing finger

    def add(self, seconds: float, on: float, pointing: float) -> None:
        self.near += seconds
        self.on += seconds * on
        self.finger += seconds * on * pointing


@dataclass(eq=False)
class Visit:
    began: float
    ended: float
    hand: Hand
    found_at: float
    arms: deque[Arm] = field(default_factory=lambda: deque(maxlen=12))  # as seen when alone
    stops: list[Stop] = field(default_factory=list)
    # Where it was before the last look, if that showed it moving on a card; and how that look counted.
    moving: tuple[Points, Stop, float, float, float] | None = None


class Visits:
    def __init__(self) -> None:
        self.stops: list[Stop] = []  # in the order in which they began
        self.step = 0.0  # the usual time between two looks at a hand
        self._visits: list[Visit] = []
        self._seen = Observation()

    def see(self, seen: Observation, cards: Sequence[Piece], ground: Ground) -> None:
        before, self._seen = self._seen, seen
        for stop in (stop for visit in self._visits for stop in visit.stops):
            stop.goes_on = False
        if not (seen.hands and cards and seen.usable) or seen.t <= before.t:
            return
        self.stops = [stop for stop in self.stops if seen.t - stop.ended < REMEMBERED]
        self._visits = [visit for visit in self._visits if seen.t - visit.ended < UNSEEN]
        step, size = min(seen.t - before.t, UNSEEN / 2), cards[0].shape.size
        self.step += (step - self.step) / 4
        # Hands that rest far from the cards are most of the hands.
        middles = [card.shape.centre.tolist() for card in cards]
        ways = {
            hand: [math.dist(tip, at) for at in middles] for hand in seen.hands for tip in [hand.tip.tolist()]
        }
        near = {
            replace(hand, arms=tuple(map(ground.arm, hand.arms))): cards[way.index(min(way))]
            for hand, way in ways.items()
            if min(way) < _AMONG * size
        }
        for hand, visit in self._followed(seen.t, list(near), size).items():
            _look_back(visit, hand.tip, size)
            visit.found_at = seen.t if seen.t - visit.ended > UNSEEN / 2 else visit.found_at
            visit.arms += hand.arms * (len(hand.arms) == 1)
            self._touch(seen.t, step, hand, visit, near[hand])
            visit.ended, visit.hand = seen.t, hand

    def _followed(self, t: float, hands: list[Hand], size: float) -> dict[Hand, Visit]:
        """The nearest tips with the likest arms are matched first."""
        pairs = [(_unlike(t, hand, visit, size), hand, visit) for hand in hands for visit in self._visits]
        followed: dict[Hand, Visit] = {}
        for cost, hand, visit in sorted(pairs, key=lambda pair: pair[0]):
            if cost < 2 and hand not in followed and visit not in followed.values():
                followed[hand] = visit
        new = {hand: Visit(t, t, hand, t) for hand in hands if hand not in followed}
        self._visits += new.values()
        return followed | new

    def _touch(self, t: float, step: float, hand: Hand, visit: Visit, card: Piece) -> None:
        visit.stops = [stop for stop in visit.stops if t - stop.ended < PAUSE or stop.arm is None]
        if on := _between(card.shape.reach(hand.tip), _RIM, _WELL_ON):
            way, gap = math.dist(hand.tip, visit.hand.tip) / card.shape.size, t - visit.ended
            resting = max(1 - way / gap / _AT_REST, 0) if gap and way < _STAYS else 0
            # A finger that is found where it was lost has stayed. An open hand may have been anywhere.
            rested = resting * (gap * _finger(visit.hand) if visit.found_at == t else step)
            open_since = min(t - UNSEEN / 2, visit.ended if rested else t)
            stop = next((s for s in visit.stops if s.number == card.number and s.ended >= open_since), None)
            if stop is None:
                visit.stops.append(stop := Stop(card.number, visit, t, t, visit.found_at))
                self.stops.append(stop)
            pointing, stop.ended, stop.goes_on = _finger(hand), t, True
            stop.add(step * _UNKNOWN + rested, on, pointing)
            visit.moving = (visit.hand.tip, stop, step, on, pointing) if gap and not rested else None
        if visit.arms and (open_stops := [s for s in visit.stops if s.ended == t or s.arm is None]):
            arm = distinct(visit.arms)[0][0]
            for stop in open_stops:
                stop.arm = arm


def _unlike(t: float, hand: Hand, visit: Visit, size: float) -> float:
    moved = math.dist(hand.tip, visit.hand.tip) / size
    way = moved / (_REACH + _QUICKEST * (t - visit.ended))
    way += abs(hand.pointing - visit.hand.pointing) * (moved > _STAYS)
    if not (hand.arms and visit.arms):
        return 2 * way + 0.5
    return way + min(apart(arm.side, visit.arms[-1].side) for arm in hand.arms) / SAME_SIDE


def _look_back(visit: Visit, tip: Points, size: float) -> None:
    """Few frames show no rest, but a tip that only passes a card lies in line with where it was and goes."""
    if visit.moving:
        (came_from, stop, step, on, pointing), visit.moving = visit.moving, None
        there, further = math.dist(came_from, visit.hand.tip), math.dist(visit.hand.tip, tip)
        detour = _between((there + further - math.dist(came_from, tip)) / size, 0.05, 0.6)
        stays = _between(further / size, _STAYS, _STAYS / 2)
        had_time = _between((there + further) / size / (2 * step), 2 * _AT_REST, _AT_REST)  # for a tap
        worth = max(_IN_PASSING + (_TURNING - _IN_PASSING) * detour, _UNKNOWN * max(stays, had_time))
        stop.add(step * (worth - _UNKNOWN), on, pointing)


def _finger(hand: Hand) -> float:
    return _between(hand.pointing, _OPEN_HAND, _A_FINGER)


def _between(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0.0), 1.0)

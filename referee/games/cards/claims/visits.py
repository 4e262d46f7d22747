"""A visit is one arm's stay over the table: where it came from, and how strongly it pointed at each card.

Nothing is decided here. Each look at a tip on a card counts for something, and for more if the tip stops.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from models.arrays import Points
from referee.games.cards.centre.ground import Ground
from referee.games.cards.centre.pieces import Piece
from referee.games.cards.centre.stays import REMEMBERED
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


@dataclass(frozen=True)
class Touch:
    """One look at a tip on a card."""

    t: float
    number: int
    seconds: float  # that this look stands for
    on: float  # 1 if the tip is well on the card, and 0 beside it
    stop: float  # how much it looks as if the tip stopped here; 1 at rest
    pointing: float  # 0-1

    @property
    def weight(self) -> float:
        return self.seconds * self.on * self.stop


@dataclass(eq=False)
class Visit:
    last: float
    tip: Points  # in the picture
    pointing: float
    came_from: Points | None = None  # where it was at the look before
    arms: list[tuple[float, Arm]] = field(default_factory=list)  # as seen when alone; sides are on the table
    touches: list[Touch] = field(default_factory=list)

    def arm(self, since: float) -> Arm | None:
        """As it looked most often while it touched cards, or else at all."""
        times = {touch.t for touch in self.touches if touch.t >= since}
        arms = [arm for t, arm in self.arms if t in times] or [arm for _, arm in self.arms]
        return _typical(tuple(arms[:: 1 + len(arms) // 12])) if arms else None


class Visits:
    def __init__(self) -> None:
        self.all: list[Visit] = []
        self.step = 0.0  # the usual time between two looks at a hand
        self._seen = Observation()

    def see(self, seen: Observation, cards: Sequence[Piece], ground: Ground) -> None:
        before, self._seen = self._seen, seen
        self.all = [visit for visit in self.all if seen.t - visit.last < REMEMBERED]
        if not seen.hands or not seen.usable or seen.t <= before.t:
            return
        step = min(seen.t - before.t, UNSEEN / 2)
        self.step += (step - self.step) / 4
        size = cards[0].shape.size if cards else seen.size[1] / 8
        # Hands that rest far from the cards are most of the hands.
        near = (h for h in seen.hands if any(math.dist(h.tip, c.shape.centre) < _AMONG * size for c in cards))
        hands = [replace(hand, arms=tuple(map(ground.arm, hand.arms))) for hand in near]
        for hand, visit in self._followed(seen.t, hands, size):
            visit.arms += [(seen.t, hand.arms[0])] if len(hand.arms) == 1 else []
            _look_back(visit, hand.tip, size)
            if touch := _touch(seen.t, step, hand, visit, cards):
                visit.touches.append(touch)
            visit.came_from = visit.tip if visit.last < seen.t else None
            visit.last, visit.tip, visit.pointing = seen.t, hand.tip, hand.pointing
            del visit.arms[:-300], visit.touches[:-300]

    def _followed(self, t: float, hands: list[Hand], size: float) -> list[tuple[Hand, Visit]]:
        """The nearest tips with the likest arms are matched first."""
        going_on = [visit for visit in self.all if t - visit.last < UNSEEN]
        pairs = [(_unlike(t, hand, visit, size), hand, visit) for hand in hands for visit in going_on]
        followed: dict[Hand, Visit] = {}
        for cost, hand, visit in sorted(pairs, key=lambda pair: pair[0]):
            if cost < 2 and hand not in followed and visit not in followed.values():
                followed[hand] = visit
        new = {hand: Visit(t, hand.tip, hand.pointing) for hand in hands if hand not in followed}
        self.all += new.values()
        return list((followed | new).items())


@lru_cache(maxsize=64)
def _typical(arms: tuple[Arm, ...]) -> Arm:
    return distinct(arms)[0][0]


def _unlike(t: float, hand: Hand, visit: Visit, size: float) -> float:
    way = math.dist(hand.tip, visit.tip) / size / (_REACH + _QUICKEST * (t - visit.last))
    way += abs(hand.pointing - visit.pointing) * (math.dist(hand.tip, visit.tip) > _STAYS * size)
    if not (hand.arms and visit.arms):
        return 2 * way + 0.5
    return way + min(apart(arm.side, visit.arms[-1][1].side) for arm in hand.arms) / SAME_SIDE


def _touch(t: float, step: float, hand: Hand, visit: Visit, cards: Sequence[Piece]) -> Touch | None:
    near = [
        (card.shape.reach(hand.tip), card)
        for card in cards
        if math.dist(card.shape.centre, hand.tip) < 2 * card.shape.size
    ]
    reach, card = min(near, key=lambda pair: pair[0], default=(_RIM, None))
    if card is None or reach >= _RIM:
        return None
    speed = (
        math.dist(hand.tip, visit.tip) / card.shape.size / (t - visit.last) if t > visit.last else math.inf
    )
    resting = max(1 - speed / _AT_REST, 0) * (math.dist(hand.tip, visit.tip) < _STAYS * card.shape.size)
    on, pointing = _between(reach, _RIM, _WELL_ON), _between(hand.pointing, _OPEN_HAND, _A_FINGER)
    return Touch(t, card.number, step, on, _UNKNOWN + resting, pointing)


def _look_back(visit: Visit, tip: Points, size: float) -> None:
    """Few frames show no rest, but a tip that only passes a card lies in line with where it was and goes."""
    touch = visit.touches[-1] if visit.touches else None
    if touch and touch.t == visit.last and touch.stop == _UNKNOWN and visit.came_from is not None:
        there, on = math.dist(visit.came_from, visit.tip), math.dist(visit.tip, tip)
        detour = (there + on - math.dist(visit.came_from, tip)) / size
        stays = _between(on / size, _STAYS, _STAYS / 2)
        stop = _IN_PASSING + (_TURNING - _IN_PASSING) * _between(detour, 0.05, 0.6)
        visit.touches[-1] = replace(touch, stop=max(stop, _UNKNOWN * stays))


def _between(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0.0), 1.0)

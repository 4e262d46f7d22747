"""Asks each player in turn to wave, to learn where they sit."""

import math

import numpy as np

from referee.games.cards.centre.ground import Ground
from referee.games.cards.claims.timing import LATE
from rules.seats import SAME_SIDE, apart
from vision.hands.reaches import Arm, distinct
from vision.observation import Hand, Observation

_LOOKS = 6  # that make a wave: about a second
_MOSTLY = 0.7  # of the looks must be of one arm
_THE_MIDDLE, _MOVES = 0.4, 0.008  # of the picture's shorter side


class Waving:
    def __init__(self, players: int) -> None:
        self.seat: int | None = None  # who is asked
        self._players = players
        self._taken: list[float] = []
        self._looks: list[tuple[float, Arm]] = []  # with their times
        self._hands: tuple[Hand, ...] = ()
        self._started = 0.0

    @property
    def progress(self) -> float:
        return len(self._looks) / _LOOKS

    def start(self, t: float) -> None:
        self.seat, self._taken, self._looks, self._started = 0, [], [], t

    def play_began(self, t: float) -> None:
        """The players go on without it, unless this is only what lay there already."""
        if t - self._started > LATE:
            self.stop()

    def stop(self) -> None:
        self.seat = None

    def skip(self) -> None:
        self._looks = []
        self.seat = self.seat + 1 if self.seat is not None and self.seat + 1 < self._players else None

    def see(self, seen: Observation, ground: Ground) -> tuple[int, float] | None:
        """Gives a seat and its side, once that player has waved."""
        if (seat := self.seat) is None:
            return None
        arms, self._hands = [ground.arm(arm) for arm in self._waving(seen)], seen.hands
        new = [arm for arm in arms if all(apart(arm.side, other) > 1.5 * SAME_SIDE for other in self._taken)]
        self._looks = [look for look in self._looks if seen.t - look[0] < LATE] + [
            (seen.t, arm) for arm in new
        ]
        if not new:
            return None
        usual, looks = distinct(arm for _, arm in self._looks)[0]
        if looks < max(_LOOKS, _MOSTLY * len(self._looks)):
            return None
        self._taken.append(usual.side)
        self.skip()
        return seat, usual.side

    def _waving(self, seen: Observation) -> list[Arm]:
        middle, short = np.array(seen.size) / 2, min(seen.size)
        near = (hand for hand in seen.hands if math.dist(hand.tip, middle) < _THE_MIDDLE * short)
        moving = (
            hand for hand in near if all(math.dist(hand.tip, old.tip) > _MOVES * short for old in self._hands)
        )
        return [hand.arms[0] for hand in moving if len(hand.arms) == 1]

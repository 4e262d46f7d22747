"""Where hands and things are at any moment. Positions are on the table, in card sizes."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models.arrays import Points
from models.synthetic.arms import Pose
from models.synthetic.paint import Rng
from rules.hands_up.cards import Card

# In hand lengths behind the fingertips: where a hand touches the table, and where it keeps the diamond.
_TOUCH = {"point": 0.0, "flat": 0.12, "fist": 0.3}
_PALM = {"point": 0.62, "flat": 0.62, "fist": 0.3}


def unit(way: Points) -> Points:
    return np.asarray(way / max(math.hypot(*way), 1e-9))


def across(way: Points) -> Points:
    return np.array([way[1], -way[0]])


class _Stop(NamedTuple):
    t: float
    at: Points
    pose: Pose
    bend: Points | None = None  # how far the middle of the way here lies off the straight line


class Posture(NamedTuple):
    touch: Points
    tip: Points
    palm: Points
    pose: Pose


class Hand:
    """It does one thing after another: an order that comes too early waits until the hand is free."""

    def __init__(self, rng: Rng, home: Points, shoulder: Points, size: float, tempo: float) -> None:
        self._rng, self.home, self.shoulder, self.size, self._tempo = rng, home, shoulder, size, tempo
        self._stops = [_Stop(0.0, home, "flat")]
        self._sway = rng.uniform(0.6, 2.2, 2), rng.uniform(0, 7, 2)
        self.outings: list[tuple[float, float]] = []  # when it left home, and when it was back

    @property
    def place(self) -> Points:
        """Where it will be after all that has been ordered."""
        return self._stops[-1].at

    @property
    def out(self) -> bool:
        return self.place is not self.home

    def go(self, t: float, to: Points, pose: Pose, slowness: float = 1.0, via: Points | None = None) -> float:
        """Sets off at `t`, and gives the time of arrival. It passes `via` without resting."""
        legs = [self.place, to] if via is None else [self.place, via, to]
        seconds = sum(map(self._seconds, legs, legs[1:])) * (1.0 if via is None else 0.8)
        return self._move(t, seconds * slowness, to, pose, via)

    def arrive(self, t: float, to: Points, pose: Pose) -> float:
        """Sets off in time to be there at `t`, if it is free by then."""
        seconds = self._seconds(self.place, to)
        return self._move(t - seconds, seconds, to, pose, None)

    def stay(self, seconds: float, pose: Pose | None = None) -> float:
        last = self._stops[-1]
        self._stops.append(_Stop(last.t + seconds, last.at, pose or last.pose))
        return last.t + seconds

    def go_home(self, t: float, pose: Pose = "flat") -> float:
        return self.go(t, self.home, pose) if self.out else t

    def out_since(self, t: float) -> float:
        return next((left for left, back in self.outings if left <= t < back), -math.inf)

    def at(self, t: float) -> Posture:
        index = bisect_right(self._stops, t, key=lambda stop: stop.t)
        last, coming = self._stops[max(index - 1, 0)], self._stops[min(index, len(self._stops) - 1)]
        part = 0.0 if last is coming else (t - last.t) / (coming.t - last.t)
        done = part**3 * (10 - 15 * part + 6 * part**2)  # People reach with the least jerk.
        touch = last.at + (coming.at - last.at) * done
        if coming.bend is not None:
            touch = touch + coming.bend * 4 * done * (1 - done)
        speeds, phases = self._sway
        forward = unit(touch - self.shoulder) * self.size
        ahead, behind = (by[last.pose] * (1 - done) + by[coming.pose] * done for by in (_TOUCH, _PALM))
        tip = touch + forward * ahead
        pose = coming.pose if part > 0.4 else last.pose
        return Posture(touch, tip + 0.03 * np.sin(speeds * t + phases), tip - forward * behind, pose)

    def _seconds(self, start: Points, end: Points) -> float:
        return (0.12 + 0.15 * math.sqrt(math.dist(start, end))) / self._tempo * self._rng.uniform(0.85, 1.2)

    def _move(self, t: float, seconds: float, to: Points, pose: Pose, via: Points | None) -> float:
        start = self.stay(max(t - self._stops[-1].t, 0))
        left = self.outings.pop()[0] if self.out else start
        self.outings.append((left, start + seconds if to is self.home else math.inf))
        bow = across(to - self.place) * self._rng.normal(0, 0.05)
        self._stops.append(
            _Stop(start + seconds, to, pose, bow if via is None else via - (self.place + to) / 2)
        )
        return start + seconds


@dataclass(frozen=True, eq=False)
class State:
    """From `since` on, a thing lies `at` a place, or is that far from the touch of the hand that has it."""

    since: float
    at: Points
    angle: float
    hand: Hand | None = None
    face_up: bool = True
    central: bool = False
    pushed: bool = False  # the diamond is at a fingertip, and not in the palm


class Thing:
    """A card, or with no card the diamond. It is nowhere before its first state and after `gone`."""

    def __init__(self, card: Card | None, first: State) -> None:
        self.card, self.states, self.gone = card, [first], math.inf

    @property
    def last(self) -> State:
        return self.states[-1]

    def state(self, t: float) -> State | None:
        index = bisect_right(self.states, t, key=lambda state: state.since)
        return self.states[index - 1] if index and t < self.gone else None

    def pick_up(self, t: float, hand: Hand) -> None:
        """It keeps its distance to the fingers, so that it does not jump."""
        self.states.append(
            State(t, self.last.at - hand.at(t).touch, self.last.angle, hand, self.last.face_up)
        )

    def put_down(self, t: float, central: bool = False, turn: float = 0.0, face_up: bool = True) -> None:
        held = self.last
        assert held.hand
        self.states.append(
            State(t, held.hand.at(t).touch + held.at, held.angle + turn, None, face_up, central)
        )

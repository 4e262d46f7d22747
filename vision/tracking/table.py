"""What the camera knows about the table at one moment. Nothing downstream can change it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np

from models.arrays import Floats, Points
from vision.cards.reading import SeenCard
from vision.flatten import CloseUp, Shape
from vision.hands.reaches import Arm
from vision.steady.trouble import Trouble

DWELL = 0.33  # seconds that a finger rests on a card to point at it


class State(Enum):
    """Each state has evidence of its own."""

    THERE = auto()  # its place matches its own picture
    HIDDEN = auto()  # something else shows there, such as a hand
    TAKEN = auto()  # a hand was at it, and now the bare table shows
    BURIED = auto()  # another card lies in its place
    MISSING = auto()  # it is not there, and nothing shows that anyone took it

    @cached_property
    def lying(self) -> bool:
        return self in (State.THERE, State.HIDDEN)


@dataclass(frozen=True, eq=False)
class TableCard:
    track: int  # the same for as long as it lies in one place, nudges apart
    seen: SeenCard  # its best reading
    close_up: CloseUp  # as it looked then
    firm: bool  # read twice alike, and with a wide margin: enough to fine someone for
    state: State
    since: float  # when it came or left
    born: float
    hidden_at: float  # when it last went out of sight

    @property
    def shape(self) -> Shape:
        return self.seen.shape


@dataclass(frozen=True, eq=False)
class Finger:
    """The tip of a hand on a card."""

    track: int
    tip: Points
    since: float
    last: float
    pointing: bool  # it is one finger, and not a flat hand or a fist

    @property
    def progress(self) -> float:
        """At 1 it has pointed long enough."""
        return min(1.0, (self.last - self.since) / DWELL) if self.pointing else 0.0


@dataclass(frozen=True)
class Reach:
    """An arm pointed at a card, or took it."""

    t: float
    track: int
    arm: Arm


@dataclass(frozen=True, eq=False)
class Grab:
    t: float  # when the first hand was there
    arms: tuple[Arm, ...]  # that reached the diamond; more than one in a race
    foreseen: bool = True  # otherwise something small left where no diamond was known to lie


@dataclass(frozen=True, eq=False)
class Diamond:
    at: Points  # where it lies or lay
    radius: float
    state: State
    grab: Grab | None = None  # while it is taken


@dataclass(frozen=True, eq=False)
class Table:
    size: tuple[int, int] = (1, 1)  # of the picture
    cards: tuple[TableCard, ...] = ()  # also those that left a short while ago
    fingers: tuple[Finger, ...] = ()
    trouble: Trouble | None = None
    stale: bool = True  # no usable frame has come for a while
    drift: Floats = field(default_factory=lambda: np.eye(3))  # how bumps have moved the first frame's points
    diamond: Diamond | None = None
    reaches: tuple[Reach, ...] = ()  # of the last while
    waving: Arm | None = None  # one that moves over the middle, if that was asked for

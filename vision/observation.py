"""What the camera sees of a table at one moment: plain data, and all that a game of cards gets from vision.

It says nothing of claims or turns. Positions are pixels of the picture.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto

import numpy as np

from models.arrays import Floats, Points
from rules.faces import Card
from vision.cards.reading import Doubt, SeenCard
from vision.flatten import CloseUp, Shape
from vision.hands.reaches import Arm
from vision.steady.trouble import Trouble

UNSEEN = 0.7  # seconds for which a hand that is not seen may still be where it was


class State(StrEnum):
    """Each state has evidence of its own."""

    THERE = auto()  # its place matches its own picture
    HIDDEN = auto()  # something else shows there, such as a hand
    TAKEN = auto()  # a hand was at it, and now the bare table shows
    BURIED = auto()  # another card lies in its place
    MISSING = auto()  # it is not there, and nothing shows that anyone took it

    @property
    def lying(self) -> bool:
        return self in _LYING


_LYING = frozenset({State.THERE, State.HIDDEN})


@dataclass(frozen=True, eq=False)
class TableCard:
    track: int  # the same for as long as it lies in one place, nudges apart
    seen: SeenCard  # its best reading
    firm: bool  # read twice alike, and with a wide margin: enough to fine someone for
    state: State
    born: float
    hidden_at: float  # when it last went out of sight
    since: float  # when it came or left
    arms: tuple[Arm, ...] = ()  # that were at it, if it was taken
    close_up: CloseUp | None = None  # for showing and teaching; no ruling needs it, and a trace has none

    @property
    def shape(self) -> Shape:
        return self.seen.shape


@dataclass(frozen=True, eq=False)
class Hand:
    tip: Points  # its foremost point
    pointing: float  # 0-1: how sure the model is that one finger sticks out
    arms: tuple[Arm, ...] = ()  # that reach this place; more than one where arms cross


@dataclass(frozen=True, eq=False)
class Diamond:
    """The small thing among the cards that players grab for."""

    at: Points  # where it lies or lay
    radius: float
    state: State
    since: float  # when it came, or when the first hand was there that took it
    arms: tuple[Arm, ...] = ()  # that were at it, if it was taken; more than one in a race
    foreseen: bool = True  # otherwise something small left where no diamond was known to lie


@dataclass(frozen=True, eq=False)
class Observation:
    t: float = 0.0
    size: tuple[int, int] = (1, 1)  # of the picture
    view: int = 0  # counts the times that the picture had nothing in common with the one before
    drift: Floats = field(default_factory=lambda: np.eye(3))  # how bumps have moved this view's first points
    cards: tuple[TableCard, ...] = ()  # also those that have just left; the same object until one changes
    hands: tuple[Hand, ...] = ()
    diamond: Diamond | None = None
    trouble: Trouble | None = None  # that has lasted a while
    usable: bool = False  # whether this frame showed the table


def reading(shape: Shape, guess: Card | None, doubt: Doubt | None = None) -> SeenCard:
    """One without pixels, of a card that is only remembered."""
    crop, features = np.zeros((1, 1, 3), np.uint8), np.zeros(0, np.float32)
    return SeenCard(shape, guess, float(doubt is None), doubt, crop, features, 0.0)

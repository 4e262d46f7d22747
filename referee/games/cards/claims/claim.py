"""A claim from its first sign to its verdict, and the question that comes if its cards were not seen."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from referee.games.cards.centre.pieces import Piece
from referee.games.cards.claims.timing import CLOCK, LATE, PAUSE
from vision.hands.reaches import Arm
from vision.observation import Diamond, State

_ASIDE = 8  # of the diamond's radii from where it was grabbed


class Phase(Enum):
    IDLE = auto()
    OPEN = auto()  # its cards are being named
    ASKING = auto()  # "these cards?"
    RULED = auto()  # its verdict is written, and late keys and the collecting of its cards still belong to it


@dataclass(frozen=True)
class Question:
    t: float
    offers: tuple[tuple[Piece, ...], ...]  # the likeliest first; at least one, which may be empty
    shown: int = 0
    helpful: bool = False  # a valid claim is offered if there is one, touched or not
    few_frames: bool = False  # the camera is too slow for a quick finger

    @property
    def offered(self) -> tuple[Piece, ...]:
        return self.offers[self.shown]


@dataclass(frozen=True)
class OpenClaim:
    opened: float
    since: float  # what was done to cards before this is no part of it
    changed: float  # when a card was last named
    digit: int | None = None
    digit_at: float = 0.0
    seen: int | None = None  # the seat that the camera would choose
    pressed: bool = False  # space or a click stands behind it
    grab: Diamond | None = None
    arms: tuple[Arm, ...] = ()  # the claimant's, once it has named cards or was asked about
    keyed: tuple[int, ...] = ()  # the numbers of the cards that were clicked or typed
    touched: tuple[int, ...] = ()  # pointed at or taken
    held: tuple[int, ...] = ()  # the last whole claim that was taken, which may have been put back since
    dropped: tuple[int, ...] = ()  # with Backspace, so that no finger names them again
    question: Question | None = None
    first_asked: float = math.inf  # a digit that comes later may be the next claim's
    first_digit: int | None = None  # that it had by then
    pace: float = 1.0  # how many times as long as others its player may take

    @property
    def claimant(self) -> int | None:
        return self.seen if self.digit is None else self.digit

    @property
    def by_key(self) -> bool:
        return self.pressed or self.digit is not None

    @property
    def vouched_for(self) -> bool:
        """A flip leaves small changes that can pass for a grab, and idle pointing must cost nothing."""
        return self.by_key or (self.grab is not None and self.grab.foreseen)

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.keyed + self.touched))

    @property
    def _only_a_grab(self) -> bool:
        return not (self.by_key or self.named or self.question)

    def awaits(self, grab: Diamond) -> bool:
        """Whether this is its grab, which showed only after a key or a finger had opened it."""
        if self.grab or not self.by_key:
            return self.grab is None and grab.since < self.since + CLOCK / 2
        return bool(self.keyed) or grab.since < self.opened + CLOCK / 2

    def ended_by(self, diamond: Diamond | None) -> bool:
        """Whether the diamond is back. A claimant may also lay it aside, to have both hands free."""
        if diamond is None or diamond.state is not State.THERE or self.keyed:
            return False
        if self.grab is None or not self.by_key:
            return not self.by_key
        return len(self.named) > 1 or math.dist(diamond.at, self.grab.at) < _ASIDE * diamond.radius

    def fumbled(self, diamond: Diamond | None) -> bool:
        """Whether the diamond was only picked up and set straight."""
        back = self.grab and diamond and diamond.state.lying and diamond.since - self.grab.since < 2 * PAUSE
        return bool(back) and self._only_a_grab

    def forgotten(self, t: float) -> bool:
        """Whether only a finger made it, too long ago for a key to mean it."""
        return not (self.grab or self.by_key or self.question) and t - self.changed >= LATE

    def outlived_by(self, t: float, digit: int) -> bool:
        """Whether a digit comes too late to own it or to mend a slip, and so calls the next claim."""
        anothers = self.digit not in (None, digit) and t - self.digit_at > LATE * self.pace
        return self.forgotten(t) or (anothers and not self.question)

    def stirred_by(self, flipped_at: float) -> bool:
        """Whether it is only the throng of arms in a flip, which had shown nobody a card yet."""
        throng = self.grab and len(self.grab.arms) > 1 and abs(self.grab.since - flipped_at) < PAUSE
        return bool(throng) and self._only_a_grab

    def without_last(self) -> "OpenClaim":
        last = (self.keyed or self.touched)[-1:]
        keyed, touched = (
            tuple(n for n in numbers if n not in last) for numbers in (self.keyed, self.touched)
        )
        return replace(self, keyed=keyed, touched=touched, dropped=self.dropped + last)

    @property
    def clock(self) -> float:
        return CLOCK * self.pace

    def seconds_left(self, t: float) -> float:
        return max(0.0, self.opened + self.clock - t)

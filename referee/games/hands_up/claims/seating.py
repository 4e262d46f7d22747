"""Whose claim a digit is about, when no claim is open."""

import math
from dataclasses import dataclass, replace

from referee.games.hands_up.claims.naming import LATE
from referee.games.hands_up.scorebook import Scorebook
from referee.play.events import Event
from rules.hands_up.game import Entry

_SOON_AFTER = 10.0  # seconds after a verdict in which a digit may be about it, even in the next round
_AHEAD = 12.0  # seconds by which a digit may come before its claim
_EITHER_WAY = 6.0  # the same, for one that may also be meant for the last verdict


@dataclass(frozen=True)
class Waiting:
    """A digit that was pressed ahead of its claim."""

    seat: int
    pressed: float
    until: float
    instead_of: Entry | None  # a verdict that it may be meant for, although that has a player


class Seating:
    def __init__(self, book: Scorebook) -> None:
        self._book = book
        self._waiting = Waiting(0, math.inf, -math.inf, None)

    def press(self, t: float, seat: int, taking: bool) -> list[Event]:
        """`taking`: cards are leaving that have no verdict yet."""
        last = self._book.game.log.last
        if last and self._is_about(t, last, taking):
            return self._give(t, last, seat)
        if last is None or taking or last.claim.seat == seat or not 0 <= t - last.claim.t < _SOON_AFTER:
            self.expect(t, seat)
        else:
            self._waiting = Waiting(seat, t, t + _EITHER_WAY, last)
        return []

    def expect(self, t: float, seat: int) -> None:
        self._waiting = Waiting(seat, t, t + _AHEAD, None)

    def hold(self, t: float, in_earnest: bool) -> None:
        """Cards are being named, so the digit waits for their verdict. It waits for no later naming."""
        if t < self._waiting.until:
            until = t + 2 * LATE if in_earnest else max(self._waiting.until, t + LATE)
            self._waiting = replace(self._waiting, until=until)

    def waiting(self, t: float) -> int | None:
        return self._waiting.seat if t < self._waiting.until else None

    def movable(self, t: float) -> Entry | None:
        """The verdict that Enter would give to the player who is waiting."""
        entry = self._waiting.instead_of
        return entry if t < self._waiting.until and entry is self._book.game.log.last else None

    def move(self, t: float) -> list[Event]:
        entry = self.movable(t)
        return self._give(t, entry, self._waiting.seat) if entry else []

    def claimant(self, t: float) -> tuple[int | None, float]:
        """And when their digit was pressed."""
        if len(self._book.game.players) == 1:
            return 0, math.inf
        return (None, math.inf) if self.waiting(t) is None else (self._waiting.seat, self._waiting.pressed)

    def forget(self) -> None:
        self._waiting = replace(self._waiting, until=-math.inf)

    def _give(self, t: float, entry: Entry, seat: int) -> list[Event]:
        self.forget()
        return self._book.amend(t, entry.index, entry.claim.given_to(seat))

    def _is_about(self, t: float, last: Entry, taking: bool) -> bool:
        age = t - last.claim.t
        if last.claim.seat is not None:  # a digit outranks the camera, but not another digit
            return last.claim.seen and not taking and 0 <= age < 2 * LATE
        if taking:
            return 0 <= age < LATE
        return last.round == self._book.game.round or 0 <= age < _SOON_AFTER

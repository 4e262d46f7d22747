"""Whose claim a digit is about, when no claim is open."""

import math
from dataclasses import replace

from referee.games.hands_up.claims.naming import LATE
from referee.games.hands_up.scorebook import Scorebook
from referee.play.events import Event
from rules.hands_up.game import Entry

_MISTYPED = 1.5  # seconds in which a second digit corrects the first
_ACROSS_A_FLIP = 10.0  # seconds after a verdict in which its digit may come, even in the next round
_AHEAD = 12.0  # seconds by which a digit may come before its claim


class Seating:
    def __init__(self, book: Scorebook) -> None:
        self._book = book
        self._ahead: tuple[int, float] | None = None  # a seat, and when it was pressed
        self._assigned_at = -math.inf

    def press(self, t: float, seat: int, taking: bool) -> list[Event]:
        """`taking`: cards are leaving that have no verdict yet."""
        last = self._book.game.log.last
        if last and self._is_about(t, last, taking):
            self._assigned_at = t
            return self._book.amend(t, last.index, replace(last.claim, seat=seat))
        self.expect(t, seat)
        return []

    def expect(self, t: float, seat: int) -> None:
        self._ahead = (seat, t)

    def waiting(self, t: float) -> int | None:
        return self._ahead[0] if self._ahead and t - self._ahead[1] < _AHEAD else None

    def claimant(self, t: float) -> int | None:
        return 0 if len(self._book.game.players) == 1 else self.waiting(t)

    def forget(self) -> None:
        self._ahead = None

    def _is_about(self, t: float, last: Entry, taking: bool) -> bool:
        age = t - last.claim.t
        if last.claim.seat is not None:
            return not taking and (t - self._assigned_at < _MISTYPED or 0 <= age < _MISTYPED)
        if taking:
            return 0 <= age < LATE
        return last.round == self._book.game.round or 0 <= age < _ACROSS_A_FLIP

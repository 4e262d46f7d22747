"""Whose claim a digit is about. Digits and claims are two lists in time, and a digit goes to the nearest."""

import math
from dataclasses import dataclass, replace

from referee.games.cards.claims.case import Credit, Written
from referee.games.cards.claims.timing import LATE, PATIENCE
from referee.games.cards.verdicts import Verdicts
from referee.play.events import Event


@dataclass(frozen=True)
class Digit:
    t: float
    seat: int
    beside: Written | None = None  # the last verdict, as it stood, if this digit may be about it
    age: float = 0.0  # of what that verdict is about
    given: bool = False  # that verdict has it, for now


class Digits:
    """Holds the latest digit that was pressed while no claim was open."""

    def __init__(self, book: Verdicts) -> None:
        self._book = book
        self._digit: Digit | None = None

    def press(self, t: float, seat: int) -> list[Event] | None:
        """None if there is no verdict that it could be about, so that it makes a claim itself."""
        last, self._digit = self._book.last, None
        age = t - last.t if last and t >= last.t else math.inf
        if last is None or not (age < PATIENCE + LATE or (last.credit.seat is None and last.this_round)):
            return None
        # A digit outranks the camera, but not another digit.
        free = last.credit.seat is None or (last.credit.seen and age < PATIENCE)
        self._digit = Digit(t, seat, last, age)
        return self.give(t) if free else []

    def lend(self, t: float, seat: int, age: float) -> None:
        """It has just got an earlier take its verdict, but may yet prove to be the next claim's."""
        if last := self._book.last:
            self._digit = Digit(
                t, seat, replace(last, credit=Credit(None, last.credit.side)), age, given=True
            )

    def waiting(self, t: float) -> Digit | None:
        """One that no verdict has."""
        digit = self._digit
        return digit if digit and not digit.given and 0 <= t - digit.t < PATIENCE else None

    def movable(self, t: float) -> Written | None:
        """The verdict that Enter would give to the player who is waiting."""
        digit, last = self.waiting(t), self._book.last
        return last if digit and last and last == digit.beside and last.credit.seat != digit.seat else None

    def give(self, t: float) -> list[Event]:
        digit = self._digit
        if digit is None or digit.beside is None:
            return []
        self._digit = replace(digit, given=True)
        return self._book.credit(
            t, digit.beside.index, Credit(digit.seat, digit.beside.credit.side), joined=False
        )

    def nearer(self, began: float, t: float) -> Digit | None:
        """The digit, if it lies nearer to a claim that `began` then than to the verdict before."""
        digit = self._digit
        if digit is None or digit.beside is None or not digit.given:
            return self.waiting(min(t, max(began, digit.t))) if digit else None
        return digit if 2 * max(began - digit.t, 0) < min(digit.age - LATE / 2, LATE) else None

    def overruling(self, began: float) -> Digit | None:
        """The digit, if it took a verdict from the camera's choice shortly before then."""
        digit = self._digit
        chosen = digit.beside.credit.seat if digit and digit.beside and digit.given else None
        return digit if digit and chosen not in (None, digit.seat) and began - digit.t < LATE else None

    def take(self, t: float, digit: Digit | None) -> list[Event]:
        """For a new claim. The verdict that had it goes back to what it was."""
        self._digit = None
        if digit is None or digit.beside is None or not digit.given:
            return []
        now = self._book.written(digit.beside.index)
        unchanged = now is not None and now.t == digit.beside.t and now.credit.seat == digit.seat
        return self._book.credit(t, digit.beside.index, digit.beside.credit, joined=True) if unchanged else []

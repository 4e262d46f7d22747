"""Whose arm it is: by the side that it comes from, its skin and sleeve, and the pile that it goes to.

Each seat gets a cost, roughly in nats, and the camera names one only by a margin.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from referee.games.cards.claims.case import Credit
from referee.games.cards.verdicts import Verdicts
from rules.seats import SAME_SIDE, apart
from vision.flatten import Shape
from vision.hands.reaches import Arm

_MARGIN, _FAR_WORSE = 1.5, 20
_STRANGER = 2.2  # the cost of an arm being a player's who is not known yet
_MISSED = 3.0  # the cost of the winner's arm not having been seen at the diamond
_SAME_SLEEVE = 0.24  # in logarithms
_SHOULDERS, _WIDEST_SHOULDERS = 25.0, 65.0  # degrees between the two arms of one player
_SPREAD = 150.0  # degrees that the players of a table take up at least
_ONE_PILE = 0.9  # card sizes between two cards of one win pile
_KEPT = 40  # verdicts whose piles and arms are remembered


@dataclass(frozen=True)
class Witnesses:
    """The arms at one claim. Their sides are on the table."""

    namer: Arm | None = None  # that pointed at or took the cards
    grabbers: Sequence[Arm] = ()  # that reached the diamond

    @property
    def own(self) -> list[Arm]:
        """The claimant's. In a race, the winner is the one who goes on to name the cards."""
        if self.namer is None:
            return list(self.grabbers) if len(self.grabbers) == 1 else []
        namer = self.namer
        likest = sorted(self.grabbers, key=lambda arm: unlike(namer, arm))
        clear = len(likest) == 1 or (likest and unlike(namer, likest[1]) > unlike(namer, likest[0]) + _MARGIN)
        return [likest[0], namer] if clear and one_player(namer, likest[0]) else [namer]


def unlike(arm: Arm, other: Arm) -> float:
    """The cost of two arms being of one player."""
    return _by_side(apart(arm.side, other.side)) + _by_sleeve(arm, other)


def one_player(arm: Arm, other: Arm) -> bool:
    return apart(arm.side, other.side) < _SHOULDERS or unlike(arm, other) < _STRANGER + _MARGIN / 2


def among(arm: Arm, others: Sequence[Arm]) -> bool:
    """Whether its player may have one of the `others` too."""
    return any(one_player(arm, other) for other in others)


class Claimants:
    def __init__(self, book: Verdicts) -> None:
        self._book = book
        self._arms: dict[int, list[Arm]] = {}  # the claimant's, by entry
        self._piles: dict[int, Shape] = {}  # where the cards of each entry went
        self._taught: tuple[object, dict[int | None, list[Arm]]] = None, {}  # until the game changes

    def forget(self) -> None:
        self._arms, self._piles, self._taught = {}, {}, (None, {})

    def note(self, index: int, witnesses: Witnesses, pile: Shape | None = None) -> None:
        """About the last verdict. After an undo, later numbers are given out again."""
        self._arms = dict([pair for pair in self._arms.items() if pair[0] < index][-_KEPT:])
        self._piles = {entry: place for entry, place in self._piles.items() if entry in self._arms}
        self._arms[index], self._taught = witnesses.own, (None, {})
        self._piles |= {index: pile} if pile else {}

    def credit(self, witnesses: Witnesses, digit: int | None, pile: Shape | None = None) -> Credit:
        own = witnesses.own
        side = own[0].side if own else None
        if digit is not None or len(self._book.players) == 1:
            return Credit(digit or 0, side)
        seats = {self.seat_of(witnesses), self._owner(pile) if pile else None} - {None}
        return Credit(seats.pop(), side, seen=True) if len(seats) == 1 else Credit(None, side)

    def seat_of(self, witnesses: Witnesses) -> int | None:
        if witnesses.namer is None and not witnesses.grabbers:
            return None
        costs = {seat: self._cost(seat, witnesses) for seat in range(len(self._book.players))}
        best, *others = sorted(costs, key=costs.__getitem__)
        # Someone without a seat is named only if the arm is plainly nobody else's.
        seated = self._book.seats.side_of(best) is not None
        ways = (apart(arm.side, side) for arm in witnesses.own for _, side in self._book.seats.known)
        if not seated and min(ways, default=math.inf) < _SPREAD / len(costs):
            return None
        margin = _MARGIN if seated or best in self._by_digit else _MARGIN + _MISSED
        lead = min((costs[other] for other in others), default=math.inf) - costs[best]
        # An arm that fits its seat poorly must fit all the others far worse.
        misfit = costs[best] - (_STRANGER + _MARGIN) * (bool(witnesses.namer) + bool(witnesses.grabbers))
        return best if lead > max(margin, _FAR_WORSE * misfit) else None

    def may_be(self, seat: int, arm: Arm) -> bool:
        return self._cost_of_arm(seat, arm) < _STRANGER + _MARGIN / 2

    def _cost(self, seat: int, witnesses: Witnesses) -> float:
        namer, at_diamond = witnesses.namer, [self._cost_of_arm(seat, arm) for arm in witnesses.grabbers]
        if namer is None:
            return at_diamond[0] if len(at_diamond) == 1 else 0
        return self._cost_of_arm(seat, namer) + min([*at_diamond, _MISSED] if at_diamond else [0])

    def _cost_of_arm(self, seat: int, arm: Arm) -> float:
        sides = [side for own, side in self._book.seats.known if own == seat]
        if not sides:
            nearest = min((apart(arm.side, side) for _, side in self._book.seats.known), default=math.inf)
            return _STRANGER + 2 * max(1 - nearest * len(self._book.players) / _SPREAD, 0)
        taught = self._by_digit.get(seat, [])[-8:]
        sides += [own.side for own in taught if min(apart(own.side, s) for s in sides) < _WIDEST_SHOULDERS]
        sleeve = min((_by_sleeve(arm, own) for own in taught), default=0)
        return _by_side(min(apart(arm.side, side) for side in sides)) + sleeve

    @property
    def _by_digit(self) -> dict[int | None, list[Arm]]:
        """The arms at the verdicts that a digit gave to each seat."""
        if self._taught[0] is not self._book.known:
            self._taught = self._book.known, {}
            for index, arms in self._arms.items():
                if (written := self._book.written(index)) and not written.credit.seen:
                    self._taught[1].setdefault(written.credit.seat, []).extend(arms)
        return self._taught[1]

    def _owner(self, pile: Shape) -> int | None:
        same = (i for i, other in self._piles.items() if other.distance(pile) < _ONE_PILE * pile.size)
        earlier = (written for written in map(self._book.written, same) if written != self._book.last)
        owners = {written.credit.seat for written in earlier if written} - {None}
        return owners.pop() if len(owners) == 1 else None


def _by_side(degrees: float) -> float:
    """It is the same arm, or else the other one."""
    return min((degrees / SAME_SIDE) ** 2, 1.5 + (max(degrees - _SHOULDERS, 0) / (1.5 * SAME_SIDE)) ** 2)


@lru_cache(maxsize=4096)
def _by_sleeve(arm: Arm, other: Arm) -> float:
    difference = arm.unlike(other)
    return 0 if difference is None else min(max(10 * (difference - _SAME_SLEEVE), -1.2), 2.0)

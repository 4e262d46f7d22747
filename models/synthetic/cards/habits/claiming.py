"""One claim as it is acted out: the grab, the naming, and the clearing up."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from models.synthetic import paint
from models.synthetic.cards.habits.kinds import Habits
from models.synthetic.cards.habits.motion import Hand, Thing, unit
from models.synthetic.cards.habits.seating import Player
from models.synthetic.cards.habits.table import Table
from models.synthetic.paint import Rng

_HURRY = 2.5  # seconds after the grab from which a claimant minds the five that are allowed


class Choice(NamedTuple):
    cards: list[Thing]  # in the order of naming
    bonus: list[Thing]  # at most one
    valid: bool


class Claiming:
    """Call `grab`, `name` and `clear_up` in turn. A player who regrets the grab calls `give_up` instead."""

    def __init__(
        self,
        rng: Rng,
        habits: Habits,
        table: Table,
        player: Player,
        others: list[Player],
        shortest_touch: float,
    ) -> None:
        self._rng, self._habits, self._table = rng, habits, table
        self._player, self._others, self._shortest_touch = player, others, shortest_touch
        self.shown: set[str] = set()  # the habits so far
        self._holder = self._namer = player.hands[0]
        self._sliding = self.pointed = False
        self._grabbed = 0.0

    def grab(self, t: float) -> float:
        rng, diamond = self._rng, self._table.diamond.last.at
        if self._shows("both"):
            self._holder, self._namer = self._player.hands[:: paint.pick(rng, [1, -1])]
        t = self._grabbed = self._table.grab(t, self._holder)
        if self._others and self._shows("double", 0.4):
            rival = paint.pick(rng, self._others).hands[0]
            rival.arrive(t + paint.log_uniform(rng, 0.05, 0.7), diamond + rng.normal(0, 0.2, 2), "flat")
            rival.stay(rng.uniform(0.08, 0.3), "fist")
        for other in self._others:
            other.hands[0].go_home(t + rng.uniform(0.1, 0.6))
        return t

    def give_up(self, t: float) -> float:
        self._pull_back(t)
        return self._table.return_diamond(
            self._holder.stay(paint.log_uniform(self._rng, 0.1, 2)), self._holder
        )

    def name(self, t: float, choice: Choice) -> float:
        """Gives the time at which the last card of the claim is named."""
        rng = self._rng
        self.pointed = bool(rng.random() < (0.55 if choice.valid else 0.75))
        tapping = self.pointed and self._shows("taps")
        if self._namer is not self._holder:
            self._pull_back(t)
            t += rng.uniform(0, 0.3)
        elif not tapping and rng.random() < 0.25:
            beside_the_piles = self._player.draw_pile - self._player.outward
            t = self._table.lay_diamond(t, self._holder, beside_the_piles)
        elif not tapping:
            t = self._pull_back(t)
        if self._shows("dither", 0.25):
            t = max(t, self._grabbed + rng.uniform(0.9, 2))
        if not self.pointed:
            return self._gather(t, choice.cards + choice.bonus)[len(choice.cards) - 1]
        named = self._point(t, self._player, self._namer, choice.cards, tapping, may_veer=True)
        if self._shows("again", 0.25):
            self._point(named, self._player, self._namer, choice.cards[-rng.integers(1, 4) :], tapping)
        return named

    def clear_up(self, t: float, choice: Choice, not_before: float) -> float:
        """The players check the claim, cards go where they belong, and after `not_before` the diamond too."""
        rng, table, player, hand = self._rng, self._table, self._player, self._namer
        if self.pointed:
            t = self._check(t, choice)
        if choice.valid:
            if self.pointed:
                cards = choice.cards + choice.bonus
                t = self._gather(t, [cards[i] for i in rng.permutation(len(cards))])[-1]
            t = table.bank(t, player, hand, choice.cards + choice.bonus, self._sliding)
        else:
            if not self.pointed:
                t = hand.go(t, player.edge * 0.8, "flat", 1.5) + paint.log_uniform(rng, 0.8, 3)
                t = table.put_back(t, hand, choice.cards)
            t = table.pay_fine(t, player, hand)
        if hand is not self._holder:
            hand.go_home(t)
        pause = 0 if self._shows("rush") else paint.log_uniform(rng, 0.1, 1.2)
        return table.return_diamond(max(t + pause, not_before), self._holder)

    def _shows(self, habit: str, odds: float = 1.0) -> bool:
        if shows := self._habits.shows(habit, odds):
            self.shown.add(habit)
        return shows

    def _pull_back(self, t: float) -> float:
        hand = self._holder
        return hand.go(t, hand.place + (hand.home - hand.place) * self._rng.uniform(0.45, 1), "fist")

    def _gather(self, t: float, cards: Sequence[Thing]) -> list[float]:
        self._sliding = self._shows("scoop")
        return self._table.gather(t, self._player, self._namer, cards, self._sliding)

    def _point(
        self,
        t: float,
        player: Player,
        hand: Hand,
        cards: Sequence[Thing],
        tapping: bool,
        may_veer: bool = False,
    ) -> float:
        rng, table = self._rng, self._table
        for card in cards:
            seconds = rng.uniform(0.13, 0.33) if tapping else paint.log_uniform(rng, 0.35, 1)
            seconds = min(seconds, 0.4) if t > self._grabbed + _HURRY else seconds
            others = [other for other in table.centre if other not in cards]
            others.sort(key=lambda other: math.dist(other.last.at, card.last.at))
            past = paint.pick(rng, others[:3]) if may_veer and others and self._shows("veer", 0.2) else None
            t = table.point(t, player, hand, card, max(seconds, self._shortest_touch), past)
        return t

    def _check(self, t: float, choice: Choice) -> float:
        """The claimant's finger makes room while the others look."""
        rng, hand = self._rng, self._namer
        back = hand.place + unit(hand.home - hand.place) * rng.uniform(1.5, 4)
        t = hand.go(t, back, "point") if rng.random() < 0.5 else hand.go(t, hand.home, hand.at(t).pose)
        if self._others and self._shows("crowd", 0.7):
            checker = paint.pick(rng, self._others)
            cards = [choice.cards[i] for i in rng.permutation(len(choice.cards))[: rng.integers(1, 4)]]
            t = self._point(t + rng.uniform(-0.6, 0.8), checker, checker.hands[0], cards, rng.random() < 0.5)
            checker.hands[0].go_home(t)
        return t + (rng.uniform(0, 0.4) if self._shows("rush") else paint.log_uniform(rng, 0.4, 2.5))

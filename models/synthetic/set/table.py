"""SET's cards in three rows, on a table with nothing to grab."""

import math
from collections.abc import Sequence

import numpy as np

from models.arrays import Points
from models.synthetic import paint
from models.synthetic.cards.habits.kinds import Habits
from models.synthetic.cards.habits.motion import State, Thing
from models.synthetic.cards.habits.seating import Player
from models.synthetic.cards.habits.table import Table
from models.synthetic.cards.sitters import Spot
from models.synthetic.paint import Rng
from rules.faces import Card

GAP = 1.3  # card sizes that a card takes up on a pile
_PITCH = np.array([1.0, 1.4])  # from one upright card to the next
_COLUMNS = (-1.5, -0.5, 0.5, 1.5, 2.5, -2.5, 3.5)  # in the order in which they fill; 21 cards hold a set


class SetTable(Table):
    def __init__(
        self, rng: Rng, habits: Habits, players: list[Player], spot: Spot, first: Sequence[Card]
    ) -> None:
        """The `first` cards lie there from the start."""
        super().__init__(rng, habits, players, spot, GAP, power=False)
        self._grid = np.array([(x, y) for x in _COLUMNS for y in (-1, 0, 1)]) * _PITCH
        for card in first:
            self.centre.append(Thing(card, State(0, self._gap_in_the_rows(), self._angle(), central=True)))
        self.things = list(self.centre)

    def deal(self, t: float, dealer: Player, cards: Sequence[Card]) -> float:
        """Each comes from a pack that is held at the edge. Gives the time at which the last is down."""
        rng, hand = self._rng, dealer.hands[0]
        for card in cards:
            t = hand.go(t, dealer.edge + dealer.outward * 0.8, "flat")
            thing = Thing(card, State(t, np.zeros(2), self._angle(), hand))
            thing.put_down(t := hand.go(t, self._gap_in_the_rows(), "flat"), central=True)
            hand.stay(paint.log_uniform(rng, 0.05, 0.3))
            self.things.append(thing)
            self.centre.append(thing)
        hand.go_home(t)
        return t

    def straighten(self, t: float, player: Player, card: Thing) -> float:
        rng, hand = self._rng, player.hands[0]
        hand.go(t, card.last.at, paint.pick(rng, ["flat", "point"]))
        card.pick_up(t := hand.stay(rng.uniform(0.1, 0.4)), hand)
        t = hand.go(t, hand.place + rng.normal(0, 0.04, 2), hand.at(t).pose, 1.5)
        card.put_down(t, True, self._angle() - card.last.angle)
        return hand.go_home(t)

    def _angle(self) -> float:
        return math.pi / 2 + self._rng.normal(0, 0.1 if "loose" in self._habits else 0.03)

    def _gap_in_the_rows(self) -> Points:
        free = (at for at in self._grid if all(math.dist(at, thing.last.at) > 0.5 for thing in self.centre))
        return np.asarray(next(free) + self._rng.normal(0, 0.06 if "loose" in self._habits else 0.02, 2))

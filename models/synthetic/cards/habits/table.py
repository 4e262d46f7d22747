"""The things on the table, and what hands do with them. Every action starts at a time and gives its end."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from models.arrays import Points
from models.synthetic import paint
from models.synthetic.cards.habits.kinds import Habits
from models.synthetic.cards.habits.motion import Hand, State, Thing, across, unit
from models.synthetic.cards.habits.seating import Player
from models.synthetic.cards.sitters import Spot
from models.synthetic.paint import Rng
from rules.hands_up.cards import Card
from rules.hands_up.game import FINE

_WORST_AIM = 0.28  # cards from the middle; any further, and it would be unclear which card is meant


class Table:
    """`centre` and each thing's last state are as they will be after all that has been ordered."""

    def __init__(
        self, rng: Rng, habits: Habits, players: list[Player], spot: Spot, gap: float, power: bool
    ) -> None:
        self._rng, self._habits, self._gap = rng, habits, gap
        self.centre: list[Thing] = []
        self.diamond = Thing(None, State(0, np.zeros(2), rng.uniform(0, 7)))
        self.draw_piles = [Thing(Card("back"), State(0, p.draw_pile, rng.uniform(0, 7))) for p in players]
        self.things = [self.diamond, *self.draw_piles]
        piles = [pile for player in players for pile in (player.draw_pile, player.win_pile)]
        rim = np.array([spot(x * 0.88, y * 0.82) for x in (-1, -0.6, 0.6, 1) for y in (-1, 1)])
        self._discards = rim[np.argmax(_room(rim, piles))]
        self._discards_face_up = bool(rng.random() < 0.5)
        if power:
            aside = rim[np.argmax(_room(rim, [*piles, self._discards]))]
            self.things.append(Thing(Card("power-on"), State(0, aside, rng.uniform(0, 7))))
            piles.append(aside)
        places = np.array([spot(x, y) for x, y in rng.uniform(-1, 1, (1200, 2)) * [0.7, 0.76]])
        homes = [hand.home for player in players for hand in player.hands]
        self._places = places[_room(places, [*piles, self._discards, *homes]) > 1.4 * gap]

    def flip(self, t: float, player: Player, card: Card, last: bool) -> float:
        rng, hand = self._rng, player.hands[0]
        crowded = self._habits.shows("loose", 0.6)
        to = self._free_place(self._gap * (rng.uniform(0.76, 0.9) if crowded else rng.uniform(1, 1.25)))
        hand.arrive(t, player.draw_pile, "flat")
        drawn = hand.stay(rng.uniform(0.05, 0.25))
        if last:
            self.draw_piles[player.seat].gone = drawn
        thing = Thing(card, State(drawn, np.zeros(2), rng.uniform(0, 7), hand, face_up=False))
        there = hand.go(drawn, to, "flat")
        thing.states.append(replace(thing.last, since=(drawn + there) / 2, face_up=True))
        thing.put_down(there, central=True)
        self.things.append(thing)
        self.centre.append(thing)
        hand.go_home(hand.stay(paint.log_uniform(rng, 0.05, 0.4)))
        return there

    def grab(self, t: float, hand: Hand) -> float:
        """The hand closes on the diamond at `t`, or as soon after as it can."""
        hand.arrive(t, self.diamond.last.at, "flat")
        self.diamond.pick_up(closed := hand.stay(self._rng.uniform(0.05, 0.15), "fist"), hand)
        return closed

    def lay_diamond(self, t: float, hand: Hand, to: Points) -> float:
        if self.diamond.last.hand is None:
            self.diamond.pick_up(hand.go(t, self.diamond.last.at, "fist"), hand)
        hand.go(t, to, "fist")
        self.diamond.put_down(down := hand.stay(self._rng.uniform(0.04, 0.2)), turn=self._rng.uniform(0, 7))
        return down

    def return_diamond(self, t: float, hand: Hand) -> float:
        to = self._rng.normal(0, 0.07, 2)
        if self._habits.shows("rush"):
            room = _room(self._places, [thing.last.at for thing in self.centre])
            clear = self._places[room > self._gap / 2 + 0.45]
            to = clear[np.argmin(np.hypot(*(clear - self._rng.normal(0, 2, 2)).T))] if len(clear) else to
        hand.go_home(down := self.lay_diamond(t, hand, to))
        return down

    def hover(self, t: float, hand: Hand) -> None:
        """It stays there until it is sent elsewhere."""
        diamond, rng = self.diamond.last.at, self._rng
        near = diamond + unit(hand.home - diamond) * rng.uniform(1.1, 2.4)
        hand.go(t, near, "flat", rng.uniform(1.2, 2.5))
        hand.go(t, near + rng.normal(0, 0.15, 2), "flat", rng.uniform(1.5, 3))

    def point(
        self, t: float, player: Player, hand: Hand, card: Thing, seconds: float, past: Thing | None = None
    ) -> float:
        """On its way the finger heads for the card `past`."""
        short = self._rng.uniform(0.2, 0.6)
        via = past.last.at + unit(hand.place - past.last.at) * short if past else None
        hand.go(t, self._aimed(player, card), "point", via=via)
        return hand.stay(seconds)

    def gather(
        self, t: float, player: Player, hand: Hand, cards: Sequence[Thing], sliding: bool
    ) -> list[float]:
        """Gives the time at which each card leaves its place. They stay in the hand."""
        rng, times = self._rng, []
        for card in cards:
            hand.go(t, self._aimed(player, card), "flat", rng.uniform(1, 1.5) if sliding else 1)
            times.append(
                hand.stay(rng.uniform(0.02, 0.12) if sliding else paint.log_uniform(rng, 0.12, 0.45))
            )
            card.pick_up(times[-1], hand)
            if not sliding:  # A lifted card disappears half under the hand.
                card.states[-1] = replace(card.last, at=unit(hand.shoulder - hand.place) * 0.3)
            self.centre.remove(card)
        return times

    def bank(self, t: float, player: Player, hand: Hand, cards: Sequence[Thing], sliding: bool) -> float:
        """The cards in the hand go on the win pile."""
        rng, fanned = self._rng, "loose" in self._habits
        t = hand.go(t, player.win_pile, "flat", rng.uniform(1.3, 2) if sliding else 1)
        for card in cards:
            row, column = divmod(len(player.won), 5)
            fan = unit(player.win_pile - player.draw_pile) * 0.27 * column + player.outward * 0.3 * (row % 3)
            if fanned:
                t = hand.go(t, player.win_pile + fan, "flat", 0.6)
            else:
                card.states.append(replace(card.last, since=t, at=rng.normal(0, 0.04, 2)))
            card.put_down(t := hand.stay(0.04), turn=rng.normal(0, 0.2))
            player.won.append(card)
        return t

    def put_back(self, t: float, hand: Hand, cards: Sequence[Thing]) -> float:
        for card in cards[::-1]:
            was = next(state for state in card.states[::-1] if state.central)
            hand.go(t, was.at - card.last.at + self._rng.normal(0, 0.05, 2), "flat")
            card.put_down(t := hand.stay(self._rng.uniform(0.1, 0.3)), True, self._rng.normal(0, 0.3))
            self.centre.append(card)
        return t

    def pay_fine(self, t: float, player: Player, hand: Hand) -> float:
        """The top cards go to the discard pile, which only loose players keep in view."""
        paid, in_view = player.won[-FINE:], "loose" in self._habits
        if not paid:
            return t
        del player.won[-FINE:]
        hand.go(t, paid[-1].last.at, "flat")
        t = hand.stay(self._rng.uniform(0.2, 0.5))
        for card in paid:
            card.pick_up(t, hand)
        away = player.edge + player.outward * 3 + across(player.outward)
        t = hand.go(t, self._discards + self._rng.normal(0, 0.08, 2) if in_view else away, "flat")
        for card in paid:
            card.put_down(t, face_up=self._discards_face_up)
            card.gone = math.inf if in_view else t
        return t

    def tidy(self, t: float, hand: Hand, card: Thing) -> float:
        """The card is straightened where it lies, or slid to a place with more room."""
        rng = self._rng
        to = self._free_place(self._gap) if rng.random() < 0.4 else card.last.at + rng.normal(0, 0.05, 2)
        hand.go(t, card.last.at, paint.pick(rng, ["flat", "point"]))
        card.pick_up(t := hand.stay(rng.uniform(0.1, 0.4)), hand)
        card.put_down(t := hand.go(t, to, hand.at(t).pose, 1.5), True, rng.normal(0, 0.3))
        return hand.go_home(t)

    def nudge_diamond(self, t: float, hand: Hand) -> float:
        self.diamond.pick_up(t := hand.go(t, self.diamond.last.at, "point"), hand)
        self.diamond.states[-1] = replace(self.diamond.last, pushed=True)
        self.diamond.put_down(t := hand.go(t, hand.place + self._rng.normal(0, 0.12, 2), "point", 1.5))
        return hand.go_home(t)

    def _aimed(self, player: Player, card: Thing) -> Points:
        miss = self._rng.normal(0, player.aim, 2)
        return np.asarray(card.last.at + unit(miss) * min(math.hypot(*miss), _WORST_AIM))

    def _free_place(self, apart: float) -> Points:
        """Near the middle and `apart` from the other cards, or else wherever there is most room."""
        # The diamond's usual place stays free too.
        room = _room(self._places, [np.zeros(2), self.diamond.last.at]) / self._gap
        room = np.minimum(room, _room(self._places, [thing.last.at for thing in self.centre]) / apart)
        far = np.hypot(*(self._places - self._rng.normal(0, 0.7, 2)).T)
        return np.asarray(self._places[np.argmax(np.minimum(room, 1) * 100 - far)])


def _room(places: Points, others: Sequence[Points]) -> Points:
    """For each place, how far the nearest of the others is."""
    apart = np.linalg.norm(places[:, None] - np.reshape(others, (-1, 2)), axis=2)
    return np.asarray(apart.min(axis=1, initial=np.inf))

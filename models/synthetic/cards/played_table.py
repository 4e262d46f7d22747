"""A table at which Hands Up! is played: arms flip, grab, point and take when they are told to."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

import cv2
import numpy as np

from models.arrays import Image, Points
from models.synthetic import arms, optics, paint
from models.synthetic.cards.builtin import full_pack
from models.synthetic.cards.diamonds import DiamondLook
from models.synthetic.cards.photos import DeckArt, spacing
from models.synthetic.cards.sitters import at_the_ends
from models.synthetic.cards.stage import Laid, View, draw_card
from models.synthetic.paint import Rng
from rules.hands_up.cards import Card


@dataclass(eq=False)
class Placed:
    card: Card
    laid: Laid


@dataclass
class _Reach:
    """One arm's way over the table, as times and the places where its fingertip then is."""

    seat: int
    pose: arms.Pose
    times: list[float]
    places: list[Points]
    shoulder: Points
    holds: list[Placed] = field(default_factory=list)
    holds_diamond: bool = False


class PlayedTable:
    """Every action starts at a given time and returns when it will end. `tempo` 2 is twice as quick."""

    def __init__(
        self, rng: Rng, art: DeckArt, seats: int, power: bool, view: View, top: Image, tempo: float = 1.0
    ) -> None:
        self._rng, self._art, self.view, self._top, self._tempo = rng, art, view, top, tempo
        self._gap = spacing(art) * 0.97 + 0.05
        self._half = np.array([view.width, view.height]) / 2
        styles = [arms.random_arm(rng) for _ in range(seats)]
        self._hand = rng.uniform(1.6, 2.3)
        self._span, self._lay = rng.uniform(8, 14), rng.uniform(0, 7)
        pack = full_pack(art.colours)
        self._pack = [pack[i] for i in rng.permutation(len(pack))]
        self.centre: list[Placed] = []

        self.sitters = at_the_ends(styles, self.spot, self._gap)
        self._won: list[list[Placed]] = [[] for _ in styles]
        self._power = self._place(Card("power-on"), np.array([0.0, self._gap])) if power else None
        self.diamond_look = DiamondLook(int(rng.integers(1 << 30)))
        self.diamond: Points | None = np.zeros(2)  # where it lies now
        self._diamond_goal = np.zeros(2)  # where it will lie after all that has been ordered
        self.other_arm = 0.0  # cards by which the shoulder of the next reaches lies to one side
        light = optics.random_light(rng, view.height, view.width, view.card_px * 4, 0.35)
        self._light = light / light.max() * rng.uniform(0.75, 1.05)  # a camera sets its own exposure
        self._lamp = np.ones(3)
        self._grain = [
            optics.add_noise(paint.flat(view.height, view.width, (5, 5, 5)), rng, 1.5) for _ in range(3)
        ]
        self._reaches: list[_Reach] = []
        self._due: list[tuple[float, int, Callable[[], object]]] = []
        self._order = count()
        self._backdrop: Image | None = None
        self._still: Image | None = None

    @property
    def can_flip(self) -> bool:
        return len(self._pack) >= len(self.sitters)

    def at(self, fractions: Points) -> Placed | None:
        """The centre card at a place in the picture."""
        spot = self.view.to_table(fractions * self._half * 2)
        return next((placed for placed in self.centre if np.hypot(*(placed.laid.centre - spot)) < 0.45), None)

    def where(self, placed: Placed) -> tuple[float, float]:
        x, y = self.view.to_pixels(placed.laid.centre) / self._half / 2
        return float(x), float(y)

    def flip(self, t: float, cards: Sequence[Card] = ()) -> float:
        """Everyone adds a card from the pack, or else `cards` are added."""
        new: list[Placed] = []
        ends = []
        for number, card in enumerate(cards or [self._pack.pop() for _ in self.sitters]):
            new.append(self._place(card, self._free_spot(new)))
            seat = number % len(self.sitters)
            reach = self._reach(
                t + self._rng.uniform(0, 0.25), seat, "flat", [new[-1].laid.centre], rest=0.15
            )
            self._when(reach.times[1], partial(self.centre.append, new[-1]))
            ends.append(reach.times[-1])
        return max(ends)

    def grab(self, t: float, seat: int) -> float:
        reach = self._reach(t, seat, "fist", [self._diamond_goal], rest=0.05)
        self._lift_diamond(reach, reach.times[1])
        return reach.times[-1]

    def reach_for_diamond(
        self, arrival: float, seat: int, short: float = 0.0, seconds: float = 0.05
    ) -> float:
        """The hand is there at `arrival`, or `short` cards off, and leaves with nothing."""
        home = self.sitters[seat].home
        spot = (
            self._diamond_goal + (home - self._diamond_goal) / np.hypot(*(home - self._diamond_goal)) * short
        )
        start = arrival - self.travel(home, spot)
        return self._reach(start, seat, "flat", [spot], rest=seconds * self._tempo).times[-1]

    def return_diamond(self, t: float, seat: int, to: Points | None = None) -> float:
        self._diamond_goal = np.zeros(2) if to is None else to
        reach = self._reach(t, seat, "fist", [self._diamond_goal], rest=0.05)
        self._lift_diamond(reach, t)
        self._lay_diamond(reach, reach.times[1])
        return reach.times[-1]

    def set_diamond_aside(self, t: float, seat: int) -> None:
        """The claimant puts it down beside their piles."""
        pile = self.sitters[seat].draw_pile
        self._when(t, partial(setattr, self, "diamond", pile - [np.sign(pile[0]) * self._gap, 0]))

    def nudge_diamond(self, t: float, seat: int, to: Points) -> float:
        reach = self._reach(t, seat, "point", [self._diamond_goal, to], rest=0.15)
        self._diamond_goal = to
        self._lift_diamond(reach, reach.times[2])
        self._lay_diamond(reach, reach.times[3])
        return reach.times[-1]

    def wave(self, t: float, seat: int) -> float:
        """Over the middle of the table."""
        shoulder = self.sitters[seat].shoulder
        across = np.array([shoulder[1], -shoulder[0]]) / np.hypot(*shoulder) * 0.6
        return self._reach(t, seat, "flat", [across, -across] * 5, rest=0.03).times[-1]

    def travel(self, start: Points, end: Points) -> float:
        """The seconds that a hand takes."""
        return (0.15 + 0.045 * float(np.hypot(*(end - start)))) / self._tempo

    def point(self, t: float, seat: int, cards: Sequence[Placed]) -> float:
        spots = [placed.laid.centre + self._rng.normal(0, 0.08, 2) for placed in cards]
        return self._reach(t, seat, "point", spots, rest=0.8 * self._tempo).times[-1]

    def take(self, t: float, seat: int, cards: Sequence[Placed], won: bool) -> float:
        """Cards that are not `won` leave the picture in the hand."""
        spots = [placed.laid.centre for placed in cards] + ([self._win_pile(seat)] if won else [])
        reach = self._reach(t, seat, "flat", spots, rest=self._rng.uniform(0.12, 0.35))
        for number, placed in enumerate(cards):
            self._when(reach.times[2 * number + 2], partial(self.centre.remove, placed))
            self._when(reach.times[2 * number + 2], partial(reach.holds.append, placed))
            if won:
                on_pile = self._place(placed.card, self._win_pile(seat) + self._rng.normal(0, 0.04, 2))
                self._when(reach.times[-2], partial(self._won[seat].append, on_pile))
        if won:
            self._when(reach.times[-2], reach.holds.clear)
        return reach.times[-1]

    def put_back(self, t: float, seat: int, cards: Sequence[Placed]) -> float:
        reach = self._reach(t, seat, "flat", [placed.laid.centre for placed in cards], rest=0.2)
        for number, placed in enumerate(cards):
            near = self._place(placed.card, placed.laid.centre + self._rng.normal(0, 0.04, 2))
            self._when(reach.times[2 * number + 1], partial(self.centre.append, near))
        return reach.times[-1]

    def nudge(self, t: float, seat: int, placed: Placed) -> float:
        moved = self._place(placed.card, self._free_spot([]))
        reach = self._reach(t, seat, "flat", [placed.laid.centre, moved.laid.centre], rest=0.2)
        self._when(reach.times[2], partial(self.centre.remove, placed))
        self._when(reach.times[3], partial(self.centre.append, moved))
        return reach.times[-1]

    def vanish(self, t: float, cards: Sequence[Placed], replacements: Sequence[Card] = ()) -> float:
        """No hand is seen, as when the picture skips."""
        for placed in cards:
            self._when(t, partial(self.centre.remove, placed))
        for placed, card in zip(cards, replacements, strict=False):
            self._when(t, partial(self.centre.append, self._place(card, placed.laid.centre)))
        return t

    def fine(self, t: float, seat: int) -> None:
        self._when(t, partial(self._won[seat].__delitem__, slice(-2, None)))

    def rest_hand(self, t: float, seat: int, on: Sequence[Placed], seconds: float) -> float:
        middle = np.mean([placed.laid.centre for placed in on], axis=0)
        return self._reach(t, seat, "flat", [middle], rest=seconds * self._tempo).times[-1]

    def switch_lamp(self, t: float) -> None:
        gains = optics.random_cast(self._rng, 0.8) * paint.pick(self._rng, [0.7, 1.25])
        self._when(t, partial(setattr, self, "_lamp", gains))

    def bump(self, t: float) -> None:
        def move() -> None:
            x, y = self._rng.uniform(0.15, 0.45, 2) * self._rng.choice([-1, 1], 2) * self.view.card_px
            self.view = replace(self.view, roll=self.view.roll + self._rng.normal(0, 0.02), shift=(x, y))
            self._backdrop = None

        self._when(t, move)

    def advance(self, t: float) -> None:
        """Let all that is due by `t` happen. Times must not go back."""
        while self._due and self._due[0][0] <= t:
            heapq.heappop(self._due)[2]()
            self._still = None

    def frame(self, t: float) -> Image:
        self.advance(t)
        if self._still is None:
            self._still = self._draw_table()
        image = cv2.add(self._still, self._grain[round(t * 30) % len(self._grain)])
        self._reaches = [reach for reach in self._reaches if t < reach.times[-1]]
        under_way = [reach for reach in self._reaches if t >= reach.times[0]]
        for seat, sitter in enumerate(self.sitters):
            if sitter.resting and all(reach.seat != seat for reach in under_way):
                fidget = 0.04 * np.sin(t * np.array([0.9, 1.3]) + seat)
                self._draw_arm(image, t, _Reach(seat, "flat", [t], [sitter.home + fidget], sitter.shoulder))
        for reach in under_way:
            self._draw_arm(image, t, reach)
        return image

    def spot(self, x: float, y: float) -> Points:
        """The table position at a place in the picture, given from -1 to 1."""
        return self.view.to_table((np.array([x, y]) + 1) * self._half)

    def _win_pile(self, seat: int) -> Points:
        return np.asarray(self.sitters[seat].draw_pile + np.array([0, self._gap]))

    def _place(self, card: Card, spot: Points) -> Placed:
        return Placed(card, Laid(self._art.face(card), spot, self._rng.uniform(0, 7)))

    def _free_spot(self, new: list[Placed]) -> Points:
        others = [*self.centre, *new, *filter(None, [self._power])]
        taken = np.array([np.zeros(2), self._diamond_goal, *(placed.laid.centre for placed in others)])
        tries = np.array([self.spot(x, y) for x, y in self._rng.uniform(-1, 1, (300, 2)) * [0.6, 0.76]])
        room = np.linalg.norm(tries[:, None] - taken, axis=2).min(axis=1)
        return np.asarray(tries[np.argmax(np.minimum(room, self._gap) * 100 - np.hypot(*tries.T))])

    def _lift_diamond(self, reach: _Reach, t: float) -> None:
        self._when(t, partial(setattr, self, "diamond", None))
        self._when(t, partial(setattr, reach, "holds_diamond", True))

    def _lay_diamond(self, reach: _Reach, t: float) -> None:
        self._when(t, partial(setattr, self, "diamond", self._diamond_goal))
        self._when(t, partial(setattr, reach, "holds_diamond", False))

    def _when(self, t: float, change: Callable[[], object]) -> None:
        heapq.heappush(self._due, (t, next(self._order), change))

    def _reach(self, t: float, seat: int, pose: arms.Pose, spots: Sequence[Points], rest: float) -> _Reach:
        sitter = self.sitters[seat]
        aside = np.array([sitter.shoulder[1], -sitter.shoulder[0]]) / np.hypot(*sitter.shoulder)
        reach = _Reach(seat, pose, [t], [sitter.home], sitter.shoulder + aside * self.other_arm)
        for spot in [*spots, sitter.home]:
            arrival = reach.times[-1] + self.travel(reach.places[-1], spot)
            reach.times += [arrival, arrival + rest / self._tempo]
            reach.places += [spot, spot]
        del reach.times[-1], reach.places[-1]
        self._reaches.append(reach)
        return reach

    def _draw_table(self) -> Image:
        if self._backdrop is None:
            self._backdrop = self.view.backdrop(self._top, self._span, self._lay)
        image = self._backdrop.copy()
        backs = [Laid(self._art.face(Card("back")), s.draw_pile, 0.3) for s in self.sitters if self.can_flip]
        face_up = [
            *filter(None, [self._power]),
            *(top for pile in self._won for top in pile[-3:]),
            *self.centre,
        ]
        for laid in backs + [placed.laid for placed in face_up]:
            draw_card(image, self.view, laid)
        if self.diamond is not None:
            self._draw_diamond(image, self.diamond)
        return cv2.GaussianBlur(
            paint.scale_by(image, self._light * self._lamp.astype(np.float32)), (3, 3), 0.6
        )

    def _draw_arm(self, image: Image, t: float, reach: _Reach) -> None:
        tip = np.array([np.interp(t, reach.times, axis) for axis in np.transpose(reach.places)])
        forward = (tip - reach.shoulder) / np.hypot(*(tip - reach.shoulder))
        if reach.holds_diamond:
            self._draw_diamond(image, tip)
        for placed in reach.holds[-1:]:
            draw_card(image, self.view, replace(placed.laid, centre=tip))
        # An open hand lies over a card; only a pointing finger stops at it.
        tip = tip + forward * (0 if reach.pose == "point" else 0.3)
        shoulder, tip = self.view.to_pixels(np.array([reach.shoulder, tip]))
        self.sitters[reach.seat].draw_arm(image, shoulder, tip, self._hand * self.view.card_px, reach.pose)

    def _draw_diamond(self, image: Image, at: Points) -> None:
        self.diamond_look.draw(image, self.view.to_pixels(at), self.view.card_px, angle=9 * at[0])

"""A table at which Hands Up! is played: arms flip, grab, point and take when they are told to."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

import cv2
import numpy as np

from models.arrays import Image, Points
from models.synthetic import arms, optics, paint, tables
from models.synthetic.cards.builtin import full_pack
from models.synthetic.cards.photos import DeckArt, spacing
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
    holds: list[Placed] = field(default_factory=list)


class PlayedTable:
    """Every action starts at a given time and returns when it will end. `tempo` 2 is twice as quick."""

    def __init__(
        self, rng: Rng, art: DeckArt, seats: int, power: bool, view: View, top: Image, tempo: float = 1.0
    ) -> None:
        self._rng, self._art, self.view, self._top, self._tempo = rng, art, view, top, tempo
        self._gap = spacing(art) * 0.97 + 0.05
        self._half = np.array([view.width, view.height]) / 2
        self._styles = [arms.random_arm(rng) for _ in range(seats)]
        self._hand = rng.uniform(1.6, 2.3)
        self._span, self._lay = rng.uniform(8, 14), rng.uniform(0, 7)
        pack = full_pack(art.colours)
        self._pack = [pack[i] for i in rng.permutation(len(pack))]
        self.centre: list[Placed] = []

        # Players sit at the left and right, each with a draw pile and a win pile before them.
        rows = {1: [0.0], 2: [-0.45, 0.45], 3: [-0.6, 0.0, 0.6]}
        sides = [(-1, y) for y in rows[(seats + 1) // 2]] + [(1, y) for y in rows.get(seats // 2, [])]
        self._shoulders = [self._spot(side * 1.25, y * 2.2 if y else 0.3 * side) for side, y in sides]
        self._draw_piles = [self._spot(side * 0.87, y) - [0, self._gap / 2] for side, y in sides]
        self._win_piles = [pile + np.array([0, self._gap]) for pile in self._draw_piles]
        self._won: list[list[Placed]] = [[] for _ in sides]
        self._power = self._place(Card("power-on"), np.array([0.0, self._gap])) if power else None
        self._gem: Points | None = np.zeros(2)
        self._gem_seed = int(rng.integers(1 << 30))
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
        return len(self._pack) >= len(self._styles)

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
        for number, card in enumerate(cards or [self._pack.pop() for _ in self._styles]):
            new.append(self._place(card, self._free_spot(new)))
            seat = number % len(self._styles)
            reach = self._reach(
                t + self._rng.uniform(0, 0.25), seat, "flat", [new[-1].laid.centre], rest=0.15
            )
            self._when(reach.times[1], partial(self.centre.append, new[-1]))
            ends.append(reach.times[-1])
        return max(ends)

    def grab(self, t: float, seat: int) -> float:
        reach = self._reach(t, seat, "fist", [np.zeros(2)], rest=0.05)
        self._when(reach.times[1], partial(setattr, self, "_gem", None))
        return reach.times[-1]

    def return_diamond(self, t: float, seat: int) -> float:
        reach = self._reach(t, seat, "fist", [np.zeros(2)], rest=0.05)
        self._when(reach.times[1], partial(setattr, self, "_gem", np.zeros(2)))
        return reach.times[-1]

    def point(self, t: float, seat: int, cards: Sequence[Placed]) -> float:
        spots = [placed.laid.centre + self._rng.normal(0, 0.08, 2) for placed in cards]
        return self._reach(t, seat, "point", spots, rest=0.8 * self._tempo).times[-1]

    def take(self, t: float, seat: int, cards: Sequence[Placed], won: bool) -> float:
        """Cards that are not `won` leave the picture in the hand."""
        spots = [placed.laid.centre for placed in cards] + ([self._win_piles[seat]] if won else [])
        reach = self._reach(t, seat, "flat", spots, rest=self._rng.uniform(0.12, 0.35))
        for number, placed in enumerate(cards):
            self._when(reach.times[2 * number + 2], partial(self.centre.remove, placed))
            self._when(reach.times[2 * number + 2], partial(reach.holds.append, placed))
            if won:
                on_pile = self._place(placed.card, self._win_piles[seat] + self._rng.normal(0, 0.04, 2))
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
        for reach in self._reaches:
            if t >= reach.times[0]:
                self._draw_arm(image, t, reach)
        return image

    def _spot(self, x: float, y: float) -> Points:
        """The table position at a place in the picture, given from -1 to 1."""
        return self.view.to_table((np.array([x, y]) + 1) * self._half)

    def _place(self, card: Card, spot: Points) -> Placed:
        return Placed(card, Laid(self._art.face(card), spot, self._rng.uniform(0, 7)))

    def _free_spot(self, new: list[Placed]) -> Points:
        others = [*self.centre, *new, *filter(None, [self._power])]
        taken = np.array([np.zeros(2), *(placed.laid.centre for placed in others)])
        tries = np.array([self._spot(x, y) for x, y in self._rng.uniform(-1, 1, (300, 2)) * [0.6, 0.76]])
        room = np.linalg.norm(tries[:, None] - taken, axis=2).min(axis=1)
        return np.asarray(tries[np.argmax(np.minimum(room, self._gap) * 100 - np.hypot(*tries.T))])

    def _when(self, t: float, change: Callable[[], object]) -> None:
        heapq.heappush(self._due, (t, next(self._order), change))

    def _reach(self, t: float, seat: int, pose: arms.Pose, spots: Sequence[Points], rest: float) -> _Reach:
        reach = _Reach(seat, pose, [t], [self._shoulders[seat]])
        for spot in [*spots, self._shoulders[seat]]:
            way = float(np.hypot(*(spot - reach.places[-1])))
            arrival = reach.times[-1] + (0.15 + 0.045 * way) / self._tempo
            reach.times += [arrival, arrival + rest / self._tempo]
            reach.places += [spot, spot]
        del reach.times[-1], reach.places[-1]
        self._reaches.append(reach)
        return reach

    def _draw_table(self) -> Image:
        if self._backdrop is None:
            self._backdrop = self.view.backdrop(self._top, self._span, self._lay)
        image = self._backdrop.copy()
        backs = [Laid(self._art.face(Card("back")), pile, 0.3) for pile in self._draw_piles if self.can_flip]
        face_up = [
            *filter(None, [self._power]),
            *(top for pile in self._won for top in pile[-3:]),
            *self.centre,
        ]
        for laid in backs + [placed.laid for placed in face_up]:
            draw_card(image, self.view, laid)
        if self._gem is not None:
            rng = np.random.default_rng(self._gem_seed)
            tables.draw_gem(image, rng, self.view.to_pixels(self._gem), self.view.card_px * 0.33)
        return cv2.GaussianBlur(
            paint.scale_by(image, self._light * self._lamp.astype(np.float32)), (3, 3), 0.6
        )

    def _draw_arm(self, image: Image, t: float, reach: _Reach) -> None:
        tip = np.array([np.interp(t, reach.times, axis) for axis in np.transpose(reach.places)])
        shoulder = self._shoulders[reach.seat] * 1.6
        forward = (tip - shoulder) / np.hypot(*(tip - shoulder))
        for placed in reach.holds[-1:]:
            draw_card(image, self.view, replace(placed.laid, centre=tip))
        # An open hand lies over a card; only a pointing finger stops at it.
        tip = tip + forward * (0 if reach.pose == "point" else 0.3)
        ends = self.view.to_pixels(np.array([shoulder, tip]))
        arms.draw_arm(
            image, self._styles[reach.seat], ends[0], ends[1], self._hand * self.view.card_px, reach.pose
        )

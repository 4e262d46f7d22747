"""What happens, and when, in a made-up game of Kaartenhuis."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from models.arrays import Floats, Image
from models.synthetic import paint
from models.synthetic.paint import Colour, Rng
from models.synthetic.tower.cards import CardSet, Storey, Tower
from models.synthetic.tower.room import SideCamera
from rules.tower.game import TOP_STOREY, Built, Ended, TowerGame

REACH_TIME = 0.5  # for a hand to come or go


@dataclass(frozen=True)
class Turn:
    """The right call, and the seconds between which it must be made."""

    start: float
    end: float
    event: Literal["storey", "collapse"]
    player: str
    number: int


@dataclass(frozen=True)
class Reach:
    """One visit of a hand: it is at `heights[i]` at `times[i]`, and comes and goes outside those."""

    seat: int
    times: tuple[float, ...]
    heights: tuple[float, ...]


@dataclass(frozen=True)
class FallenCard:
    colour: Colour
    start: Floats  # x, y, z
    end: Floats
    turned: float

    def draw(self, image: Image, camera: SideCamera, cards: CardSet, done: float) -> None:
        """`done` goes from 0 to 1 as it falls."""
        centre = self.start + (self.end - self.start) * (done, done**2, done)
        tilt = (1 - done) * 4 + 0.15
        plan = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (0.4 * cards.width, cards.storey / 2)
        flat = plan * (1, math.cos(tilt)) @ paint.turn(self.turned * done)
        corners = np.insert(flat, 1, np.abs(plan[:, 1] + plan[2, 1]) * math.sin(tilt), axis=1) + centre
        paint.fill(image, camera.project(corners), paint.shade(self.colour, 0.8 + self.turned / 16))


def fallen_cards(rng: Rng, cards: CardSet, tower: Tower, left: int, slide: float) -> tuple[FallenCard, ...]:
    """Of all but the lowest `left` storeys."""
    fallen = []
    for index, storey in enumerate(tower.storeys[left:], left):
        wall, ceiling = cards.walls[storey.wall], cards.ceilings[storey.ceiling]
        for own in (wall, wall, ceiling):
            start = np.array([tower.x + slide, (index + 0.7) * cards.storey, tower.z])
            aside = rng.choice([-1, 1]) * rng.uniform(0.7, 2 + index / 8) * cards.width
            end = np.array([start[0] + aside, 0.1, tower.z + rng.uniform(-12, 8)])
            fallen.append(FallenCard(paint.pick(rng, own[:2])[1], start, end, rng.uniform(0, np.pi)))
    return tuple(fallen)


@dataclass(frozen=True)
class Stage:
    """How the table looks from `t` on."""

    t: float
    tower: Tower
    slide: float = 0.0  # cm, since the pile was put down
    sway: float = 0.0  # the lean that it starts swinging with
    fallen: tuple[FallenCard, ...] = ()


class Script:
    def __init__(
        self,
        rng: Rng,
        players: tuple[str, ...],
        cards: CardSet,
        reach: float,
        heights: tuple[int, ...] | None,
    ) -> None:
        """The pile goes up to `reach` cm from the middle. `heights` fixes how far each tower gets."""
        self.game = TowerGame.new(players)
        self.turns: list[Turn] = []
        self.reaches: list[Reach] = []
        self._rng, self._cards, self._reach = rng, cards, reach
        self.stages = [Stage(0.0, self._new_pile())]
        self.duration = rng.uniform(2, 4)
        while not self.game.over:
            drawn = paint.pick(rng, [0, int(rng.integers(1, TOP_STOREY)), TOP_STOREY], [1, 7, 1.5])
            self._play_round(heights[self.game.round_number - 1] if heights else drawn)

    def _play_round(self, height: int) -> None:
        for number in range(1, min(height + 1, TOP_STOREY) + 1):
            self._play_turn(number, falls=number > height)
        if not self.game.over:
            self._visit(self._top(), 0, stay=self._rng.uniform(1, 2))
            self.stages.append(Stage(self.duration - REACH_TIME - 0.2, self._new_pile()))
            self.duration += self._rng.uniform(2.5, 5)

    def _play_turn(self, number: int, falls: bool) -> None:
        rng, cards, seat = self._rng, self._cards, self.game.turn
        assert seat is not None
        level = cards.pile + (number - 0.5) * cards.storey
        storeys = (*self.stages[-1].tower.storeys, Storey.random(rng, cards))
        for walls in (1, 2) if rng.random() < 0.3 else (2,):
            self._visit(level, stay=rng.uniform(0.7, 1.8))
            self._show(-REACH_TIME - 0.3, replace(self.stages[-1].tower, storeys=storeys, bare_walls=walls))
            self.duration += rng.uniform(1, 2.2) if rng.random() < 0.9 else rng.uniform(3.5, 5)
        slide = self.stages[-1].slide + rng.normal(0, 0.06 * cards.width)
        pulled = self.duration + REACH_TIME + 0.4
        self.stages.append(Stage(pulled, self.stages[-1].tower, slide, rng.uniform(0.005, 0.03)))
        how = paint.pick(rng, ["pull", "lay"]) if falls else "stands"
        self._visit(*((0.0,) if how == "pull" else (0.0, level + cards.storey / 2)), stay=0.7)
        start = self.duration - REACH_TIME - 0.2
        if falls:
            self._fall(start, paint.pick(rng, [0, int(rng.integers(0, number)), number - 1], [3, 2, 1.5]))
        else:
            self._show(-REACH_TIME - 0.2, replace(self.stages[-1].tower, bare_walls=0))
            start += 2.5  # a call much sooner than three seconds is a wrong one
        self.duration += rng.uniform(4.2, 6)
        event: Literal["storey", "collapse"] = "collapse" if falls else "storey"
        self.turns.append(Turn(start, self.duration, event, self.game.players[seat], number))
        self.game = self.game.after(Ended() if falls else Built())

    def _visit(self, *heights: float, stay: float) -> None:
        arrivals = self.duration + REACH_TIME + np.arange(len(heights)) * (stay + 0.5)
        times = tuple(float(t + wait) for t in arrivals for wait in (0, stay))
        self.reaches.append(Reach(self.game.turn or 0, times, tuple(y for y in heights for _ in range(2))))
        self.duration = times[-1] + REACH_TIME

    def _show(self, delay: float, tower: Tower) -> None:
        self.stages.append(Stage(self.duration + delay, tower, self.stages[-1].slide, 0.004))

    def _fall(self, t: float, left: int) -> None:
        stage = self.stages[-1]
        stump = replace(stage.tower, storeys=stage.tower.storeys[:left], bare_walls=0)
        fallen = fallen_cards(self._rng, self._cards, stage.tower, left, stage.slide)
        self.stages.append(Stage(t, stump, stage.slide, 0.02, fallen))

    def _top(self) -> float:
        return len(self.stages[-1].tower.storeys) * self._cards.storey

    def _new_pile(self) -> Tower:
        rng = self._rng
        return Tower(rng.uniform(-self._reach, self._reach), rng.uniform(-4, 6), rng.normal(0, 0.12))

"""Whole games of Kaartenhuis as a webcam would see them, with the right calls."""

import bisect
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Image
from models.synthetic import paint, room_faults
from models.synthetic.cutouts import NO_PHOTOGRAPHS, Photographs
from models.synthetic.tower.builders import Builder
from models.synthetic.tower.cards import CardSet, Sprite, Tower
from models.synthetic.tower.room import TABLE_BACK, Person, Room, SideCamera
from models.synthetic.tower.script import REACH_TIME, Script, Stage
from rules.tower.game import TOP_STOREY

FALL_TIME = 0.6
_NOISE_ROWS = 64
_FULL_LIGHT = 150  # a lamp's gains are kept as bytes, which multiply several times faster


@dataclass(frozen=True)
class _Walk:
    start: float
    time: float
    person: Person
    z: float
    direction: int


class TowerSimulator:
    """The same arguments give the same game, and `frame` may be asked for any time in any order.

    `heights` fixes how many storeys each round's tower gets. Without `disturbed`, there are no
    onlookers, passers-by, lamps or bumps. `faults` are names in `room_faults.FAULTS`, and the camera is
    set up for a tower of `framed` storeys.
    """

    def __init__(
        self,
        seed: int,
        players: Sequence[str] = ("A", "B"),
        size: tuple[int, int] = (640, 360),
        heights: Sequence[int] | None = None,
        disturbed: bool = True,
        photographs: Photographs = NO_PHOTOGRAPHS,
        faults: Sequence[str] = (),
        framed: int = TOP_STOREY,
    ) -> None:
        rng = np.random.default_rng(seed)
        self.players = tuple(players)
        self._cards = cards = CardSet.random(rng)
        self._camera = camera = SideCamera.random(rng, size, cards.floor(framed))
        self._room = Room(rng, camera, photographs)
        self.builders = [Builder(rng, photographs) for _ in players]
        self._script = Script(rng, self.players, cards, 0.4 * camera.half_view(), tuple(heights or ()))
        self.turns, self.duration = self._script.turns, self._script.duration
        self.scores = dict(zip(self.players, self._script.game.totals, strict=True))
        self._times = [stage.t for stage in self._script.stages]
        self._sprite: tuple[Tower, Sprite] | None = None

        unrest = 1.0 if disturbed else 0.0

        def moments(every: float) -> list[float]:
            return sorted(rng.uniform(0, self.duration, rng.poisson(unrest * self.duration / every)).tolist())

        self._walks = [
            _Walk(t, rng.uniform(2, 4), Person.random(rng, 70), paint.pick(rng, [90, -35], [3, 1]), side)
            for t in moments(70)
            for side in [paint.pick(rng, [-1, 1])]
        ]
        self._lamps = [(t, self._lamp(rng)) for t in moments(110)]
        self._bumps = [(t, rng.normal(0, (0.012 * size[1], 0.012 * size[1], 0.4))) for t in moments(250)]
        self._drift = unrest * rng.uniform(0, 0.12)
        self._onlooker = Person.random(rng, rng.uniform(25, 35)) if disturbed and rng.random() < 0.4 else None
        self._seat = rng.uniform(-0.5, 0.5) * camera.half_view()
        self._shifts = [(t, rng.normal(0, 2.5)) for t in moments(14)]
        noise = rng.standard_normal((size[1] + _NOISE_ROWS, size[0], 3), np.float32) * rng.uniform(1, 3.5)
        self._noise = [np.rint(part).clip(0).astype(np.uint8) for part in (noise, -noise)]
        self._spoil = room_faults.room(rng, faults)

    def frames(self, fps: float) -> Iterator[tuple[float, Image]]:
        for index in range(math.ceil(self.duration * fps)):
            yield index / fps, self.frame(index / fps)

    def frame(self, t: float) -> Image:
        image = self._room.picture.copy()
        self._draw_walkers(image, t, behind=True)
        if self._onlooker is not None:
            self._onlooker.draw(image, self._camera, self._onlooker_x(t), TABLE_BACK + 15)
        self._room.restore_table(image)
        index = max(bisect.bisect(self._times, t) - 1, 0)
        stage = self._script.stages[index]
        for card in stage.fallen:
            if card.end[2] > stage.tower.z:
                card.draw(image, self._camera, self._cards, min((t - stage.t) / FALL_TIME, 1))
        self._draw_tower(image, t - stage.t, stage, self._script.stages[max(index - 1, 0)])
        for card in stage.fallen:
            if card.end[2] <= stage.tower.z:
                card.draw(image, self._camera, self._cards, min((t - stage.t) / FALL_TIME, 1))
        self._draw_arms(image, t, stage)
        self._draw_walkers(image, t, behind=False)
        return self._spoil(t, self._film(image, t))

    def _draw_tower(self, image: Image, age: float, stage: Stage, before: Stage) -> None:
        if self._sprite is None or self._sprite[0] != stage.tower:
            self._sprite = stage.tower, Sprite(self._camera, self._cards, stage.tower)
        slide = stage.slide
        if before.tower.x == stage.tower.x:
            slide += (before.slide - slide) * max(1 - age / 0.3, 0)
        lean = stage.sway * math.exp(-age / 0.9) * math.sin(9 * age)
        self._sprite[1].draw(image, slide * self._camera.scale(stage.tower.z), lean)

    def _draw_arms(self, image: Image, t: float, stage: Stage) -> None:
        for reach in self._script.reaches:
            away = max(reach.times[0] - t, t - reach.times[-1], 0) / REACH_TIME
            if away >= 1:
                continue
            side, edge = (-1) ** (reach.seat + 1), self._camera.half_view() + 5
            # The hand that clears up stays where the tower was.
            tower = self._script.stages[bisect.bisect(self._times, reach.times[0]) - 1].tower
            x = tower.x + stage.slide + side * 0.15 * self._cards.width + 0.2 * math.sin(11 * t)
            y = float(np.interp(t, reach.times, reach.heights)) + 1
            tip = (x + (side * edge - x) * away, y, tower.z)
            self.builders[reach.seat].draw(image, self._camera, side, tip, round(reach.times[0]))

    def _draw_walkers(self, image: Image, t: float, behind: bool) -> None:
        for walk in self._walks:
            done = (t - walk.start) / walk.time
            if 0 < done < 1 and behind == (walk.z > 0):
                x = walk.direction * (2 * done - 1) * (self._camera.half_view(walk.z) + 35)
                walk.person.draw(image, self._camera, x, walk.z)

    def _onlooker_x(self, t: float) -> float:
        """Always swaying a little, and now and then sitting differently."""
        offset = 0.0
        for start, target in self._shifts:
            offset += (target - offset) * min(max((t - start) / 0.8, 0), 1)
        return float(self._seat + offset + 0.3 * math.sin(1.1 * t) + 0.15 * math.sin(2.7 * t))

    def _lamp(self, rng: paint.Rng) -> Image:
        width, height = self._camera.size
        tint = (rng.uniform(0.6, 1.25) * rng.uniform(0.9, 1.1, 3)).astype(np.float32)
        gain = (1 + 0.07 * paint.clouds(rng, height, width, 2, 3))[..., None] * tint
        return cv2.convertScaleAbs(gain, alpha=_FULL_LIGHT)

    def _film(self, image: Image, t: float) -> Image:
        """What the lamps and the camera do to the scene."""
        exposure = 1 + self._drift * math.sin(t / 25)
        if lit := [lamp for lamp in self._lamps if lamp[0] <= t]:
            since, gain = lit[-1]
            # Auto-exposure takes back half of the change within a few seconds.
            exposure *= (float(gain[0, 0, 1]) / _FULL_LIGHT) ** (-0.5 * (1 - math.exp(since - t)))
            image = cv2.multiply(image, gain, scale=exposure / _FULL_LIGHT)
        else:
            image = cv2.convertScaleAbs(image, alpha=exposure)
        width, height = self._camera.size
        if bumps := [bump for at, bump in self._bumps if at <= t]:
            dx, dy, degrees = bumps[-1].tolist()
            move = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
            move[:, 2] += (dx, dy)
            image = cv2.warpAffine(image, move, (width, height), borderMode=cv2.BORDER_REPLICATE)
        row = round(t * 997) % _NOISE_ROWS
        more, less = (part[row : row + height] for part in self._noise)
        return cv2.subtract(cv2.add(image, more), less)

"""Draws any moment of a game, in any order. A frame that nobody asks for costs nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Protocol, TypeVar

import cv2
import numpy as np

from models.arrays import Floats, Image, Points
from models.synthetic import optics, paint, room_faults, tables
from models.synthetic.arms import POSES, Pose
from models.synthetic.cards.diamonds import DiamondLook
from models.synthetic.cards.habits import sprites
from models.synthetic.cards.habits.kinds import Habits
from models.synthetic.cards.habits.motion import Hand, Posture, State, Thing
from models.synthetic.cards.habits.seating import Player
from models.synthetic.cards.habits.table import Table
from models.synthetic.cards.habits.truth import Truth
from models.synthetic.cards.photos import DeckArt
from models.synthetic.cards.stage import Laid, View, draw_card
from models.synthetic.cutouts import NO_PHOTOGRAPHS, Photographs
from models.synthetic.paint import Rng
from rules.hands_up.cards import Card

T = TypeVar("T")

_FULL_LIGHT = 200  # in a map of light, which is bytes for speed
_BLACK = 20  # what a camera's meter reads of it
_METERINGS = 5  # a second, by a camera that sets its own exposure


class Filmed(Protocol):
    """A game of any kind."""

    art: DeckArt
    habits: Habits
    lamps: list[tuple[float, Floats]]
    players: list[Player]
    rate: float
    truth: Truth
    views: list[tuple[float, View]]

    @property
    def table(self) -> Table: ...


@dataclass(frozen=True, eq=False)
class _Limb:
    hand: Hand
    poses: dict[Pose, sprites.Sprite]
    mirrored: bool
    colour: Floats

    def draw(self, image: Image, view: View, now: Posture, before: Posture) -> None:
        tip, was, shoulder = view.to_pixels(np.array([now.tip, before.tip, self.hand.shoulder]))
        self.poses[now.pose].draw(image, tip, shoulder, self.mirrored, tip - was)

    def rests_in_view(self, view: View) -> bool:
        white = paint.flat(view.height, view.width, (255, 255, 255))
        self.draw(white, view, self.hand.at(0), self.hand.at(0))
        return bool(white.min() < 240)


class Film:
    """`faults` are names in `room_faults.FAULTS`. Only these depend on which frames were drawn before."""

    def __init__(
        self,
        rng: Rng,
        game: Filmed,
        faults: Iterable[str] = (),
        photographs: Photographs = NO_PHOTOGRAPHS,
        top: Image | None = None,
    ) -> None:
        self._game, view = game, game.views[0][1]
        self.times = [number / game.rate for number in range(int(game.truth["seconds"] * game.rate) + 1)]
        top = tables.random_table(rng, None, photographs) if top is None else top
        span, lay = rng.uniform(8, 14), rng.uniform(0, 7)
        self._backdrop = cache(lambda view: view.backdrop(top, span, lay))
        self._table_colour = top.mean(axis=(0, 1)) + _BLACK
        self._face, self._diamond = cache(game.art.face), DiamondLook.random(rng)
        light = optics.random_light(rng, view.height, view.width, view.card_px * 4, 0.35)
        self._light = (light / light.max() * rng.uniform(0.75, 1.05) * _FULL_LIGHT).astype(np.uint8)
        self._grain = optics.add_noise(paint.flat(view.height + 97, view.width, (5, 5, 5)), rng, 1.5)
        self._shutter = paint.log_uniform(rng, 1 / 200, 1 / 40)
        self._arms: list[_Limb] = []
        self._heads: list[_Limb] = []
        for player in game.players:
            poses = {
                pose: sprites.arm(player.look, player.hands[0].size * view.card_px, pose) for pose in POSES
            }
            colour = poses["flat"].colour
            self._arms += [_Limb(hand, poses, hand is player.hands[1], colour) for hand in player.hands]
            if player.head.outings:
                head = sprites.head(rng, player.look, player.head.size * view.card_px)
                self._heads.append(_Limb(player.head, dict.fromkeys(POSES, head), False, head.colour))
        self._rests = cache(_Limb.rests_in_view)
        self._gains = self._exposures(rng) if "auto" in game.habits else np.ones((1, 3))
        self._spoil = room_faults.room(rng, faults)
        self._still: tuple[View, list[tuple[Thing, State]], Image] = view, [], self._backdrop(view)

    def frame(self, t: float) -> Image:
        view = _at(self._game.views, t)
        things = [(thing, state) for thing in self._game.table.things if (state := thing.state(t))]
        things.sort(key=lambda pair: pair[1].since)
        image = self._lying(view, [pair for pair in things if pair[1].hand is None]).copy()
        for limb, now in self._limbs(t, view):
            for thing, state in things:
                if state.hand is limb.hand:
                    in_palm = thing.card is None and not state.pushed
                    self._draw(image, view, thing, state, now.palm if in_palm else now.touch + state.at)
            limb.draw(image, view, now, limb.hand.at(t - self._shutter))
        return self._spoil(t, self._exposed(t, image))

    def _limbs(self, t: float, view: View) -> list[tuple[_Limb, Posture]]:
        """Those that may be in view, the lowest first. Later arms and pointing ones reach over."""
        arms, heads = (
            [
                (limb, limb.hand.at(t))
                for limb in limbs
                if limb.hand.out_since(t) >= 0 or self._rests(limb, view)
            ]
            for limbs in (self._arms, self._heads)
        )
        return sorted(arms, key=lambda arm: (arm[1].pose == "point", arm[0].hand.out_since(t))) + heads

    def _lying(self, view: View, things: list[tuple[Thing, State]]) -> Image:
        """The table without hands. What has only been added since the last frame is drawn on top."""
        last_view, drawn, image = self._still
        if view is not last_view or things[: len(drawn)] != drawn or not drawn:
            drawn, image = [], self._backdrop(view).copy()
        for thing, state in things[len(drawn) :]:
            self._draw(image, view, thing, state, state.at)
        self._still = view, things, image
        return image

    def _draw(self, image: Image, view: View, thing: Thing, state: State, at: Points) -> None:
        if thing.card is None:
            self._diamond.draw(image, view.to_pixels(at), view.card_px, state.angle)
        else:
            draw_card(
                image, view, Laid(self._face(thing.card if state.face_up else Card("back")), at, state.angle)
            )

    def _exposed(self, t: float, image: Image) -> Image:
        steps = np.arange(len(self._gains))
        gains = _at(self._game.lamps, t) * [np.interp(t * _METERINGS, steps, gain) for gain in self._gains.T]
        image = cv2.multiply(
            cv2.GaussianBlur(image, (3, 3), 0.6), self._light, dst=image, scale=1 / _FULL_LIGHT
        )
        if np.any(gains != 1):
            image = cv2.transform(image, np.diag(gains))
        row = round(t * 997) % (len(self._grain) - len(image))
        return cv2.add(image, self._grain[row : row + len(image)], dst=image)

    def _exposures(self, rng: Rng) -> Floats:
        """The gains of a camera that tries, with a lag, to keep the picture's mean colour as it was."""
        weight, balance = rng.uniform(0.008, 0.02), rng.uniform(0.3, 0.8)
        follow = 1 - np.exp(-1 / _METERINGS / paint.log_uniform(rng, 0.2, 1.2))
        gains = [np.ones(3)]
        for t in np.arange(0, self._game.truth["seconds"], 1 / _METERINGS):
            seen, total = self._table_colour.copy(), 1.0
            for limb in self._arms + self._heads:
                if (hand := limb.hand).out_since(t) >= 0:
                    share = weight * hand.size * float(np.hypot(*(hand.at(t).touch - hand.home)))
                    seen, total = seen + share * (limb.colour + _BLACK), total + share
            wanted = self._table_colour * total / seen
            wanted = np.clip(wanted.mean() + (wanted - wanted.mean()) * balance, 0.7, 1.35)
            gains.append(gains[-1] + (wanted - gains[-1]) * follow)
        return np.array(gains)


def _at(changes: list[tuple[float, T]], t: float) -> T:
    return next(value for since, value in reversed(changes) if since <= t)

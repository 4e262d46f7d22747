"""A tower of cards in perspective."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Image, Points
from models.synthetic import paint
from models.synthetic.paint import Colour, Rng
from models.synthetic.tower.room import SideCamera

# Smoothed lines are a pixel thick at least, which would flatter a ceiling seen edge-on.
_OVERSAMPLING = 4
_CARD_THICKNESS = 0.04


@dataclass(frozen=True)
class CardSet:
    """In cm."""

    storey: float
    width: float  # of a ceiling
    depth: float
    span: float  # the share of that width which the two walls stand on
    pile: float
    curl: float  # how far a ceiling is from flat
    ceiling: Colour
    edge: Colour
    walls: tuple[Colour, ...]
    windows: Colour | None

    @staticmethod
    def random(rng: Rng) -> "CardSet":
        storey = rng.uniform(4.6, 6.4)
        width = storey * rng.uniform(1.6, 2.3)
        colours = paint.pick(rng, [1, 4, 13], [1, 2, 3])
        return CardSet(
            storey=storey,
            width=width,
            depth=width * rng.uniform(0.6, 0.8),
            span=rng.uniform(0.62, 0.8),
            pile=rng.uniform(0.6, 1.1),
            curl=rng.uniform(0.05, 0.25),
            ceiling=_printed(rng),
            edge=paint.hsv(45, rng.uniform(0, 0.12), rng.uniform(0.8, 0.97)),
            walls=tuple(_printed(rng) for _ in range(colours)),
            windows=paint.any_colour(rng) if rng.random() < 0.8 else None,
        )


@dataclass(frozen=True)
class Storey:
    colour: Colour
    walls_x: float  # nobody builds quite straight
    ceiling_x: float
    turned: float  # the ceiling's, in radians

    @staticmethod
    def random(rng: Rng, cards: CardSet) -> "Storey":
        walls_x = rng.normal(0, 0.02 * cards.width)
        ceiling_x = walls_x + rng.normal(0, 0.015 * cards.width)
        return Storey(paint.pick(rng, cards.walls), walls_x, ceiling_x, rng.normal(0, 0.05))


@dataclass(frozen=True)
class Tower:
    x: float
    z: float
    storeys: tuple[Storey, ...] = ()
    bare_walls: int = 0  # if not 0, the last storey has this many walls and no ceiling


class Sprite:
    """A tower drawn once, to be put in many frames."""

    def __init__(self, camera: SideCamera, cards: CardSet, tower: Tower) -> None:
        faces = [
            (camera.project(corners + np.array([tower.x, 0, tower.z])), colour)
            for corners, colour in _faces(cards, tower, camera.height)
        ]
        points = np.concatenate([corners for corners, _ in faces])
        self._origin = np.floor(points.min(axis=0)) - 1
        width, height = (np.ceil(points.max(axis=0)) + 2 - self._origin).astype(int).tolist()
        large = np.zeros((height * _OVERSAMPLING, width * _OVERSAMPLING, 4), np.uint8)
        for corners, colour in faces:
            outline = np.rint((corners - self._origin) * _OVERSAMPLING).astype(np.int32)
            cv2.fillPoly(large, [outline], (*colour, 255))
        self._picture = cv2.resize(large, (width, height), interpolation=cv2.INTER_AREA)

    def draw(self, image: Image, slide: float, lean: float) -> None:
        """`slide` is in pixels; `lean` is in pixels sideways for each pixel up."""
        height, width = self._picture.shape[:2]
        corners = self._origin + np.array([[slide, 0], [slide + width, height]])
        area = paint.window(corners, abs(lean) * height + 2, image.shape)
        if area is None:
            return
        view = image[area]
        x, y = self._origin - (area[1].start, area[0].start)
        shear = np.array([[1, -lean, x + slide + lean * height], [0, 1, y]])
        *colours, cover = cv2.split(cv2.warpAffine(self._picture, shear, view.shape[1::-1]))
        behind = cv2.multiply(view, cv2.merge([255 - cover] * 3), scale=1 / 255)
        view[:] = cv2.add(behind, cv2.merge(colours))


def _printed(rng: Rng) -> Colour:
    return paint.hsv(rng.uniform(0, 360), rng.uniform(0.1, 0.8), rng.uniform(0.45, 0.95))


def _faces(cards: CardSet, tower: Tower, eye: float) -> list[tuple[Points, Colour]]:
    """Far ones first: upwards to the camera's height, and downwards to it."""
    layers = [(0.0, _slab(cards, 0, cards.pile, 0, 0, cards.edge, eye))]
    for index, storey in enumerate(tower.storeys):
        floor = cards.pile + index * cards.storey
        bare = tower.bare_walls if index == len(tower.storeys) - 1 else 0
        walls = [face for side in (-1, 1)[: bare or 2] for face in _wall(cards, storey, floor, side)]
        layers.append((floor + cards.storey / 2, walls))
        if not bare:
            level, thick = floor + cards.storey, _CARD_THICKNESS + cards.curl
            slab = _slab(cards, level, thick, storey.ceiling_x, storey.turned, cards.ceiling, eye)
            layers.append((level, slab))
    return [face for _, faces in sorted(layers, key=lambda layer: -abs(layer[0] - eye)) for face in faces]


def _slab(
    cards: CardSet, y: float, thick: float, x: float, turned: float, front: Colour, eye: float
) -> list[tuple[Points, Colour]]:
    plan = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (cards.width / 2, cards.depth / 2)
    plan = plan @ paint.turn(turned) + (x, 0)
    low, high = (np.insert(plan, 1, level, axis=1) for level in (y, y + thick))
    face = (high, cards.ceiling) if eye > y else (low, paint.shade(cards.ceiling, 0.65))
    return [face, (np.array([low[0], low[1], high[1], high[0]]), front)]


def _wall(cards: CardSet, storey: Storey, floor: float, side: int) -> list[tuple[Points, Colour]]:
    """A card folded into a V that points at the camera."""
    outer, inner = (storey.walls_x + side * cards.width * part for part in (cards.span / 2, 0.04))
    fold = np.array([(outer + inner) / 2, floor, -0.25 * cards.depth])
    up = np.array([0, cards.storey, 0])
    faces = []
    for end in (outer, inner):
        along = np.array([end, floor, 0.2 * cards.depth]) - fold
        light = 1.0 if along[0] < 0 else 0.78
        panes = [((0.0, 1.0, 0.0, 1.0), storey.colour)]
        if cards.windows:
            panes.append(((0.3, 0.7, 0.35, 0.75), cards.windows))
        for (a, b, low, high), colour in panes:
            corners = [fold + along * s + up * h for s, h in ((a, low), (b, low), (b, high), (a, high))]
            faces.append((np.array(corners), paint.shade(colour, light)))
    return faces

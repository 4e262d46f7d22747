"""A tower of cards in perspective."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Image, Points
from models.synthetic import paint
from models.synthetic.paint import Colour, Rng
from models.synthetic.tower import prints
from models.synthetic.tower.prints import Print
from models.synthetic.tower.room import SideCamera

# Smoothed lines are a pixel thick at least, which would flatter a ceiling seen edge-on.
_OVERSAMPLING = 4
_CARD_THICKNESS = 0.04
_Shapes = list[tuple[Points, Colour]]


@dataclass(frozen=True, eq=False)
class CardSet:
    """In cm."""

    storey: float
    width: float  # of a ceiling
    depth: float
    span: float  # the share of that width which the two walls stand on
    gap: float  # the share of it between them
    fold: float  # how far a wall's fold points at the camera, or away from it, as a share of the depth
    pile: float
    curl: float  # how far a ceiling is from flat
    edge: Colour  # of the pile
    shading: tuple[float, float, float]  # the light on a wall's far half, under a ceiling, and in its shadow
    ceilings: tuple[Print, ...]
    walls: tuple[Print, ...]

    @staticmethod
    def random(rng: Rng) -> "CardSet":
        storey, ceilings = rng.uniform(4.6, 6.4), prints.ceiling_prints(rng)
        width = storey * rng.uniform(1.4, 2.4)
        return CardSet(
            storey=storey,
            width=width,
            depth=width * rng.uniform(0.6, 0.8),
            span=rng.uniform(0.6, 0.9),
            gap=rng.uniform(0.02, 0.24),
            fold=paint.pick(rng, [0.45, -0.45], [3, 1]),
            pile=rng.uniform(0.5, 1.4),
            curl=paint.pick(rng, [rng.uniform(0.05, 0.25), rng.uniform(0.25, 0.6)], [3, 1]),
            edge=paint.pick(rng, [prints.paper(rng), ceilings[0][0][1]], [5, 1]),
            shading=(
                rng.uniform(0.6, 0.95),
                rng.uniform(0.5, 0.9),
                paint.pick(rng, [1, rng.uniform(0.6, 1)]),
            ),
            ceilings=ceilings,
            walls=prints.wall_prints(rng, paint.pick(rng, [1, 4, 13], [1, 2, 3])),
        )

    def floor(self, index: float) -> float:
        """The height at which a storey begins."""
        return self.pile + index * self.storey


@dataclass(frozen=True)
class Storey:
    wall: int  # which of the set's prints
    ceiling: int
    walls_x: float  # nobody builds quite straight
    ceiling_x: float
    turned: float  # the ceiling's, in radians

    @staticmethod
    def random(rng: Rng, cards: CardSet) -> "Storey":
        walls_x = rng.normal(0, 0.025 * cards.width)
        ceiling_x = walls_x + rng.normal(0, 0.02 * cards.width)
        wall, ceiling = rng.integers([len(cards.walls), len(cards.ceilings)]).tolist()
        return Storey(wall, ceiling, walls_x, ceiling_x, rng.normal(0, 0.06))


@dataclass(frozen=True)
class Tower:
    x: float
    z: float
    turned: float  # radians; nobody aims it exactly at the camera
    storeys: tuple[Storey, ...] = ()
    bare_walls: int = 0  # if not 0, the last storey has this many walls and no ceiling

    def in_room(self, points: Points) -> Points:
        """From its own coordinates, which start under the middle of its pile."""
        x, z = (points[:, ::2] @ paint.turn(self.turned) + (self.x, self.z)).T
        return np.column_stack([x, points[:, 1], z])


class Sprite:
    """A tower drawn once, to be put in many frames."""

    def __init__(self, camera: SideCamera, cards: CardSet, tower: Tower) -> None:
        shapes, colours = zip(*_shapes(cards, tower, camera.height), strict=True)
        points = camera.project(tower.in_room(np.concatenate(shapes)))
        self._origin = np.floor(points.min(axis=0)) - 1
        width, height = (np.ceil(points.max(axis=0)) + 2 - self._origin).astype(int).tolist()
        large = np.zeros((height * _OVERSAMPLING, width * _OVERSAMPLING, 4), np.uint8)
        fine = np.rint((points - self._origin) * _OVERSAMPLING).astype(np.int32)
        outlines = np.split(fine, np.cumsum([len(shape) for shape in shapes[:-1]], dtype=int))
        for outline, colour in zip(outlines, colours, strict=True):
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


def _shapes(cards: CardSet, tower: Tower, eye: float) -> _Shapes:
    """Far ones first: upwards to the camera's height, and downwards to it."""
    layers = [(0.0, _slab(cards, Storey(0, 0, 0, 0, 0), 0, cards.pile, cards.edge, eye))]
    for index, storey in enumerate(tower.storeys):
        bare = tower.bare_walls if index == len(tower.storeys) - 1 else 0
        sides = (-1, 1)[: bare or 2]
        walls = [
            shape for side in sides for shape in _wall(cards, storey, cards.floor(index), side, not bare)
        ]
        layers.append((cards.floor(index + 0.5), walls))
        if not bare:
            level, front = cards.floor(index + 1), cards.ceilings[storey.ceiling][0][1]
            layers.append((level, _slab(cards, storey, level, _CARD_THICKNESS + cards.curl, front, eye)))
    return [shape for _, shapes in sorted(layers, key=lambda layer: -abs(layer[0] - eye)) for shape in shapes]


def _slab(cards: CardSet, storey: Storey, y: float, thick: float, front: Colour, eye: float) -> _Shapes:
    (x1, z1), (x2, z2) = np.diag([cards.width, cards.depth]) @ paint.turn(storey.turned)
    across, away, up = np.array([x1, 0, z1]), np.array([x2, 0, z2]), np.array([0, thick, 0])
    corner, own = np.array([storey.ceiling_x, y, 0]) - (across + away) / 2, cards.ceilings[storey.ceiling]
    face = (
        _laid(own, corner + up, across, away)
        if eye > y
        else _laid(own, corner, across, away, cards.shading[1])
    )
    return face + _laid(((prints.box(), front),), corner, across, up)


def _wall(cards: CardSet, storey: Storey, floor: float, side: int, roofed: bool) -> _Shapes:
    """A card folded into a V."""
    outer, inner = (storey.walls_x + side * cards.width * part / 2 for part in (cards.span, cards.gap))
    fold = np.array([(outer + inner) / 2, floor, -cards.fold / 2 * cards.depth])
    shapes = []
    for end in (outer, inner):
        along = np.array([end, floor, cards.fold / 2 * cards.depth]) - fold
        light = (1.0 if along[0] < 0 else cards.shading[0]) * (cards.shading[2] if roofed else 1)
        shapes += _laid(cards.walls[storey.wall], fold, along, np.array([0, cards.storey, 0]), light)
    return shapes


def _laid(own: Print, corner: Points, across: Points, up: Points, light: float = 1.0) -> _Shapes:
    axes = np.array([across, up])
    return [(shape @ axes + corner, paint.shade(colour, light)) for shape, colour in own]

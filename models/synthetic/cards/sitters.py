"""The players around a simulated table: where they sit, and what their arms look like."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from models.arrays import Image, Points
from models.synthetic import arms, paint, real_arms
from models.synthetic.cutouts import HAND, Cutout, Photographs
from models.synthetic.paint import Rng

Spot: TypeAlias = Callable[[float, float], Points]  # the table position at a place in the picture, -1 to 1


@dataclass
class Sitter:
    """Positions are on the table."""

    home: Points  # where the hand is when it has nothing to do
    shoulder: Points
    draw_pile: Points
    drawn: arms.ArmStyle
    photographed: dict[str, real_arms.ArmPicture] = field(default_factory=dict)  # by pose
    resting: bool = False  # the hand stays in view

    def draw_arm(self, image: Image, shoulder: Points, tip: Points, hand_px: float, pose: arms.Pose) -> None:
        """`shoulder` and `tip` are pixels."""
        if not self.photographed:
            arms.draw_arm(image, self.drawn, shoulder, tip, hand_px, pose)
            return
        area = paint.window(np.array([tip, shoulder]), 1.2 * hand_px, image.shape)
        if area is not None:
            part, back = image[area], (shoulder - tip) / np.hypot(*(shoulder - tip))
            at = tip - [area[1].start, area[0].start]
            layer = real_arms.placed(self.photographed[pose], at, back, hand_px, part.shape[1::-1])
            cover = np.ascontiguousarray(layer[..., 3])
            real_arms.cast_shadow(part, cover, np.array([0.03, 0.08]) * hand_px, 0.04 * hand_px, 0.3)
            real_arms.lay_over(part, layer)


def _usable(hand: Cutout) -> bool:
    """A finger that points sideways would miss the card that the player means."""
    below_the_tip = hand.picture[int(hand.tip[1]) + HAND // 6, :, 3]
    return hand.pose != "point" or int(np.count_nonzero(below_the_tip > 127)) < HAND / 5


def at_the_ends(styles: list[arms.ArmStyle], spot: Spot, gap: float) -> list[Sitter]:
    """At the left and right, out of view."""
    rows = {1: [0.0], 2: [-0.45, 0.45], 3: [-0.6, 0.0, 0.6]}
    sides = [(-1, y) for y in rows[(len(styles) + 1) // 2]] + [(1, y) for y in rows.get(len(styles) // 2, [])]
    homes = [spot(side * 1.25, y * 2.2 if y else 0.3 * side) for side, y in sides]
    return [
        Sitter(home, home * 1.6, spot(side * 0.87, y) - [0, gap / 2], style)
        for home, (side, y), style in zip(homes, sides, styles, strict=True)
    ]


def all_round(rng: Rng, styles: list[arms.ArmStyle], spot: Spot, photographs: Photographs) -> list[Sitter]:
    """Unevenly round the table. Some rest a hand in view, and those at the ends have their piles there."""
    sitters, first, reach = [], rng.uniform(0, 2 * np.pi), spot(1, 0)[0]
    # Sometimes the laptop takes up one side, and the players sit closer together.
    step = paint.pick(rng, [2 * np.pi, 1.5 * np.pi]) / len(styles)
    for number, style in enumerate(styles):
        angle = first + step * (number + rng.uniform(-0.12, 0.12))
        way = np.array([np.sin(angle), -np.cos(angle)])
        x, y = way * [9, 16] / np.abs(way * [9, 16]).max()
        resting, edge = bool(rng.random() < 0.5), spot(x, y)
        pile = spot(0.87 * x, 0.6 * y) if abs(x) == 1 else edge + way * 2.2
        beside = np.array([way[1], -way[0]]) * 1.5 if abs(x) == 1 else 0
        home = edge - way * 0.3 + beside if resting else edge + way * 0.8
        sitters.append(Sitter(home, way * reach * rng.uniform(1.35, 1.7), pile, style, resting=resting))
        if photographs.hands and rng.random() < 0.75:
            person = real_arms.random_person(rng, photographs)
            sitters[-1].photographed = {
                pose: real_arms.whole_arm(
                    rng, person, paint.pick(rng, list(filter(_usable, photographs.posed(pose))))
                )
                for pose in arms.POSES
            }
    return sitters

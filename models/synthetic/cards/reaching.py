"""Puts arms, and the shadows of arms, into a training scene."""

from dataclasses import dataclass, field, replace
from typing import cast

import cv2
import numpy as np

from models.arrays import Image, Mask, Points
from models.synthetic import arms, paint, real_arms
from models.synthetic.cards.decks import Face
from models.synthetic.cards.stage import Laid, View, draw_card
from models.synthetic.cutouts import Cutout, Photographs
from models.synthetic.paint import Rng

_POSES, _POSE_ODDS = ("point", "flat", "fist", "pinch", "other"), (7, 4, 3, 1.5, 1.5)


@dataclass
class Reached:
    """The truth about the arms in a scene."""

    arms: Mask
    held: Mask  # cards in a hand, which lie on no table
    tips: list[tuple[Points, str]] = field(default_factory=list)  # each hand's foremost point, and its pose

    def add(self, cover: Mask, tip: Points, pose: str) -> None:
        self.tips = [(at, p) for at, p in self.tips if cover[int(at[1]), int(at[0])] < 128]
        if (tip >= 0).all() and (tip < cover.shape[::-1]).all():
            self.tips.append((tip, pose))
        np.maximum(self.arms, cover, out=self.arms)


def reach_in(
    image: Image, rng: Rng, view: View, cards: list[Laid], photographs: Photographs, number: int
) -> Reached:
    """Draw `number` arms in place, many of them at a card."""
    size = np.array([view.width, view.height])
    reached = Reached(*np.zeros((2, view.height, view.width), np.uint8))
    for _ in range(number):
        tip = rng.uniform(-0.05, 1.05, 2) * size
        if cards and rng.random() < 0.55:
            tip = view.to_pixels(paint.pick(rng, cards).centre + rng.normal(0, 0.2, 2))
        back = paint.ring(1, rng.uniform(0, 7))[0]
        # From a small child's hand beside large cards to an adult's close to the lens.
        hand_px = min(view.card_px, 75) * paint.pick(
            rng, [rng.uniform(1.1, 2.9), rng.uniform(2.9, 5)], [7, 1]
        )
        if photographs.hands and rng.random() < 0.85:
            pose = paint.pick(rng, _POSES, _POSE_ODDS)
            if cards and pose != "point" and rng.random() < 0.2:
                _hold(image, rng, view, paint.pick(rng, cards).face, tip, reached.held)
            person = real_arms.random_person(rng, photographs)
            layer = _photographed(rng, view, person, _posed(rng, photographs, pose), tip, back, hand_px)
            _shade(image, rng, layer[..., 3], hand_px)
            real_arms.lay_over(image, layer)
            reached.add(layer[..., 3], tip, pose)
        else:
            drawn, cover = paint.pick(rng, arms.POSES, [3, 2, 1]), np.zeros_like(reached.arms)
            shoulder = tip + back * size.max() * 1.5
            arms.draw_arm(image, arms.random_arm(rng), shoulder, tip, hand_px, drawn, cover)
            reached.add(cover, tip, drawn)
    return reached


def own_arms(rng: Rng, view: View, photographs: Photographs) -> tuple[Image, Reached]:
    """An arm as a BGRA layer, with its tip well inside the picture. Its owner's other is often beside it."""
    size = (view.width, view.height)
    bearing = rng.uniform(0, 7)
    tip = (rng.uniform(0.3, 0.7, 2) - 0.1 * paint.ring(1, bearing)[0]) * size
    hand_px = view.card_px * paint.pick(rng, [rng.uniform(1.3, 3.2), rng.uniform(3.2, 5)], [8, 1])
    person, style = real_arms.random_person(rng, photographs), arms.random_arm(rng)
    photographed = rng.random() < 0.82
    poses, odds = (_POSES, _POSE_ODDS) if photographed else (arms.POSES, (3, 2, 1))
    hands = [(tip, bearing, paint.pick(rng, poses, odds))]
    if rng.random() < 0.5:
        # A finger over a hand of the same skin shows only by its outline.
        beside = (tip + rng.normal(0, 0.3, 2) * hand_px, bearing + rng.normal(0, 0.6))
        hands = [(*beside, paint.pick(rng, ["fist", "flat"])), hands[0]]
        hands[1] = (tip, bearing, "point") if rng.random() < 0.6 else hands[1]
        hands = hands if rng.random() < 0.8 else hands[::-1]
    colours = paint.flat(view.height, view.width, (70, 70, 70))
    reached = Reached(*np.zeros((2, view.height, view.width), np.uint8))
    for at, angle, pose in hands:
        back = paint.ring(1, angle)[0]
        if photographed:
            person = replace(person, mirrored=not person.mirrored)
            layer = _photographed(rng, view, person, _posed(rng, photographs, pose), at, back, hand_px)
            cover = layer[..., 3]
            if rng.random() < 0.7:
                _shade(colours, rng, cover, hand_px)
            cv2.copyTo(layer[..., :3], (reached.arms == 0).view(np.uint8), colours)
            real_arms.lay_over(colours, layer)
        else:
            cover, shoulder = np.zeros_like(reached.arms), at + back * max(size) * 1.5
            arms.draw_arm(colours, style, shoulder, at, hand_px, cast(arms.Pose, pose), cover)
        reached.add(cover, at, pose)
    return np.dstack([colours, reached.arms]), reached


def stray_shadow(image: Image, rng: Rng, view: View, photographs: Photographs) -> None:
    """The shadow of an arm that is itself outside the picture."""
    tip, back = rng.uniform(0.1, 0.9, 2) * [view.width, view.height], paint.ring(1, rng.uniform(0, 7))[0]
    hand_px = min(view.card_px, 75) * rng.uniform(1.3, 4)
    pose, person = paint.pick(rng, _POSES, _POSE_ODDS), real_arms.random_person(rng, photographs)
    layer = _photographed(rng, view, person, _posed(rng, photographs, pose), tip, back, hand_px)
    _shade(image, rng, layer[..., 3], hand_px)


def _posed(rng: Rng, photographs: Photographs, pose: str) -> Cutout:
    return paint.pick(rng, photographs.posed(pose))


def _photographed(
    rng: Rng, view: View, person: real_arms.Player, hand: Cutout, tip: Points, back: Points, hand_px: float
) -> Image:
    arm = real_arms.whole_arm(rng, person, hand)
    # A finger that comes down on a card looks short from above.
    shortened = back * paint.pick(rng, [rng.uniform(0.9, 1.15), rng.uniform(0.65, 0.9)], [3, 1])
    layer = real_arms.placed(arm, tip, shortened, hand_px, (view.width, view.height))
    if rng.random() < 0.25:
        way = paint.ring(1, rng.uniform(0, 7))[0] * hand_px * paint.log_uniform(rng, 0.03, 0.3)
        layer = real_arms.smeared(layer, way)
    return layer


def _shade(image: Image, rng: Rng, cover: Mask, hand_px: float) -> None:
    offset = rng.normal(0, paint.pick(rng, [0.04, 0.25]), 2) * hand_px
    softness = hand_px * paint.log_uniform(rng, 0.008, 0.12)
    real_arms.cast_shadow(image, np.ascontiguousarray(cover), offset, softness, rng.uniform(0.08, 0.65))


def _hold(image: Image, rng: Rng, view: View, face: Face, tip: Points, held: Mask) -> None:
    card = Laid(face, view.to_table(tip) + rng.normal(0, 0.15, 2), rng.uniform(0, 7))
    draw_card(image, view, card, 0.35, rng.normal(0, 0.1, 2) * view.card_px)
    paint.fill(held, card.outline(view), 255)

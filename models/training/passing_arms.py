"""Lays fresh arms over a rendered scene, and makes the picture of that place from a moment before.

In a film the hand finder is told how the table looked without hands. That memory is never quite right:
the light has moved, cards have come and gone, and a hand that rested may be part of it.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Image
from models.synthetic import optics, paint, real_arms
from models.synthetic.paint import Rng
from models.training import finder_data as maps


@dataclass(frozen=True)
class Pair:
    picture: Image
    before: Image
    targets: Image  # at half size


def with_arms(rng: Rng, scene: Image, targets: Image, arms: list[tuple[Image, Image]]) -> tuple[Image, Image]:
    """`arms` are BGRA layers with their own targets."""
    picture, targets = scene.copy(), targets.copy()
    brightest = np.percentile(scene[::8, ::8].reshape(-1, 3), 96, axis=0) + 10
    lamp = np.clip(brightest.max() / 215, 0.3, 1.05) * (brightest / brightest.max()) ** 0.4
    for layer, own in arms:
        cover = np.ascontiguousarray(layer[..., 3])
        cast_shadow(picture, rng, layer)
        skin = cv2.transform(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), np.diag(lamp))
        if rng.random() < 0.25:  # skin and table much alike
            solid = cv2.mean(skin, cover)[:3]
            table = np.median(scene[::8, ::8].reshape(-1, 3), axis=0) * np.exp(rng.normal(0, 0.12, 3))
            skin = cv2.transform(skin, np.diag(np.clip(table / (np.array(solid) + 1), 0.45, 1.4)))
        softness = rng.uniform(0.4, 1.0)
        paint.blend(
            picture, cv2.GaussianBlur(skin, (3, 3), softness), cv2.GaussianBlur(cover, (3, 3), softness)
        )
        under = own[..., maps.ARM] > 127
        for hidden in (maps.POINTING, maps.FOREMOST, maps.EDGE):
            targets[..., hidden][under] = 0
        np.maximum(targets, own, out=targets)
    return picture, targets


def remembered(rng: Rng, scene: Image, targets: Image, other: Image, ghost: Image) -> Image:
    """The scene as it was last seen. `other` is any scene, and `ghost` any arm's layer."""
    before, side = scene.copy(), len(scene)
    if rng.random() < 0.5:
        _swap_cards(before, rng, targets, other)
    if rng.random() < 0.12:
        real_arms.lay_over(before, ghost)
    elif rng.random() < 0.15:
        cast_shadow(before, rng, ghost)
    light = paint.clouds(rng, side, side, *rng.integers(2, 6, 2)) * paint.pick(
        rng, [0.02, 0.1, 0.25], [3, 2, 1]
    )
    before = cv2.transform(
        paint.scale_by(before, np.exp(light.clip(-0.5, 0.5))), np.diag(rng.normal(1, 0.025, 3))
    )
    move = np.column_stack([np.eye(2), rng.normal(0, paint.pick(rng, [0.1, 0.6], [2, 1]), 2)])
    return cv2.warpAffine(before, move, (side, side), borderMode=cv2.BORDER_REPLICATE)


def cast_shadow(picture: Image, rng: Rng, arm: Image) -> None:
    cover = np.ascontiguousarray(arm[..., 3])
    offset = rng.normal(0, paint.pick(rng, [4, 22]), 2)
    real_arms.cast_shadow(picture, cover, offset, paint.log_uniform(rng, 0.8, 11), rng.uniform(0.05, 0.6))


def _swap_cards(before: Image, rng: Rng, targets: Image, other: Image) -> None:
    """Some cards were not there yet, and some others have left since."""
    number, labels = cv2.connectedComponents((targets[..., maps.CARD] > 127).astype(np.uint8))
    chosen = rng.random(number) < 0.3
    chosen[0] = False
    new = cv2.dilate(
        np.take(chosen, np.asarray(labels, int)).astype(np.uint8) * 255, np.ones((9, 9), np.uint8)
    )
    blue, green, red = np.median(before[::8, ::8].reshape(-1, 3), axis=0)
    paint.blend(before, (blue, green, red), cv2.resize(new, before.shape[1::-1]))
    left = np.zeros(before.shape[:2], np.uint8)
    for _ in range(rng.integers(0, 4)):
        outline = paint.ring(paint.pick(rng, [4, 20]), rng.uniform(0, 7)) * rng.uniform(10, 32, 2)
        paint.fill(left, outline + rng.uniform(0, len(before), 2), 255)
    paint.blend(before, paint.pick(rng, [other, cv2.convertScaleAbs(other, alpha=0.6, beta=110)]), left)


def filmed(rng: Rng, pair: Pair) -> Pair:
    """Both pictures through one camera: its exposure and colours, its focus and its grain."""
    gains = np.exp(rng.normal(0, 0.07, 3) + rng.normal(0, 0.15))
    if rng.random() < 0.6:  # most cameras brighten a dim room
        gains *= np.clip(215 / (np.percentile(pair.picture[::8, ::8], 98) + 1), 1, 2.5)
    night_mode, swapped = np.full((3, 3), 1 / 3), np.eye(3)[rng.permutation(3)]
    mix = gains[:, None] * paint.pick(rng, [np.eye(3), swapped, night_mode], [88, 9, 3])
    picture, before = (cv2.transform(each, mix) for each in (pair.picture, pair.before))
    if rng.random() < 0.05:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.7, 2.2))
    grain = paint.pick(rng, [rng.uniform(0, 1.5), rng.uniform(1.5, 9)], [7, 1])
    picture = optics.add_noise(picture, rng, grain)
    photo = pair.before is pair.picture
    return Pair(picture, picture if photo else optics.add_noise(before, rng, grain), pair.targets)

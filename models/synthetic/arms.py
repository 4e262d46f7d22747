"""Arms and hands, seen from above."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import cv2
import numpy as np

from models.arrays import Image, Mask, Points
from models.synthetic import paint
from models.synthetic.paint import Colour, Rng

Pose: TypeAlias = Literal["point", "flat", "fist"]
POSES: tuple[Pose, ...] = ("point", "flat", "fist")


@dataclass(frozen=True)
class ArmStyle:
    """Lengths are in hand lengths, wrist to fingertip."""

    skin: Colour
    sleeve: Colour
    stripes: Colour | None
    bare: float  # wrist to cuff
    girth: float
    finger: float
    spread: float
    curl: float  # how far folded fingers stick out
    side: int  # 1 or -1: which side the thumb is on
    lines: float  # how dark the edges of fingers and sleeve are


def random_arm(rng: Rng) -> ArmStyle:
    skin = paint.hsv(rng.uniform(10, 32), rng.uniform(0.2, 0.62), rng.uniform(0.25, 0.98))
    return ArmStyle(
        skin=skin if rng.random() < 0.93 else paint.any_colour(rng),
        sleeve=paint.any_colour(rng),
        stripes=paint.any_colour(rng) if rng.random() < 0.2 else None,
        bare=paint.pick(rng, [rng.uniform(0, 0.5), rng.uniform(0.5, 3)], [2, 1]),
        girth=rng.uniform(0.85, 1.25),
        finger=rng.uniform(0.085, 0.125),
        spread=rng.uniform(0, 0.16),
        curl=rng.uniform(0.04, 0.24),
        side=paint.pick(rng, [1, -1]),
        lines=rng.uniform(0.6, 0.92),
    )


def _hand_parts(style: ArmStyle, pose: Pose) -> list[tuple[Points, float]]:
    """Thick lines, with x running back from the tip towards the shoulder."""
    folded = style.curl
    lengths = {"point": [0.48, folded, folded, folded * 0.8], "flat": [0.43, 0.48, 0.44, 0.35]}
    parts = []
    for i, length in enumerate(lengths.get(pose, [folded] * 4)):
        knuckle = np.array([0.48 + 0.012 * i * i, (i - 1.5) * style.finger])
        angle = (i - 1.5) * style.spread if pose == "flat" else 0.0
        end = knuckle + length * np.array([-np.cos(angle), np.sin(angle)])
        parts.append((np.array([knuckle, end]), style.finger))
    reach = 0.27 + style.spread if pose == "flat" else 0.24
    parts.append((np.array([[0.85, -0.12], [0.68, -reach], [0.54, -reach]]), style.finger * 1.15))
    parts.append((np.array([[0.95, 0], [1.3 + style.bare, 0]]), 0.32 * style.girth))
    parts.append((np.array([[0.65, 0], [0.82, 0]]), 4.1 * style.finger))
    tip = parts[0 if pose == "point" else 1][0][1] - [style.finger / 4, 0]
    return [(line - tip, width) for line, width in parts]


def draw_arm(
    image: Image,
    style: ArmStyle,
    shoulder_xy: Points | tuple[float, float],
    tip_xy: Points | tuple[float, float],
    hand_px: float,
    pose: Pose,
    mask: Mask | None = None,
) -> None:
    """Draw an arm and its shadow in place. `mask`, if given, gets 255 where the arm is."""
    tip = np.asarray(tip_xy, float)
    back = np.asarray(shoulder_xy, float) - tip
    length = max(float(np.hypot(*back)) / hand_px, 1.6)
    axes = np.diag([hand_px, hand_px * style.side]) @ paint.turn(float(np.arctan2(back[1], back[0])))
    hand = [(line @ axes + tip, width * hand_px) for line, width in _hand_parts(style, pose)]
    cuff, half = 1.0 + style.bare, 0.21 * style.girth
    end = max(length, cuff + 0.1) + 1
    sleeve = np.array([[cuff, -half], [end, -half * 1.4], [end, half * 1.4], [cuff, half]]) @ axes + tip

    area = paint.window(np.concatenate([sleeve, *(line for line, _ in hand)]), hand_px * 0.45, image.shape)
    if area is None:
        return
    origin = np.array([area[1].start, area[0].start])
    view = image[area]
    cover = np.zeros(view.shape[:2], np.uint8)
    paint.fill(cover, sleeve - origin, 255)
    for line, width in hand:
        paint.stroke(cover, line - origin, 255, width)
    _cast_shadow(view, cover, hand_px)

    for line, width in hand:
        paint.stroke(view, line - origin, paint.shade(style.skin, style.lines), width)
        paint.stroke(view, line - origin, style.skin, width * 0.74)
    paint.fill(view, sleeve - origin, paint.shade(style.sleeve, style.lines))
    paint.fill(view, sleeve * 0.85 + sleeve[::-1] * 0.15 - origin, style.sleeve)
    if style.stripes:
        for x in np.arange(cuff + 0.15, end, 0.3):
            stripe = np.array([[x, -half], [x, half]]) @ axes + tip
            paint.stroke(view, stripe - origin, style.stripes, hand_px * 0.09)
    if mask is not None:
        np.maximum(mask[area], cover, out=mask[area])


def _cast_shadow(view: Image, cover: Mask, hand_px: float) -> None:
    step = max(1, round(hand_px * 0.07))
    soft = cv2.blur(np.roll(cover, step, axis=0), (2 * step + 1, 2 * step + 1))
    view[:] = cv2.subtract(view, cv2.multiply(view, cv2.merge([soft] * 3), scale=0.25 / 255))

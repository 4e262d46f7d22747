"""Whole arms made from photographed hands: any skin, with a forearm and a sleeve added."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask, Points
from models.synthetic import paint, tables
from models.synthetic.cutouts import HAND, Cutout, Photographs
from models.synthetic.paint import Colour, Rng

_WIDTH, _FOREARM = 2 * HAND, 6 * HAND
# Blue, green and red, from the palest skin to the darkest.
_SKINS = np.array(
    [
        [215, 222, 245],
        [170, 190, 232],
        [125, 158, 208],
        [85, 118, 168],
        [52, 74, 118],
        [34, 42, 66],
        [24, 27, 38],
    ]
)


@dataclass(frozen=True)
class Player:
    """What stays the same from one pose to the next. Lengths are in hand lengths."""

    skin: Colour
    contrast: float
    cloth: Image
    bare: float  # wrist to cuff
    girth: float
    baggy: float  # how much wider than the arm the sleeve is
    strap: Colour | None
    nails: Colour | None
    mirrored: bool


@dataclass(frozen=True)
class ArmPicture:
    picture: Image  # BGRA, fingers up
    tip: Points


def random_person(rng: Rng, photographs: Photographs) -> Player:
    tone = rng.uniform(0, len(_SKINS) - 1)
    skin = np.array([np.interp(tone, range(len(_SKINS)), channel) for channel in _SKINS.T])
    skin = skin.mean() + (skin - skin.mean()) * rng.uniform(0.45, 1.35)
    blue, green, red = np.clip(skin * np.exp(rng.normal(0, 0.04, 3)), 10, 250)
    plain = paint.pick(rng, [paint.any_colour(rng), paint.shade(paint.any_colour(rng), 0.2)], [2, 1])
    patterned = tables.random_table(rng, None, photographs) if rng.random() < 0.3 else None
    return Player(
        skin=(blue, green, red),
        contrast=rng.uniform(0.6, 1.5),
        cloth=paint.flat(8, 8, plain) if patterned is None else patterned,
        bare=paint.pick(rng, [rng.uniform(-0.15, 0.25), rng.uniform(0.25, 1.6), 9.0], [4, 3, 2]),
        girth=rng.uniform(1.15, 1.7),
        baggy=rng.uniform(1.08, 1.5),
        strap=paint.any_colour(rng) if rng.random() < 0.15 else None,
        nails=paint.any_colour(rng) if rng.random() < 0.15 else None,
        mirrored=bool(rng.random() < 0.5),
    )


def whole_arm(rng: Rng, person: Player, cutout: Cutout) -> ArmPicture:
    hand = _recoloured(cutout, person)
    wrist = np.flatnonzero(hand[-1, :, 3] > 127)
    wrist = wrist if len(wrist) > 8 else np.arange(hand.shape[1] // 4, hand.shape[1] * 3 // 4)
    shift = np.array([_WIDTH // 2 - (wrist[0] + wrist[-1]) // 2, 0])
    rows = len(hand)
    picture = cv2.warpAffine(hand, np.array([[1.0, 0, shift[0]], [0, 1, 0]]), (_WIDTH, rows + _FOREARM))
    half = (wrist[-1] - wrist[0]) / 2
    across = _across_forearm(rng, half, person.girth)
    picture[rows:] = _forearm(rng, hand[-4:, wrist[0] : wrist[-1] + 1, :3], across, person)
    if person.strap:
        picture[rows + 2 : rows + int(rng.integers(6, 18)), :, :3] = person.strap
    cuff = rows + round(person.bare * HAND)
    if cuff < len(picture) - HAND:
        sleeve = _sleeve(rng, across[max(cuff - rows, 0) :], person)
        picture[cuff:] = cv2.resize(sleeve, (_WIDTH, len(picture) - cuff))
    tip = cutout.tip + shift
    if person.mirrored:
        return ArmPicture(np.ascontiguousarray(picture[:, ::-1]), np.array([_WIDTH - 1 - tip[0], tip[1]]))
    return ArmPicture(picture, tip)


def _recoloured(cutout: Cutout, person: Player) -> Image:
    solid = cutout.picture[..., 3] > 200
    light = np.log(cutout.picture[..., :3].astype(np.float32) + 12)
    relief = light - np.median(light[solid], axis=0)
    relief *= min(person.contrast, 0.45 / float(relief[solid].std()))
    # Dark skin shows its form by a grey sheen more than by shading.
    sheen = np.maximum(relief.mean(axis=2, keepdims=True), 0) * 0.3 * (255 - max(person.skin))
    hand = cutout.picture.copy()
    hand[..., :3] = np.clip(np.exp(relief) * person.skin + sheen, 0, 255)
    if person.nails and cutout.pose != "fist":
        nail = paint.ring(10) * [2.8, 4] + cutout.tip + [0, 4]
        hand[..., :3] = _with_nail(hand[..., :3].copy(), nail, person.nails)
    # The cut-outs' outermost pixels hold some of their old background, which would give them away.
    hand[..., 3] = cv2.erode(hand[..., 3], np.ones((2, 2), np.uint8))
    return hand


def _with_nail(skin: Image, nail: Points, colour: Colour) -> Image:
    paint.fill(skin, nail, colour)
    return skin


def _across_forearm(rng: Rng, wrist_half: float, girth: float) -> Floats:
    """For each pixel below the wrist, where it lies across the arm: -1 and 1 are its edges."""
    down = np.arange(_FOREARM, dtype=np.float32) / HAND
    widest = max(wrist_half, 0.17 * HAND * girth)
    half = np.interp(down, [0, 0.2, 1.3, 6], [wrist_half, wrist_half, widest, widest * 1.25])
    middle = _WIDTH / 2 + np.tanh(down / 1.5) * rng.uniform(-0.3, 0.3) * HAND
    return np.asarray((np.arange(_WIDTH) - middle[:, None]) / half[:, None], np.float32)


def _rounded(rng: Rng, colours: Image, across: Floats, mottle: Floats) -> Image:
    """BGRA of a lit cylinder."""
    inside = np.clip(across, -1, 1)
    gain = 1.05 - rng.uniform(0.1, 0.5) * inside * inside + rng.uniform(-0.25, 0.25) * inside + mottle
    cover = np.clip((1 - np.abs(across)) * 4000 + 128, 0, 255).astype(np.uint8)
    return np.dstack([paint.scale_by(colours, gain.astype(np.float32)), cover])


def _forearm(rng: Rng, wrist: Image, across: Floats, person: Player) -> Image:
    mottle = paint.clouds(rng, _FOREARM, _WIDTH, 14, 16) * 0.04
    mottle += paint.clouds(rng, _FOREARM, _WIDTH, 200, 70) * rng.uniform(0, 0.05)
    arm = _rounded(rng, paint.flat(_FOREARM, _WIDTH, person.skin), across, mottle)
    # Fade from the photograph's last rows, so that no seam shows.
    profile, fade = wrist.mean(axis=0), np.linspace(1, 0, HAND // 2)[:, None, None]
    columns = np.round((np.clip(across[: len(fade)], -0.9, 0.9) + 1) / 2 * (len(profile) - 1)).astype(int)
    arm[: len(fade), :, :3] = profile[columns] * fade + arm[: len(fade), :, :3] * (1 - fade)
    return arm


def _sleeve(rng: Rng, across: Floats, person: Player) -> Image:
    rows = len(across)
    lumps = 1 + paint.clouds(rng, rows, _WIDTH, 14, 3) * rng.uniform(0, 0.09)
    folds = paint.clouds(rng, rows, _WIDTH, int(rng.integers(10, 50)), int(rng.integers(5, 16)))
    cloth = cv2.resize(person.cloth, (_WIDTH, rows))
    return _rounded(rng, cloth, across * lumps / person.baggy, folds * rng.uniform(0.01, 0.16))


def placed(arm: ArmPicture, tip_xy: Points, back: Points, hand_px: float, size: tuple[int, int]) -> Image:
    """BGRA of the given size, with the fingertip at `tip_xy` and the arm running along `back`.

    `back` is shorter than 1 for a foreshortened arm.
    """
    picture, scale = arm.picture, hand_px / HAND
    if scale < 0.8:
        picture = cv2.GaussianBlur(picture, (0, 0), 0.35 / scale)
    side = np.array([back[1], -back[0]]) / np.hypot(*back)
    axes = np.stack([side, back], axis=1) * scale
    return cv2.warpAffine(picture, np.column_stack([axes, tip_xy - axes @ arm.tip]), size)


def smeared(layer: Image, way: Points) -> Image:
    """A BGRA layer as it looks when it moves by `way` pixels during the exposure."""
    reach = int(np.abs(way).max() / 2) + 1
    streak = np.zeros((2 * reach + 1, 2 * reach + 1), np.uint8)
    paint.stroke(streak, np.array([-way, way]) / 2 + reach, 255, 1)
    values = layer.astype(np.float32)
    values[..., :3] *= values[..., 3:] / 255
    blurred = np.asarray(cv2.filter2D(values, -1, streak / streak.sum()), np.float32)
    blurred[..., :3] *= 255 / np.maximum(blurred[..., 3:], 1)
    return np.asarray(np.clip(blurred, 0, 255).astype(np.uint8))


def cast_shadow(image: Image, cover: Mask, offset: Points, softness: float, depth: float) -> None:
    """Darken in place where `cover`, moved by `offset`, keeps the lamp off."""
    move = np.array([[1, 0, offset[0]], [0, 1, offset[1]]])
    moved = cv2.warpAffine(cover, move, cover.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    side = 2 * round(softness) + 1
    soft = cv2.blur(cv2.blur(moved, (side, side)), (side, side))
    image[:] = cv2.subtract(image, cv2.multiply(image, cv2.merge([soft] * 3), scale=depth / 255))


def lay_over(image: Image, layer: Image) -> None:
    paint.blend(image, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), layer[..., 3])

"""Arms for the demos, which people look at: modelled in relief, and then lit.

Lengths are in hand lengths. The fingers point up, and the wrist is at y = 1.
"""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import cv2
import numpy as np

from models.arrays import Floats
from models.synthetic import paint
from models.synthetic.arms import POSES, Pose
from models.synthetic.cutouts import HAND
from models.synthetic.paint import Colour
from models.synthetic.real_arms import ArmPicture

Joint = tuple[float, float, float, float]  # x, y, height above the table, radius

_FINE = 2  # it is modelled at this many times its size
_UNIT = HAND * _FINE
_LEFT, _TOP, _WIDTH, _MODELLED, _LENGTH = -0.625, -0.125, 1.25, 3.0, 8.0
_LIGHT = np.array([-0.45, -0.35, 0.82], np.float32)
_KNUCKLES = ((-0.15, 0.49), (-0.045, 0.47), (0.055, 0.49), (0.145, 0.54))
_FINGERS = ((0.43, 0.053), (0.47, 0.054), (0.43, 0.05), (0.33, 0.044))  # length and radius


@dataclass(frozen=True)
class _Person:
    skin: Colour
    sleeve: Colour
    cuff: float


_PEOPLE = (
    _Person((150, 178, 226), (150, 98, 52), 1.3),
    _Person((84, 118, 170), (118, 128, 40), 1.2),
    _Person((165, 186, 232), (70, 62, 160), 1.7),
    _Person((56, 76, 118), (170, 176, 182), 1.25),
)


def modelled_arms(seat: int) -> dict[str, ArmPicture]:
    """By pose."""
    return {pose: _arm(_PEOPLE[seat % len(_PEOPLE)], pose) for pose in POSES}


@cache
def _arm(person: _Person, pose: Pose) -> ArmPicture:
    relief, light, sheen, blush, nails, tip = _hand(pose)
    skin = np.array(person.skin, np.float32)
    colours = skin * (1 + blush[..., None] * np.array([-0.1, -0.11, 0.02], np.float32))
    colours += (np.array([178, 180, 226], np.float32) * 0.6 + skin * 0.45 - colours) * nails[..., None]
    # Light passes through skin, so its shadows are redder than it is.
    colours = colours * light[..., None] ** np.array([1.2, 1.1, 0.85], np.float32) + sheen[..., None]
    cloth, cloth_light = _sleeve(person.cuff)
    y = _grid()[1]
    colours *= (1 - 0.5 * np.exp(-np.abs(y - person.cuff) / 0.05))[..., None]
    colours = np.where(
        cloth[..., None], cloth_light[..., None] * np.array(person.sleeve, np.float32), colours
    )
    cover = ((relief > 0) | cloth) * np.float32(255)
    fine = np.dstack([colours, cover]).clip(0, 255).astype(np.uint8)
    picture = cv2.resize(fine, None, fx=1 / _FINE, fy=1 / _FINE, interpolation=cv2.INTER_AREA)
    # The last hand length of sleeve is repeated, up to any shoulder.
    rest = round((_LENGTH - _MODELLED) * HAND)
    upper = np.pad(picture[-HAND:], ((0, rest), (0, 0), (0, 0)), "reflect")[HAND:]
    return ArmPicture(np.vstack([picture, upper]), (np.array(tip) - (_LEFT, _TOP)) * HAND)


@cache
def _grid() -> tuple[Floats, Floats]:
    x, y = np.meshgrid(np.arange(round(_WIDTH * _UNIT)), np.arange(round(_MODELLED * _UNIT)))
    return (x / _UNIT + _LEFT).astype(np.float32), (y / _UNIT + _TOP).astype(np.float32)


def _finger(number: int, pose: Pose) -> list[Joint]:
    """From the knuckle to the tip, or to the joint where it folds under the hand."""
    (x, y), (length, radius) = _KNUCKLES[number], _FINGERS[number]
    if pose == "flat" or (pose == "point" and number == 0):
        spread = (number - 1.3) * 0.13 if pose == "flat" else 0.05
        parts = (
            (0, 0.14, 1.1),
            (0.25, 0.14, 0.95),
            (0.45, 0.135, 1.02),
            (0.72, 0.1, 0.88),
            (0.93, 0.06, 0.8),
        )
        return [(x + spread * length * part, y - length * part, z, radius * r) for part, z, r in parts]
    return [(x, y, 0.16, radius * 1.12), (x - 0.01 * number, y - 0.3 * length, 0.09, radius * 1.02)]


def _thumb(pose: Pose) -> list[Joint]:
    if pose == "flat":
        return [
            (-0.08, 0.9, 0.08, 0.1),
            (-0.24, 0.73, 0.08, 0.068),
            (-0.33, 0.61, 0.06, 0.057),
            (-0.41, 0.52, 0.04, 0.047),
        ]
    return [
        (-0.08, 0.9, 0.08, 0.1),
        (-0.23, 0.71, 0.07, 0.068),
        (-0.27, 0.56, 0.05, 0.057),
        (-0.235, 0.45, 0.03, 0.047),
    ]


def _limb(joints: list[Joint], flat: float = 1.0) -> Floats:
    """The height of a chain of tapering bones, and 0 beside it."""
    x, y = _grid()
    height = np.zeros_like(x)
    for start, end in pairwise(joints):
        reach = max(start[3], end[3])
        low, high = min(start[1], end[1]) - reach, max(start[1], end[1]) + reach
        rows = slice(max(int((low - _TOP) * _UNIT), 0), int((high - _TOP) * _UNIT) + 2)
        dx, dy, dz, dr = (b - a for a, b in zip(start, end, strict=True))
        across, down = x[rows] - start[0], y[rows] - start[1]
        part = ((across * dx + down * dy) / (dx * dx + dy * dy)).clip(0, 1)
        inside = (start[3] + dr * part) ** 2 - (across - dx * part) ** 2 - (down - dy * part) ** 2
        top = np.where(inside > 0, start[2] + dz * part + flat * np.sqrt(inside.clip(0)), 0)
        height[rows] = np.maximum(height[rows], top)
    return height


def _blurred(values: Floats, reach: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(values, (0, 0), reach * _UNIT), np.float32)


def _smoothed(relief: Floats, reach: float) -> Floats:
    """Without the table beside it pulling its edges down."""
    return _blurred(relief, reach) / (_blurred((relief > 0).astype(np.float32), reach) + 1e-4)


def _lit(relief: Floats) -> Floats:
    """How squarely each spot faces the lamp."""
    down, across = np.gradient(relief * np.float32(_UNIT))
    facing = (_LIGHT[2] - across * _LIGHT[0] - down * _LIGHT[1]) / np.sqrt(1 + across**2 + down**2)
    return np.asarray(facing.clip(0, 1), np.float32)


def _clouds(rng: paint.Rng, rows: int, columns: int) -> Floats:
    height, width = _grid()[0].shape
    return paint.clouds(rng, height, width, rows, columns)


def _spot(at: tuple[float, ...], width: float, length: float) -> Floats:
    x, y = _grid()
    return np.asarray(np.exp(-(((x - at[0]) / width) ** 2) - ((y - at[1]) / length) ** 2), np.float32)


@cache
def _hand(pose: Pose) -> tuple[Floats, Floats, Floats, Floats, Floats, tuple[float, float]]:
    """Its relief, light, sheen, redness and nails, and its foremost point."""
    rng, (_, y) = np.random.default_rng(0), _grid()
    fingers, thumb = [_finger(number, pose) for number in range(4)], _thumb(pose)
    back = [_limb([(x * 0.45, 0.98, 0.13, 0.09), (x, top + 0.03, 0.15, 0.066)], 0.8) for x, top in _KNUCKLES]
    web = _limb([(-0.1, 0.8, 0.09, 0.09), (-0.19, 0.66, 0.08, 0.06)])
    forearm = _limb([(0, 0.98, 0.11, 0.15), (0, 1.15, 0.11, 0.15), (0, 2.0, 0.11, 0.21)], 0.65)
    bones = np.max([*back, web, forearm, _limb(thumb), *map(_limb, fingers)], axis=0)
    flesh = ((y - 0.42) / 0.2).clip(0, 1)  # the back of the hand hides its bones, and the fingers do not
    relief = _smoothed(bones, 0.008) * (1 - flesh) + _smoothed(bones, 0.028) * flesh
    blush, nails, creases = np.zeros((3, *y.shape), np.float32)
    for joints in [*fingers, thumb[1:]]:
        relief += 0.012 * _spot(joints[0], 0.035, 0.04)
        blush += _spot(joints[0], 0.045, 0.05) * 0.7 + _spot(joints[-1], 0.06, 0.08)
        for joint in joints[2:-1]:
            creases += _spot(joint, 0.032, 0.026) * (1 + np.sin((y - joint[1]) * 330)) / 2
        if len(joints) > 2:
            nails += ((_spot(joints[-1], 0.031, 0.042) - 0.33) * 8).clip(0, 1)
    facing = _lit(relief)
    hollows = ((_smoothed(bones, 0.03) - bones) * 7).clip(0, 0.35)
    mottle = _clouds(rng, 60, 26) * 0.012 + _clouds(rng, 240, 100) * 0.012
    light = (0.5 + 0.55 * facing) * (1 - hollows) * (1 - 0.16 * creases) + mottle
    tip = min((finger[-1] for finger in fingers), key=lambda joint: joint[1])
    return bones, light, facing**14 * (12 + 22 * nails), blush, nails * 0.8, (tip[0], tip[1] - tip[3] / 2)


@cache
def _sleeve(cuff: float) -> tuple[Floats, Floats]:
    """Where a knitted sleeve lies, and the light on it."""
    rng, (x, y) = np.random.default_rng(1), _grid()
    along = y - cuff - 0.25 * x * x
    loose = ((along - 0.2) / 0.12).clip(0, 1)
    folds = np.sin(y * 11 + x * 9 + 2.2 * _clouds(rng, 9, 4))
    snug = np.interp(y, [1.15, 2.0], [0.165, 0.225]).astype(np.float32)
    half = snug + loose * (0.045 + 0.012 * folds)
    inside = half**2 - x**2
    relief = 0.7 * np.sqrt(inside.clip(0)) + 0.014 * folds * loose
    ribs = np.sin(np.arcsin((x / half).clip(-1, 1)) * 30) * (0.09 - 0.065 * loose)
    seam = 0.3 * np.exp(-(((along - 0.21) / 0.018) ** 2))
    wool = _clouds(rng, 280, 120) * 0.035
    return (inside > 0) & (along > 0), (0.4 + 0.68 * _lit(relief)) * (1 + ribs + wool - seam)

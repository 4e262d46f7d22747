"""Random symbols for made-up decks: plain shapes, icons, line art and small pictures."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import cv2
import numpy as np

from models.arrays import Image, Mask, Points
from models.synthetic import paint
from models.synthetic.paint import Rng

SIZE = 96
Look: TypeAlias = Literal["solid", "outline", "hatched", "dotted", "tinted"]


@dataclass(frozen=True)
class Glyph:
    """`layers` holds three coverage maps: the main ink, a second colour and dark detail."""

    layers: Image
    plain: bool  # one closed shape, which can be filled in several ways


def _pixels(points: Points) -> Points:
    return points * (SIZE * 0.47) + SIZE / 2


def _plain_shape(rng: Rng) -> Points:
    family = paint.pick(
        rng, ["round", "box", "polygon", "star", "blob", "band", "jagged"], [2.5, 3, 3, 1, 2.5, 3, 1.5]
    )
    if family == "round":
        points = np.sign(paint.ring(40)) * np.abs(paint.ring(40)) ** paint.pick(
            rng, [1, rng.uniform(0.5, 2.6)]
        )
    elif family == "box":
        half = rng.uniform(0.35, 1)
        points = paint.rounded_box(1, half, half * paint.pick(rng, [0.02, 0.4, 1]))
    elif family == "polygon":
        points = paint.ring(paint.pick(rng, [3, 4, 4, 5, 6]), paint.pick(rng, [0, np.pi / 2]))
    elif family == "star":
        points = paint.ring(2 * int(rng.integers(3, 9)))
        points[::2] *= rng.uniform(0.35, 0.7)
    elif family == "blob":
        angles = np.arange(60) * np.pi / 30
        waves = sum(rng.uniform(0, 0.7 / k) * np.cos(k * angles + rng.uniform(0, 7)) for k in range(2, 6))
        points = paint.ring(60) * (1 + np.asarray(waves))[:, None]
    elif family == "band":
        points = paint.rounded_box(1, half := rng.uniform(0.22, 0.45), half * rng.uniform(0.5, 1))
        points = np.concatenate(
            [np.linspace(a, b, 8) for a, b in zip(points, np.roll(points, -1, 0), strict=True)]
        )
        phase = paint.pick(rng, [0, np.pi / 2, rng.uniform(0, 7)])
        points[:, 1] += rng.uniform(0.07, 0.26) * np.sin(points[:, 0] * rng.uniform(2, 5.5) + phase)
    else:
        corners = int(rng.integers(5, 11))
        points = paint.ring(corners) * rng.uniform(0.3, 1, (corners, 1))
    points = points - (points.max(axis=0) + points.min(axis=0)) / 2
    return np.asarray(points / np.abs(points).max(axis=0))


def _part(rng: Rng, low: float, high: float) -> Points:
    size = rng.uniform(low, high, 2)
    angle = paint.pick(rng, [0, np.pi / 2, rng.uniform(0, 7)])
    return _pixels(_plain_shape(rng) * size @ paint.turn(angle) + rng.uniform(-1, 1, 2) * (1 - size.max()))


def _icon(rng: Rng) -> Mask:
    ink = np.zeros((SIZE, SIZE), np.uint8)
    pen = rng.uniform(3, 9)
    for _ in range(rng.integers(2, 6)):
        if rng.random() < 0.65:
            paint.fill(ink, _part(rng, 0.15, 0.8), 255)
        else:
            paint.stroke(ink, _part(rng, 0.2, 0.9), 255, pen, closed=True)
    for _ in range(rng.integers(0, 4)):
        if rng.random() < 0.6:
            paint.fill(ink, _part(rng, 0.08, 0.3), 0)
        else:
            paint.stroke(ink, _pixels(rng.uniform(-1, 1, (2, 2))), 0, pen)
    return ink


def _line_art(rng: Rng) -> Mask:
    ink = np.zeros((SIZE, SIZE), np.uint8)
    pen = rng.uniform(2, 8)
    outline = _plain_shape(rng) * [rng.uniform(0.7, 0.95), 0.95]
    family = paint.pick(rng, ["nested", "facets", "scribble"])
    if family == "nested":
        rings = int(rng.integers(2, 7))
        for i in range(rings):
            paint.stroke(ink, _pixels(outline * (1 - i / rings)), 255, min(pen, 24 / rings), closed=True)
        for _ in range(rng.integers(0, 7)):
            paint.fill(ink, _part(rng, 0.05, 0.18), 0)
    elif family == "facets":
        paint.stroke(ink, _pixels(outline), 255, pen, closed=True)
        for _ in range(rng.integers(2, 7)):
            paint.stroke(ink, _pixels(outline[rng.integers(0, len(outline), 2)]), 255, pen)
    else:
        for _ in range(rng.integers(1, 4)):
            paint.stroke(ink, _pixels(rng.uniform(-0.9, 0.9, (rng.integers(2, 5), 2))), 255, pen * 1.6)
    return ink


def random_glyph(rng: Rng, plain: bool) -> Glyph:
    layers = np.zeros((3, SIZE, SIZE), np.uint8)
    if plain:
        paint.fill(layers[0], _pixels(_plain_shape(rng)), 255)
        return Glyph(cv2.merge(list(layers)), plain)
    while layers[0].mean() < 30:
        layers[0] = paint.pick(rng, [_icon, _line_art], [3, 2])(rng)
    if rng.random() < 0.35:
        for _ in range(rng.integers(1, 4)):
            paint.fill(layers[1], _part(rng, 0.12, 0.4), 255)
        if rng.random() < 0.6:
            layers[2] = cv2.morphologyEx(layers.max(axis=0), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    if rng.random() < 0.55:
        mirrored = np.concatenate([layers[..., : SIZE // 2], layers[..., SIZE // 2 - 1 :: -1]], axis=2)
        layers = mirrored if mirrored[0].mean() >= 30 else layers
    left, top, width, height = cv2.boundingRect(layers.max(axis=0))
    tight = cv2.merge(list(layers))[top : top + height, left : left + width]
    return Glyph(cv2.resize(tight, (SIZE, SIZE)), plain)


def in_look(glyph: Glyph, look: Look, pen: int, pitch: int) -> Image:
    """The glyph's layers with a plain shape's inside emptied, hatched, dotted or tinted."""
    if look == "solid" or not glyph.plain:
        return glyph.layers
    body = glyph.layers[..., 0]
    kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * pen + 1, 2 * pen + 1))
    ink = cv2.subtract(body, cv2.erode(body, kernel, borderValue=(0,)))
    if look == "hatched":
        ink[:, ::pitch] = body[:, ::pitch]
    elif look == "dotted":
        ink = np.maximum(ink, body * (np.random.default_rng(pitch).random(body.shape) < 1.3 / pitch))
    elif look == "tinted":
        ink = np.maximum(ink, body // pitch)
    layers = glyph.layers.copy()
    layers[..., 0] = ink
    return layers

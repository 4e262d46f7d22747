"""Small drawing helpers that the generators share."""

from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask, Points

Rng: TypeAlias = np.random.Generator
Colour: TypeAlias = tuple[float, float, float]  # blue, green, red; 0-255
T = TypeVar("T")

_SUBPIXEL_BITS = 4


def pick(rng: Rng, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
    odds = np.cumsum(weights or [1] * len(options))
    return options[int(np.searchsorted(odds, rng.random() * odds[-1]))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def hsv(hue: float, saturation: float, value: float) -> Colour:
    """Hue in degrees, the others 0-1."""
    pixel = np.array([[[hue % 360, saturation, value]]], np.float32)
    blue, green, red = cv2.cvtColor(pixel, cv2.COLOR_HSV2BGR)[0, 0] * 255
    return float(blue), float(green), float(red)


def any_colour(rng: Rng) -> Colour:
    return hsv(rng.uniform(0, 360), rng.random() ** 1.3, rng.uniform(0.08, 1))


def shade(colour: Colour, factor: float) -> Colour:
    blue, green, red = (min(255.0, part * factor) for part in colour)
    return blue, green, red


def flat(height: int, width: int, colour: Colour) -> Image:
    image = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(image, (0, 0), (width, height), colour, -1)
    return image


def turn(angle: float) -> Floats:
    """The matrix that turns row vectors by `angle` radians."""
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def ring(corners: int, phase: float = 0.0) -> Points:
    """A regular polygon on the unit circle."""
    angles = phase + np.arange(corners) * 2 * np.pi / corners
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def rounded_box(half_width: float, half_height: float, radius: float) -> Points:
    quarter = ring(24)[:7]
    corners = [(1, 1), (-1, 1), (-1, -1), (1, -1)]
    inset = np.array([half_width - radius, half_height - radius])
    return np.concatenate([quarter @ turn(i * np.pi / 2) * radius + inset * c for i, c in enumerate(corners)])


def _fixed(points: Points) -> Points:
    return np.asarray(np.round(np.asarray(points) * (1 << _SUBPIXEL_BITS)), np.int32)


def fill(image: Image, points: Points, colour: Colour | float) -> None:
    ink = colour if isinstance(colour, tuple) else (colour,) * 3
    cv2.fillPoly(image, [_fixed(points)], ink, cv2.LINE_AA, _SUBPIXEL_BITS)


def stroke(image: Image, points: Points, colour: Colour | float, width: float, closed: bool = False) -> None:
    ink = colour if isinstance(colour, tuple) else (colour,) * 3
    cv2.polylines(image, [_fixed(points)], closed, ink, max(1, round(width)), cv2.LINE_AA, _SUBPIXEL_BITS)


def blend(image: Image, top: Image | Colour, cover: Mask) -> None:
    """Lay `top` over `image` in place, as far as the 0-255 `cover` says."""
    layer = flat(cover.shape[0], cover.shape[1], top) if isinstance(top, tuple) else top
    weight = cover.astype(np.float32) * (1 / 255)
    image[:] = cv2.blendLinear(layer, image, weight, 1 - weight)


def scale_by(image: Image, gain: Floats) -> Image:
    """Multiply by a gain map of one or three channels."""
    gains = cv2.merge([gain] * 3) if gain.ndim == 2 else gain
    return cv2.multiply(image, gains, dtype=cv2.CV_8U)


def clouds(rng: Rng, height: int, width: int, rows: int, columns: int) -> Floats:
    """Smooth noise of about unit strength, with `rows` x `columns` bumps."""
    bumps = rng.standard_normal((rows, columns), np.float32)
    return cv2.resize(bumps, (width, height), interpolation=cv2.INTER_CUBIC)


def window(points: Points, margin: float, shape: tuple[int, ...]) -> tuple[slice, slice] | None:
    """The rows and columns around `points` that lie inside a picture, if any do."""
    left, top = np.maximum(np.floor(points.min(axis=0) - margin), 0).astype(int)
    right, bottom = np.minimum(np.ceil(points.max(axis=0) + margin), shape[1::-1]).astype(int)
    return (slice(top, bottom), slice(left, right)) if right > left + 1 and bottom > top + 1 else None

"""What a real room does to a film. Each fault is drawn at random, and then spoils frame after frame."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import cv2
import numpy as np

from models.arrays import Floats, Image
from models.synthetic import optics, paint
from models.synthetic.paint import Rng

Spoiler: TypeAlias = Callable[[float, Image], Image]

_GRID = (128, 72)  # light is worked out this coarsely


def shadow(rng: Rng) -> Spoiler:
    """Someone leans over the table, and keeps shifting."""
    depth, softness = rng.uniform(0.3, 0.5), rng.uniform(1.5, 4)
    speeds, phases, tilt = rng.uniform(0.4, 1.3, 2), rng.uniform(0, 7, 2), paint.turn(rng.uniform(0, 7))
    head, trunk = paint.ring(24) * 11, paint.rounded_box(28, 40, 12) + np.array([0, 48])

    def spoil(t: float, frame: Image) -> Image:
        at = np.array(_GRID) * (0.5 + 0.2 * np.sin(speeds * t + phases))
        cover = np.zeros(_GRID[::-1], np.uint8)
        for part in (head, trunk):
            paint.fill(cover, part @ tilt + at, 255)
        return _lit(frame, 1 - depth / 255 * cv2.GaussianBlur(cover, (0, 0), softness).astype(np.float32))

    return spoil


def flicker(rng: Rng, depth: float = 0.18) -> Spoiler:
    """A rolling shutter reads each row at another moment of the lamp's pulse."""
    row_phases = np.linspace(0, rng.uniform(1.5, 4.5) * np.pi, _GRID[1], dtype=np.float32)[:, None]
    beat = rng.uniform(3, 14)
    return lambda t, frame: _lit(
        frame, 1 + depth * np.pi * (np.abs(np.sin(row_phases + beat * t)) - 2 / np.pi) / 1.6
    )


def tremble(rng: Rng) -> Spoiler:
    reach = rng.uniform(0.001, 0.0022)  # of the picture's width

    def spoil(t: float, frame: Image) -> Image:
        size = np.array(frame.shape[1::-1])
        turn = paint.turn(rng.normal(0, reach / 2))
        move = np.column_stack([turn, size / 2 - turn @ size / 2 + rng.normal(0, reach * size[0], 2)])
        return cv2.warpAffine(frame, move, frame.shape[1::-1], borderMode=cv2.BORDER_REFLECT)

    return spoil


def grain(rng: Rng) -> Spoiler:
    """A dim room and a small sensor."""
    dimming, strength = rng.uniform(0.4, 0.6), rng.uniform(7, 11)
    return lambda t, frame: optics.add_noise(cv2.convertScaleAbs(frame, alpha=dimming), rng, strength)


def focus(rng: Rng) -> Spoiler:
    """The lens hunts every few seconds."""
    period, hunt, phase = rng.uniform(4, 7), rng.uniform(0.8, 1.6), rng.uniform(0, 7)

    def spoil(t: float, frame: Image) -> Image:
        progress = (t + phase) % period / hunt
        if progress >= 1:
            return frame
        return cv2.GaussianBlur(frame, (0, 0), 0.3 + frame.shape[1] / 280 * abs(np.sin(2 * np.pi * progress)))

    return spoil


def waking(rng: Rng) -> Spoiler:
    """A camera's first frames are the green of empty video data."""
    seconds = rng.uniform(0.5, 2)
    return lambda t, frame: frame if t > seconds else paint.flat(len(frame), frame.shape[1], (0, 135, 0))


FAULTS: dict[str, Callable[[Rng], Spoiler]] = {
    fault.__name__: fault for fault in (shadow, flicker, tremble, grain, focus, waking)
}


def room(rng: Rng, names: Iterable[str]) -> Spoiler:
    """These faults at once."""
    spoilers = [FAULTS[name](rng) for name in names]

    def spoil(t: float, frame: Image) -> Image:
        for spoiler in spoilers:
            frame = spoiler(t, frame)
        return frame

    return spoil


def _lit(frame: Image, gains: Floats) -> Image:
    return paint.scale_by(frame, cv2.resize(gains.astype(np.float32), frame.shape[1::-1]))

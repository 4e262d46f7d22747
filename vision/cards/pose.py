"""Finds how a card lies against a taught picture of it: turned, mirrored, and within a loose outline.

A pose is a 3 x 3 map from the taught card's own coordinates to those of the card in view. It is fitted by
inverse compositional steps, which are prepared once for each taught picture. OpenCV's ECC does that work
on every call, and has no way to keep a pose plausible when a card shows only one small symbol.
"""

from collections.abc import Iterator
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from models.arrays import Floats
from vision.cards import edges
from vision.flatten import from_crop, shifted

_SIDE = 32  # pixels across the pictures that are aligned
_BLURS = (1.4, 0.5)  # the first pulls a pose in from afar, and the second makes it exact
_STEPS, _LONGEST_STEP, _ARRIVED = 7, 0.08, 0.008  # the last two in half card widths
_STIFFNESS = np.diag([1, 1, 0.3, 1, 1, 0.3, 3, 3]) * 0.2  # a shift comes easiest, and perspective hardest
_ANGLES = 36  # tried for a round card
_ZOOMS = (0.62, 0.74, 0.87, 1.0, 1.15)  # a loose outline, or a printing with smaller symbols
_FURTHEST = 3  # pixels by which the drawing may be off centre
_TO_CARD = from_crop(_SIDE)
_TO_PIXELS = np.linalg.inv(_TO_CARD)
_PIXEL = _TO_CARD[0, 0]


class Relief:
    """The edges of a card in view, small and blurred."""

    def __init__(self, strengths: Floats, square: bool) -> None:
        self.square = square
        small = cv2.resize(strengths, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
        # Levelled, so that neither grain nor one bold edge pulls.
        level = cv2.sqrt(small * small + 0.01)
        self.blurred = [cv2.GaussianBlur(level, (0, 0), blur) for blur in _BLURS]

    @cached_property
    def standard(self) -> Floats:
        return np.asarray(_standard(self.blurred[0].take(_pixels(self.square))[None])[0])

    @cached_property
    def windows(self) -> Floats:
        """The relief at every zoom and shift, in the order of `_placings`."""
        side, rows = _SIDE + 2 * _FURTHEST, []
        for zoom in _ZOOMS:
            wide = _warped(self.blurred[0], np.diag([zoom, zoom, 1]), side)
            views = sliding_window_view(wide, (_SIDE, _SIDE)).reshape(-1, _SIDE * _SIDE)
            rows.append(views[:, _pixels(self.square)])
        return _standard(np.vstack(rows))


class Aligner:
    def __init__(self, taught: Relief) -> None:
        self._square, self._pixels = taught.square, _pixels(taught.square)
        self._levels = [_prepared(picture, self._pixels) for picture in taught.blurred]
        turned = [_warped(taught.blurred[0], turn.T) for turn in _turns(self._square)]
        self._turned = _standard(np.stack([picture.ravel()[self._pixels] for picture in turned]))

    def resemblance(self, seen: Relief, loose: bool) -> float:
        """If the outline may be `loose`, other zooms and shifts are tried too."""
        return float(((seen.windows[::2] if loose else seen.standard) @ self._turned.T).max())

    def likeliest(self, seen: Relief) -> Floats:
        """The best pose if the outline is about right."""
        scores = self._turned @ seen.standard
        return self._fit(seen, _turns(self._square)[int(scores.argmax())])[1]

    def others(self, seen: Relief, number: int) -> Iterator[Floats]:
        """Poses after a search of all turns, zooms and shifts, the best first."""
        scores = seen.windows @ self._turned.T
        placing, best = scores.argmax(axis=0), scores.max(axis=0)
        if not self._square:
            ring = best.reshape(2, -1)
            best = np.where((ring >= np.roll(ring, 1, 1)) & (ring >= np.roll(ring, -1, 1)), ring, -1).ravel()
        turns = np.argsort(-best)[:number]
        fits = [self._fit(seen, _placings()[placing[turn]] @ _turns(self._square)[turn]) for turn in turns]
        return (pose for _, pose in sorted(fits, key=lambda fit: -fit[0]))

    def _fit(self, seen: Relief, pose: Floats) -> tuple[float, Floats]:
        """The correlation that was reached, and the pose."""
        correlation = 0.0
        for picture, (taught, solver) in zip(seen.blurred, self._levels, strict=True):
            for _ in range(_STEPS):
                values = _warped(picture, pose).take(self._pixels)
                values -= values.sum() / len(values)
                length = float(values @ values) ** 0.5 + 1e-6
                correlation = float(values @ taught) / length
                step = solver @ values / (length * max(correlation, 0.5))
                size = max(map(abs, step.tolist()))
                step *= min(1.0, _LONGEST_STEP / (size + 1e-9))
                pose = pose - pose @ step.reshape(3, 3)
                if size < _ARRIVED:
                    break
        return correlation, pose / pose[2, 2]


def _prepared(picture: Floats, pixels: Floats) -> tuple[Floats, Floats]:
    """The taught values, and the matrix that turns the values in view into the next step of the pose."""
    x, y = (axis.take(pixels) for axis in edges.coordinates(_SIDE))
    dx, dy = (cv2.Sobel(picture, -1, *way, ksize=1).take(pixels) / (2 * _PIXEL) for way in ((1, 0), (0, 1)))
    values = picture.take(pixels) - picture.take(pixels).mean()
    length, out = np.linalg.norm(values) + 1e-6, dx * x + dy * y
    changes = np.stack([dx * x, dx * y, dx, dy * x, dy * y, dy, -out * x, -out * y], axis=1) / length
    taught = values / length
    changes -= changes.mean(axis=0) + np.outer(taught, taught @ changes)  # brightness and contrast are free
    solver = np.linalg.solve(changes.T @ changes + _STIFFNESS, changes.T)
    return taught, np.vstack([solver, np.zeros(len(pixels))]).astype(np.float32)


def _warped(picture: Floats, pose: Floats, side: int = _SIDE) -> Floats:
    to_card = _TO_CARD if side == _SIDE else _TO_CARD @ shifted(*[(_SIDE - side) / 2] * 2)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    matrix = _TO_PIXELS @ pose @ to_card
    return cv2.warpPerspective(picture, matrix, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _standard(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(centred / (np.sqrt(np.einsum("ij,ij->i", centred, centred))[:, None] + 1e-6))


@cache
def _pixels(square: bool) -> Floats:
    return np.flatnonzero(edges.inside(_SIDE, square) > 0.3)


@cache
def _turns(square: bool) -> list[Floats]:
    angles = np.linspace(0, 2 * np.pi, 4 if square else _ANGLES, endpoint=False)
    return [
        np.array([[mirror * np.cos(a), -np.sin(a), 0], [mirror * np.sin(a), np.cos(a), 0], [0, 0, 1]])
        for mirror in (1, -1)
        for a in angles
    ]


@cache
def _placings() -> list[Floats]:
    offsets = np.arange(-_FURTHEST, _FURTHEST + 1) * _PIXEL
    return [np.diag([zoom, zoom, 1]) @ shifted(x, y) for zoom in _ZOOMS for y in offsets for x in offsets]

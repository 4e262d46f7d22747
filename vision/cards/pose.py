"""Finds how a card lies against a taught picture of it: turned, mirrored, and within a loose outline.

A pose is a 3 x 3 map from the taught card's own coordinates to those of the card in view. It is fitted by
inverse compositional steps, which are prepared once for each taught picture. OpenCV's ECC does that work
on every call, and has no way to keep a pose plausible when a card shows only one small symbol.
"""

from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from models.arrays import Floats
from vision.cards import edges
from vision.flatten import from_crop, shifted

_SIDE = 32  # pixels across the pictures that are aligned
# The first pulls a pose in from afar, and the second makes it exact.
_BLURS = (cv2.getGaussianKernel(9, 1.4, cv2.CV_32F), cv2.getGaussianKernel(3, 0.5, cv2.CV_32F))
_STEPS, _LONGEST_STEP, _ARRIVED = 7, 0.08, 0.008  # the last two in half card widths
_GAINS = (0.4, 0.15)  # the most correlation that fitting adds to a turn, and to a turn, zoom and shift
_STIFFNESS = np.diag([1, 1, 0.3, 1, 1, 0.3, 3, 3]) * 0.2  # a shift comes easiest, and perspective hardest
_ANGLES = 36  # tried for a round card
_ZOOMS = (0.62, 0.74, 0.87, 1.0, 1.15)  # a loose outline, or a printing with smaller symbols
_FURTHEST = 3  # pixels by which the drawing may be off centre
_TO_CARD = from_crop(_SIDE)
_TO_PIXELS = np.linalg.inv(_TO_CARD)
_PIXEL = _TO_CARD[0, 0]
_WIDE = _SIDE + 2 * _FURTHEST
_ZOOMED = [_TO_PIXELS @ np.diag([z, z, 1]) @ _TO_CARD @ shifted(-_FURTHEST, -_FURTHEST) for z in _ZOOMS]


class Pose(NamedTuple):
    matrix: Floats
    correlation: float  # between the two reliefs


class Relief:
    """The edges of a card in view, small and blurred."""

    def __init__(self, strengths: Floats, square: bool) -> None:
        self.square = square
        small = cv2.resize(strengths, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
        # Levelled, so that neither grain nor one bold edge pulls.
        level = cv2.sqrt(small * small + 0.01)
        self.blurred = [cv2.sepFilter2D(level, -1, blur, blur) for blur in _BLURS]

    @cached_property
    def standard(self) -> Floats:
        return np.asarray(_standard(self.blurred[0].take(_samples(self.square))[None])[0])

    @cached_property
    def windows(self) -> Floats:
        """The relief at every zoom and shift, in the order of `_placings`."""
        wide = [_warped(self.blurred[0], zoom, _WIDE) for zoom in _ZOOMED]
        return _standard(np.concatenate(wide).take(_window_samples(self.square)))


class Aligner:
    def __init__(self, taught: Relief) -> None:
        self._taught, self._square = taught, taught.square
        turned = cv2.remap(taught.blurred[0], _turned_samples(self._square), None, cv2.INTER_LINEAR)
        self.turned = _standard(turned)

    @cached_property
    def _solvers(self) -> list[Floats]:
        return [_prepared(picture, _pixels(self._square)) for picture in self._taught.blurred]

    def resemblance(self, seen: Relief, loose: bool) -> float:
        """If the outline may be `loose`, other zooms and shifts are tried too."""
        return float(((seen.windows[::2] if loose else seen.standard) @ self.turned.T).max())

    def likeliest(self, seen: Relief, least: float = -1) -> Pose:
        """The best pose if the outline is about right. It gives up on a correlation under `least`."""
        scores = self.turned @ seen.standard
        turn = int(scores.argmax())
        start = Pose(_turns(self._square)[turn], float(scores[turn]))
        return self._fit(seen, start.matrix, least) if start.correlation > least - _GAINS[0] else start

    def others(self, seen: Relief, number: int, least: float) -> list[Pose]:
        """Poses after a search of all turns, zooms and shifts, the best first."""
        scores = self.turned @ seen.windows.T
        placing, best = scores.argmax(axis=1), scores.max(axis=1)
        if not self._square:
            ring = best.reshape(2, -1)
            best = np.where((ring >= np.roll(ring, 1, 1)) & (ring >= np.roll(ring, -1, 1)), ring, -1).ravel()
        turns = [t for t in np.argsort(-best)[:number] if best[t] > max(least, best.max()) - _GAINS[1]]
        fits = [self._fit(seen, _placings()[placing[t]] @ _turns(self._square)[t], least) for t in turns]
        return sorted(fits, key=lambda fit: -fit.correlation)

    def _fit(self, seen: Relief, pose: Floats, least: float) -> Pose:
        correlation, pixels, to_pixels = 0.0, _pixels(self._square), _TO_PIXELS @ pose
        for picture, solver in zip(seen.blurred, self._solvers, strict=True):
            for _ in range(_STEPS):
                values = _warped(picture, to_pixels @ _TO_CARD).take(pixels)
                *step, along, level = solver.dot(values).tolist()
                length = max(float(values.dot(values)) - level * level, 0) ** 0.5 + 1e-3
                correlation, longest = along / length, max(map(abs, step)) + 1e-9
                size = longest / (length * max(correlation, 0.5))
                share = min(size, _LONGEST_STEP) / longest
                a, b, c, d, e, f, g, h = (-share * part for part in step)
                to_pixels = to_pixels.dot(((1 + a, b, c), (d, 1 + e, f), (g, h, 1)))
                if size < _ARRIVED:
                    break
            if correlation < least:  # the finer level correlates less still
                break
        pose = _TO_CARD @ to_pixels
        return Pose(pose / pose[2, 2], correlation)


def _prepared(picture: Floats, pixels: Floats) -> Floats:
    """Turns the values in view into the pose's next step, and their parts along the taught and flat ones."""
    x, y = (axis.take(pixels) for axis in edges.coordinates(_SIDE))
    dx, dy = (cv2.Sobel(picture, -1, *way, ksize=1).take(pixels) / (2 * _PIXEL) for way in ((1, 0), (0, 1)))
    values = picture.take(pixels) - picture.take(pixels).mean()
    length, out = np.linalg.norm(values) + 1e-6, dx * x + dy * y
    changes = np.stack([dx * x, dx * y, dx, dy * x, dy * y, dy, -out * x, -out * y], axis=1) / length
    taught = values / length
    changes -= changes.mean(axis=0) + np.outer(taught, taught @ changes)  # brightness and contrast are free
    solver = np.linalg.solve(changes.T @ changes + _STIFFNESS, changes.T)
    return np.vstack([solver, taught, np.full(len(pixels), len(pixels) ** -0.5)]).astype(np.float32)


def _warped(picture: Floats, matrix: Floats, side: int = _SIDE) -> Floats:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, matrix, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _standard(rows: Floats) -> Floats:
    mean = np.full(rows.shape[1], 1 / rows.shape[1], np.float32)
    centred = rows - (rows @ mean)[:, None]
    return np.asarray(centred * (1 / (np.sqrt(np.vecdot(centred, centred)) + 1e-6))[:, None])


@cache
def _pixels(square: bool) -> Floats:
    return np.flatnonzero(edges.inside(_SIDE, square) > 0.3)


@cache
def _samples(square: bool) -> Floats:
    """Every other pixel each way, which is all that a blurred relief holds."""
    rows, columns = np.divmod(_pixels(square), _SIDE)
    return np.asarray(_pixels(square)[(rows % 2 == 0) & (columns % 2 == 0)])


@cache
def _window_samples(square: bool) -> Floats:
    rows, columns = np.divmod(_samples(square), _SIDE)
    zoom, y, x = np.indices((len(_ZOOMS), 2 * _FURTHEST + 1, 2 * _FURTHEST + 1)).reshape(3, -1, 1)
    return np.asarray((zoom * _WIDE + y + rows) * _WIDE + x + columns)


@cache
def _turned_samples(square: bool) -> Floats:
    rows, columns = np.divmod(_samples(square), _SIDE)
    points = np.stack([columns, rows, np.ones_like(rows)], axis=1)
    return np.array([points @ (_TO_PIXELS @ turn.T @ _TO_CARD)[:2].T for turn in _turns(square)], np.float32)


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

"""The colour of a card's print, from how the colour steps at its edges.

A lamp, a sleeve or a sheen changes both sides of an edge alike, so they drop out. So does the fill: an
outlined symbol has the same ink as a solid one.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations

import cv2
import numpy as np

from models.arrays import Floats, Image
from vision.cards.edges import inside, middling, reach, slopes

CELLS = 16  # across a crop
_HAZE = 0.12  # of the card's brightest level, added before taking logarithms, which blow up noise in black
_SPREAD = cv2.getGaussianKernel(5, 0.8, cv2.CV_32F)  # over cells
_GREY, _HALVES = np.tile([1.0, 0, 0], (3, 1)), np.full((2, 2), 0.5, np.float32)
_SATURATION = (0.35, 1.8)  # cameras thin out the colour of fine lines, and some boost all colour
_GREY_AND_HUES = np.array([[1, 1, 1], [1, 0, -1], [-1, 2, -1]]) / np.sqrt([[3], [2], [6]])
_PAPER = 0.8  # of the card shows its paper, however loose the outline
_DETAIL = 0.7  # of the say goes to the places where the taught colours differ
_NOISE = 1e-3  # in a misfit
# Of the way out: the paper, and where a border may lie. An outline often follows its inner edge.
_RINGS = ((0.6, 0.74), (0.86, 0.93), (0.93, 1.0), (1.0, 1.07), (1.07, 1.14))
_COLOURED_RIM = 0.02  # squared distance in hue between the rims of any two colours
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_NO_COLOUR, _ONE_TINT = 0.6, 2.2  # levels; compression rounds a tint off in patches
_DARK = 55  # level of the light parts
_A_SPOT_OF_COLOUR = 15  # levels
_TINTED = 0.85  # the weakest channel, as a share of the strongest


@dataclass(frozen=True, eq=False)
class Ink:
    """For each cell of a crop, how hue steps as the grey does (two numbers), and how much edge is there."""

    hues: Floats
    weights: Floats
    logs: Floats  # of the crop, as grey and two hues
    square: bool

    @staticmethod
    def of(crop: Image, square: bool) -> "Ink":
        logs = cv2.log(np.add(crop, _HAZE * float(crop[8:-8:2, 8:-8].max()) + 2, dtype=np.float32))
        logs = cv2.transform(logs, _GREY_AND_HUES)
        across, down = slopes(logs)
        grey_across, grey_down = (cv2.transform(slope, _GREY) for slope in (across, down))
        steps = (grey_across * across + grey_down * down) * _within(len(crop), square)
        cells = cv2.resize(steps, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
        cells = cv2.sepFilter2D(cells, -1, _SPREAD, _SPREAD).reshape(-1, 3)
        energy = cells[:, 0]
        most = float(energy.max())
        hues = cells[:, 1:] / (energy + (0.02 * most + 1e-9))[:, None]
        # Levelled, so that one bold edge does not outvote a detail.
        return Ink(
            np.asarray(hues / np.sqrt(1 + (hues * hues) @ _HALVES)),
            np.minimum(energy / (0.3 * most + 1e-9), 1),
            logs,
            square,
        )

    @cached_property
    def rims(self) -> Floats:
        """The hues of rings at the card's edge, against the paper within. The cells leave them out."""
        logs = self.logs.reshape(-1, 3)
        paper, *rings = (middling(logs[_ring(len(self.logs), self.square, *ring), 1:]) for ring in _RINGS)
        return np.asarray(np.array(rings) - paper)

    @cached_property
    def contrast(self) -> float:
        return float(self.logs.take(3 * _ring(len(self.logs), self.square, 0, _PAPER)).std())

    def all_over(self) -> "Ink":
        """Its mean hue in every cell, to stand in for another drawing."""
        mean = self.weights @ self.hues / (self.weights.sum() + 1e-9)
        return replace(self, hues=np.tile(mean, (len(self.hues), 1)))


class Inks:
    """The inks that one drawing comes in. The first is that of the picture that they are laid over."""

    def __init__(self, named: list[tuple[str, Ink]]) -> None:
        self.named = named
        self._hues = np.stack([ink.hues for _, ink in named])
        self._squares = (self._hues**2).sum(axis=2)
        self._differing = self._hues.var(axis=0).sum(axis=1) + 1e-4

    def misfits(self, seen: Ink) -> tuple[dict[str, float], float]:
        """The mean squared distance to each colour's hues, at the saturation that fits best, and to grey."""
        edges = np.minimum(seen.weights, self.named[0][1].weights) + 1e-6
        differing = edges * self._differing
        weights = edges * ((1 - _DETAIL) / edges.sum()) + differing * (_DETAIL / differing.sum())
        weighted = (seen.hues * weights[:, None]).ravel()
        grey = float(weighted @ seen.hues.ravel()) + _NOISE
        return self._by_colour(
            self._hues.reshape(len(self.named), -1) @ weighted, self._squares @ weights, grey
        )

    @cached_property
    def border(self) -> int | None:
        """The ring in which each colour has a hue of its own, if there is one."""
        pairs = combinations(self.named, 2)
        apart = [((a.rims - b.rims) ** 2).sum(axis=1) for (one, a), (other, b) in pairs if one != other]
        least = np.min(apart or [[0]], axis=0)
        return int(least.argmax()) if least.max() > _COLOURED_RIM else None

    def border_misfits(self, seen: Ink) -> tuple[dict[str, float], float]:
        hues, own = np.stack([ink.rims[self.border] for _, ink in self.named]), seen.rims[self.border]
        return self._by_colour(hues @ own, (hues**2).sum(axis=1), float(own @ own) + _COLOURED_RIM / 4)

    def _by_colour(self, both: Floats, own: Floats, grey: float) -> tuple[dict[str, float], float]:
        """From each ink's product with what is seen and with itself, and that of what is seen with itself."""
        saturation = np.minimum(np.maximum(both / (own + 1e-9), _SATURATION[0]), _SATURATION[1])
        misfits: dict[str, float] = {}
        for (colour, _), misfit in zip(
            self.named, (grey + saturation * (saturation * own - 2 * both)).tolist(), strict=True
        ):
            misfits[colour] = min(misfits.get(colour, misfit), misfit)
        return misfits, grey


def light_levels(crop: Image) -> Floats:
    """Of the light parts in a crop's middle, in blue, green and red."""
    levels = np.sort(crop[10:-10:2, 10:-10:2].reshape(-1, 3), axis=0)
    return np.asarray(levels[len(levels) * 9 // 10], np.float32)


def nearly_black(crop: Image) -> bool:
    return bool(light_levels(crop).max() < _DARK)


def printed_on_dark(crop: Image, square: bool) -> bool:
    """The paper is what most of a card's middle shows."""
    levels = crop[reach(len(crop), square) < _PAPER].max(axis=1)
    darkest, typical, lightest = np.percentile(levels, [3, 50, 97])
    return bool(2 * (typical - darkest) < lightest - typical)


def paper_hues(crop: Image, square: bool, dark: bool) -> Floats:
    """Two numbers for each cell in the card's middle. The print is lighter than `dark` paper."""
    middle = _ring(CELLS, square, 0, _PAPER)
    halved = cv2.resize(crop, (2 * CELLS, 2 * CELLS), interpolation=cv2.INTER_AREA)
    cells = cv2.resize(halved, (CELLS, CELLS), interpolation=cv2.INTER_AREA).reshape(-1, 3)
    cells[_ring(CELLS, square, _PAPER, np.inf)] = 255 * dark
    haze = np.float32(_HAZE * 2 * float(cells.take(middle, axis=0).max()) + 10)
    paper = (cv2.erode if dark else cv2.dilate)(cells.reshape(CELLS, CELLS, 3), _NEIGHBOURS)
    return np.asarray(np.log(paper.reshape(-1, 3).take(middle, axis=0) + haze) @ _GREY_AND_HUES[1:].T)


@cache
def _ring(size: int, square: bool, inner: float, outer: float) -> Floats:
    """The pixels that lie between these shares of the way out."""
    return np.flatnonzero((reach(size, square) >= inner) & (reach(size, square) < outer))


@cache
def _within(size: int, square: bool) -> Floats:
    return cv2.merge([inside(size, square)] * 3)


def colourless(picture: Image) -> bool:
    """As in a camera's night mode. A picture with one ink on its paper is so too."""
    pixels = _few_pixels(picture)
    return _off_a_line(pixels - pixels.mean(axis=0)) < _NO_COLOUR


def all_one_tint(picture: Image) -> bool:
    """As in a night mode that tints the whole picture. Any ink then seems to have that tint."""
    pixels = _few_pixels(picture)
    sums = pixels.sum(axis=0).tolist()
    return min(sums) < _TINTED * max(sums) and _off_a_line(pixels) < _ONE_TINT


def has_a_spot_of_colour(frame: Image) -> bool:
    """Small symbols on a pale table hardly show in a mean."""
    pixels = _few_pixels(frame, 64)
    across = np.linalg.eigh(pixels.T @ pixels)[1][:, :2]
    return bool(np.linalg.norm(pixels @ across, axis=1).max() > _A_SPOT_OF_COLOUR)


def _few_pixels(picture: Image, side: int = 16) -> Floats:
    step = max(len(picture) // (4 * side), 1)
    small = cv2.resize(picture[::step, ::step], (side, side), interpolation=cv2.INTER_AREA)
    return small.reshape(-1, 3).astype(np.float64)


def _off_a_line(pixels: Floats) -> float:
    """Levels by which they miss the best line through zero."""
    return float(np.sqrt(abs(np.linalg.eigvalsh(pixels.T @ pixels)[1]) / len(pixels)))

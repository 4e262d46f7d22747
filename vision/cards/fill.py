"""How much of a card's symbols is inked in. The check of the drawing is blind to that, on purpose.

Each point in the core of a symbol is compared with the nearest paper outside it. A lamp or a shadow dims
both alike, and so does the blur of the outline between them.
"""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from enum import IntEnum

import cv2
import numpy as np

from models.arrays import Image
from vision.cards.edges import middling, reach
from vision.flatten import Shape, flatten

_SIDE = 128  # pixels across the crop
_WIDEST = np.ones((41, 41), np.uint8)  # symbol
_PRINTED = 0.3  # of the darkest print
_CORE = 0.6  # of the way from a symbol's outline to its middle
_STOPS = 10  # on each path from the core to the paper
_MOST_PATHS = 120
_NARROWEST = 3  # pixels from outline to middle
_BLUR, _HAZE = 1.0, 8  # pixels, to melt stripes; levels, as logarithms blow up noise in black
# Shares of the light that the core takes away. Between these ranges it is unsure.
_EMPTY, _HATCHED, _FULL = 0.03, (0.045, 0.35), 0.44
_BLEED = (0.12, 0.25)  # of the outline's darkness: at most in an empty core, at least in a hatched one
_OUTLINED = 0.85  # of it; a darker core may be a full one, paled by glare
_FAINT = 0.17  # a full core is only so pale under a glare that the reader sees
_WHITEST = 250  # level
_EVEN = 0.75  # of its median, the most that the middle half of a hatched core may vary
_PATCHY = 0.12  # the same for an empty one, as a share of the light
_SAME = 0.12  # as a share, between two sights of one card


class Level(IntEnum):
    """In the order in which a game declares the values of such an attribute."""

    FULL = 0
    HATCHED = 1
    EMPTY = 2


@dataclass(frozen=True)
class Fill:
    """Shares of the paper's light that are taken away, in the channel that the ink darkens most."""

    core: float
    unevenness: float  # between the quartiles of the core
    outline: float
    overexposed: bool  # the paper is whiter than the camera can show, so pale print is lost

    @property
    def likeliest(self) -> Level:
        if self.core < (_EMPTY + _HATCHED[0]) / 2:
            return Level.EMPTY
        return Level.HATCHED if self.core < (_HATCHED[1] + _FULL) / 2 else Level.FULL

    def level(self, glaring: bool) -> Level | None:
        """None if it is unsure."""
        if self.core < min(_EMPTY, _BLEED[0] * self.outline) and self.unevenness < _PATCHY:
            return None if self.overexposed and self.outline < _HATCHED[1] else Level.EMPTY
        if self.core > _FULL:
            return Level.FULL
        in_range = max(_HATCHED[0], _BLEED[1] * self.outline) < self.core < _HATCHED[1]
        not_paled = self.core < _OUTLINED * self.outline or (
            self.core < _FAINT and not (glaring or self.overexposed)
        )
        return Level.HATCHED if in_range and not_paled and self.unevenness < _EVEN * self.core else None

    def like(self, taught: Iterable[tuple["Fill | None", Level]]) -> Level | None:
        """The level of the taught pictures that look just the same, if they agree."""
        same = {
            level
            for other, level in taught
            if other and np.allclose(astuple(self), astuple(other), _SAME, _EMPTY / 3)
        }
        return same.pop() if len(same) == 1 else None


class Stencil:
    """Where the symbols of a taught picture lie."""

    def __init__(self, frame: Image, shape: Shape) -> None:
        levels, out = flatten(frame, shape, _SIDE).min(axis=2), reach(_SIDE, shape.square)
        darkest, lightest = np.percentile(levels[out < 0.8], (1, 99))
        self._on_dark = bool(
            np.median(levels[(out > 0.8) & (out < 0.9)]) < darkest + (lightest - darkest) / 4
        )
        symbols = _symbols(self._crop(frame, shape), shape.square)
        within, outside = (cv2.distanceTransform(part, cv2.DIST_L2, 5) for part in (symbols, 1 - symbols))
        depth = _CORE * max(float(within.max()), _NARROWEST / _CORE)
        on_card = out < 0.9
        core = np.argwhere(within >= depth)
        # Every nth point can fall in step with the rows, and leave a whole symbol out.
        core = np.random.default_rng(0).permutation(core)[:_MOST_PATHS]
        paper = np.argwhere(on_card & (outside >= 0.9 * depth) & (outside < 0.9 * depth + 1.5))
        self._usable = bool(len(core) and len(paper))
        if self._usable:
            nearest = paper[((core[:, None] - paper) ** 2).sum(axis=2).argmin(axis=1)]
            paths = np.linspace(core, nearest, _STOPS).round().astype(int)
            self._paths = paths @ [_SIDE, 1]
            self._places = np.concatenate([paths, np.ones_like(paths[..., :1])], axis=2).astype(np.float32)
            self._plane = np.linalg.pinv(self._places[-1])

    def measure(self, frame: Image, shape: Shape) -> Fill | None:
        """`shape` is where the taught outline falls. None if the taught picture shows no closed symbol."""
        if not self._usable:
            return None
        crop = cv2.GaussianBlur(self._crop(frame, shape).astype(np.float32), (7, 7), _BLUR)
        levels = crop.reshape(-1, 3).take(self._paths, axis=0)
        logs, overexposed = np.log(levels + _HAZE), middling(levels[-1].min(axis=1)) > _WHITEST
        # Glare falls off evenly across a card, and a shadow does not. So it is measured both ways.
        levelled = logs - self._places @ (self._plane @ logs[-1])
        both = np.concatenate([logs, levelled], axis=1)
        lightened = both - both[-1]
        outline = 1 - np.exp(middling(lightened.min(axis=0)))
        core = np.sort(1 - np.exp(lightened[0, :, outline.argmax()]))
        low, middle, high = (core[len(core) * quarter // 4] for quarter in (1, 2, 3))
        return Fill(float(middle), float(high - low), float(outline.max()), bool(overexposed))

    def _crop(self, frame: Image, shape: Shape) -> Image:
        crop = flatten(frame, shape, _SIDE)
        return cv2.bitwise_not(crop) if self._on_dark else crop


def _symbols(crop: Image, square: bool) -> Image:
    """1 within the middle of each closed outline."""
    levels = cv2.GaussianBlur(crop.min(axis=2), (0, 0), 0.8)
    dark = cv2.morphologyEx(levels, cv2.MORPH_BLACKHAT, _WIDEST) * (reach(_SIDE, square) < 0.92)
    printed = (dark > _PRINTED * dark[reach(_SIDE, square) < 0.7].max()).astype(np.uint8)
    contours, _ = cv2.findContours(printed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return cv2.erode(
        cv2.drawContours(np.zeros_like(printed), contours, -1, (1,), cv2.FILLED), np.ones((3, 3))
    )

"""What differs between two small pictures of one view, once their light is made the same."""

from dataclasses import dataclass
from functools import cached_property, reduce

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask

_LOG = np.log(np.arange(256, dtype=np.float32) + 6)
_LEVELS = np.arange(256) + 0.5
_THIRDS = np.full((1, 3), 1 / 3)
_CELL = 4  # pixels; light is estimated on a grid this coarse, and smoothed over five cells
_DEEPEST = 0.7  # in logarithms: a shadow halves the light at most, so anything darker is a thing
_NO_BAND = 0.025  # in logarithms
_GAIN_UNIT = 64
_FAINTEST = 7  # grey levels; a video codec alone changes a still picture by nearly this much
_SIGMAS = 4.5  # so that noise marks about one pixel in 100,000
_EDGE_SLACK = 0.22  # of an edge's contrast: registration is good to about a quarter of a pixel
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_SPECK = np.ones((2, 2), np.uint8)


@dataclass(frozen=True, eq=False)
class Changes:
    mask: Mask  # 1 where the pictures differ by more than light and noise explain
    noise: float  # of one picture, in grey levels
    tint: Floats  # the gains in blue, green and red over the whole picture
    bands: Floats  # for each row, the logarithm of a further gain


class Layers:
    """A small picture, taken apart once for all the comparisons that it is in. It must not change."""

    def __init__(self, picture: Image) -> None:
        self.picture = picture
        self.colours = cv2.split(picture)
        self.logs = cv2.LUT(cv2.resize(picture, (max(picture.shape[1] // _CELL, 1), len(picture))), _LOG)

    @cached_property
    def brightest(self) -> int:
        return int(self.picture[::4].max())

    @cached_property
    def edges(self) -> Mask:
        return cv2.morphologyEx(self.colours[1], cv2.MORPH_GRADIENT, _NEIGHBOURS)


def compare(before: Layers, now: Layers) -> Changes:
    tint, bands, local = _light_between(before, now)
    size = now.picture.shape[1::-1]
    parts = tint.tolist()  # in a steady light they are all the same
    gains = {p: cv2.resize(cv2.convertScaleAbs(local, alpha=_GAIN_UNIT * p), size) for p in set(parts)}
    distances = [
        cv2.absdiff(cv2.multiply(old, gains[part], scale=1 / _GAIN_UNIT), new)
        for old, new, part in zip(before.colours, now.colours, parts, strict=True)
    ]
    noise = _spread(distances[1]) / 2**0.5
    limit = cv2.convertScaleAbs(now.edges, alpha=_EDGE_SLACK, beta=max(_FAINTEST, _SIGMAS * 2**0.5 * noise))
    over = (reduce(cv2.max, distances) > limit).view(np.uint8)
    mask = cv2.morphologyEx(over, cv2.MORPH_OPEN, _SPECK) if cv2.countNonZero(over) else over
    return Changes(mask, noise, tint, bands)


def _spread(distances: Mask) -> float:
    """The standard deviation behind absolute differences, whatever moved in a part of the picture."""
    counts = cv2.calcHist([distances[::6]], [0], None, [256], [0, 256]).cumsum()
    return float(np.interp(counts[-1] / 2, counts, _LEVELS)) / 0.6745


def _median(values: Floats, axis: int) -> Floats:
    return np.asarray(np.sort(values, axis).take(values.shape[axis] // 2, axis))


def _bands(brightness: Floats) -> Floats:
    """A band runs right across. An arm that lies along a row may fill most of it, but not its far half."""
    whole, half = _median(brightness, 1), max(brightness.shape[1] // 2, 1)
    if np.abs(whole).max() <= 2 * _NO_BAND:
        return whole
    left, right = _median(brightness[:, :half], 1), _median(brightness[:, -half:], 1)
    fainter = np.where(np.abs(left) < np.abs(right), left, right)
    return np.where((np.abs(fainter) < _NO_BAND) & (np.abs(whole) > 2 * _NO_BAND), fainter, whole)


def _light_between(before: Layers, now: Layers) -> tuple[Floats, Floats, Floats]:
    """Exposure and white balance, bands along the rows, and a coarse map of bands and shadows."""
    height, columns = now.logs.shape[:2]
    ratios = now.logs - before.logs
    tint = _median(ratios[::5, ::3].reshape(-1, 3), 0)
    brightness = cv2.transform(ratios, _THIRDS).reshape(height, columns) - tint.sum() / 3
    bands = _bands(brightness[:, ::2])[:, None]
    cells = cv2.resize(brightness - bands, (columns, max(height // _CELL, 1)), interpolation=cv2.INTER_AREA)
    shadows = cv2.medianBlur(cells, 5).clip(-_DEEPEST, _DEEPEST)
    local = cv2.exp(cv2.resize(shadows, (columns, height)) + bands)
    return np.exp(tint), bands[:, 0], local

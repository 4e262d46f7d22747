"""What differs between two small pictures of one view, once their light is made the same."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask

_LOG = np.log(np.arange(256, dtype=np.float32) + 6)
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


def compare(before: Image, now: Image) -> Changes:
    tint, bands, gains = _light_between(before, now)
    expected = cv2.multiply(before, gains, scale=1 / _GAIN_UNIT)
    blue, green, red = cv2.split(cv2.absdiff(expected, now))
    noise = _spread(green) / np.sqrt(2)
    edges = cv2.morphologyEx(cv2.extractChannel(now, 1), cv2.MORPH_GRADIENT, _NEIGHBOURS)
    limit = cv2.convertScaleAbs(edges, alpha=_EDGE_SLACK, beta=max(_FAINTEST, _SIGMAS * np.sqrt(2) * noise))
    over = cv2.compare(cv2.max(cv2.max(blue, green), red), limit, cv2.CMP_GT)
    return Changes(np.minimum(cv2.morphologyEx(over, cv2.MORPH_OPEN, _SPECK), 1), noise, tint, bands)


def _spread(distances: Mask) -> float:
    """The standard deviation behind absolute differences, whatever moved in a part of the picture."""
    counts = np.bincount(distances[::3, ::3].ravel(), minlength=2).cumsum()
    return float(np.interp(counts[-1] / 2, counts, np.arange(len(counts)) + 0.5)) / 0.6745


def _median(values: Floats, axis: int) -> Floats:
    return np.asarray(np.take(np.sort(values, axis), values.shape[axis] // 2, axis))


def _bands(brightness: Floats) -> Floats:
    """A band runs right across. An arm that lies along a row may fill most of it, but not its far half."""
    half = max(brightness.shape[1] // 2, 1)
    left, right = _median(brightness[:, :half], 1), _median(brightness[:, -half:], 1)
    fainter = np.where(np.abs(left) < np.abs(right), left, right)
    whole = _median(brightness, 1)
    return np.where((np.abs(fainter) < _NO_BAND) & (np.abs(whole) > 2 * _NO_BAND), fainter, whole)


def _light_between(before: Image, now: Image) -> tuple[Floats, Floats, Image]:
    """Exposure and white balance, bands along the rows, and the gains with moving shadows too."""
    height, width = now.shape[:2]
    columns, rows = max(width // _CELL, 1), max(height // _CELL, 1)
    old, new = (cv2.LUT(cv2.resize(picture, (columns, height)), _LOG) for picture in (before, now))
    ratios = new - old
    tint = _median(ratios[::5, ::3].reshape(-1, 3), 0)
    brightness = cv2.transform(ratios, np.full((1, 3), 1 / 3)).reshape(height, columns) - tint.mean()
    bands = _bands(brightness[:, ::2])[:, None]
    cells = cv2.resize(brightness - bands, (columns, rows), interpolation=cv2.INTER_AREA)
    shadows = np.clip(cv2.medianBlur(cells, 5), -_DEEPEST, _DEEPEST)
    local = cv2.exp(cv2.resize(shadows, (columns, height)) + bands)
    gains = cv2.merge([cv2.convertScaleAbs(local, alpha=_GAIN_UNIT * float(part)) for part in np.exp(tint)])
    return np.exp(tint), bands[:, 0], cv2.resize(gains, (width, height))

"""What happens to the whole picture: the light changes, or the camera is bumped."""

from functools import lru_cache

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask
from vision.tower.pixels import difference, halved, share, strongest

EVEN_LIGHT: Floats = np.zeros((6, 3))


@lru_cache(maxsize=4)
def _terms(height: int, width: int) -> Floats:
    y, x = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1).reshape(-1, 6)


def fit_light(cells: Image, reference: Image) -> Floats:
    """The log gain from `reference` to `cells`: for each channel, a quadratic in the position.

    A surface that smooth can follow a lamp or the exposure, but not a person or a tower.
    """
    now, then = cells[2::4, 2::4], reference[2::4, 2::4]
    terms = _terms(*now.shape[:2])
    now, then = now.reshape(-1, 3), then.reshape(-1, 3)
    usable = (np.maximum(now, then).max(axis=1) < 252) & (then.max(axis=1) > 12)
    if np.count_nonzero(usable) < 24:
        return EVEN_LIGHT
    terms, ratio = terms[usable], np.log((now[usable] + 1.0) / (then[usable] + 1.0))
    light = np.zeros((6, 3))
    light[0] = np.median(ratio, axis=0)
    for _ in range(4):
        rest = ratio - terms @ light
        error = np.abs(rest).max(axis=1)
        fits = error <= max(2 * float(np.median(error)), 0.02)
        light += np.linalg.solve(terms[fits].T @ terms[fits] + np.eye(6), terms[fits].T @ rest[fits])
    return light


def gain_of(light: Floats, image: Image) -> Floats:
    """The gain for each pixel and channel of a picture as large as `image`."""
    gain = np.exp(np.clip(_terms(24, 32) @ light, -3, 3)).reshape(24, 32, 3).astype(np.float32)
    return cv2.resize(gain, (image.shape[1], image.shape[0]))


def displaced_edges(cells: Image, expected: Image, ignored: Mask) -> list[float]:
    """For each upright strip of the room that has edges, the share of them that are not in place.

    A person disturbs one or two strips; a moved camera disturbs them all.
    """
    contrast = strongest(cv2.morphologyEx(expected, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    edges = (contrast > 20) & ~ignored
    off = edges & (difference(cells, expected) > np.maximum(contrast // 6, 8))
    strips = zip(np.array_split(edges, 5, axis=1), np.array_split(off, 5, axis=1), strict=True)
    return [share(wrong) / share(strip) for strip, wrong in strips if np.count_nonzero(strip) >= 20]


def find_bump(picture: Image, expected: Image) -> Floats | None:
    """The 2 x 3 transform that lays `expected` over `picture`, if the room agrees on one."""
    now, then = (cv2.cvtColor(halved(image), cv2.COLOR_BGR2GRAY) for image in (picture, expected))
    corners = cv2.goodFeaturesToTrack(then, 120, 0.005, 10)
    if corners is None or len(corners) < 6:
        return None
    found, status, _ = cv2.calcOpticalFlowPyrLK(then, now, corners, corners.copy(), winSize=(17, 17))
    start, end = (2 * points.reshape(-1, 2)[status.ravel() > 0] + 0.5 for points in (corners, found))
    if len(start) < 6:
        return None
    transform, agree = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=1.0)
    if transform is None or np.count_nonzero(agree) < max(5, len(start) // 4):
        return None
    start, end = start[agree.ravel() > 0], end[agree.ravel() > 0]
    # Points that are close together are one person moving, not the room.
    if np.ptp(start[:, 0]) < 0.4 * picture.shape[1] or np.abs(end - start).mean(axis=0).max() < 0.7:
        return None
    return transform

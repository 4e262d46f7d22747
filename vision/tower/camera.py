"""What happens to the whole picture: the light changes, or the camera is bumped."""

from functools import lru_cache

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask
from vision.tower.pixels import contrast, difference, halved, share, strongest


@lru_cache(maxsize=4)
def _terms(height: int, width: int) -> Floats:
    y, x = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1).reshape(-1, 6)


def overall_gain(cells: Image, reference: Image) -> Floats:
    """A small map of the gain from `reference` to `cells`: its log is a quadratic in the position.

    A surface that smooth can follow a lamp or the exposure, but not a person or a tower.
    """
    now, then = cells[2::5, 2::5], reference[2::5, 2::5]
    terms = _terms(*now.shape[:2])
    now, then = now.reshape(-1, 3), then.reshape(-1, 3)
    usable = (np.maximum(now, then).max(axis=1) < 252) & (then.max(axis=1) > 12)
    if np.count_nonzero(usable) < 24:
        return np.ones((2, 2, 3), np.float32)
    terms, ratio = terms[usable], np.log((now[usable] + 1.0) / (then[usable] + 1.0))
    light = np.zeros((6, 3))
    light[0] = np.median(ratio, axis=0)
    for _ in range(3):
        rest = ratio - terms @ light
        error = np.abs(rest).max(axis=1)
        fits = error <= max(2 * float(np.sort(error)[len(error) // 2]), 0.02)
        light += np.linalg.solve(terms[fits].T @ terms[fits] + np.eye(6), terms[fits].T @ rest[fits])
    gain: Floats = np.exp(np.clip(_terms(24, 32) @ light, -3, 3)).reshape(24, 32, 3).astype(np.float32)
    return gain


def local_gain(cells: Image, reference: Image, ignored: Mask, most: float) -> Floats:
    """A small map of what `overall_gain` leaves, up to `most`. It reaches in behind the tower."""
    now, then = (image[::2, ::2].astype(np.float32) + 4 for image in (cells, reference))
    excess = now / then - 1
    slight = (strongest(np.abs(excess)) < most) & ~ignored[::2, ::2]
    weight = slight.astype(np.float32)[..., None]
    mean = cv2.GaussianBlur(np.dstack([excess * weight, weight]), (0, 0), 4)
    gain: Floats = 1 + mean[..., :3] / (mean[..., 3:] + 0.1)
    return gain


def displaced_edges(cells: Image, expected: Image, ignored: Mask) -> list[float]:
    """For each upright strip of the room that has edges, the share of them that are not in place.

    A person disturbs one or two strips; a moved camera disturbs them all.
    """
    steps = contrast(expected)
    edges = (steps > 20) & ~ignored
    off = edges & (difference(cells, expected) > np.maximum(steps // 6, 8))
    strips = zip(np.array_split(edges, 5, axis=1), np.array_split(off, 5, axis=1), strict=True)
    return [share(wrong) / share(strip) for strip, wrong in strips if np.count_nonzero(strip) >= 20]


def find_bump(picture: Image, expected: Image) -> Floats:
    """The shift and turn, as a 2 x 3 transform, that best lays `expected` over `picture`.

    It follows edges from coarse to fine. Corners would be simpler, but a plain room has none.
    """
    levels: list[list[Floats]] = [
        [cv2.cvtColor(halved(image), cv2.COLOR_BGR2GRAY).astype(np.float32) for image in (picture, expected)]
    ]
    for _ in range(3):
        levels.append([cv2.pyrDown(image) for image in levels[-1]])
    middle = np.array(picture.shape[1::-1]) / 2
    move = np.zeros(3)  # in pixels: right, down, and the turn at `middle[0]` from the middle
    for level, (now, then) in reversed(list(enumerate(levels, 1))):
        scale = 2**level
        dx, dy = (cv2.Sobel(then, cv2.CV_32F, order, 1 - order, scale=1 / 8) for order in (1, 0))
        slope = cv2.magnitude(dx, dy)
        y, x = np.nonzero(slope > max(float(np.quantile(slope[::2, ::2], 0.93)), 1.5))
        if len(x) < 12:
            continue
        y, x = (axis[:: len(axis) // 1500 + 1] for axis in (y, x))
        u, v = (x * scale - middle[0]) / middle[0], (y * scale - middle[1]) / middle[0]
        across, down = dx[y, x] / slope[y, x], dy[y, x] / slope[y, x]
        terms = np.stack([across, down, down * u - across * v], axis=1)
        for _ in range(5):
            places = np.array(
                [[x + (move[0] - move[2] * v) / scale], [y + (move[1] + move[2] * u) / scale]], np.float32
            )
            seen = cv2.remap(now, places[0], places[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            error = (then[y, x] - seen[0]) / slope[y, x]  # about how far each edge is off
            weighted = (
                terms / (1 + (error / max(1.5 * float(np.median(np.abs(error))), 0.15)) ** 2)[:, None] ** 2
            )
            move += scale * np.linalg.solve(weighted.T @ terms + 2 * np.eye(3), weighted.T @ error)
    turn = move[2] / middle[0]
    return np.array([[1, -turn, move[0] + turn * middle[1]], [turn, 1, move[1] - turn * middle[0]]])

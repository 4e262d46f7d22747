"""Small measurements on pictures and masks."""

import cv2
import numpy as np

from models.arrays import Image, Mask
from vision.tower.box import CELL

WORKING_PIXELS = 640 * 360


def working_picture(frame: Image) -> Image:
    """The frame at the size all tower code works on: a whole number of cells, at least 16 a side."""
    height, width = frame.shape[:2]
    scale = min(1.0, (WORKING_PIXELS / (height * width)) ** 0.5)
    size = [max(16, round(side * scale / CELL)) * CELL for side in (width, height)]
    # Halving is OpenCV's fast path; averaging over any other ratio costs several times as much.
    if size[0] != width:
        if width != 2 * size[0]:
            frame = cv2.resize(frame, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
        return halved(frame)
    return frame.copy() if size[1] == height else cv2.resize(frame, size)


def halved(image: Image) -> Image:
    return cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_AREA)


def coarse(image: Image) -> Image:
    """One pixel for each cell."""
    return halved(halved(image))


def strongest(image: Image) -> Image:
    """The largest of the three channels."""
    blue, green, red = cv2.split(image)
    return cv2.max(cv2.max(blue, green), red)


def difference(first: Image, second: Image) -> Image:
    return strongest(cv2.absdiff(first, second))


def contrast(image: Image) -> Image:
    """How much each pixel's neighbours differ from each other."""
    return strongest(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))


def share(mask: Mask) -> float:
    return np.count_nonzero(mask) / max(mask.size, 1)


def opened(mask: Mask, width: int, height: int) -> Mask:
    """Without the parts in which a rectangle of this size does not fit."""
    kernel = np.ones((height | 1, width | 1), np.uint8)
    return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, kernel)


def runs(flags: Mask) -> list[tuple[int, int]]:
    """The start and the exclusive end of each stretch of true values."""
    steps = np.flatnonzero(np.diff(flags.astype(bool), prepend=False, append=False))
    return list(zip(steps[::2].tolist(), steps[1::2].tolist(), strict=True))


def edge_energy(image: Image) -> tuple[float, float]:
    """How much there is of upright edges, and of level ones."""
    if min(image.shape[:2]) < 3:
        return 0.0, 0.0
    upright, level = difference(image[:, 2:], image[:, :-2]), difference(image[2:], image[:-2])
    sums = [cv2.sumElems(cv2.threshold(steps, 8, 0, cv2.THRESH_TOZERO)[1])[0] for steps in (upright, level)]
    return sums[0], sums[1]


def coloured_like(image: Image, seeds: Mask) -> Mask:
    """The pixels whose colour is close to one that is common among the seeds."""
    if np.count_nonzero(seeds) < 20:
        return np.zeros(seeds.shape, bool)
    bins = (image >> 3).astype(np.int32) + 1  # a spare bin at both ends of each axis
    index = (bins[..., 0] * 34 + bins[..., 1]) * 34 + bins[..., 2]
    common = np.flatnonzero(np.bincount(index[seeds]) >= 4)
    around = [(b * 34 + g) * 34 + r for b in (-1, 0, 1) for g in (-1, 0, 1) for r in (-1, 0, 1)]
    table = np.zeros(34**3, bool)
    table[np.add.outer(common, around)] = True
    like: Mask = table[index]
    return like

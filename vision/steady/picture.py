"""One frame, held still. Its coordinates are the anchor's, however the camera trembles."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask, Points
from vision.flatten import zoom
from vision.steady.changes import Layers

NOISY = 1.6  # grey levels in the small picture; a well-lit webcam stays under half of this
_FAINT_BANDS = 0.04  # in logarithms; the reader does not notice less
_IN_PLACE = 0.6  # pixels at the picture's corners


@dataclass(frozen=True, eq=False)
class Exposure:
    """A frame as the camera gave it, and what must be undone."""

    raw: Image
    from_anchor: Floats  # 3 x 3, in frame pixels
    bands: Floats  # for each row of the small picture, the logarithm of the lamp's gain
    moving: Mask  # small; what changed since the frame before

    @cached_property
    def held(self) -> Image:
        return hold(self.raw, self.from_anchor, _IN_PLACE)


@dataclass(frozen=True, eq=False)
class Steadied:
    t: float
    layers: Layers  # of the small picture
    scale: float  # from frame pixels to those of `small`
    exposures: tuple[Exposure, ...]  # newest first; more than one only if the picture is noisy
    noise: float  # of `small`, in grey levels
    sharp: bool
    placed: bool  # landmarks confirm where the camera points
    shift: Floats | None  # how frame coordinates changed with this frame, after a bump or a new size
    first: bool = False

    @property
    def small(self) -> Image:
        return self.layers.picture

    @property
    def noisy(self) -> bool:
        return self.noise > NOISY

    @property
    def usable(self) -> bool:
        return self.sharp and self.placed

    @property
    def frame(self) -> Image:
        return self.exposures[0].held

    @property
    def moving(self) -> Mask:
        return self.exposures[0].moving

    def part(self, corners: Points) -> tuple[slice, slice]:
        """The rows and columns of the small picture between two corners in the frame."""
        (left, top), (right, bottom) = np.rint(corners * self.scale).clip(0).astype(int).tolist()
        return np.s_[top : bottom + 1, left : right + 1]

    def around(self, point: Points, reach: float) -> tuple[slice, slice]:
        """The same, within so many frame pixels of a point."""
        (x, y), scale = point.tolist(), self.scale
        left, top, right, bottom = (
            max(round(at * scale), 0) for at in (x - reach, y - reach, x + reach, y + reach)
        )
        return np.s_[top : bottom + 1, left : right + 1]

    def carried(self, small: Image, change: Floats) -> Image:
        """An earlier small picture or mask, after this change of the frame's coordinates."""
        return hold(small, zoom(self.scale) @ np.linalg.inv(change) @ zoom(1 / self.scale), 0)

    @cached_property
    def best(self) -> Image:
        """For reading: without rolling bands, and where nothing moved, the mean of several frames."""
        newest, *earlier = self.exposures
        mean, moved = _without_bands(newest), newest.moving
        for number, exposure in enumerate(earlier, 2):
            blend = cv2.addWeighted(mean, 1 - 1 / number, _without_bands(exposure), 1 / number, 0)
            near_movement = cv2.dilate(moved, np.ones((5, 5), np.uint8))
            keep = cv2.resize(near_movement, mean.shape[1::-1], interpolation=cv2.INTER_NEAREST)
            mean, moved = cv2.copyTo(mean, keep, blend), moved | exposure.moving
        return mean


def reach(change: Floats, shape: tuple[int, ...]) -> float:
    """How far a change of coordinates moves the corners of a picture, at most."""
    height, width = shape[:2]
    corners = np.array([[0, 0, 1], [width, 0, 1], [0, height, 1], [width, height, 1]])
    return float(np.abs(corners @ (change - np.eye(3)).T).max())


def hold(picture: Image, from_anchor: Floats, tolerance: float) -> Image:
    if reach(from_anchor, picture.shape) < tolerance:
        return picture
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    size = picture.shape[1::-1]
    return cv2.warpAffine(picture, from_anchor[:2], size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _without_bands(exposure: Exposure) -> Image:
    if np.abs(exposure.bands).max() < _FAINT_BANDS:
        return exposure.held
    height, width = exposure.held.shape[:2]
    column = cv2.convertScaleAbs(cv2.resize(np.exp(-exposure.bands[:, None]), (1, height)), alpha=64)
    gains = np.repeat(column, width * 3, axis=1).reshape(height, width, 3)
    return cv2.multiply(exposure.held, gains, scale=1 / 64)

"""A picture on the canvas that zooms to the play and straightens a slanted view."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from pygame import FRect as Rect

from models.arrays import Floats, Image, Points
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.framing import framed, through, whole_picture
from referee.window.toolkit.picture import Viewport
from vision.flatten import CORNERS, Shape, shifted, zoom
from vision.pictures import shrink

_GLIDE = 0.5  # seconds
_LEEWAY = 0.16  # of the view's width: a better view that lies nearer than this is not worth a move
_EDGE = 0.98  # of the way from the view's middle to its side; a card beyond it needs room for its outline
_SPARE = 1.02  # so that a nudged card does not move the view


class Lens(Viewport):
    """It moves as seldom as it can, because players keep their eyes on the cards."""

    def __init__(self) -> None:
        super().__init__()
        self.gliding = False
        self._matrix: Floats = np.eye(3)  # from the picture's pixels to the canvas
        self._from: Points | None = None
        self._to: Points | None = None
        self._corners: Points | None = None  # of the view, in the picture
        self._set_off_at = -math.inf
        self._setting: object = None
        self._aimed_at: object = None
        self._warped: tuple[Image, bytes, Image] | None = None

    def aim(
        self,
        t: float,
        rect: Rect,
        size: tuple[int, int],
        shapes: Sequence[Shape],
        also: Sequence[Points] = (),
    ) -> None:
        """Call before each drawing. With no shapes it shows the whole picture."""
        if self._setting != (setting := (tuple(rect), size)):
            self._setting, self._aimed_at, self._to, self._corners = setting, None, None, None
        if self._aimed_at != (aim := (tuple(shapes), [tuple(point) for point in also])):
            self._aimed_at = aim
            wanted = framed(shapes, size, rect.w / rect.h, also)
            if self._to is None or not shapes or not _serves(self._to, wanted, shapes, also):
                self._set_off(t, _widened(wanted) if shapes else wanted)
        self._glide(t)

    def draw(self, canvas: Canvas, image: Image | None, rect: Rect) -> None:
        if image is None:
            super().draw(canvas, image, rect)
            return
        size = image.shape[1], image.shape[0]
        corners = whole_picture(size, rect.w / rect.h) if self._corners is None else self._corners
        self.rect, self._size = rect.copy(), np.array(size, float)
        self._matrix = _between(corners, CORNERS * rect.size / 2 + rect.center)
        canvas.picture(self._warp(image, canvas.scale), rect)

    @property
    def zoom(self) -> float:
        middle = through(np.linalg.inv(self._matrix), np.array(self.rect.center))
        return math.dist(*self.from_pixels(np.array([middle, middle + np.array([1, 0])])))

    def from_pixels(self, pixels: Points) -> Points:
        return through(self._matrix, pixels)

    def shape(self, shape: Shape) -> Shape:
        """As it lies on the canvas."""
        return shape.moved(self._matrix)

    def to_fractions(self, at: Point) -> Point:
        x, y = np.round(through(np.linalg.inv(self._matrix), np.array(at)) / self._size, 4).clip(0, 1)
        return float(x), float(y)

    def _set_off(self, t: float, corners: Points) -> None:
        if self._to is None or not np.array_equal(corners, self._to):
            self._from, self._to, self._set_off_at = self._corners, corners, t

    def _glide(self, t: float) -> None:
        part = (t - self._set_off_at) / _GLIDE
        self._corners, self.gliding = self._to, False
        if self._from is not None and self._to is not None and 0 <= part < 1:
            self._corners = self._from + (self._to - self._from) * part * part * (3 - 2 * part)
            self.gliding = True

    def _warp(self, image: Image, scale: float) -> Image:
        matrix = zoom(scale) @ shifted(-self.rect.x, -self.rect.y) @ self._matrix
        if self._warped is None or self._warped[0] is not image or self._warped[1] != matrix.tobytes():
            # Plain sampling shimmers once it skips whole pixels.
            smaller = 1.0 if self.zoom * scale > 0.45 else self.zoom * scale
            size = [max(1, round(side * scale)) for side in self.rect.size]
            warped = cv2.warpPerspective(
                shrink(image, smaller), matrix @ zoom(1 / smaller), size, borderValue=theme.PANEL[::-1]
            )
            self._warped = image, matrix.tobytes(), warped
        return self._warped[2]


def _between(corners: Points, others: Points) -> Floats:
    return cv2.getPerspectiveTransform(np.asarray(corners, np.float32), np.asarray(others, np.float32))


def _widened(corners: Points) -> Points:
    return through(_between(CORNERS, corners), CORNERS * _SPARE)


def _serves(present: Points, wanted: Points, shapes: Sequence[Shape], also: Sequence[Points]) -> bool:
    inward = _between(present, CORNERS)
    points = np.vstack([*(shape.outline() for shape in shapes), *also])
    in_view = np.abs(through(inward, points)).max() < _EDGE
    return bool(in_view and np.abs(through(inward, wanted) - CORNERS).max() < 2 * _LEEWAY)

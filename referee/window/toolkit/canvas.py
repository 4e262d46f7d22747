"""Draws in design units: a canvas is at least 1280 x 720 of them, whatever its size in pixels.

A screen draws everything anew for each frame, and says what can be clicked as it does so.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import cv2
import numpy as np
import pygame
from pygame import FRect as Rect

from models.arrays import Image, Points
from referee.window.toolkit import lettering, theme
from referee.window.toolkit.display import DESIGN
from referee.window.toolkit.theme import Colour

Point: TypeAlias = tuple[float, float]
Action: TypeAlias = Callable[[], object]

_BGRX = (0xFF0000, 0xFF00, 0xFF, 0)
_SHIFT = 4  # bits of sub-pixel precision for OpenCV


@dataclass(frozen=True)
class Spot:
    rect: Rect
    action: Action
    label: str


class Canvas:
    def __init__(self, size: tuple[int, int]) -> None:
        self.surface = pygame.Surface(size, 0, 32, _BGRX)
        self.scale = min(size[0] / DESIGN[0], size[1] / DESIGN[1])
        self.mouse: Point = (-1, -1)
        self.spots: list[Spot] = []  # the topmost last
        self.texts: list[str] = []  # all that the frame says
        self.labels: list[Rect] = []  # where it has labels in a picture
        self._pictures: dict[tuple[int, int, int], tuple[Image, pygame.Surface]] = {}
        self._earlier = self._pictures

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, self.surface.width / self.scale, self.surface.height / self.scale)

    def begin(self) -> None:
        self.surface.fill(theme.NIGHT)
        self.spots, self.texts, self.labels = [], [], []
        self._earlier, self._pictures = self._pictures, {}

    def image(self) -> Image:
        return cv2.cvtColor(self._pixels(), cv2.COLOR_BGRA2BGR)

    def clickable(self, rect: Rect, action: Action, label: str = "") -> bool:
        """Gives whether the mouse is over it."""
        self.spots.append(Spot(rect.copy(), action, label))
        return rect.collidepoint(self.mouse)

    def spot_at(self, point: Point) -> Spot | None:
        return next((spot for spot in reversed(self.spots) if spot.rect.collidepoint(point)), None)

    def clip(self, rect: Rect | None) -> None:
        """Draw only inside `rect`, until this is called with None."""
        self.surface.set_clip(None if rect is None else self._box(rect))

    def panel(self, rect: Rect, colour: Colour = theme.PANEL, radius: float = 16, border: float = 0) -> None:
        """A rounded rectangle, or with `border` only its edge. The colour may be translucent."""
        box = self._box(rect)
        if box.w > 0 and box.h > 0:
            corner = min(round(radius * self.scale), box.w // 2, box.h // 2)
            edge = border and max(1, round(border * self.scale))
            self.surface.blit(_plate(box.size, colour, corner, int(edge)), box)

    def text(
        self,
        text: str,
        at: Point,
        size: float = 24,
        colour: Colour = theme.TEXT,
        anchor: str = "midleft",
        heavy: bool = False,
        width: float | None = None,
    ) -> Rect:
        """One line, with its `anchor` (a Rect attribute) at `at`. It shrinks to fit `width`."""
        self.texts.append(text)
        pixels = round(size * self.scale)
        if width is not None:
            text, pixels = lettering.fitted(text, pixels, heavy, max(1, round(width * self.scale)))
        line = lettering.render(text, pixels, colour, heavy)
        box = line.get_rect(**{anchor: (round(at[0] * self.scale), round(at[1] * self.scale))})
        self.surface.blit(line, box)
        return Rect([side / self.scale for side in box])

    def text_width(self, text: str, size: float = 24, heavy: bool = False) -> float:
        return lettering.width(text, round(size * self.scale), heavy) / self.scale

    def paragraph(
        self, text: str, rect: Rect, size: float = 24, colour: Colour = theme.TEXT, centred: bool = False
    ) -> float:
        """Wrapped text from the top of `rect`, smaller if it must be. Gives the y below it."""
        while True:
            lines = lettering.wrapped(text, round(size * self.scale), False, round(rect.w * self.scale))
            if len(lines) * size * 1.25 <= rect.h or size <= 14:
                break
            size -= 2
        x, anchor = (rect.centerx, "center") if centred else (rect.x, "midleft")
        for row, line in enumerate(lines):
            self.text(line, (x, rect.y + (row + 0.5) * size * 1.25), size, colour, anchor, width=rect.w)
        self.texts[-len(lines) :] = [text]
        return rect.y + len(lines) * size * 1.25

    def picture(self, image: Image, rect: Rect, radius: float = 0, brighten: bool = False) -> Rect:
        """A BGR picture, as large as fits. Gives where it went. Do not change its pixels afterwards."""
        placed = Rect(0, 0, image.shape[1], image.shape[0]).fit(rect)
        box = self._box(placed)
        if box.w > 0 and box.h > 0:
            key = (id(image), box.w, box.h)  # the entry holds the image, so its id is not reused
            known = self._pictures.get(key) or self._earlier.get(key)
            corner = round(radius * self.scale)
            self._pictures[key] = known or (
                image,
                _scaled(brightened(image) if brighten else image, box.size, corner),
            )
            self.surface.blit(self._pictures[key][1], box)
        return placed

    def line(
        self, points: Sequence[Point] | Points, colour: Colour, width: float = 3, closed: bool = False
    ) -> None:
        thickness = max(1, round(width * self.scale - 0.7))  # smoothing adds about a pixel
        cv2.polylines(
            self._pixels(), [self._fine(points)], closed, _bgr(colour), thickness, cv2.LINE_AA, _SHIFT
        )

    def polygon(self, points: Sequence[Point] | Points, colour: Colour) -> None:
        """The colour may be translucent."""
        pixels, fine = self._pixels(), self._fine(points)
        if len(colour) == 3:
            cv2.fillPoly(pixels, [fine], _bgr(colour), cv2.LINE_AA, _SHIFT)
            return
        (left, top), (right, bottom) = (fine.min(0) >> _SHIFT).clip(0), ((fine.max(0) >> _SHIFT) + 2).clip(0)
        if (under := pixels[top:bottom, left:right]).size:
            over = under.copy()
            moved = fine - (np.array([left, top], np.int32) << _SHIFT)
            cv2.fillPoly(over, [moved], _bgr(colour), cv2.LINE_AA, _SHIFT)
            under[:] = cv2.addWeighted(over, colour[3] / 255, under, 1 - colour[3] / 255, 0)

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        self.panel(Rect(centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius), colour, radius)

    def ring(self, centre: Point, radius: float, colour: Colour, width: float = 4, part: float = 1) -> None:
        """`part` of a circle, clockwise from the top."""
        if part > 0:
            angles = np.linspace(0, 2 * np.pi * min(part, 1), 48)
            self.line(np.stack([np.sin(angles), -np.cos(angles)], axis=1) * radius + centre, colour, width)

    def _box(self, rect: Rect) -> pygame.Rect:
        return pygame.Rect([round(side * self.scale) for side in rect])

    def _pixels(self) -> Image:
        """The clipped part of the surface, which stays locked for as long as this array lives."""
        whole: Image = np.asarray(self.surface.get_buffer()).reshape(self.surface.height, -1, 4)
        clip = self.surface.get_clip()
        return whole[clip.top : clip.bottom, clip.left : clip.right]

    def _fine(self, points: Iterable[Point] | Points) -> np.typing.NDArray[np.int32]:
        pixels = np.array(points, float) * self.scale - self.surface.get_clip().topleft - 0.5
        fine: np.typing.NDArray[np.int32] = np.rint(pixels.clip(-3e4, 3e4) * (1 << _SHIFT)).astype(np.int32)
        return fine


def _bgr(colour: Colour) -> tuple[int, int, int]:
    return colour[2], colour[1], colour[0]


def _coverage(size: tuple[int, int], radius: int, border: int = 0) -> Image:
    """How much of each pixel a rounded rectangle covers. Only the corners are worked out."""
    reach = max(radius, border) + 1
    steps = np.minimum(np.arange(2 * reach + 1), np.arange(2 * reach + 1)[::-1]) + 0.5
    past = np.maximum(radius - steps, 0)
    depth = np.where(
        np.outer(past, past) > 0, radius - np.hypot.outer(past, past), np.minimum.outer(steps, steps)
    )
    cover = (depth + 0.5).clip(0, 1) - ((depth + 0.5 - border).clip(0, 1) if border else 0)
    columns, rows = (np.minimum(np.arange(side), np.arange(side)[::-1]).clip(0, reach) for side in size)
    return np.asarray((cover * 255).astype(np.uint8)[rows][:, columns])


@lru_cache(maxsize=96)
def _plate(size: tuple[int, int], colour: Colour, radius: int, border: int) -> pygame.Surface:
    plate = pygame.Surface(size, pygame.SRCALPHA)
    plate.fill(colour)
    if radius or border:
        alpha = colour[3] / 255 if len(colour) == 4 else 1
        pygame.surfarray.pixels_alpha(plate)[:] = cv2.convertScaleAbs(
            _coverage(size, radius, border), alpha=alpha
        ).T
    return plate


def brightened(image: Image) -> Image:
    """A card from a dim table, as bright as paper."""
    return cv2.convertScaleAbs(
        image, alpha=float(np.clip(235 / (np.percentile(image[::4, ::4], 95) + 1), 1, 2.5))
    )


def _scaled(image: Image, size: tuple[int, int], radius: int) -> pygame.Surface:
    # Averaging is slow, and plain sampling shimmers only when it skips whole pixels.
    method = cv2.INTER_AREA if image.shape[1] > 2.2 * size[0] else cv2.INTER_LINEAR
    pixels = cv2.cvtColor(cv2.resize(image, size, interpolation=method), cv2.COLOR_BGR2BGRA)
    if radius:
        pixels[..., 3] = _coverage(size, min(radius, min(size) // 2))
    surface = pygame.image.frombuffer(pixels.data, size, "BGRA")
    if not radius:
        surface.set_alpha(None)
    return surface

"""Finds places for labels, where they cover no card and no other label."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import cv2
import numpy as np
from pygame import FRect as Rect

from models.arrays import Points
from referee.window.toolkit.canvas import Point

Outline: TypeAlias = tuple[tuple[int, int], ...]

_CELL = 2  # canvas units
_NEAR = 90  # canvas units from its point, within which a label still shows the right direction


@dataclass(frozen=True)
class Wish:
    """A label has round ends."""

    about: Outline
    sizes: tuple[tuple[int, int], ...]  # that it comes in, from the least to the best


@dataclass(frozen=True)
class Placed:
    rect: Rect
    size: int  # which of its sizes


def outline_of(points: Points | Sequence[Point]) -> Outline:
    return tuple((round(x), round(y)) for x, y in np.asarray(points).tolist())


@lru_cache(maxsize=4)
def place_labels(
    within: tuple[float, ...], keep_clear: tuple[Outline, ...], wishes: tuple[Wish, ...]
) -> tuple[Placed | None, ...]:
    """First every label gets its least size. Then each grows, as far as it can without leaving its place."""
    floor = _Floor(Rect(within), keep_clear)
    placed: list[Placed | None] = []
    for wish in wishes:
        rect = floor.nearest(wish, 0, _NEAR) or floor.nearest(wish, 0, max(within[2:]))
        placed.append(floor.take(rect and Placed(rect, 0)))
    for size in range(1, max((len(wish.sizes) for wish in wishes), default=0)):
        for index, (wish, old) in enumerate(zip(wishes, placed, strict=True)):
            if old and old.size == size - 1 and size < len(wish.sizes):
                floor.take(old, free=True)
                rect = floor.nearest(wish, size, _NEAR)
                placed[index] = floor.take(Placed(rect, size) if rect else old)
    return tuple(placed)


class _Floor:
    def __init__(self, rect: Rect, keep_clear: Sequence[Outline]) -> None:
        self._origin = np.array(rect.topleft)
        self._things, self._labels = np.zeros((2, int(rect.h // _CELL), int(rect.w // _CELL)), np.uint8)
        self._things[[0, -1]] = self._things[:, [0, -1]] = 1
        for outline in keep_clear:
            cv2.fillConvexPoly(self._things, self._cells(outline), (1,))

    def take(self, placed: Placed | None, free: bool = False) -> Placed | None:
        if placed:
            stamp = _pill(int(placed.rect.w), int(placed.rect.h))
            x, y = self._cells(outline_of([placed.rect.center]))[0] - np.array(stamp.shape[::-1]) // 2
            self._labels[y : y + stamp.shape[0], x : x + stamp.shape[1]][stamp > 0] = not free
        return placed

    def nearest(self, wish: Wish, size: int, reach: float) -> Rect | None:
        """The free place that lies closest to what the label is about, if that is within `reach`."""
        (width, height), about = wish.sizes[size], self._cells(wish.about)
        stamp = _pill(width, height)
        border = np.array(stamp.shape[::-1]) + int(reach // _CELL) + 1
        (left, top), (right, bottom) = (about.min(axis=0) - border).clip(0), about.max(axis=0) + border
        taken = (self._things | self._labels)[top : max(bottom, top), left : max(right, left)]
        if not taken.size:
            return None
        blocked = cv2.dilate(taken, stamp, borderType=cv2.BORDER_CONSTANT, borderValue=(1,))
        away = cv2.fillConvexPoly(np.ones_like(taken), about - [left, top], (0,))
        gaps = cv2.erode(cv2.distanceTransform(away, cv2.DIST_L2, 3), stamp)
        ys, xs = np.nonzero((blocked == 0) & (gaps <= reach / _CELL))
        if not len(xs):
            return None
        # Snug first, then centred, and below sooner than above.
        across, down = xs + left - about[:, 0].mean(), ys + top - about[:, 1].mean()
        best = np.argmin(gaps[ys, xs] + 0.3 * np.hypot(across, down) - 0.06 * down)
        rect = Rect(0, 0, width, height)
        rect.center = tuple((np.array([xs[best] + left, ys[best] + top]) + 0.5) * _CELL + self._origin)
        return rect

    def _cells(self, outline: Outline) -> np.typing.NDArray[np.int32]:
        return np.asarray(np.floor((np.array(outline) - self._origin) / _CELL), np.int32)


@lru_cache(maxsize=64)
def _pill(width: int, height: int) -> np.typing.NDArray[np.uint8]:
    """The cells that a label touches, with its middle in the middle one."""
    rows, columns = (
        np.arange(-reach, reach + 1) * _CELL
        for reach in ((side + 2) // (2 * _CELL) for side in (height, width))
    )
    past_the_straight_part = np.maximum(np.abs(columns) - (width - height) / 2, 0)
    return (np.hypot.outer(rows, past_the_straight_part) <= height / 2 + 1).astype(np.uint8)

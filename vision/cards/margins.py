"""Looks for symbols near a card's edge that the taught picture lacks.

The comparison of edges leaves the margin out, as it may be table, and an outline may cut it off. But a blot
of the card's own ink with its own paper round it is neither table nor shadow.
"""

from functools import cache

import cv2
import numpy as np
from cv2.typing import Rect

from models.arrays import Floats, Image, Mask
from vision.cards.edges import middling, reach
from vision.flatten import MARGIN, Shape, from_crop

_SIDE, _WIDER = 64, 1.25  # the patch: its pixels, and how much more it shows than a crop
_FROM_PATCH = np.diag([_WIDER, _WIDER, 1]) @ from_crop(_SIDE)
_MIDDLE, _OUTER, _ON_THE_CARD = 0.6, 0.75, 0.92  # of the way out
_FRAMED = 0.3  # of the outer part is printed
_ASTRAY = 0.2  # of half a card
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_OFF_BY = np.ones((7, 7), np.uint8)  # a pose is least exact at the edge
# In tones, the paper is (100, 100, 100) and the ink (200, 100, 100).
_CLEAN = (82, 82, 82), (118, 118, 118)
_LIGHTEST, _DARKEST, _OFF = 75, 230, 20  # what is further from both is neither
_INKED = (140, 170)  # a small blot is pale, and a large one may run into the table but for its core
_FULL = 170  # is reached somewhere in a blot
_AN_EDGE = 9
_LEAST_AREA, _LONGEST = 1.5, 20  # pixels
_COMPACT = 0.25  # of the square on its length; the card's edge is a line, and may have any tone
_MOTIF, _MOST_MOTIFS = 10, 5  # pixels in one, and how many a plain table may seem to have
_DARK_TABLE, _PAPERY = 0.06, 0.3  # of the patch, and of the table in it
_ATTACHED = 0.35  # of the pixels a little off a blot are ink
_SURROUNDED, _SPECK = (0.7, 0.9), 3  # of the pixels round a blot are paper, and round one this narrow
_AT_A_CORNER, _SOLID = 0.4, 0.6  # the same round a solid blot, which fills this much of its box
_SMALL = 11  # pixels; a larger symbol reaches the part that is compared, and so may a finger's shadow
_CUT_OFF = 1.1  # of the way out, where the edge may lie if the outline took a symbol for it


class Margin:
    """The blank parts of a taught picture's margin."""

    def __init__(self, frame: Image, shape: Shape) -> None:
        out = _reach(shape.square)
        printed = (cv2.inRange(_tones(frame, shape), *_CLEAN) == 0) & (out < _ON_THE_CARD)
        near_print = cv2.dilate(printed.astype(np.uint8), _OFF_BY) > 0
        # The pieces of a printed rim would pass for blots. Its edges are compared anyway.
        bare = np.mean(printed[(out > _OUTER) & (out < _ON_THE_CARD)]) < _FRAMED
        self._blank = ~near_print & (out > _MIDDLE) if bare else None

    def is_marked(self, frame: Image, shape: Shape, found: Shape) -> bool:
        """`shape` is where the taught outline falls. A lone dot can turn that away from the `found` one."""
        if self._blank is None:
            return False
        upright = _if_strayed(shape, found)
        on_the_card = upright and _marked(frame, upright, self._blank & (_reach(found.square) < 1))
        return on_the_card or _marked(frame, shape, self._blank)


def _if_strayed(shape: Shape, found: Shape) -> Shape | None:
    """The found outline at the nearest turn."""
    pose = np.linalg.inv(found.matrix) @ shape.matrix
    pose, turn = pose / pose[2, 2], np.eye(3)
    _, left, right = cv2.SVDecomp(pose[:2, :2])
    turn[:2, :2] = np.round(left @ right / np.sqrt(2)) if shape.square else left @ right
    strayed = np.abs(pose - turn)[:2, :2].max() > _ASTRAY > np.abs(pose[:2, 2]).max()
    return found.adjusted(turn) if strayed else None


def _marked(frame: Image, shape: Shape, blank: Mask) -> bool:
    tones = _without_the_table(seen := _tones(frame, shape), shape.square)
    narrowest = 0 if tones is seen else _SPECK  # a sliver of the table may be left
    return any(
        blank[_middle(box)]
        and min(box[2:]) >= narrowest
        and _on_paper(tones, box, least, shape.square)
        and _on_the_card(tones, box, shape.square)
        for least in _INKED
        for box in _blots(tones, least, shape.square)
    )


def _tones(frame: Image, shape: Shape) -> Image:
    """For each pixel on and round the card: how far it is on the way from paper to ink, and how far off."""
    matrix, flags = shape.matrix @ _FROM_PATCH, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpPerspective(frame, matrix, (_SIDE, _SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    pixels = patch.reshape(-1, 3).take(_samples(shape.square), axis=0).astype(np.float32)
    paper = middling(pixels)
    apart = pixels - paper
    ink = apart[np.vecdot(apart, apart).argmax()]
    contrast, _, axes = cv2.SVDecomp(ink[None], flags=cv2.SVD_FULL_UV)
    axes *= np.copysign(100 / (contrast + 1), axes[0] @ ink)
    return cv2.transform(patch, np.column_stack([axes, 100 - axes @ paper]))


def _without_the_table(tones: Image, square: bool) -> Image:
    """A symbol at the edge runs into a table that is unlike the paper. But a card has no dents."""
    near, light = _near(square), _between(tones, 0, _FULL)
    paper = cv2.bitwise_and(light, near)
    if cv2.countNonZero(light) - cv2.countNonZero(paper) > _PAPERY * (near.size - cv2.countNonZero(near)):
        return tones
    contours, _ = cv2.findContours(paper, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    card = np.zeros_like(paper)
    if contours:
        cv2.fillConvexPoly(card, cv2.convexHull(max(contours, key=cv2.contourArea)), (1,))
    return cv2.copyTo(tones, cv2.erode(card, _NEIGHBOURS), np.full_like(tones, 100))


def _between(tones: Image, lightest: int, darkest: int) -> Mask:
    return cv2.inRange(tones, (lightest, 100 - _OFF, 100 - _OFF), (darkest, 100 + _OFF, 100 + _OFF))


def _blots(tones: Image, least: int, square: bool) -> list[Rect]:
    inked = cv2.bitwise_and(_between(tones, least, _DARKEST), _but_the_middle(square))
    contours, _ = cv2.findContours(inked, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    blots = []
    for contour in contours:
        area = -cv2.contourArea(contour, oriented=True)  # a hole runs the other way
        if area >= _LEAST_AREA:
            left, top, width, height = box = cv2.boundingRect(contour)
            compact = max(width, height) <= _LONGEST and area >= _COMPACT * (max(width, height) - 1) ** 2
            if compact and tones[top : top + height, left : left + width, 0].max() > _FULL:
                blots.append(box)
    return blots


def _middle(box: Rect) -> tuple[int, int]:
    """Its row and column."""
    left, top, width, height = box
    return top + height // 2, left + width // 2


def _on_paper(tones: Image, box: Rect, least: int, square: bool) -> bool:
    """Close by, the blot's own blur may show. With ink further off too, it is a part of something larger."""
    needed = _SURROUNDED[min(box[2:]) <= _SPECK]
    if _reach(square)[_middle(box)] < _CUT_OFF and _a_small_symbol(tones, box, least):
        needed = _AT_A_CORNER  # a whole symbol may touch the table
    on_paper = _ring(tones, box, 1, _LIGHTEST, least) > needed
    if _reach(square)[_middle(box)] < _ON_THE_CARD:  # a table of the ink's tone is no part of it
        tones = np.where(_reach(square)[..., None] < 1, tones, np.uint8(100))
    return on_paper and _ring(tones, box, 2, _INKED[0], _DARKEST) < _ATTACHED


def _a_small_symbol(tones: Image, box: Rect, least: int) -> bool:
    left, top, width, height = box
    if min(width, height) <= _SPECK or max(width, height) > _SMALL:
        return False
    return bool(
        np.mean(_between(tones[top : top + height, left : left + width], least, _DARKEST) > 0) > _SOLID
    )


def _ring(tones: Image, box: Rect, wider: int, lightest: int, darkest: int) -> float:
    """The share of these tones among the pixels round a box."""
    left, top, width, height = box
    part = tones[max(top - wider, 0) : top + height + wider, max(left - wider, 0) : left + width + wider]
    such = _between(part, lightest, darkest)
    return float(np.mean(np.concatenate([such[0], such[-1], such[1:-1, 0], such[1:-1, -1]]) > 0))


def _on_the_card(tones: Image, box: Rect, square: bool) -> bool:
    """Past the card's edge lie a cloth's dots and other cards, so no edge may come before the blot."""
    out = _reach(square)[_middle(box)]
    if out < _ON_THE_CARD:
        return True
    dark = (tones[..., 0] > _INKED[0]) & (_reach(square) > 1)
    motifs, _ = cv2.findContours(dark.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    patterned = sum(cv2.contourArea(motif) > _MOTIF for motif in motifs) > _MOST_MOTIFS
    if patterned or (out > MARGIN and dark.mean() > _DARK_TABLE):
        return False
    way = np.array(_middle(box)) - _SIDE / 2
    pixel = 1 / np.hypot(*way)
    shares = np.arange(_OUTER / out, 1 - (max(box[2:]) / 2 + 2.5) * pixel, pixel)
    rows, columns = (_SIDE / 2 + shares * way[:, None]).round().astype(int)
    levels = tones[rows, columns].astype(int)
    return bool(np.abs(levels[2:] - levels[:-2]).max(initial=0) < _AN_EDGE)


@cache
def _reach(square: bool) -> Floats:
    return _WIDER * reach(_SIDE, square)


@cache
def _near(square: bool) -> Mask:
    return np.asarray(_reach(square) < MARGIN, np.uint8)


@cache
def _but_the_middle(square: bool) -> Mask:
    """Stripes there would give dozens of contours."""
    return np.asarray(_reach(square) > _MIDDLE - 0.1, np.uint8)


@cache
def _samples(square: bool) -> Floats:
    return np.flatnonzero(_reach(square) < _OUTER)[::2]

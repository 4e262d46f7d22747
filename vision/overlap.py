"""Gives a card its whole outline where another card, or the picture's edge, hides a part of it.

The finder marks only what shows of a core. The cards of a deck are one size, so a whole one is laid over
that mark, in the way that puts the rest of it out of sight.
"""

import math
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from models.arrays import Floats, Mask
from models.networks import CORE
from vision.flatten import Shape, shifted, zoom

_RIM = (1 - CORE) / 2  # of a card's size, between its core and its edge
_ACROSS = 36  # pixels across a card while it is placed
_SPAN = 3 * _ACROSS
LEAST_LARGER, _MOST_LARGER = 1.08, 2.0  # times the size of what shows
_GOOD_FIT = 0.8
# Shares of a core, and of what does not show of it. Under a slant a far card is smaller too, but all round.
_LEAST_HIDDEN, _MOSTLY = 0.15, 0.7
_BETTER = 0.03  # by which a later turn must fit, as the first is measured best
_SIZES_TRIED, _EDGES_TRIED = 2, 2
_SAME_WAY = 5  # degrees


def completed(part: Shape, cores: Mask, whole_cards: Iterable[Shape]) -> tuple[Shape, float] | None:
    """The whole card, and how well it fits what shows (0-1). None if nothing hides a part of it."""
    larger = [card for card in whole_cards if LEAST_LARGER < card.size / part.size < _MOST_LARGER]
    if not larger or not _is_cut(part, cores):
        return None
    placings = (_placed(part, cores, card) for card in sorted(larger, key=lambda c: -c.size)[:_SIZES_TRIED])
    return next((placing for placing in placings if placing[1] > _GOOD_FIT), None)


def _is_cut(part: Shape, cores: Mask) -> bool:
    """Cards that lie side by side have two rims between their cores, and cards that overlap only one."""
    own = np.rint(part.outline(CORE + 0.12)).astype(np.int32)
    left, top, width, height = cv2.boundingRect(own)
    if min(left, top) < 0 or left + width > cores.shape[1] or top + height > cores.shape[0]:
        return True
    rim = math.ceil(_RIM * part.sides[0])
    corner = np.maximum([left - rim, top - rim], 0)
    near = cores[corner[1] : top + height + rim, corner[0] : left + width + rim]
    ring = cv2.polylines(np.zeros_like(near), [own - corner], True, (1,), 2 * rim - 1)
    cv2.fillConvexPoly(ring, own - corner, (0,))
    return cv2.countNonZero(ring & near) > rim


def _placed(part: Shape, cores: Mask, card: Shape) -> tuple[Shape, float]:
    to_near = shifted(_SPAN / 2, _SPAN / 2) @ _evened(card) @ shifted(*-part.centre)
    own, hidden = _own_and_hidden(part.moved(to_near), cores, to_near)
    # In a run a card has a neighbour on each side. It lies under the one towards the whole card on top.
    x, y = card.moved(to_near).centre
    further = np.hypot(np.arange(_SPAN) - x, np.arange(_SPAN)[:, None] - y) / _SPAN
    worth = np.where(own, 1, np.where(hidden, -0.3 * np.minimum(further, 1), -1)).astype(np.float32)
    best = (part, 0.0)
    for turned in _turns(card.moved(to_near), own):
        middle = math.ceil(np.abs(turned.outline(CORE)).max())
        stamp = _core_of(turned.moved(shifted(middle, middle)), 2 * middle + 1)
        _, _, _, at = cv2.minMaxLoc(cv2.filter2D(worth, -1, stamp.astype(np.float32)))
        placed = turned.moved(shifted(*at))
        core = _core_of(placed, _SPAN)
        fit = float((core & own).sum() / max((core & ~hidden | own).sum(), 1))
        rest = core & ~own
        out_of_sight = (rest & hidden).sum() > max(_LEAST_HIDDEN * core.sum(), _MOSTLY * rest.sum())
        if out_of_sight and fit > best[1] + _BETTER:
            best = placed.moved(np.linalg.inv(to_near)), fit
    return best


def _evened(card: Shape) -> Floats:
    """Makes a card `_ACROSS` pixels across. A round one also shows the slant, which is undone."""
    change = zoom(_ACROSS / card.size)
    if not card.square:
        change[:2, :2] = np.linalg.inv((card.place(np.eye(2)) - card.place(-np.eye(2))).T) * _ACROSS
    return change


def _own_and_hidden(part: Shape, cores: Mask, to_near: Floats) -> tuple[Mask, Mask]:
    """A card's own mark, and where other cards lie or the picture ends."""
    marked, outside = (
        cv2.warpAffine(layer * 255, to_near[:2], (_SPAN, _SPAN), borderValue=(beyond,)) // 128
        for layer, beyond in ((cores, 0), (np.zeros_like(cores), 255))
    )
    own = marked & _core_of(part.adjusted(np.diag([1.2, 1.2, 1])), _SPAN)
    others = cv2.morphologyEx(marked & ~own, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    rim = 2 * round(_RIM * _ACROSS * 1.3) + 1
    under = cv2.dilate(others, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (rim, rim)))
    return own, np.maximum(under, outside)


def _turns(card: Shape, own: Mask) -> Iterator[Shape]:
    """The card about the origin: as it is if it is round, or else along each long edge of the mark."""
    card = card.moved(shifted(*-card.centre))
    if not card.square:
        yield card
        return
    if not own.any():
        return
    hull = cv2.convexHull(cv2.findNonZero(own))
    corners = cv2.approxPolyDP(hull, 1.5, closed=True)[:, 0]
    edges = sorted(corners - np.roll(corners, 1, axis=0), key=lambda edge: -math.hypot(*edge))
    ways = [math.degrees(math.atan2(y, x)) for x, y in edges[:_EDGES_TRIED]]
    tried: list[float] = []
    for way in (cv2.minAreaRect(hull)[2], *ways):
        if any(abs((way - old + 45) % 90 - 45) < _SAME_WAY for old in tried):
            continue
        tried.append(way)
        for x, y in card.place(np.eye(2)):
            angle = math.degrees(math.atan2(y, x)) - way
            yield card.moved(np.vstack([cv2.getRotationMatrix2D((0, 0), angle, 1), [0, 0, 1]]))


def _core_of(card: Shape, side: int) -> Mask:
    return cv2.fillConvexPoly(
        np.zeros((side, side), np.uint8), np.rint(card.outline(CORE - 0.02)).astype(np.int32), (1,)
    )

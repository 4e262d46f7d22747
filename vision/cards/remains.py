"""What the finder marked beside the cards that were read. Those show how large a further card must be."""

import math
import statistics
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from models.arrays import Floats
from models.networks import CORE
from vision.finder import FAINT, Marks
from vision.flatten import Shape, shifted

_SUITED = (22, 85)  # pixels across a card, in a look that has a say
_SHARES = {-0.7: (0.25, 1.6), FAINT: (0.4, 2.5)}  # of a core, for the marks above each logit
_PLAIN = 0.6  # mean chance of a mark that is a card's, whatever the reader makes of so little
_NEAR = np.ones((5, 5), np.uint8)
_MOST, _VOTERS = 8, 2


class Remain(NamedTuple):
    shape: Shape  # the nearest card's outline, moved there
    clarity: float  # 0-1
    half_hidden: bool  # it runs on under one of the cards


def remains(looks: Iterable[Marks], cards: Sequence[Shape]) -> list[Remain]:
    """The clearest first. The nearest looks vote, as they part cards best."""
    size = statistics.median(card.size for card in cards)
    suited = [marks for marks in looks if _SUITED[0] < 2 * size / marks.to_frame[0, 0] < _SUITED[1]]
    if not suited:
        return []
    suited = sorted(suited, key=lambda marks: marks.to_frame[0, 0])[:_VOTERS]
    to_frame = suited[0].to_frame
    core, on_map = _mean(suited), [card.moved(np.linalg.inv(to_frame)) for card in cards]
    taken = np.zeros(core.shape, np.uint8)
    for card in on_map:
        cv2.fillConvexPoly(taken, np.rint(card.outline()).astype(np.int32), (1,))
    found: list[Remain] = []
    for level in _SHARES:
        found += [
            remain
            for remain in _above(level, core, taken, on_map)
            if all(other.shape.reach(remain.shape.centre) > 1 for other in found)
        ]
    found.sort(key=lambda remain: -remain.clarity)
    return [remain._replace(shape=remain.shape.moved(to_frame)) for remain in found[:_MOST]]


def _mean(looks: Sequence[Marks]) -> Floats:
    """On the first one's map."""
    first, *others = looks
    to_map, size = np.linalg.inv(first.to_frame), first.core.shape[::-1]
    laid = (
        cv2.warpAffine(marks.core, (to_map @ marks.to_frame)[:2], size, borderMode=cv2.BORDER_REPLICATE)
        for marks in others
    )
    return np.asarray(sum(laid, first.core) / len(looks))


def _above(level: float, core: Floats, taken: Floats, cards: Sequence[Shape]) -> Iterator[Remain]:
    marked = (core > level).astype(np.uint8) & ~taken
    number, labels, stats, _ = cv2.connectedComponentsWithStats(marked, connectivity=4)
    least, most = _SHARES[level]
    smallest = least * _core_area(min(cards, key=lambda card: card.size))
    for label in np.flatnonzero(stats[1:number, 4] > smallest) + 1:
        left, top, width, height, area = stats[label].tolist()
        middle = np.array([left + (width - 1) / 2, top + (height - 1) / 2])
        nearest = min(cards, key=lambda card: math.dist(card.centre, middle))
        if least < area / _core_area(nearest) < most:
            own = labels == label
            clarity = float((1 / (1 + np.exp(-core[own]))).mean())
            seam = cv2.countNonZero(cv2.dilate(own.astype(np.uint8), _NEAR) & taken)
            half_hidden = clarity > _PLAIN and seam > CORE * nearest.size
            yield Remain(nearest.moved(shifted(*(middle - nearest.centre))), clarity, half_hidden)


def _core_area(card: Shape) -> float:
    return (card.size * CORE) ** 2 * (1 if card.square else math.pi / 4)

"""Tells the edge of a shadow on a card from the edges of its drawing."""

import cv2
import numpy as np

from models.arrays import Floats
from vision.cards.edges import Edges

_TRACE = 0.03  # the weakest difference that is traced to the card's edge
_ONE_WAY = 0.45  # of a step's slopes add up; those of a closed figure, such as a symbol, cancel
_STRAIGHT, _LONG = 0.85, 50  # the same, and its pixels, for a step that is coloured or whose ends are lost
_TINT, _BLACK = 0.45, np.float32(20)  # a shadow dims the three channels alike, but for this share
_SKIN_TINT, _A_FINGER = 0.6, 20  # the same under a hand, and pixels that no symbol at the edge spans
_GREEN = 0.2  # the share by which green may leave the middle of blue and red; skin tints along that line
_AT_THE_EDGE = 0.6  # of `within`


def steps(edges: Edges, unanswered: Floats, within: Floats, of_a_hand: bool = False) -> Floats:
    """True on those `unanswered` edges that belong to a step in the light.

    The shadow `of_a_hand` is tinted by its skin, and a finger's has two sides. Much else looks like that too.
    """
    traced = cv2.dilate((unanswered > _TRACE).astype(np.uint8), np.ones((2, 2), np.uint8))
    number, labels, boxes, _ = cv2.connectedComponentsWithStats(traced)
    at = np.flatnonzero(traced)
    ids, weights = labels.take(at), unanswered.take(at)

    def summed(values: Floats) -> Floats:
        return np.bincount(ids, values * weights, number)

    across, down, levels = (part.reshape(-1, 3)[at].T for part in (edges.across, edges.down, edges.crop))
    x, y = across.sum(axis=0), down.sum(axis=0)
    one_way = np.hypot(summed(x), summed(y)) / (summed(np.hypot(x, y)) + 1e-9)
    shares = np.array([across, down]) / (levels + _BLACK)
    depth = summed(np.abs(shares).max(axis=1).sum(axis=0))
    grey = summed(np.ptp(shares, axis=1).sum(axis=0)) < (_SKIN_TINT if of_a_hand else _TINT) * depth
    if of_a_hand:
        grey &= summed(np.abs(shares[:, 1] - (shares[:, 0] + shares[:, 2]) / 2).sum(axis=0)) < _GREEN * depth
    from_outside = np.bincount(ids[within.take(at) < _AT_THE_EDGE], minlength=number) > 0
    straight = (one_way > _STRAIGHT) & (np.bincount(ids, minlength=number) > _LONG)
    no_symbol = (one_way > _ONE_WAY) | (of_a_hand & (boxes[:, 2:4].max(axis=1) > _A_FINGER))
    return np.asarray((straight | (grey & from_outside & no_symbol)).take(labels.astype(np.intp)))

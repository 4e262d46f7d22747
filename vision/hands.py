"""Arms and pointing fingers, from two witnesses that need no skin colour: the finder, and change."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Mask, Points
from vision.tracks import Track

DWELL = 0.4  # seconds that a finger rests on a card to name it
_WAVER = 0.25  # card sizes that a resting finger may move
_DROPOUT = 0.22  # seconds that a resting finger may go unseen
_BRIDGE = np.ones((5, 5), np.uint8)


def arm_map(changed: Mask, marked: Mask) -> Mask:
    """The change that reaches in from the picture's edge, or that the finder took for an arm."""
    either = cv2.morphologyEx(changed | marked, cv2.MORPH_CLOSE, _BRIDGE)
    if not cv2.countNonZero(changed):
        return changed
    arms = np.zeros_like(changed)
    height, width = changed.shape
    for contour in cv2.findContours(either, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, w, h = cv2.boundingRect(contour)
        box = np.s_[y : y + h, x : x + w]
        own = (
            cv2.drawContours(np.zeros((h, w), np.uint8), [contour], -1, (1,), -1, offset=(-x, -y))
            & either[box]
        )
        area = cv2.countNonZero(own)
        at_edge = min(x, y, width - x - w, height - y - h) <= 1
        new, known = (cv2.countNonZero(own & part[box]) / max(area, 1) for part in (changed, marked))
        if area > 25 and new > 0.15 and (at_edge or known > 0.3):
            arms[box] |= own
    return arms


def far_ends(arms: Mask, card_size: float) -> list[Points]:
    """For each arm that ends in something as thin as one finger: that end. All in map pixels."""
    height, width = arms.shape
    ends = []
    for contour in cv2.findContours(arms, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        edge = contour[:, 0].astype(np.float32)
        entry = edge[np.minimum(edge, [width - 1, height - 1] - edge).min(axis=1) <= 1]
        if not len(entry) or np.ptp(entry, axis=0).max() > 3 * card_size:
            continue
        reach = np.hypot(*(edge - entry.mean(axis=0)).T)
        last, hand = edge[reach > reach.max() - 0.35 * card_size], edge[reach > reach.max() - card_size]
        if (
            reach.max() > 2 * card_size
            and _breadth(last) < 0.5 * card_size
            and _breadth(hand) > 0.85 * card_size
        ):
            ends.append(edge[reach > reach.max() - 0.12 * card_size].mean(axis=0))
    return ends


def _breadth(points: Points) -> float:
    return 2 * float(cv2.minEnclosingCircle(points)[1])


@dataclass
class Pointer:
    """A fingertip on a card."""

    tip: Points
    track: Track
    since: float
    last: float

    @property
    def progress(self) -> float:
        return min(1.0, (self.last - self.since) / DWELL + 1e-6)


def follow_fingers(
    pointers: list[Pointer], t: float, tips: list[Points], tracks: list[Track]
) -> list[Pointer]:
    """The pointers after another frame. A finger that moves on starts its wait again."""
    now: dict[Track, Pointer] = {}
    for tip in tips:
        track = min(tracks, key=lambda near: float(np.hypot(*(near.shape.centre - tip))), default=None)
        if track is None or track.shape.reach(tip) > 1:
            continue
        before = next((pointer for pointer in pointers if pointer.track is track), None)
        if before and np.hypot(*(before.tip - tip)) < _WAVER * track.shape.size:
            now[track] = Pointer(before.tip, track, before.since, t)
        else:
            now[track] = Pointer(tip, track, t, t)
    return [*now.values(), *(p for p in pointers if p.track not in now and t - p.last < _DROPOUT)]

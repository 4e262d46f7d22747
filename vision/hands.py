"""Arms and pointing fingers, from two witnesses that need no skin colour: the finder, and change."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Mask, Points
from vision.flatten import Shape
from vision.motion import Motion
from vision.tracking.tracks import Track

DWELL = 0.4  # seconds that a finger rests on a card to name it
_WAVER = 0.25  # card sizes that a resting finger may move
_DROPOUT = 0.22  # seconds that a resting finger may go unseen
_STILL, _LONGEST_REST = 0.6, 15.0  # seconds
_SMALLEST = 25  # map pixels
_SPECKS = np.ones((2, 2), np.uint8)
_BRIDGE = np.ones((5, 5), np.uint8)


def arm_map(motion: Motion, changed: Mask, marked: Mask, unseen: list[Shape]) -> Mask:
    """The change that reaches in from the picture's edge, or that the finder took for an arm.

    Change that lies still is a lamp's light or a mug, unless the finder marked it or it may be
    what hides the `unseen` cards: a resting hand is still too.
    """
    arms = np.zeros_like(changed)
    if not cv2.countNonZero(changed):
        return arms
    either = cv2.morphologyEx(cv2.max(changed, marked), cv2.MORPH_CLOSE, _BRIDGE)
    height, width = changed.shape
    for contour in cv2.findContours(either, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, w, h = cv2.boundingRect(contour)
        if w * h < _SMALLEST:
            continue
        box = np.s_[y : y + h, x : x + w]
        filled: Mask = cv2.drawContours(np.zeros((h, w), np.uint8), [contour], -1, (1,), -1, offset=(-x, -y))
        own = filled & either[box]
        area = cv2.countNonZero(own)
        at_edge = min(x, y, width - x - w, height - y - h) <= 1
        new, known = (cv2.countNonZero(own & part[box]) / max(area, 1) for part in (changed, marked))
        if area < _SMALLEST or new < 0.15 or not (at_edge or known > 0.3):
            continue
        if known < 0.2:
            hides = any(
                area > 3 * (shape.size * motion.scale) ** 2
                and cv2.pointPolygonTest(contour, (shape.centre * motion.scale).tolist(), False) > 0
                for shape in unseen
            )
            stirred = motion.stirred_within(_LONGEST_REST if hides else _STILL)[box]
            own = own * stirred[own > 0].any() if hides else own & cv2.dilate(stirred, _BRIDGE, iterations=2)
        arms[box] |= own
    return arms


def fingertips(arms: Mask, shadows: Mask, marked: list[Points], card_size: float) -> list[Points]:
    """The far end of each arm, if it is as thin as one finger or the finder `marked` it. In map pixels."""
    height, width = arms.shape
    tips = []
    for contour in cv2.findContours(arms, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        edge = contour[:, 0]
        entry = edge[np.minimum(edge, [width - 1, height - 1] - edge).min(axis=1) <= 1]
        own = cv2.drawContours(np.zeros_like(arms), [contour], -1, (1,), -1) & arms
        solid = cv2.findNonZero(cv2.morphologyEx((own > shadows).view(np.uint8), cv2.MORPH_OPEN, _SPECKS))
        if solid is None or not len(entry):
            continue
        points = solid.reshape(-1, 2).astype(np.float32)
        reach = np.hypot(*(points - entry.mean(axis=0)).T) / card_size
        end = points[reach > reach.max() - 0.12].mean(axis=0)
        near = [tip for tip in marked if np.hypot(*(tip - end)) < 0.5 * card_size]
        thin = _breadth(points[reach > reach.max() - 0.3]) < 0.45 * card_size
        if reach.max() > 1.5 and (near or thin):
            tips.append(near[0] if near else end)
    return tips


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

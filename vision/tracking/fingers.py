"""Follows fingertips that rest on cards."""

import math
from collections.abc import Sequence

from models.networks import threshold
from vision.hands.marks import Fingertip
from vision.tracking.table import Finger
from vision.tracking.tracks import Track

_WAVER = 0.3  # card sizes that a resting finger may move
_DROPOUT = 0.3  # seconds that a resting finger may go unseen
_RIM = 1.1  # a finger on a card's very edge still means that card


def follow_fingers(
    fingers: Sequence[Finger], t: float, tips: Sequence[Fingertip], tracks: Sequence[Track]
) -> tuple[Finger, ...]:
    """The fingers after another look. One that moves on starts its wait again."""
    before = {finger.track: finger for finger in fingers if t - finger.last < _DROPOUT}
    now = {}
    for tip in tips:
        track = min(tracks, key=lambda near: math.dist(near.shape.centre, tip.at), default=None)
        if track is None or track.shape.reach(tip.at) > _RIM or tip.pointing < threshold("pointing"):
            continue
        old = before.get(track.number)
        if old and math.dist(old.tip, tip.at) < _WAVER * track.shape.size:
            now[track.number] = Finger(track.number, old.tip, old.since, t)
        else:
            now[track.number] = Finger(track.number, tip.at, t, t)
    return tuple((before | now).values())

"""Follows fingertips that rest on cards."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from models.arrays import Floats, Points
from models.networks import threshold
from vision.flatten import CORNERS
from vision.footprint import Footprint
from vision.hands.marks import Fingertip
from vision.steady.picture import Steadied
from vision.tracking.table import DWELL, Finger
from vision.tracking.tracks import Track

_WAVER = 0.3  # card sizes that a resting finger may move
_DROPOUT = 0.3  # seconds that a resting finger may go unseen
_TRUSTED = 0.6  # seconds for which a tip that does not move needs no model
_RIM = 1.1  # a finger on a card's very edge still means that card


class Fingers:
    def __init__(self) -> None:
        self.resting: tuple[Finger, ...] = ()
        self._marked_at: dict[int, float] = {}  # by track

    def shift(self, change: Floats) -> None:
        self.resting = tuple(replace(f, tip=change[:2, :2] @ f.tip + change[:2, 2]) for f in self.resting)

    def unmoved(self, picture: Steadied, card_size: float) -> list[Fingertip]:
        """The tips that were just marked, and around which nothing has stirred since."""
        tips = []
        for finger in self.resting:
            around = Footprint((finger.tip + CORNERS * card_size / 2) * picture.scale, picture.moving.shape)
            if around.count(picture.moving):
                self._marked_at[finger.track] = -math.inf
            elif picture.t - self._marked_at[finger.track] < _TRUSTED:
                tips.append(Fingertip(finger.tip, None))
        return tips

    def follow(
        self,
        t: float,
        tips: Sequence[Fingertip],
        tracks: Sequence[Track],
        look_closely: Callable[[Points], float],
    ) -> None:
        """A tip that moves on starts its wait again. One that stays is worth a closer look: does it point?"""
        fingers = {finger.track: finger for finger in self.resting if t - finger.last < _DROPOUT}
        for tip in tips:
            track = min(tracks, key=lambda near: math.dist(near.shape.centre, tip.at), default=None)
            if track is None or track.shape.reach(tip.at) > _RIM:
                continue
            if tip.pointing is not None:
                self._marked_at[track.number] = t
            old, pointing = fingers.get(track.number), (tip.pointing or 0) > threshold("clearly_pointing")
            if old is None or math.dist(old.tip, tip.at) > _WAVER * track.shape.size:
                fingers[track.number] = Finger(track.number, tip.at, t, t, pointing)
                continue
            if not (pointing or old.pointing) and old.last < t and _young(old):
                pointing = look_closely(tip.at) > threshold("pointing")
            fingers[track.number] = replace(old, last=t, pointing=pointing or old.pointing)
        self.resting = tuple(fingers.values())
        self._marked_at = {track: self._marked_at.get(track, t) for track in fingers}


def _young(finger: Finger) -> bool:
    return finger.last - finger.since < 1.5 * DWELL

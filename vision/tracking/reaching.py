"""Notes which arm points at or takes each card, and which one waves over the middle."""

import cv2
import numpy as np

from models.arrays import Mask, Points
from vision.hands.reaches import Arm, Reaches
from vision.steady.picture import Steadied
from vision.tracking.table import Finger, Reach, State, TableCard

_REMEMBERED = 30.0  # seconds
_LIFTING = 1.0  # seconds before a card's place shows empty, in which the arm that took it was there
_JUST_BEFORE = 0.15  # seconds; one look
_NEAR_THE_MIDDLE = 1 / 3  # of the picture's height
_HAND = 0.7  # card sizes from the arm's foremost point


class CardArms:
    def __init__(self, reaches: Reaches) -> None:
        self.seen: tuple[Reach, ...] = ()
        self._reaches = reaches
        self._counted: set[tuple[int, float]] = set()  # each rest's track and start

    def follow(self, t: float, cards: tuple[TableCard, ...], fingers: tuple[Finger, ...]) -> None:
        self.seen = tuple(reach for reach in self.seen if t - reach.t < _REMEMBERED)
        rests = [finger for finger in fingers if finger.progress >= 1]
        for finger in rests:
            if (finger.track, finger.since) not in self._counted:
                self._note(t, finger.track, finger.tip, finger.since)
        self._counted = {(finger.track, finger.since) for finger in rests}
        for card in cards:
            if card.state is State.TAKEN and card.since == t:
                self._note(t, card.track, card.shape.centre, max(card.hidden_at - _JUST_BEFORE, t - _LIFTING))

    def _note(self, t: float, track: int, at: Points, since: float) -> None:
        """Only if no other arm was there."""
        _, arms = self._reaches.at(at, since)
        if len(arms) == 1:
            self.seen += (Reach(t, track, arms[0]),)


def waving_arm(picture: Steadied, arms: Mask, reaches: Reaches, card_size: float) -> Arm | None:
    """The one arm that moves near the middle of the picture."""
    inside = cv2.erode(arms, np.ones((3, 3), np.uint8))
    ys, xs = np.nonzero(inside)
    if not len(xs) or not cv2.countNonZero(picture.moving):
        return None
    away = np.hypot(xs - arms.shape[1] / 2, ys - arms.shape[0] / 2)
    if away.min() > _NEAR_THE_MIDDLE * min(arms.shape):
        return None
    hand = away < away.min() + _HAND * card_size * picture.scale
    _, found = reaches.at(np.array([xs[hand].mean(), ys[hand].mean()]) / picture.scale, picture.t)
    return found[0] if len(found) == 1 else None

"""Finds the tip of each hand that is among the cards, and looks only where something has moved."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from models.arrays import Floats, Mask, Points, Window
from models.networks import threshold
from vision.flatten import CORNERS, Shape, moved
from vision.hands.marks import Fingertip
from vision.observation import Diamond, Hand, State
from vision.tracking.attention import windows
from vision.tracking.scene import Scene, disc
from vision.tracking.tracks import Track

CARD_IN_HANDS = 30  # pixels; near the least that the model does well with
_CARD_UNDER_FINGER = 46  # pixels, in the closer look that tells a finger from a hand
_PLAINLY_A_FINGER = 0.9
_SECOND_LOOKS = 4  # for a finger that is lost
_STAYS = 0.3  # card sizes that a resting tip may move between two looks
_AT_A_CARD, _AMONG_THE_CARDS, _NEAR_THE_CARDS = 1.2, 1.5, 3.0  # from a card's middle, where 1 is its edge
_THE_MIDDLE = 0.25  # of the picture's shorter side
_A_FINGER, _MANY_ARMS = 0.04, 3.0  # card areas in motion; no single hand makes the second
_WINDOWS_RIM = 0.35  # card sizes; a hand that is cut off by the window seems to end there


class Hands:
    def __init__(self, scene: Scene) -> None:
        self.seen: tuple[Hand, ...] = ()
        self.stirred_at = self.pointed_at = -math.inf  # among the cards
        self._scene, size = scene, np.array(scene.picture.frame.shape[1::-1])
        self._middle = disc(size / 2, _THE_MIDDLE * min(size) / _AMONG_THE_CARDS)
        self._cards: list[Shape] = []
        self._sought: list[Points] = []  # where a finger was lost, once for each look that it has left
        self._examined: list[Hand] = []  # those that have had a closer look since they came to rest

    def shift(self, change: Floats) -> None:
        self.seen = tuple(replace(hand, tip=moved(hand.tip, change)) for hand in self.seen)

    def look(self, tracks: Sequence[Track], news: Sequence[Points], diamond: Diamond | None) -> None:
        """Wherever something moves among the cards or in the middle, and at whatever has come to rest."""
        scene, picture = self._scene, self._scene.picture
        self._cards = [track.shape for track in tracks if track.may_play]
        stirring: Mask = picture.moving & scene.cover([*self._cards, self._middle], _AMONG_THE_CARDS)
        if cv2.countNonZero(stirring):
            stirring, self.stirred_at = stirring & scene.changed, picture.t
        stirred, untouched = cv2.countNonZero(stirring), diamond is not None and diamond.state is State.THERE
        throng = untouched and stirred > _MANY_ARMS * scene.card_area
        self._follow([*([] if throng else scene.blobs(stirring, _A_FINGER)), *news])
        if stirred and any(self._at_a_card(tip, _NEAR_THE_CARDS) for tip in self._fingers()):
            self.pointed_at = picture.t

    def _follow(self, places: list[Points]) -> None:
        scene, size, fingers = self._scene, self._scene.card_size, self._fingers()
        # A finger that only settles stirs too little for its hand to be in the window.
        settling = [tip for tip in fingers if self._moves(tip) and (places or self._at_a_card(tip))]
        found = self._tips([*places, *(tip + CORNERS * size / 2 for tip in settling)], CARD_IN_HANDS)
        still = (hand for hand in self.seen if not self._moves(hand.tip) and self._is_new(hand.tip, found))
        unmoved = {Fingertip(hand.tip, None): hand for hand in still}
        credible = scene.arms.one_a_hand([*found, *unmoved], scene.picture, size) if found else []
        # A finger that points past the player's other hand has that hand all around it.
        tips = [tip for tip in found if tip in credible or (tip.pointing or 0) > _PLAINLY_A_FINGER]
        self.seen = (*unmoved.values(), *map(self._hand, tips))
        self._examined = [hand for hand in self._examined if hand in self.seen]
        if places:
            self._seek_lost(fingers, [*unmoved, *tips])

    def _seek_lost(self, fingers: list[Points], tips: list[Fingertip]) -> None:
        """A finger does not vanish among the cards. Beside another hand, only a closer look shows it."""
        for tip in filter(self._at_a_card, fingers):
            self._sought = [tip] * _SECOND_LOOKS
        if self._sought and all(
            math.dist(self._sought[0], at) > 4 * self._scene.card_size for at in self._fingers()
        ):
            new = (tip for tip in self._closer(self._sought.pop()) if self._is_new(tip.at, tips))
            self.seen += tuple(
                self._hand(t) for t in new if (t.pointing or 0) > threshold("clearly_pointing")
            )[:1]
        else:
            self._sought = []

    def _hand(self, tip: Fingertip) -> Hand:
        """One that rests on a card gets a closer look, once, unless it clearly points."""
        scene, pointing = self._scene, tip.pointing or 0.0
        before = next((hand for hand in self.seen if not self._is_new(hand.tip, [tip])), None)
        examined = before in self._examined
        if before and examined:
            pointing = max(pointing, before.pointing)
        elif before and pointing < threshold("clearly_pointing") and self._at_a_card(tip.at):
            same = (near for near in self._closer(tip.at) if not self._is_new(near.at, [tip]))
            pointing, examined = max([pointing, *(near.pointing or 0 for near in same)]), True
        hand = Hand(tip.at, pointing, tuple(scene.reaches.at(tip.at, scene.picture.t)[1]))
        self._examined += [hand] if examined else []
        return hand

    def _closer(self, at: Points) -> list[Fingertip]:
        return self._tips([at + CORNERS * 0.75 * self._scene.card_size], _CARD_UNDER_FINGER)

    def _tips(self, places: list[Points], card_in_model: float) -> list[Fingertip]:
        scene, picture, scale = self._scene, self._scene.picture, card_in_model / self._scene.card_size
        tips: list[Fingertip] = []
        for window in windows(places, scale, picture.frame.shape):
            for tip in scene.arms.look(picture, window, scale):
                tips += [tip] if self._within(tip.at, window) and self._is_new(tip.at, tips) else []
        return tips

    def _fingers(self) -> list[Points]:
        return [hand.tip for hand in self.seen if hand.pointing > _PLAINLY_A_FINGER]

    def _is_new(self, at: Points, tips: Sequence[Fingertip]) -> bool:
        return all(math.dist(at, tip.at) > _STAYS * self._scene.card_size for tip in tips)

    def _at_a_card(self, tip: Points, reach: float = _AT_A_CARD) -> bool:
        return bool(self._scene.cover(self._cards, reach)[self._scene.picture.around(tip, 0)].any())

    def _moves(self, tip: Points) -> bool:
        picture = self._scene.picture
        return bool(picture.moving[picture.around(tip, self._scene.card_size / 2)].any())

    def _within(self, point: Points, window: Window) -> bool:
        """Clear of the window's edges, except where those are the picture's own."""
        limits, rim = self._scene.picture.frame.shape[1::-1], _WINDOWS_RIM * self._scene.card_size
        spans = zip(point.tolist(), window[:2], window[2:], limits, strict=True)
        return all(low + rim * (low > 0) <= at <= high - rim * (high < end) for at, low, high, end in spans)

"""Finds the tip of each hand that is among the cards, and looks only where something has moved."""

import math
from collections.abc import Iterable, Sequence

from models.arrays import Points, Window
from models.networks import threshold
from vision.flatten import CORNERS, Shape
from vision.footprint import Footprint
from vision.hands.arms import Arms
from vision.hands.marks import Fingertip
from vision.hands.reaches import Reaches
from vision.observation import Hand
from vision.steady.picture import Steadied
from vision.tracking.attention import windows

CARD_IN_HANDS = 30  # pixels; near the least that the model does well with
_CARD_UNDER_FINGER = 46  # pixels, in the closer look that tells a finger from a hand
PLAINLY_A_FINGER = 0.9
_SECOND_LOOKS = 4  # for a finger that is lost
_STAYS = 0.3  # card sizes that a resting tip may move between two looks
_AT_A_CARD = 1.2  # from its middle, where 1 is its edge
_WINDOWS_RIM = 0.35  # card sizes; a hand that is cut off by the window seems to end there


class Hands:
    def __init__(self, arms: Arms, reaches: Reaches) -> None:
        self.seen: tuple[Hand, ...] = ()
        self._arms, self._reaches = arms, reaches
        self._sought: list[Points] = []  # where a finger was lost, once for each look that it has left
        self._examined: list[Hand] = []  # those that have had a closer look since they came to rest

    def look(self, picture: Steadied, places: Sequence[Points], cards: Sequence[Shape], size: float) -> None:
        """`size` is a card's. The arms must have been compared with this picture if there are `places`."""
        scale = CARD_IN_HANDS / size
        # A finger that only settles stirs too little for its hand to be in the window.
        fingers = (hand.tip for hand in self.seen if hand.pointing > PLAINLY_A_FINGER)
        fingers = (tip for tip in fingers if places or any(card.reach(tip) < _AT_A_CARD for card in cards))
        settling = [
            tip + CORNERS * size / 2 for tip in fingers if _around(tip, picture, size).count(picture.moving)
        ]
        parts = windows([*places, *settling], scale, picture.frame.shape)
        found = [
            tip
            for window in parts
            for tip in self._arms.look(picture, [window], scale)
            if _within(tip.at, window, picture, size)
        ]
        found = [
            tip
            for n, tip in enumerate(found)
            if all(math.dist(tip.at, o.at) > _STAYS * size for o in found[:n])
        ]
        unmoved = {
            Fingertip(hand.tip, None): hand
            for hand in self.seen
            if all(math.dist(hand.tip, tip.at) > _STAYS * size for tip in found)
            and not _around(hand.tip, picture, size).count(picture.moving)
        }
        credible = self._arms.one_a_hand([*found, *unmoved], picture, size) if found else []
        # A finger that points past the player's other hand has that hand all around it.
        tips = [
            *unmoved,
            *(tip for tip in found if tip in credible or (tip.pointing or 0) > PLAINLY_A_FINGER),
        ]
        tips += self._found_again(tips, unmoved.values(), picture, cards, size) if places else []
        self.seen = tuple(unmoved.get(tip) or self._hand(tip, picture, cards, size) for tip in tips)
        self._examined = [hand for hand in self._examined if hand in self.seen]

    def _found_again(
        self,
        tips: list[Fingertip],
        unmoved: Iterable[Hand],
        picture: Steadied,
        cards: Sequence[Shape],
        size: float,
    ) -> list[Fingertip]:
        """A finger does not vanish among the cards. Beside another hand, only a closer look shows it."""
        clearly = threshold("clearly_pointing")
        for hand in self.seen:
            if hand.pointing > PLAINLY_A_FINGER and any(card.reach(hand.tip) < _AT_A_CARD for card in cards):
                self._sought = [hand.tip] * _SECOND_LOOKS
        fingers = [tip.at for tip in tips if (tip.pointing or 0) > PLAINLY_A_FINGER]
        fingers += [hand.tip for hand in unmoved if hand.pointing > PLAINLY_A_FINGER]
        if not self._sought or any(math.dist(self._sought[0], at) < 4 * size for at in fingers):
            self._sought = []
            return []
        near = self._closer(self._sought.pop(), picture, size)
        new = (tip for tip in near if all(math.dist(tip.at, old.at) > _STAYS * size for old in tips))
        return [tip for tip in new if (tip.pointing or 0) > clearly][:1]

    def _hand(self, tip: Fingertip, picture: Steadied, cards: Sequence[Shape], size: float) -> Hand:
        before = next((hand for hand in self.seen if math.dist(hand.tip, tip.at) < _STAYS * size), None)
        pointing, examined = tip.pointing or 0.0, before in self._examined
        if before and examined:
            pointing = max(pointing, before.pointing)
        elif before and pointing < threshold("clearly_pointing"):
            examined = any(card.reach(tip.at) < 1.1 for card in cards)
            pointing = max(pointing, self._points_at(tip.at, picture, size)) if examined else pointing
        hand = Hand(tip.at, pointing, tuple(self._reaches.at(tip.at, picture.t)[1]))
        self._examined += [hand] if examined else []
        return hand

    def _points_at(self, tip: Points, picture: Steadied, size: float) -> float:
        same = (near for near in self._closer(tip, picture, size) if math.dist(near.at, tip) < size / 3)
        return max((near.pointing or 0 for near in same), default=0.0)

    def _closer(self, at: Points, picture: Steadied, size: float) -> list[Fingertip]:
        scale = _CARD_UNDER_FINGER / size
        (window,) = windows([at + CORNERS * 0.75 * size], scale, picture.frame.shape)
        return [
            tip for tip in self._arms.look(picture, [window], scale) if _within(tip.at, window, picture, size)
        ]


def _around(tip: Points, picture: Steadied, size: float) -> Footprint:
    return Footprint((tip + CORNERS * size / 2) * picture.scale, picture.moving.shape)


def _within(point: Points, window: Window, picture: Steadied, size: float) -> bool:
    """Clear of the window's edges, except where those are the picture's own."""
    limits, rim = picture.frame.shape[1::-1], _WINDOWS_RIM * size
    spans = zip(point, window[:2], window[2:], limits, strict=True)
    return all(low + rim * (low > 0) <= at <= high - rim * (high < limit) for at, low, high, limit in spans)

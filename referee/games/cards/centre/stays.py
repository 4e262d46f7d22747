"""A card's time in one place, and what the places so far say about where the centre and the piles are."""

import math
from collections import deque
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vision.flatten import Shape
from vision.observation import TableCard

REMEMBERED = 45.0  # seconds for which a card or an arm that has left is remembered
IN_THE_HAND = 3.0  # seconds from lifting a card to laying it down again
TOGETHER = 1.5  # seconds between things that are done in one go
ONE_PLACE = 0.7  # card sizes between the middles of two cards that lie on each other
_KEPT = 160


@dataclass(eq=False)
class Stay:
    """One card's time in one place."""

    card: TableCard
    shape: Shape  # on the table
    own_number: int  # that it has if it is a new card
    before: "Stay | None" = None  # where the same card lay earlier
    aside: bool = False  # it lies on a pile, and not in the centre
    mixed: bool = False  # other cards were in the hand too, so its reading alone says which this is
    settled: bool = False
    number: int = field(init=False)

    def __post_init__(self) -> None:
        self.number = self.own_number

    def apart(self, other: "Stay") -> float:
        return self.shape.distance(other.shape) / self.shape.size

    @property
    def named(self) -> TableCard:
        """A card that is moved keeps its name, although it may be harder to read where it lies now."""
        card, before = self.card, self.before.named if self.before else None
        if self.mixed and not card.seen.sure:
            return card
        if before is None or before.seen.card != card.seen.guess or _surety(card) >= _surety(before):
            return card
        return replace(
            card, seen=replace(before.seen, shape=card.shape), firm=before.firm, close_up=before.close_up
        )

    @property
    def origin(self) -> "Stay | None":
        """The place in the centre that a card on a pile was carried from."""
        before = self.before
        return before.origin if before and before.aside else before


class Places:
    """Nothing is fixed here: when a stay proves to be on a pile after all, the centre shrinks again."""

    def __init__(self) -> None:
        self.stays: deque[Stay] = deque(maxlen=_KEPT)

    def outside(self, stay: Stay, by_now: bool = False) -> float:
        """By how many card sizes it lies outside the part of the table where cards were in play before it."""
        earlier = (
            s
            for s in self._before(stay, -math.inf if by_now else TOGETHER / 2)
            if s is not stay and not s.aside and s.before is None
        )
        spots = np.array([other.shape.centre for other in earlier], np.float32)
        if len(spots) < 3:
            return min((math.dist(stay.shape.centre, spot) for spot in spots), default=0.0) / stay.shape.size
        inside = cv2.pointPolygonTest(cv2.convexHull(spots), stay.shape.centre.tolist(), True)
        return max(-inside / stay.shape.size, 0.0)

    def to_a_pile(self, stay: Stay) -> float:
        """In card sizes. Where a card has been in play since, a pile is no more."""
        near = [other for other in self._before(stay, 0) if stay.apart(other) < 3]
        piles = (
            pile
            for index, pile in enumerate(near)
            if pile.aside and all(s.aside or s.before or s.apart(pile) > ONE_PLACE for s in near[index:])
        )
        return min(map(stay.apart, piles), default=math.inf)

    def _before(self, stay: Stay, seconds: float) -> list[Stay]:
        earlier = (other for other in self.stays if other.card.born < stay.card.born - seconds)
        return [other for other in earlier if other.card.seen.guess and other.card.seen.guess.playing]


def _surety(card: TableCard) -> int:
    return card.seen.sure * (1 + card.firm)

"""Follows one tower through a film: where it is, how high it is, and whether hands are at it."""

import math
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats
from models.networks import STOREY
from vision.hands.arms import Arms
from vision.look import grown
from vision.steady.picture import Steadied
from vision.tower.height import Height, Heights
from vision.tower.reach import reaching_at
from vision.tower.storeys import SEARCH_ZOOMS, Tower, find_towers, first_scale, measure
from vision.tracking.attention import Attention

_BETWEEN_LOOKS, _WHILE_SETTLED, _UNPROMPTED = 0.25, 0.6, 5.0  # seconds between two runs of a model
_BETWEEN_SURVEYS, _WHILE_FOLLOWING = 1.0, 20.0  # seconds between looks at the whole picture
_SURVEY_STOREY = 0.8 * STOREY  # pixels; enough to find a tower by
_ZOOMS = (1.0, 1.15, 0.88)  # in turn, so that two measurements do not share one mistake
_STIRRED = 0.05  # storeys squared
_AT_THE_PILE = 1.2  # storeys above it
_CLEARER = 0.3  # in strength
_SAME_CARDS = 0.35  # in logarithms; the next pile may stand nearer or further off
_SETTLED, _FURNITURE = 2.0, 3.0  # seconds of stillness that make a thing, and even an arm, backdrop


@dataclass(frozen=True)
class Sight:
    t: float
    height: Height | None  # None while hands are at it, and until it has been measured again
    measured: Tower | None  # in this very picture
    hands: bool
    at_pile: bool  # a hand is


class Lookout:
    """For frames of one size."""

    def __init__(self, picture: Steadied) -> None:
        self.frame_shape = picture.frame.shape
        self.tower: Tower | None = None  # as it was last found
        self.found = False  # at the last measurement
        self._arms, self._attention, self._heights = Arms(picture), Attention(picture), Heights()
        self._stirred_at = picture.t  # at the tower
        self._measured_at = self._surveyed_at = self._hands_sought_at = self._learnt_at = -math.inf
        self._measurements = self._surveys = 0
        self._hand: float | None = None  # the row at which it meets the tower
        self._storey: float | None = None  # its height, once a tall tower has shown it

    def shift(self, change: Floats, picture: Steadied) -> None:
        self._arms.shift(change, picture)
        self.tower, self._storey = self.tower and self.tower.moved(change), None

    def see(self, picture: Steadied) -> Sight:
        t, at_pile = picture.t, False
        self._attention.note(picture)
        if self.tower:
            at_pile = self._follow_hands(picture, self.tower)
        if self._hand is not None:
            self._heights.forget()
        elif picture.usable:
            self._measure(picture)
        if picture.usable and t - self._learnt_at > _SETTLED / 2:
            self._learn(picture)
        measured = self.tower if self.found and self._measured_at == t else None
        return Sight(t, self._heights.now, measured, self._hand is not None, at_pile)

    def _follow_hands(self, picture: Steadied, tower: Tower) -> bool:
        """Whether one is at the pile."""
        t, moving = picture.t, picture.moving[picture.part(tower.around(3, 2, 1))]
        if np.count_nonzero(moving) > _STIRRED * (tower.storey * picture.scale) ** 2:
            self._stirred_at = t
        # Blur changes every pattern, so it can only show that a hand has gone.
        worth_a_look = self._hand is not None or (
            picture.usable and self._stirred_at >= self._hands_sought_at
        )
        if worth_a_look and t - self._hands_sought_at >= _BETWEEN_LOOKS:
            self._arms.compare(picture, self._attention.unseen)
            self._attention.unseen[:] = 0
            self._hands_sought_at, self._hand = t, reaching_at(self._arms, picture, tower)
        if t - self._stirred_at > _FURNITURE:
            self._hand = None
        return self._hand is not None and self._hand > tower.pile[1] - _AT_THE_PILE * tower.storey

    def _measure(self, picture: Steadied) -> None:
        t, standing = picture.t, self.found and self.tower is not None and self.tower.levels > 0
        stirred = self._attention.stirred_at >= self._surveyed_at or self._surveys < len(SEARCH_ZOOMS)
        if stirred and t - self._surveyed_at > (_WHILE_FOLLOWING if standing else _BETWEEN_SURVEYS):
            self._survey(picture)
        pause = _WHILE_SETTLED if self._stirred_at >= self._measured_at else _UNPROMPTED
        if t - self._measured_at < (pause if self._heights.settled else _BETWEEN_LOOKS):
            return
        self._measured_at, self._measurements = t, self._measurements + 1
        zoom = _ZOOMS[self._measurements % len(_ZOOMS)]
        found = self.tower and measure(picture.best, self.tower, zoom)
        self.tower, self.found = found or self.tower, found is not None
        if found and found.levels > 2:
            self._storey = found.storey
        self._heights.add(found, self._stirred_at if found else t)

    def _survey(self, picture: Steadied) -> None:
        """For a tower that stands elsewhere. A bare pile may be the wrong one, so any tower outranks it."""
        old, first = self.tower, first_scale(picture.frame)
        scale = first * SEARCH_ZOOMS[self._surveys % len(SEARCH_ZOOMS)]
        if old and self.found:
            scale = min(_SURVEY_STOREY / old.storey, first * max(SEARCH_ZOOMS))
        self._surveyed_at, self._surveys = picture.t, self._surveys + 1
        best = next((new for new in find_towers(picture.best, scale) if self._of_these_cards(new)), None)
        elsewhere = best and (old is None or math.dist(best.pile, old.pile) > old.storey)
        if best and elsewhere:
            best = measure(picture.best, best)  # at its own scale, a bookshelf is seldom a tower
        if best and (old is None or not self.found or best.strength > old.strength + _CLEARER):
            self.tower, self._stirred_at = best, picture.t if elsewhere else self._stirred_at

    def _of_these_cards(self, tower: Tower) -> bool:
        return self._storey is None or abs(math.log(tower.storey / self._storey)) < _SAME_CARDS

    def _learn(self, picture: Steadied) -> None:
        self._learnt_at, moved_since = picture.t, self._attention.moved_since
        arms = grown(self._arms.mask, 3) & grown(moved_since(picture.t - _FURNITURE), 10)
        self._arms.learn(picture, 1 - (grown(moved_since(picture.t - _SETTLED), 3) | arms))

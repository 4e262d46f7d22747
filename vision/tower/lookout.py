"""Follows one tower through a film: where it is, how high it is, and whether hands are at it."""

import math
from collections import deque
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from models.arrays import Floats, Mask, Points
from models.networks import STOREY
from vision.finder import first_scale
from vision.hands.arms import Arms
from vision.look import grown
from vision.steady.changes import Layers, compare
from vision.steady.picture import Steadied
from vision.tower.aftermath import WALKS_BY
from vision.tower.height import Height, Heights
from vision.tower.reach import reaching_at
from vision.tower.storeys import FIRST_LOOK, SEARCH_ZOOMS, Tower, find_towers, measure
from vision.tower.work import PILE_APART
from vision.tracking.attention import Attention

_BETWEEN_LOOKS, _WHILE_SETTLED, _UNPROMPTED = 0.25, 0.6, 5.0  # seconds between two runs of a model
_BETWEEN_SURVEYS = 1.0  # seconds between looks at the whole picture
_SURVEY_STOREY = 0.8 * STOREY  # pixels; enough to find a tower by
_ZOOMS = (1.0, 1.15, 0.88)  # in turn, so that two measurements do not share one mistake
_STIRRED = 0.05  # storeys squared
_BESIDE_PILE = np.array([[-2.5, -0.3], [2.5, 0.8]])  # corners, in storeys
_AT_THE_PILE = 1.2  # storeys above it
_LOW_DOWN = 0.45  # of a tall tower; an arm that pulls slants down from its shoulder
_CLEARER, _NEWS = 0.3, 1.5  # in strength; the second is for a place that has just changed
_JUST_CHANGED, _ARRIVING, _A_TOUCH = 6.0, 0.5, 0.3  # seconds
_HEAP_LIES = 8.0  # seconds after a tall tower was last seen, by when its fall has been called
_ONE_VISIT = 1.2  # seconds for which an arm may go unseen in the middle of it
_SAME_CARDS, _SAME_PLACE = 0.35, 0.12  # in logarithms; the next pile may stand nearer or further off
_NEW_THERE = 0.15  # of its place
_PHANTOMS = 2  # levels
_SIZES = 15  # measurements
_SETTLED, _FURNITURE = 2.0, 3.0  # seconds of stillness that make a thing, and even an arm, backdrop


@dataclass(frozen=True)
class Sight:
    t: float
    height: Height | None  # None while hands are at it, and until it has been measured again
    measured: Tower | None  # in this very picture
    hands: bool
    touching: bool  # they have shown for longer than a shadow or a passer-by does
    at_pile: bool  # a hand is
    pile_stirred: bool  # something moves beside it


class Lookout:
    """For frames of one size."""

    def __init__(self, picture: Steadied) -> None:
        self.frame_shape = picture.frame.shape
        self.tower: Tower | None = None  # as it was last found
        self.found = False  # at the last measurement
        self._arms, self._attention, self._heights = Arms(picture), Attention(picture), Heights()
        self._stirred_at = picture.t  # at the tower
        self._at_first = picture.layers
        self._measured_at = self._surveyed_at = self._hands_sought_at = self._learnt_at = -math.inf
        self._measurements = self._surveys = 0
        self._hand: float | None = None  # the row at which it meets the tower
        self._hand_since = self._hand_at = self._stood_at = self._tall_at = -math.inf
        self._storeys: deque[float] = deque(maxlen=_SIZES)  # their height, as growing towers showed it
        self._last_grown: Layers | None = None  # the picture in which a tall one last stood
        self._levels_handled: int | None = None  # how many levels it had when hands last came
        self._was_bare = False
        self.built = False  # it has been seen to grow, as no bookshelf does

    @property
    def vouched_for(self) -> bool:
        """Hands have been at it, or a bare pile lay there. A coat or a shelf can pass for a first storey."""
        return self._levels_handled is not None or self._was_bare

    def forget_size(self) -> None:
        self._storeys.clear()

    def shift(self, change: Floats, picture: Steadied) -> None:
        self._arms.shift(change, picture)
        self.tower = self.tower and self.tower.moved(change)
        self._at_first = Layers(picture.carried(self._at_first.picture, change))
        zoom = float(np.hypot(*change[:2, 1]))
        self._storeys, self._last_grown = deque((size * zoom for size in self._storeys), _SIZES), None

    def see(self, picture: Steadied, building: int | None) -> Sight:
        """`building` is the level that awaits its ceiling."""
        t, at_pile, stirred = picture.t, False, False
        self._attention.note(picture)
        if self.tower:
            at_pile = self._follow_hands(picture, self.tower)
            stirred = _stirred(picture, self.tower, self.tower.pile + _BESIDE_PILE * self.tower.storey)
        if self._hand is not None:
            self._levels_handled = self._heights.now.levels if self._heights.now else self._levels_handled
            self._heights.forget()
        elif picture.usable:
            self._measure(picture, building)
        if picture.usable and t - self._learnt_at > _SETTLED / 2:
            self._learn(picture)
        measured = self.tower if self.found and self._measured_at == t else None
        if self._hand is not None:
            self._hand_since, self._hand_at = t if t - self._hand_at > _ONE_VISIT else self._hand_since, t
        touching = self._hand is not None and t - self._hand_since > _A_TOUCH
        return Sight(t, self._heights.now, measured, self._hand is not None, touching, at_pile, stirred)

    def _follow_hands(self, picture: Steadied, tower: Tower) -> bool:
        """Whether one is at the pile."""
        t = picture.t
        self._tall_at = t if tower.levels >= PILE_APART else self._tall_at
        if _stirred(picture, tower, tower.around(3, 2, 1)):
            self._stirred_at = t
        # Blur changes every pattern, so it can only show that a hand has gone.
        worth_a_look = self._hand is not None or (
            picture.usable and self._stirred_at >= self._hands_sought_at
        )
        if worth_a_look and t - self._hands_sought_at >= _BETWEEN_LOOKS:
            self._arms.compare(picture, self._attention.unseen)
            self._attention.unseen[:] = 0
            unlike = self._arms.changed
            # An arm arrives, and one that pulls keeps moving. Fallen cards and a lamp's bands just lie there.
            if self._hand is None or (self._at_pile(tower) and t - self._tall_at < _HEAP_LIES):
                unlike = unlike & grown(self._attention.moved_since(self._hands_sought_at - _ARRIVING), 1)
            self._hands_sought_at, self._hand = t, reaching_at(self._arms, picture, tower, unlike)
        if t - self._stirred_at > _FURNITURE:
            self._hand = None
        return self._at_pile(tower)

    def _at_pile(self, tower: Tower) -> bool:
        low = max(_AT_THE_PILE, _LOW_DOWN * tower.levels)
        return self._hand is not None and self._hand > tower.pile[1] - low * tower.storey

    def _measure(self, picture: Steadied, building: int | None) -> None:
        t, standing = picture.t, self.found and self.tower is not None and self.tower.levels > 0
        stirred = self._attention.stirred_at >= self._surveyed_at or self._surveys < len(SEARCH_ZOOMS)
        self._stood_at = t if standing and self.built else self._stood_at
        waiting = self._stood_at == t or (not self.found and t - self._stood_at < WALKS_BY)
        if stirred and t - self._surveyed_at > _BETWEEN_SURVEYS and not waiting:
            self._survey(picture)
        unprompted = 2 * _WHILE_SETTLED if picture.noisy else _UNPROMPTED  # grain hides what moves
        pause = _WHILE_SETTLED if self._stirred_at >= self._measured_at else unprompted
        if t - self._measured_at < (pause if self._heights.settled else _BETWEEN_LOOKS):
            return
        self._measured_at, self._measurements = t, self._measurements + 1
        zoom = _ZOOMS[self._measurements % len(_ZOOMS)]
        found = self.tower and measure(picture.best, self._at_known_size(self.tower), zoom)
        if found and building and found.roof < 0 and building < found.levels <= building + _PHANTOMS:
            found = found.down_to(building)  # what is behind a new ceiling easily looks like walls on it
        self.tower, self.found = found or self.tower, found is not None
        self._heights.add(found, self._stirred_at if found else t)
        if (height := self._heights.now) and height.firm:
            grew = self._levels_handled is not None and height.levels > self._levels_handled
            self._was_bare |= self.found and not height.levels
            self.built = height.levels > 0 and (self.built or grew)
            if found and 1 < found.levels == found.marked == height.levels and self.built:
                self._storeys.append(found.storey)
                self._last_grown = picture.layers if found.levels > 2 else self._last_grown

    @property
    def _storey(self) -> float | None:
        return median(self._storeys) if self._storeys else None

    def _at_known_size(self, tower: Tower) -> Tower:
        """One poor measurement must not set the scale of the next."""
        if self._storey is None:
            return tower
        least, most = self._storey * np.exp([-_SAME_PLACE, _SAME_PLACE])
        return replace(tower, storey=float(np.clip(tower.storey, least, most)), learnt=True)

    def _survey(self, picture: Steadied) -> None:
        """For a tower that stands elsewhere: until one has been seen to grow, it may be the wrong one."""
        old, first = self.tower, first_scale(picture.frame, FIRST_LOOK)
        scale = first * SEARCH_ZOOMS[self._surveys % len(SEARCH_ZOOMS)]
        if self._storey and self._last_grown:
            scale = min(
                _SURVEY_STOREY / self._storey * _ZOOMS[self._surveys % len(_ZOOMS)], first * max(SEARCH_ZOOMS)
            )
        self._surveyed_at, self._surveys = picture.t, self._surveys + 1
        changed = compare(self._at_first, picture.layers).mask
        moved = self._attention.moved_since(picture.t - _JUST_CHANGED)

        def news(tower: Tower) -> bool:
            """A shelf was there all along, however many arms pass before it."""
            lately = tower is old or _share(moved, tower, picture) > 0.5
            return tower.levels > 0 and lately and _share(changed, tower, picture) > _NEW_THERE

        def promise(tower: Tower) -> float:
            return tower.strength + _NEWS * news(tower)

        best = max(self._could_be_next(find_towers(picture.best, scale), picture), key=promise, default=None)
        elsewhere = best and (old is None or not best.stands_at(old))
        if best and elsewhere and self.found and self._levels_handled and not news(best):
            return  # hands have been at this one, and at that one nothing has happened
        if best and elsewhere:
            best = measure(picture.best, best)  # at its own scale, a bookshelf is seldom a tower
        if best and (old is None or not self.found or promise(best) > promise(old) + _CLEARER):
            self.tower = best
            if elsewhere:
                self._stirred_at, self._levels_handled = picture.t, None
                self.built = self._was_bare = False

    def _could_be_next(self, towers: list[Tower], picture: Steadied) -> list[Tower]:
        """Once a tower has grown, the next is of the same cards, and was not there all along."""
        if self._storey is None or self._last_grown is None:
            return towers
        changed = compare(self._last_grown, picture.layers).mask
        alike = (tower for tower in towers if abs(math.log(tower.storey / self._storey)) < _SAME_CARDS)
        lost = self.tower.levels if self.tower and not self.found else 0  # it may still stand, a little aside
        return [t for t in alike if _share(changed, t, picture) > _NEW_THERE or t.levels >= lost > 2]

    def _learn(self, picture: Steadied) -> None:
        self._learnt_at, moved_since = picture.t, self._attention.moved_since
        arms = grown(self._arms.mask, 3) & grown(moved_since(picture.t - _FURNITURE), 10)
        self._arms.learn(picture, 1 - (grown(moved_since(picture.t - _SETTLED), 3) | arms))


def _stirred(picture: Steadied, tower: Tower, corners: Points) -> bool:
    moving = picture.moving[picture.part(corners)]
    return bool(np.count_nonzero(moving) > _STIRRED * (tower.storey * picture.scale) ** 2)


def _share(marked: Mask, tower: Tower, picture: Steadied) -> float:
    place = marked[picture.part(tower.around(0.5, 0.4, 0.1))]
    return float(place.mean()) if place.size else 0.0

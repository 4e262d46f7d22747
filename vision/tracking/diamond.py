"""Follows the diamond. Its look is unknown: it is the small thing among the cards that hands take away."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from models.arrays import Floats, Mask, Points
from vision.flatten import Shape
from vision.observation import UNSEEN, Diamond, State
from vision.tracking.cards import GIVEN_UP, Cards
from vision.tracking.scene import Scene, disc
from vision.tracking.things import Middle
from vision.tracking.tracks import LIFTING, Track

_IN_THE_MIDDLE, _DROPPED, _NUDGED = 2.5, 4.2, 1.5  # card sizes from the middle, the same, and from its place
_ITS_PLACE, _USUAL_RADIUS = 0.7, 0.3  # card sizes
_DISTURBED, _COVERED = 0.15, 0.08  # shares of its place
_STANDS_OUT = 0.3  # how much more of its place has odd colours with it than without
_SHOWS = 0.4  # of the pixels that changed when it last left
_KEPT_AWAY = 30.0  # seconds after which it may have been the wrong thing
_LAST_CARDS = 40


class DiamondWatch:
    def __init__(self, scene: Scene, cards: Cards) -> None:
        self.found: Diamond | None = None
        self.clicked: Points | None = None  # on it, since the last look
        self._scene, self._cards = scene, cards
        self._laid: deque[Track] = deque(maxlen=_LAST_CARDS)
        self._middle: Points | None = None  # where most of them were laid
        self._thing = disc(np.zeros(2), 1)  # where it lies or lay, once it is found
        self._proven = False  # it was clicked, or it has been taken and put back
        self._there_at = self._empty_since = -math.inf
        self._changes: list[Shape] = []  # at the last look
        self._mark = 0  # how many small pixels changed when it last left
        self._colour: Floats = np.zeros(3)  # of what was last seen to leave, or else of what was first found

    def cover(self, state: State) -> Mask:
        return self._scene.cover([self._thing] if self._state is state else [], 1.3)

    def shift(self, change: Floats) -> None:
        self._thing, self._changes, self._middle = self._thing.moved(change), [], None
        self.found = self.found and replace(self.found, at=self._thing.centre, radius=self._thing.size / 2)

    def see(self, search: bool) -> None:
        scene, t = self._scene, self._scene.picture.t
        undecided = search or self._changes or self._empty_since > self._there_at or self.clicked is not None
        stirred = scene.arms.compared_at == t or scene.place(self._thing, 1.4).count(scene.attention.unseen)
        if not (undecided or stirred) or not (middle := self._look()):
            return
        if self.clicked is not None:
            there = (thing for thing in middle.oddities() if thing.reach(self.clicked) < 1.3)
            self._proven = False
            self._appears(middle, next(there, disc(self.clicked, _USUAL_RADIUS * scene.card_size)))
            self._proven, self.clicked = True, None
        elif self._state.lying:
            self._check(middle)
        elif self.found and self._state is State.TAKEN and t - self.found.since > _KEPT_AWAY:
            self.found, self._proven = replace(self.found, state=State.MISSING), False
        if search or self._changes or not (self._state.lying and self._proven):
            self._follow_changes(middle)
        if search and not self._state.lying:
            # While it is in a hand, only a thing of its own size and colour will do.
            held = self._state is State.TAKEN
            oddities = middle.oddities(_DROPPED if held else _IN_THE_MIDDLE)
            if thing := next((o for o in oddities if not held or self._is_like_it(middle, o)), None):
                self._proven = held
                self._appears(middle, thing)

    @property
    def _state(self) -> State:
        return self.found.state if self.found else State.MISSING

    def _look(self) -> Middle | None:
        scene, tracks = self._scene, self._cards.tracks
        laid = [t for t in self._cards.lying if t not in self._laid and t.seen.sure and t.may_play]
        self._laid += laid
        if len(self._laid) > 1 and (laid or self._middle is None):
            self._middle = np.median([track.shape.centre for track in self._laid], axis=0)
        recent = (
            t for t in tracks if t.confirmed and (t.state.lying or scene.picture.t - t.since < GIVEN_UP)
        )
        cards = scene.cover([t.shape for t in recent if t.seen.sure or not self._may_be(t)], 1.12)
        at = self._middle if self.clicked is None else self.clicked
        return (
            None if at is None else Middle(scene, cards, at.clip(0, scene.picture.frame.shape[1::-1]) * 0.99)
        )

    def _may_be(self, track: Track) -> bool:
        """The finder may take it for a small card, or for a symbol on a square of the cloth."""
        small = not track.seen.guess and track.shape.size < 0.9 * self._scene.card_size
        return small or track.shape.reach(self._thing.centre) < 0.7

    def _check(self, middle: Middle) -> None:
        """With nothing over it, a place that has changed shows either the table or the diamond, turned."""
        assert self.found
        scene, thing, t = self._scene, self._thing, self._scene.picture.t
        there = scene.place(thing).share(scene.changed) < _DISTURBED or middle.only_relit(thing)
        if there != (self._state is State.THERE):
            self.found = replace(self.found, state=State.THERE if there else State.HIDDEN)
        if there:
            self._there_at = t
        elif scene.place(thing, 1.3).share(middle.arms) > _COVERED:
            self._empty_since = -math.inf
        elif moved := self._nudged(middle):
            self._lies(middle, moved, thing)
        else:
            self._empty_since = self._empty_since if self._empty_since > self._there_at else t
            beside = scene.place(thing, 2 * scene.card_size / thing.size).share(middle.arms) > _COVERED / 4
            if not beside or t - self._empty_since > UNSEEN:
                self._leaves(middle, thing, max(self._there_at, self._empty_since - LIFTING))

    def _nudged(self, middle: Middle) -> Shape | None:
        """Where the table has been seen without it, even a glass one shows against that."""
        scene, thing = self._scene, self._thing
        if self._mark and scene.bare.knows(scene.place(thing, 1)):
            return middle.lone_change(thing, _SHOWS * self._mark)
        near = (o for o in middle.oddities() if middle.apart(o, thing.centre) < _NUDGED and _alike(o, thing))
        new = (other for other in near if scene.place(other).share(scene.changed) > _DISTURBED)
        return next((o for o in new if o.apart(thing) > 0.5 or self._is_like_it(middle, o)), None)

    def _follow_changes(self, middle: Middle) -> None:
        """This finds a diamond that hides in the cloth's pattern too, at its first grab."""
        held = self._state is State.TAKEN
        before, self._changes = self._changes, middle.changes(_DROPPED if held else _IN_THE_MIDDLE)
        for thing in self._changes:
            lasted = any(thing.reach(old.centre) < 1 for old in before)
            # By its colour it is known at first sight, which may be the only one before the next grab.
            dropped = self._is_like_it(middle, thing) and not self._is_like_it(middle, thing, before=True)
            if dropped and (held or (lasted and not self._is_like_it(middle, self._thing, before=True))):
                self._proven = True
                return self._lies(middle, thing)
            if not lasted or self._is_the_known_one(middle, thing):
                continue
            # Away from its old place it must stand out: cards leave small changes too.
            near = held and middle.apart(thing, self._thing.centre) < _NUDGED
            if middle.odder(thing) > (-_STANDS_OUT if near else _STANDS_OUT):
                central = middle.apart(thing, middle.at) < _IN_THE_MIDDLE
                if not self._state.lying and (not held or (_alike(thing, self._thing) and (near or central))):
                    self._proven = held and self._is_like_it(middle, thing)
                    return self._lies(middle, thing)
            elif self._may_have_left(middle, thing) and (not held or middle.odder(thing) < -_STANDS_OUT):
                return self._leaves(middle, thing, self._scene.picture.t - LIFTING)
        return None

    def _is_like_it(self, middle: Middle, thing: Shape, before: bool = False) -> bool:
        return _alike(thing, self._thing) and middle.has_colour(thing, self._colour, before)

    def _is_the_known_one(self, middle: Middle, thing: Shape) -> bool:
        """A flower in the cloth that was taken for the diamond must not hide the real one beside it."""
        near = self._scene.card_size if self._state is State.HIDDEN else (self._thing.size + thing.size) / 2
        return self._state.lying and thing.distance(self._thing) < near

    def _may_have_left(self, middle: Middle, thing: Shape) -> bool:
        """Many arms at once leave small changes behind, and so do cards that are taken."""
        plainly = self._is_like_it(middle, thing, before=True) and not self._is_like_it(middle, thing)
        if self._proven and not plainly and middle.apart(thing, self._thing.centre) > _ITS_PLACE:
            return False
        return 0 < len(self._scene.reaches.at(thing.centre, self._scene.picture.t - LIFTING)[1]) <= 2

    def _appears(self, middle: Middle, thing: Shape) -> None:
        """It was not seen to come, so it may have been learnt as bare table."""
        self._colour = self._colour if self._proven else middle.colour(thing)
        self._lies(middle, thing)
        self._scene.place(thing, 1.3).fill(self._scene.bare.known, 0)

    def _lies(self, middle: Middle, thing: Shape, *left: Shape) -> None:
        self._colour = self._colour if self.found else middle.colour(thing)
        self._there_at = self._scene.picture.t
        since = self.found.since if self.found and self._state.lying else self._there_at
        self.found = Diamond(thing.centre, thing.size / 2, State.THERE, since)
        self._settle(middle, thing, *left)

    def _leaves(self, middle: Middle, thing: Shape, since: float) -> None:
        scene, known = self._scene, thing.apart(self._thing) < 1 and _alike(self._thing, thing)
        first, arms = scene.reaches.at(thing.centre, since)
        # A quick hand can come and go between two looks, but not without stirring anything.
        quick = known and scene.place(thing, 4 * scene.card_size / thing.size).count(middle.arms)
        self._proven = known and (self._proven or bool(arms))
        self._colour = middle.colour(thing, before=True) if known or not self.found else self._colour
        self._mark, self._empty_since = scene.place(thing, 1.3).count(scene.changed), -math.inf
        state = State.TAKEN if arms or quick else State.MISSING
        self.found = Diamond(thing.centre, thing.size / 2, state, first, tuple(arms), foreseen=known)
        self._settle(middle, thing)

    def _settle(self, middle: Middle, thing: Shape, *left: Shape) -> None:
        """The backdrop learns its place at once, so that the next change shows."""
        self._thing, self._changes = thing, []
        place = self._scene.cover([thing, *left], 1.5) & (1 - middle.arms)
        self._scene.learn(place, place & (1 - middle.cards) * (not self._state.lying))


def _alike(thing: Shape, other: Shape) -> bool:
    return 0.6 < thing.size / other.size < 1 / 0.6

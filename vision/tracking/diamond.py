"""Follows the diamond. Its look is unknown: it is the small thing among the cards that hands take away."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from models.arrays import Floats, Mask, Points
from vision.flatten import Shape
from vision.observation import UNSEEN, Diamond, State
from vision.tracking.cards import Cards
from vision.tracking.scene import Scene, disc
from vision.tracking.things import A_LITTLE, CLEARER, Middle
from vision.tracking.tracks import LIFTING, Track

_IN_THE_MIDDLE, _USUAL_RADIUS = 2.5, 0.3  # card sizes
_DISTURBED, _COVERED, _A_SYMBOL = 0.15, 0.08, 0.9  # shares of its place; the last on a card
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
        self._proven = False  # it was clicked, or it lay there and has been taken
        self._there_at = self._empty_since = -math.inf
        self._changes: list[Shape] = []  # at the last look
        self._colour, self._rim = np.zeros(3), 0.0  # of what left last, and of what lies or lay there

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
            self._appears(middle, next(there, disc(self.clicked, _USUAL_RADIUS * scene.card_size)))
            self._proven, self._colour, self.clicked = True, middle.colour(self._thing), None
        elif self._state.lying:
            self._check(middle)
        elif self.found and self._state is State.TAKEN and t - self.found.since > _KEPT_AWAY:
            self.found, self._proven = replace(self.found, state=State.MISSING), False
        if search or self._changes or not self._state.lying:
            self._follow_changes(middle)
        if search and not self._state.lying:
            self._search(middle)

    @property
    def _state(self) -> State:
        return self.found.state if self.found else State.MISSING

    def _look(self) -> Middle | None:
        scene = self._scene
        laid = [t for t in self._cards.lying if t not in self._laid and t.seen.sure and t.may_play]
        self._laid += laid
        if len(self._laid) > 1 and (laid or self._middle is None):
            self._middle = np.median([track.shape.centre for track in self._laid], axis=0)
        cards = scene.cover([t.shape for t in self._cards.lying if t.seen.sure or not self._may_be(t)], 1.12)
        ghosts = self._cards.cover(State.TAKEN, State.MISSING)
        at, size = self._middle if self.clicked is None else self.clicked, scene.picture.frame.shape[1::-1]
        return None if at is None else Middle(scene, cards, ghosts, at.clip(0, size) * 0.99)

    def _may_be(self, track: Track) -> bool:
        """The finder may take it for a small card, or for a symbol on a square of the cloth."""
        small = not track.seen.guess and track.shape.size < 0.9 * self._scene.card_size
        return small or track.shape.reach(self._thing.centre) < 0.7

    def _check(self, middle: Middle) -> None:
        """With nothing over it, a place that has changed shows either the table or the diamond, turned."""
        assert self.found
        scene, thing, t = self._scene, self._thing, self._scene.picture.t
        there = scene.place(thing).share(scene.changed) < _DISTURBED
        if there != (self._state is State.THERE):
            self.found = replace(self.found, state=State.THERE if there else State.HIDDEN)
        if scene.place(thing).share(middle.cards) > _A_SYMBOL:
            self.found, self._proven = replace(self.found, state=State.MISSING), False
        elif there:
            self._there_at = t
        elif scene.place(thing, 1.3).share(middle.arms) > _COVERED:
            self._empty_since = -math.inf
        elif not middle.is_bare(thing) and (moved := middle.nudged(thing)):
            self._lies(middle, moved, thing)
        else:
            self._empty_since = self._empty_since if self._empty_since > self._there_at else t
            beside = scene.place(thing, 2 * scene.card_size / thing.size).share(middle.arms) > _COVERED / 4
            if not beside or t - self._empty_since > UNSEEN:
                self._leaves(middle, thing, max(self._there_at, self._empty_since - LIFTING), foreseen=True)

    def _follow_changes(self, middle: Middle) -> None:
        """This finds a diamond that hides in the cloth's pattern too, at its first grab."""
        earlier, self._changes = self._changes, []
        for thing in middle.changes():
            if self._state.lying and thing.distance(self._thing) < thing.size:
                continue
            now, before = middle.rim(thing), middle.rim(thing, before=True)
            # By its look it is known at first sight, which may be the only one before the next grab.
            new = now > A_LITTLE * before or not middle.has_colour(thing, middle.colour(thing, before=True))
            if new and self._is_like_it(middle, thing):
                return self._lies(middle, thing)
            # Only a clearer thing takes the place of a guess.
            clearer = max(now, before) > max(CLEARER * min(now, before), self._rim * self._state.lying)
            returns = (
                now > before and self._state is State.TAKEN and self._has_its_size(thing)
            )  # glass, maybe
            if clearer and (returns or not self._proven) and middle.apart(thing, middle.at) < _IN_THE_MIDDLE:
                self._changes.append(thing)
                lasted = any(thing.apart(old) < 0.5 for old in earlier)
                if lasted and now > before:
                    return self._lies(middle, thing)
                if lasted and self._may_have_left(middle, thing):
                    return self._leaves(middle, thing, self._scene.picture.t - LIFTING, foreseen=False)
        return None

    def _may_have_left(self, middle: Middle, thing: Shape) -> bool:
        """Many arms at once leave small changes behind, and so do cards that are taken."""
        arms = self._scene.reaches.at(thing.centre, self._scene.picture.t - LIFTING)[1]
        return 0 < len(arms) <= 2 and self._scene.place(thing).share(middle.ghosts) < _A_SYMBOL

    def _search(self, middle: Middle) -> None:
        """It may have lain there from the start, or have been dropped where a card has just left."""
        odd, unknown = middle.oddities(), self._state is State.MISSING
        central = (o for o in odd if unknown and middle.apart(o, middle.at) < _IN_THE_MIDDLE)
        dropped = (o for o in odd if self._is_like_it(middle, o))
        if thing := max([*central, *dropped], key=middle.rim, default=None):
            self._appears(middle, thing)

    def _is_like_it(self, middle: Middle, thing: Shape) -> bool:
        known = self._proven or self._state is State.TAKEN
        alike = known and self._has_its_size(thing) and middle.rim(thing) > self._rim / 2
        return alike and middle.has_colour(thing, self._colour)

    def _has_its_size(self, thing: Shape) -> bool:
        return 0.6 < thing.size / self._thing.size < 1 / 0.6

    def _appears(self, middle: Middle, thing: Shape) -> None:
        """It was not seen to come, so it may have been learnt as bare table."""
        self._lies(middle, thing)
        self._scene.place(thing, 1.3).fill(self._scene.bare.known, 0)

    def _lies(self, middle: Middle, thing: Shape, *left: Shape) -> None:
        self._there_at, self._rim = self._scene.picture.t, middle.rim(thing)
        since = self.found.since if self.found and self._state.lying else self._there_at
        self.found = Diamond(thing.centre, thing.size / 2, State.THERE, since)
        self._settle(middle, thing, *left)

    def _leaves(self, middle: Middle, thing: Shape, since: float, foreseen: bool) -> None:
        scene = self._scene
        first, arms = scene.reaches.at(thing.centre, since)
        # A quick hand can come and go between two looks, but not without stirring anything.
        quick = foreseen and scene.place(thing, 4 * scene.card_size / thing.size).count(middle.arms)
        self._colour, self._rim = middle.colour(thing, before=True), middle.rim(thing, before=True)
        state = State.TAKEN if arms or quick else State.MISSING
        self._proven = foreseen and state is State.TAKEN
        self.found = Diamond(thing.centre, thing.size / 2, state, first, tuple(arms), foreseen)
        self._settle(middle, thing)

    def _settle(self, middle: Middle, thing: Shape, *left: Shape) -> None:
        """The backdrop learns its place at once, so that the next change shows."""
        self._thing, self._changes, self._empty_since = thing, [], -math.inf
        place = self._scene.cover([thing, *left], 1.5) & (1 - middle.arms)
        self._scene.learn(place, place & (1 - middle.cards) * (not self._state.lying))

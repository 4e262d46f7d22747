"""Follows the diamond. Its look is unknown: it is the small thing among the cards that hands take away."""

import math
from dataclasses import replace
from itertools import chain

import numpy as np

from models.arrays import Floats, Mask, Points
from vision.hands.reaches import Reaches
from vision.observation import UNSEEN, Diamond, State
from vision.steady.picture import Steadied
from vision.steady.reference import Reference
from vision.tracking.things import Middle, Thing
from vision.tracking.tracks import LIFTING

_IN_THE_MIDDLE, _DROPPED, _NUDGED = 2.5, 4.2, 1.5  # card sizes from the middle, the same, and from its place
_ITS_PLACE, _USUAL_RADIUS = 0.7, 0.3  # card sizes
_DISTURBED, _COVERED = 0.15, 0.08  # shares of its place
_STANDS_OUT = 0.3  # how much more of its place has odd colours with it than without
_SHOWS = 0.4  # of the pixels that changed when it last left
_KEPT_AWAY = 30.0  # seconds after which it may have been the wrong thing


class DiamondWatch:
    def __init__(self, reaches: Reaches, bare: Reference) -> None:
        self.found: Diamond | None = None
        self.clicked: Points | None = None  # on it, since the last look
        self._reaches, self._bare = reaches, bare
        self._proven = False  # it was clicked, or it has been taken and put back
        self._there_at = self._empty_since = -math.inf
        self._changes: list[Thing] = []  # at the last look
        self._mark = 0  # how many small pixels changed when it last left
        self._colour: Floats | None = None  # of what was last seen to leave, or else of what was first found
        self._decided: Thing | None = None

    @property
    def thing(self) -> Thing | None:
        return Thing(self.found.at, self.found.radius) if self.found else None

    @property
    def lying(self) -> bool:
        return self.found is not None and self.found.state.lying

    def wants_look(self, picture: Steadied, stirred: Mask) -> bool:
        if self._changes or self._empty_since > self._there_at or self.clicked is not None:
            return True
        thing = self.thing
        return thing is not None and thing.footprint(picture, 1.4).count(stirred) > 0

    def shift(self, change: Floats) -> None:
        if self.found:
            zoom = math.sqrt(abs(np.linalg.det(change[:2, :2])))
            at = change[:2, :2] @ self.found.at + change[:2, 2]
            self.found, self._changes = replace(self.found, at=at, radius=self.found.radius * zoom), []

    def see(self, middle: Middle, search: bool) -> Thing | None:
        """Gives the place, if any, that the backdrop must learn at once."""
        t, thing, self._decided = middle.picture.t, self.thing, None
        if self.clicked is not None:
            self._name(middle, self.clicked)
        elif thing and self.lying:
            self._check(middle, thing)
        elif self.found and self.found.state is State.TAKEN and t - self.found.since > _KEPT_AWAY:
            self.found, self._proven = replace(self.found, state=State.MISSING), False
        if search or self._changes or not (self.lying and self._proven):
            self._follow_changes(middle)
        if search and not self.lying and (oddity := self._search(middle)):
            self._proven = self.found is not None and self.found.state is State.TAKEN
            self._colour = self._colour if self._proven else None
            self._lies(middle, oddity)
            oddity.footprint(middle.picture, 1.3).fill(self._bare.known, 0)
        return self._decided

    def _name(self, middle: Middle, at: Points) -> None:
        there = (thing for thing in middle.oddities() if math.dist(thing.at, at) < 1.3 * thing.radius)
        thing = next(there, Thing(at, _USUAL_RADIUS * middle.card_size))
        self._colour = None
        self._lies(middle, thing)
        thing.footprint(middle.picture, 1.3).fill(self._bare.known, 0)
        self._proven, self.clicked = True, None

    def _search(self, middle: Middle) -> Thing | None:
        """While it is in a hand, only a thing of its own size and colour will do."""
        known = self.thing
        if known is None or self.found is None or self.found.state is State.MISSING:
            return next((o for o in middle.oddities() if middle.apart(o, middle.at) < _IN_THE_MIDDLE), None)
        alike = (o for o in middle.oddities() if _alike(o, known) and middle.has_colour(o, self._colour))
        return next((oddity for oddity in alike if middle.apart(oddity, middle.at) < _DROPPED), None)

    def _check(self, middle: Middle, thing: Thing) -> None:
        """With nothing over it, a place that has changed shows either the table or the diamond, turned."""
        picture, t = middle.picture, middle.picture.t
        if thing.footprint(picture, 0.9).share(middle.changed) < _DISTURBED or middle.only_relit(thing):
            self._enter(State.THERE)
            self._there_at = t
            return
        self._enter(State.HIDDEN)
        if thing.footprint(picture, 1.3).share(middle.arms) > _COVERED:
            self._empty_since = -math.inf
            return
        beside = Thing(thing.at, middle.card_size).footprint(picture).share(middle.arms) > _COVERED / 4
        if moved := self._nudged(middle, thing):
            self._lies(middle, moved)
            self._decided = Thing((moved.at + thing.at) / 2, thing.radius + math.dist(moved.at, thing.at) / 2)
            return
        self._empty_since = self._empty_since if self._empty_since > self._there_at else t
        if not beside or t - self._empty_since > UNSEEN:
            self._leaves(middle, thing, max(self._there_at, self._empty_since - LIFTING))

    def _nudged(self, middle: Middle, thing: Thing) -> Thing | None:
        """Where the table has been seen without it, even a glass one shows against that."""
        if self._mark and self._bare.knows(thing.footprint(middle.picture)):
            return middle.lone_change(self._bare, thing, _SHOWS * self._mark) or middle.slid(thing, _NUDGED)
        near = [o for o in middle.oddities() if middle.apart(o, thing.at) < _NUDGED and _alike(o, thing)]
        turned = (
            o for o in near if math.dist(o.at, thing.at) < thing.radius and middle.same_colour(thing, thing)
        )
        new = chain(turned, (other for other in near if middle.is_new(other, thing)))
        return next(new, None) or middle.slid(thing, _NUDGED)

    def _follow_changes(self, middle: Middle) -> None:
        """This finds a diamond that hides in the cloth's pattern too, at its first grab."""
        held = self.found is not None and self.found.state is State.TAKEN
        before, self._changes = self._changes, middle.changes(_DROPPED if held else _IN_THE_MIDDLE)
        for thing in self._changes:
            lasted = any(math.dist(thing.at, old.at) < thing.radius for old in before)
            if self._is_dropped(middle, thing) and (held or (lasted and not self._shows_its_colour(middle))):
                self._proven = True
                self._lies(middle, thing)
                return
            if not lasted or self._is_the_known_one(middle, thing):
                continue
            was, now = middle.oddness(thing)
            if now - was > (-_STANDS_OUT if held else _STANDS_OUT):
                self._comes(middle, thing, held, stands_out=now - was > _STANDS_OUT)
            elif self._may_have_left(middle, thing, held):
                self._leaves(middle, thing, middle.picture.t - LIFTING)
            if self._decided:
                return

    def _is_dropped(self, middle: Middle, thing: Thing) -> bool:
        """By its colour it is known at first sight, which may be the only one before the next grab."""
        alike = self.thing is not None and _alike(thing, self.thing)
        return alike and middle.has_colour(thing, self._colour) and not middle.same_colour(thing, thing)

    def _shows_its_colour(self, middle: Middle) -> bool:
        return self.thing is not None and middle.has_colour(self.thing, self._colour, before=True)

    def _is_the_known_one(self, middle: Middle, thing: Thing) -> bool:
        """A flower in the cloth that was taken for the diamond must not hide the real one beside it."""
        known = self.found
        if known is None or not known.state.lying:
            return False
        near = middle.card_size if known.state is State.HIDDEN else known.radius + thing.radius
        return math.dist(thing.at, known.at) < near

    def _may_have_left(self, middle: Middle, thing: Thing, held: bool) -> bool:
        """Many arms at once leave small changes behind, and so do cards that are taken."""
        known = self.thing
        if known and self._proven and middle.apart(thing, known.at) > _ITS_PLACE:
            plainly = _alike(thing, known) and middle.has_colour(thing, self._colour, before=True)
            if not plainly or middle.same_colour(thing, thing):
                return False
        return 0 < len(self._reaches.at(thing.at, middle.picture.t - LIFTING)[1]) <= 2

    def _comes(self, middle: Middle, thing: Thing, held: bool, stands_out: bool) -> None:
        """Away from its old place it must stand out: cards leave small changes too."""
        known = self.thing
        near = known is not None and middle.apart(thing, known.at) < _NUDGED
        central = stands_out and middle.apart(thing, middle.at) < _IN_THE_MIDDLE
        returns = known is not None and _alike(thing, known) and (central or near)
        if not self.lying and (returns or not held):
            self._proven = held and middle.has_colour(thing, self._colour)
            self._lies(middle, thing)

    def _enter(self, state: State) -> None:
        if self.found and self.found.state is not state:
            self.found = replace(self.found, state=state)

    def _lies(self, middle: Middle, thing: Thing) -> None:
        self._there_at, self._changes, self._decided = middle.picture.t, [], thing
        since = self.found.since if self.found and self.lying else self._there_at
        self.found = Diamond(thing.at, thing.radius, State.THERE, since)
        self._colour = middle.colour(thing) if self._colour is None else self._colour

    def _leaves(self, middle: Middle, thing: Thing, since: float) -> None:
        first, arms = self._reaches.at(thing.at, since)
        old = self.thing
        known = old is not None and math.dist(old.at, thing.at) < 2 * old.radius and _alike(old, thing)
        # A quick hand can come and go between two looks, but not without stirring anything.
        quick = known and Thing(thing.at, 2 * middle.card_size).footprint(middle.picture).count(middle.arms)
        state, self._proven = (
            State.TAKEN if arms or quick else State.MISSING,
            known and (self._proven or bool(arms)),
        )
        self.found = Diamond(thing.at, thing.radius, state, first, tuple(arms), foreseen=known)
        self._colour = middle.colour(thing, before=True) if known or self._colour is None else self._colour
        self._mark = thing.footprint(middle.picture, 1.3).count(middle.changed)
        self._empty_since, self._changes, self._decided = -math.inf, [], thing


def _alike(thing: Thing, other: Thing) -> bool:
    return 0.6 < thing.radius / other.radius < 1 / 0.6

"""Follows the diamond. Its look is unknown: it is the small thing among the cards that hands take away.

Once cards have been named while it was away, it is known what its place looks like without it.
"""

import math
from dataclasses import replace
from itertools import chain

import numpy as np

from models.arrays import Floats, Mask, Points
from vision.hands.reaches import Reaches
from vision.steady.picture import Steadied
from vision.tracking.table import Diamond, Grab, Reach, State
from vision.tracking.things import Middle, Thing
from vision.tracking.vacancy import Vacancy

_IN_THE_MIDDLE, _NUDGED = 2.5, 1.5  # card sizes from the middle, and from where it lay
_ITS_PLACE = 0.7  # card sizes
_USUAL_RADIUS = 0.3  # card sizes
_DISTURBED, _COVERED = 0.15, 0.08  # shares of its place
_STANDS_OUT = 0.3  # how much more of its place has odd colours with it than without
_HAND_STAYS = 0.7  # seconds for which a hand beside its empty place may be setting it down again
_GRAB_TAKES = 1.5  # seconds before the place shows empty, in which an arm at it counts
_BETWEEN_SEARCHES = 1.0  # seconds
_SHORTEST_CLAIM = 3.0  # seconds from one grab to the next
_COMES_BACK = 10.0  # seconds after a verdict
_KEPT_AWAY = 30.0  # seconds after which nobody is still holding it for a claim


class DiamondWatch:
    def __init__(self, reaches: Reaches) -> None:
        self.found: Diamond | None = None
        self._reaches = reaches
        self.proven = False  # it was clicked, or cards were named while it was away
        self._there_at = self._searched_at = self._sought_at = -math.inf
        self._due_until = -math.inf  # it is known to be in a hand, so the next change is its return
        self._empty_since: float | None = None
        self._changes: list[Thing] = []  # at the last look
        self._to_learn: Thing | None = None
        self._vacancy: Vacancy | None = None
        self._left: tuple[float, Vacancy] | None = None  # when, and how its place looked then

    @property
    def thing(self) -> Thing | None:
        return Thing(self.found.at, self.found.radius) if self.found else None

    def wants_look(self, picture: Steadied, stirred: Mask) -> bool:
        if self._changes or self._empty_since is not None or self._search_due(picture.t):
            return True
        thing = self.thing
        return thing is not None and thing.footprint(picture, 1.4).count(stirred) > 0

    def name(self, middle: Middle, at: Points) -> None:
        there = (thing for thing in middle.oddities() if math.dist(thing.at, at) < 1.3 * thing.radius)
        self._lies(next(there, Thing(at, _USUAL_RADIUS * middle.card_size)), middle.picture.t)
        self.proven = True

    def cards_named(self, middle: Middle, reach: Reach) -> None:
        """That proves it to be the diamond, if it has left. No arm need have been seen to take it."""
        if self.found is None or self._left is None or self._lying:
            return
        left_at, vacancy = self._left
        if self.found.grab is None and self.proven and 0 < reach.t - left_at < _SHORTEST_CLAIM:
            self.found = replace(self.found, state=State.TAKEN, grab=Grab(left_at, (reach.arm,)))
        if self.found.grab and reach.t > self.found.grab.t:
            self.proven, self._vacancy = True, vacancy
            if reach.t == middle.picture.t:
                vacancy.note(middle)

    def doubt(self) -> None:
        """The game went on in a way that does not fit, so this may be the wrong thing."""
        self.proven, self._left = False, None
        self._vacancy = None if self._lying else self._vacancy
        if self.found and self.found.state is State.TAKEN:
            self.found = replace(self.found, state=State.MISSING, grab=None)

    def expect_back(self, since: float | None) -> None:
        """A claim was judged then, although no grab was seen. None: a flip has begun, so it is back."""
        self._due_until = -math.inf if since is None else since + _COMES_BACK

    def shift(self, change: Floats, picture: Steadied) -> None:
        for vacancy in filter(None, {self._vacancy, self._left and self._left[1]}):
            vacancy.shift(change, picture)
        if self.found:
            x, y, w = change @ [*self.found.at, 1]
            zoom = math.sqrt(abs(np.linalg.det(change[:2, :2])))
            self.found = replace(self.found, at=np.array([x, y]) / w, radius=self.found.radius * zoom)
        self._changes = []

    def lesson(self, picture: Steadied) -> Mask | None:
        """Where the backdrop must learn at once what has just been decided."""
        if self._to_learn is None:
            return None
        where = np.zeros_like(picture.moving)
        self._to_learn.footprint(picture, 1.5).fill(where, 1)
        self._to_learn = None
        return where

    def see(self, middle: Middle) -> None:
        t, thing = middle.picture.t, self.thing
        if self.found and self.found.grab and t - self.found.grab.t > _KEPT_AWAY:
            self.doubt()
        if thing and self._lying:
            self._check(middle, thing)
        elif thing and (back := self._put_back(middle, thing)):
            self._lies(back, t)
            self._due_until, self.proven = -math.inf, True
        if not (self._lying and self.proven):
            self._follow_changes(middle)
        if self._search_due(t):
            self._searched_at = t
            oddity = next(iter(middle.oddities()), None)
            if oddity and middle.apart(oddity, middle.at) < _IN_THE_MIDDLE:
                self._lies(oddity, t)

    @property
    def _lying(self) -> bool:
        return self.found is not None and self.found.state.lying

    def _search_due(self, t: float) -> bool:
        lost = self.found is None or self.found.state is State.MISSING
        return lost and t - self._searched_at > _BETWEEN_SEARCHES

    def _check(self, middle: Middle, thing: Thing) -> None:
        """With nothing over it, a place that has changed shows either the table or the diamond, turned."""
        picture, t = middle.picture, middle.picture.t
        if thing.footprint(picture, 0.9).share(middle.changed) < _DISTURBED or middle.only_relit(thing):
            self._enter(State.THERE)
            self._there_at, self._empty_since = t, None
            return
        self._enter(State.HIDDEN)
        if thing.footprint(picture, 1.3).share(middle.arms) > _COVERED:
            self._empty_since = None
            return
        if moved := self._nudged(middle, thing):
            self._lies(moved, t)
            self._to_learn = Thing(
                (moved.at + thing.at) / 2, thing.radius + math.dist(moved.at, thing.at) / 2
            )
            return
        beside = _hand_beside(middle, thing)
        if beside and self._vacancy and not self._vacancy.stands_empty(middle, thing):
            return
        self._empty_since = t if self._empty_since is None else self._empty_since
        if not beside or t - self._empty_since > _HAND_STAYS:
            self._goes_or_comes(middle, thing, max(self._there_at, self._empty_since - _GRAB_TAKES))

    def _put_back(self, middle: Middle, thing: Thing) -> Thing | None:
        """The backdrop shows most returns, so without a change there it is enough to look now and then."""
        t, place = middle.picture.t, Thing(thing.at, middle.card_size).footprint(middle.picture)
        if self._vacancy is None or (
            t - self._sought_at < _BETWEEN_SEARCHES and not place.count(middle.changed)
        ):
            return None
        self._sought_at = t
        return None if _hand_beside(middle, thing) else self._vacancy.find(middle, thing)

    def _nudged(self, middle: Middle, thing: Thing) -> Thing | None:
        if self._vacancy and self._vacancy.covers(middle, thing):
            near = list(filter(None, [self._vacancy.find(middle, thing)]))
        else:
            odd = (other for other in middle.oddities() if middle.apart(other, thing.at) < _NUDGED)
            near = [other for other in odd if _alike(other, thing)]
        turned = (
            o for o in near if math.dist(o.at, thing.at) < thing.radius and middle.same_colour(thing, thing)
        )
        new = chain(turned, (other for other in near if middle.is_new(other, thing)))
        return next(new, None) or middle.slid(thing, _NUDGED)

    def _follow_changes(self, middle: Middle) -> None:
        """This finds a diamond that hides in the cloth's pattern too, at its first grab."""
        before, t = self._changes, middle.picture.t
        self._changes = middle.changes(_IN_THE_MIDDLE)
        for thing in self._changes:
            lasted = any(math.dist(thing.at, old.at) < thing.radius for old in before)
            if not lasted or self._is_the_known_one(middle, thing):
                continue
            was, now = middle.oddness(thing)
            held = self.found is not None and self.found.state is State.TAKEN
            if now - was > (-_STANDS_OUT if held else _STANDS_OUT):
                self._comes(middle, thing, held, stands_out=now - was > _STANDS_OUT)
            elif not self._claim_goes_on(middle, thing) and self._grabbed_for(thing, t):
                self.proven = False
                self._goes_or_comes(middle, thing, t - _GRAB_TAKES)

    def _is_the_known_one(self, middle: Middle, thing: Thing) -> bool:
        """A flower in the cloth that was taken for the diamond must not hide the real one beside it."""
        known = self.found
        if known is None or not known.state.lying:
            return False
        near = middle.card_size if known.state is State.HIDDEN else known.radius + thing.radius
        return math.dist(thing.at, known.at) < near

    def _goes_or_comes(self, middle: Middle, thing: Thing, since: float) -> None:
        """A clear diamond's coming looks like its going. Only the course of the game tells them apart."""
        t, (was, now) = middle.picture.t, middle.oddness(thing)
        if t < self._due_until and was - now < _STANDS_OUT:
            self._lies(thing, t)
            self._due_until, self.proven = -math.inf, True
        else:
            if self._vacancy and self._lying and self.proven:
                self._vacancy.renew(middle)
            self._left = since, Vacancy(middle, thing.footprint(middle.picture, 1.3).count(middle.changed))
            self._leaves(thing, t, since)

    def _grabbed_for(self, thing: Thing, t: float) -> bool:
        """A flip brings more arms than a race does, and leaves small changes behind."""
        _, arms = self._reaches.at(thing.at, t - _GRAB_TAKES)
        return 0 < len(arms) <= 2

    def _claim_goes_on(self, middle: Middle, thing: Thing) -> bool:
        """Then what leaves elsewhere is a card. In the diamond's own place, its return was missed."""
        if self.found is None or self.found.grab is None:
            return False
        elsewhere = middle.apart(thing, self.found.at) > _ITS_PLACE
        return middle.picture.t - self.found.grab.t < _SHORTEST_CLAIM or (elsewhere and self.proven)

    def _comes(self, middle: Middle, thing: Thing, held: bool, stands_out: bool) -> None:
        """Away from its old place it must stand out and prove itself anew: cards leave small changes too."""
        known = self.thing
        away = middle.apart(thing, known.at) if known else 0
        returns = known and _alike(thing, known) and (stands_out or away < _NUDGED)
        due = middle.picture.t < self._due_until
        vacancy = self._vacancy
        if vacancy and vacancy.covers(middle, thing) and vacancy.stands_empty(middle, thing):
            return
        if (due or not self._lying) and (returns or not held):
            self._lies(thing, middle.picture.t)
            self.proven &= away < _ITS_PLACE
            self._due_until = -math.inf

    def _enter(self, state: State) -> None:
        if self.found and self.found.state is not state:
            self.found = replace(self.found, state=state)

    def _lies(self, thing: Thing, t: float) -> None:
        self.found = Diamond(thing.at, thing.radius, State.THERE)
        self._there_at, self._empty_since, self._changes, self._to_learn = t, None, [], thing

    def _leaves(self, thing: Thing, t: float, since: float) -> None:
        first, arms = self._reaches.at(thing.at, since)
        known = self.found is not None and math.dist(self.found.at, thing.at) < 2 * self.found.radius
        grab = Grab(first, tuple(arms), foreseen=known) if arms else None
        self.found = Diamond(thing.at, thing.radius, State.TAKEN if grab else State.MISSING, grab)
        self._empty_since, self._changes, self._to_learn, self._searched_at = None, [], thing, t


def _hand_beside(middle: Middle, thing: Thing) -> bool:
    return Thing(thing.at, middle.card_size).footprint(middle.picture).share(middle.arms) > _COVERED / 4


def _alike(thing: Thing, other: Thing) -> bool:
    return 0.6 < thing.radius / other.radius < 1 / 0.6

"""Which cards lie in the centre (H5), and whether a card that comes or goes was flipped, moved or taken."""

import math
from collections import deque
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import TypeAlias

import cv2
import numpy as np

from models.arrays import Box, Floats, Image, Points
from rules.hands_up.cards import Card
from vision.flatten import CORNERS, Shape
from vision.tracking.tracker import Tracker
from vision.tracking.tracks import Sight, Track, spoilt

Area: TypeAlias = Box

LETTERS = "abcdeghijklmnopqrstuvwxyz"  # f calls a false alarm
_QUIET = 0.2  # seconds without a hand over the centre
_UNPLACED = 1.2  # seconds that a new card waits for the rest of its flip
_ON_THE_WAY = 20.0  # seconds from the centre to a pile, or back


class Centre:
    def __init__(self, tracker: Tracker, area: Area | None) -> None:
        self.tracker = tracker
        self.area = area
        self.quiet = False
        self.letters: dict[Track, str] = {}
        self.owed: dict[Track, float] = {}  # cards that left but should come back, and since when
        self._central: dict[Track, bool] = {}
        self._spots: deque[Points] = deque(maxlen=80)  # where centre cards have lain
        self._piles: deque[Points] = deque(maxlen=24)
        self._won: list[tuple[float, Card | None]] = []
        self._size = np.ones(2)
        self._busy_at = -math.inf
        self._lone: list[Track] = []  # the latest cards to arrive outside a flip
        self._lost = self._knows_deck = False
        self._turn = count()

    @property
    def cards(self) -> list[Track]:
        """The cards in play, with those that were just taken and still await a verdict."""
        return [track for track, central in self._central.items() if central and self._may_play(track)]

    @property
    def lying(self) -> list[Track]:
        return [track for track in self.cards if track.sight is not Sight.GONE]

    @property
    def taken(self) -> list[Track]:
        return sorted(
            (track for track in self.cards if track.sight is Sight.GONE), key=lambda track: track.since
        )

    @property
    def ignored(self) -> list[Track]:
        """Piles, backs, the power card and whatever the players excluded."""
        in_view = (track for track in self._central if track.sight is not Sight.GONE)
        return [track for track in in_view if not (self._central[track] and self._may_play(track))]

    def at(self, fractions: Iterable[float], among: Iterable[Track]) -> Track | None:
        point = np.array(list(fractions)) * self._size
        track = min(among, key=lambda near: near.shape.reach(point), default=None)
        return track if track and track.shape.reach(point) < 1.15 else None

    def include(self, track: Track, central: bool) -> None:
        self._central[track] = central
        if central:
            self._piles = deque((p for p in self._piles if _apart(track, p) > 0.6), self._piles.maxlen)
            self._spots.append(track.shape.centre)
        else:
            self._piles.append(track.shape.centre)
        self._deal_letters()

    def set_area(self, area: Area | None) -> None:
        self.area = area
        for track in self._central:
            if area:
                self._central[track] = self._in_area(track)
        self._deal_letters()

    def retire(self, t: float, track: Track) -> None:
        """A card that has left for a win pile."""
        self._central.pop(track, None)
        self.tracker.forget(track)
        self._won.append((t, track.card))

    def expect_back(self, t: float, track: Track) -> None:
        self._central.pop(track, None)
        self.owed[track] = t

    def lose_picture(self) -> None:
        self.quiet, self._lost = False, True

    def update(self, t: float, frame: Image, hurry: bool) -> list[Track]:
        """Follow the tracker. Gives the cards that are new to the centre."""
        self._size = np.array(frame.shape[1::-1], float)
        if self.tracker.bump is not None:
            self._move_spots(self.tracker.bump)
        if self.tracker.busy(self._reach) or self._lost:
            self._busy_at, self._lost = t, False
        self.quiet = t - self._busy_at >= _QUIET and self.tracker.current_at >= self._busy_at
        # Among cards that we know, an alien thing is no card. Else it may be a face that was never taught.
        self._knows_deck = self.tracker.recogniser.knows_every_kind and (
            sum(
                bool(track.card) - track.alien
                for track in self.tracker.tracks
                if track.sight is not Sight.GONE
            )
            > 0
        )
        self._tidy(t)
        fresh = [k for k in self.tracker.tracks if k not in self._central and k.sight is not Sight.GONE]
        if not fresh or not (self.quiet or hurry or t - min(track.born for track in fresh) > _UNPLACED):
            return []
        arrived = self._place(t, fresh)
        self._deal_letters()
        return arrived

    def _may_play(self, track: Track) -> bool:
        if card := track.card:
            return card.playing
        if track.alien and track.sight is Sight.GONE:
            return False
        return not (track.alien and self._knows_deck and not spoilt(track.seen))

    def _tidy(self, t: float) -> None:
        for new in self._lone:  # a moved card may be seen in its new place before its old one is clear
            for old in self.taken:
                if (
                    new in self._central
                    and new is not old
                    and new.card
                    and new.card == old.card
                    and 0 <= old.since - new.born < 2
                ):
                    del self._central[new]
                    self.tracker.merge(old, new)
        self._won = [(at, card) for at, card in self._won if t - at < _ON_THE_WAY]
        self.owed = {track: at for track, at in self.owed.items() if t - at < 2 * _ON_THE_WAY}
        for track, central in list(self._central.items()):
            if track.sight is Sight.GONE and not (central and self._may_play(track)) and t - track.since > 1:
                self.retire(t, track)  # from a pile: it may turn up on the discard pile

    def _place(self, t: float, fresh: list[Track]) -> list[Track]:
        left = [*self.taken, *self.owed]
        on_the_way = [card for _, card in self._won] + [track.card for track in left]
        loose = [track for track in fresh if not self._on_pile(track) and self._may_play(track)]
        unexpected = [track for track in loose if track.card not in on_the_way]
        flip = bool(unexpected) and len(loose) > 1
        first = not self._spots
        arrived = []
        for track in fresh:
            if track in loose and (old := self._came_from(track, left, flip)):
                left.remove(old)
                self.owed.pop(old, None)
                if old is not track:
                    self.tracker.merge(old, track)
                self._central[old] = True
                continue
            if self._on_pile(track) or not self._in_area(track):
                central = False
            elif first:
                central = self.area is not None or not self._lies_apart(track, fresh)
            else:
                central = not self._at_side(track, was_won=not flip and track.card in on_the_way)
            self._central[track] = central
            if central and self._may_play(track):
                arrived.append(track)
            elif not central and not self._on_pile(track):
                self._piles.append(track.shape.centre)
        self._spots.extend(track.shape.centre for track in arrived if track.card)
        self._lone = [] if flip else [*self._lone[-3:], *arrived]
        return arrived

    def _came_from(self, track: Track, left: list[Track], flip: bool) -> Track | None:
        """The card that this one is, if it was only moved or is being put back."""
        alike = [old for old in left if old is track or (old.card and old.card == track.reading.guess)]
        old = min(alike, key=lambda near: _apart(near, track.shape.centre), default=None)
        near = old is not None and _apart(old, track.shape.centre) < 1.3
        return old if near or not (flip or self._at_side(track, was_won=True)) else None

    def _on_pile(self, track: Track) -> bool:
        return any(_apart(track, pile) < 0.6 for pile in self._piles)

    def _at_side(self, track: Track, was_won: bool) -> bool:
        """A card that just left the centre and reappears alone is on a pile sooner than any other is."""
        outside, edgeness = self._outside(track), self._edgeness(track)
        if was_won:
            return outside > 2.2 or (outside > 1.3 and edgeness > 0.55) or (outside > 0.6 and edgeness > 0.78)
        return self.area is None and outside > 2.2 and edgeness > 0.78

    def _in_area(self, track: Track) -> bool:
        x, y = track.shape.centre / self._size
        left, top, right, bottom = self.area or (0, 0, 1, 1)
        return bool(self.area is None or (left <= x <= right and top <= y <= bottom))

    def _edgeness(self, track: Track) -> float:
        """0 in the middle of the picture, 1 at its edge."""
        return float(np.abs(track.shape.centre / self._size * 2 - 1).max())

    def _lies_apart(self, track: Track, others: list[Track]) -> bool:
        """Whether a card belongs to a small group at the side. All there is to go by at the start."""
        group = [track]
        for member in group:
            group += [k for k in others if k not in group and _apart(member, k.shape.centre) < 1.9]
        return sum(map(self._may_play, group)) <= 3 and min(map(self._edgeness, group)) > 0.55

    def _outside(self, track: Track) -> float:
        """By how many card sizes a card lies outside the part of the table where cards were flipped."""
        if len(self._spots) < 3:
            return min((_apart(track, spot) for spot in self._spots), default=0.0)
        hull = cv2.convexHull(np.array(self._spots, np.float32))
        return -cv2.pointPolygonTest(hull, track.shape.centre.tolist(), True) / track.shape.size

    def _reach(self) -> Points:
        """The part of the picture in which a hand may be handling centre cards."""
        shapes = tuple(track.shape for track in self.cards)
        return _around(shapes) if shapes else np.asarray((CORNERS * 0.25 + 0.5) * self._size)

    def _move_spots(self, change: Floats) -> None:
        for spots in (self._spots, self._piles):
            moved = [change[:2, :2] @ spot + change[:2, 2] for spot in spots]
            spots.clear()
            spots.extend(moved)

    def _deal_letters(self) -> None:
        """A card keeps its letter; letters go round, so that a freed one is not reused at once."""
        cards = self.cards
        self.letters = {track: letter for track, letter in self.letters.items() if track in cards}
        for track in cards:
            while track not in self.letters and len(self.letters) < len(LETTERS):
                letter = LETTERS[next(self._turn) % len(LETTERS)]
                if letter not in self.letters.values():
                    self.letters[track] = letter


@lru_cache(maxsize=1)
def _around(shapes: tuple[Shape, ...]) -> Points:
    return cv2.convexHull(np.concatenate([shape.outline(1.3) for shape in shapes]).astype(np.float32))[:, 0]


def _apart(track: Track, point: Points) -> float:
    return math.dist(track.shape.centre, point) / track.shape.size

"""Decides when and where the models look, in frames of one size."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from models.arrays import Floats, Mask, Points, Window
from vision import finder
from vision.cards.reading import read_shapes, read_table
from vision.flatten import Shape, zoom
from vision.hands.arms import Arms
from vision.look import grown
from vision.steady.picture import Steadied
from vision.tracking.attention import Attention, blobs, windows
from vision.tracking.bare import BareTable
from vision.tracking.bump import find_bump
from vision.tracking.cards import SWEPT, Cards
from vision.tracking.evidence import Evidence
from vision.tracking.fingers import Fingers
from vision.tracking.grabs import Grabs
from vision.tracking.spotting import Spotter
from vision.tracking.table import State
from vision.tracking.tracks import Track, footprint

_BETWEEN_SURVEYS = 4.0  # seconds between looks at the whole picture, for a card that was missed
_SURVEY_ZOOMS = (1.0, 0.75, 1.3)  # in turn, as `read_table` tries them
_BETWEEN_SEARCHES = 1.5  # seconds between searches at every scale, while no card is known
_BETWEEN_LESSONS = 1.0  # seconds between two updates of the backdrop
_SETTLED, _FURNITURE = 2.0, 20.0  # seconds of stillness that make a thing, and even an arm, backdrop
_CARD_IN_FINDER, _CARD_IN_HANDS = 38, 30  # pixels; near the least that each model does well with
_CARD_UNDER_FINGER = 46  # pixels, in the closer look that tells a finger from a hand
_SWEEP_LASTS = 0.5  # seconds for which an arm that was seen at a card explains what moves there
_BETWEEN_NEWS = 0.25  # seconds between looks at what has come to rest
_UNDER_AN_ARM = 0.7  # of a card; a fingertip covers far less
_SWEEPING = 0.01  # of the picture moves: an arm


class Watch:
    def __init__(self, cards: Cards, grabs: Grabs, picture: Steadied) -> None:
        self.frame_shape = picture.frame.shape
        self.fingers = Fingers()
        self._cards, self._grabs, self._spotter = cards, grabs, Spotter(cards)
        self._arms, self._bare, self._attention = Arms(picture), BareTable(picture), Attention(picture)
        self._card_size = _CARD_IN_FINDER / finder.first_scale(picture.frame)  # in frame pixels
        self._awaited: list[Shape] = []  # found under a hand, and to be read when it has gone
        self._surveyed_at = self._searched_at = self._learnt_at = self._news_at = -math.inf
        self._surveys = 0

    def shift(self, change: Floats, picture: Steadied) -> None:
        self._cards.shift(change, picture)
        self._arms.shift(change, picture)
        self._grabs.shift(change, picture)
        self._bare.shift(zoom(picture.scale) @ change @ zoom(1 / picture.scale))
        self.fingers.shift(change)
        self._awaited, self._surveyed_at = [], -math.inf

    def see(self, picture: Steadied) -> None:
        self._attention.note(picture)
        calm = picture.usable and cv2.countNonZero(picture.moving) < _SWEEPING * picture.moving.size
        if calm and self._search_due(picture.t):
            self._search(picture)
        else:
            self._look(picture, survey=calm and self._survey_due(picture.t))
        if self._arms.compared_at == picture.t:
            self._grabs.see(picture, self._arms, self._cards.frozen(), self.fingers.resting, self._card_size)
        if picture.usable and picture.t - self._learnt_at > _BETWEEN_LESSONS:
            self._learn(picture)

    def _search_due(self, t: float) -> bool:
        known = any(track.seen.sure for track in self._cards.lying)
        changed = self._attention.stirred_at >= self._searched_at
        return not known and changed and t - self._searched_at > _BETWEEN_SEARCHES

    def _survey_due(self, t: float) -> bool:
        all_zooms_tried = t - self._attention.stirred_at > _BETWEEN_SURVEYS * (len(_SURVEY_ZOOMS) + 0.5)
        return t - self._surveyed_at > _BETWEEN_SURVEYS * (10 if all_zooms_tried else 1)

    def _search(self, picture: Steadied) -> None:
        """Read the frame as a photo is read, at whatever size its cards are."""
        self._searched_at = self._surveyed_at = picture.t
        found = read_table(picture.best, self._cards.recogniser)
        shapes = [seen.shape for seen in found]
        self._suit(
            picture, [seen.shape for seen in found if seen.sure] or (shapes if len(shapes) > 2 else [])
        )
        self._arms.compare(picture, self._attention.unseen)
        self._arms.look(picture, [None], _CARD_IN_HANDS / self._card_size)
        evidence = self._evidence(picture)
        self._awaited = [shape for shape in shapes if not evidence.clear_at(shape)]
        self._cards.explain(self._cards.check(self._cards.lying, evidence), replace(evidence, read=found))

    def _suit(self, picture: Steadied, shapes: list[Shape]) -> None:
        if shapes:
            largest_scale = finder.LARGEST_ZOOM * finder.first_scale(picture.frame)
            typical = float(np.median([shape.size for shape in shapes]))
            self._card_size = max(typical, _CARD_IN_FINDER / largest_scale)

    def _suit_sure_cards(self, picture: Steadied) -> None:
        self._suit(picture, [track.shape for track in self._cards.lying if track.seen.sure])

    def _look(self, picture: Steadied, survey: bool) -> None:
        """Hands first: most changes are only an arm, and then the finder has nothing to do."""
        tracks = [track for track in self._cards.lying if survey or self._worth_a_look(track)]
        stirred, news = self._attention.unseen.copy(), np.zeros_like(picture.moving)
        if self._attention.waiting and picture.usable and picture.t - self._news_at > _BETWEEN_NEWS:
            self._news_at = picture.t
            news = self._attention.come_to_rest(picture, self._arms.mask)
        if tracks or cv2.countNonZero(news) or self._grabs.wants_look(picture, stirred):
            self._arms.compare(picture, stirred)
        if cv2.countNonZero(news):
            news &= self._arms.changed & (1 - self._cards.cover(picture, [State.THERE]))
        tracks = [track for track in tracks if survey or not self._as_it_was(track)]
        self._find_hands(picture, tracks, news)
        astray = self._cards.check(tracks, self._evidence(picture))
        if not picture.usable:
            return
        self._cards.recall(picture, stirred)
        if self._follow_bump(picture, astray):
            astray, survey = self._cards.check(self._cards.lying, self._evidence(picture)), True
        self._cards.arrivals.forget_things(picture, news)
        if survey:
            evidence = self._survey(picture)
        else:
            places = [
                track.shape.outline() for track in astray if not self._fingered(track)
            ] + self._no_longer_awaited(picture)
            places += blobs(news & (1 - grown(self._arms.mask, 2)), picture, self._card_size**2)
            scale = _CARD_IN_FINDER / self._card_size
            evidence = self._find_cards(picture, windows(places, scale, self.frame_shape), scale)
        self._cards.explain(astray, self._spotter.with_unmarked(evidence, news, self._card_size))
        if evidence.shapes:  # until now, the size may have been that of the dots in a cloth
            self._suit_sure_cards(picture)
        # A card that was disturbed before it counted has no track any more, so its place must be awaited.
        self._awaited += [
            track.shape for track in tracks if not track.confirmed and track.state is State.HIDDEN
        ]

    def _worth_a_look(self, track: Track) -> bool:
        return track.undecided or self._attention.changed(track.footprint)

    def _as_it_was(self, track: Track) -> bool:
        there = track.state is State.THERE and track.confirmed
        return there and not track.footprint.count(self._arms.changed)

    def _needs_hands(self, track: Track, picture: Steadied, arms: Mask) -> bool:
        """An arm that is known to sweep or to lie over a card has no fingertip at rest on it."""
        swept = track.footprint.share(picture.moving) > SWEPT and picture.t - track.handled_at < _SWEEP_LASTS
        covered = track.footprint.share(arms) > _UNDER_AN_ARM
        lately = picture.t - track.searched_at < _SWEEP_LASTS
        return track.footprint.count(self._arms.changed) > 0 and not swept and not (covered and lately)

    def _find_hands(self, picture: Steadied, tracks: list[Track], news: Mask) -> None:
        """Look for arms at these cards, and at whatever else has come to rest."""
        arms = self._arms.mask & self._arms.changed
        tracks = [track for track in tracks if self._needs_hands(track, picture, arms)]
        for track in tracks:
            track.searched_at = picture.t
        places = [track.shape.outline() for track in tracks]
        places += blobs(news, picture, self._card_size**2)
        scale = _CARD_IN_HANDS / self._card_size
        tips = self._arms.look(picture, windows(places, scale, self.frame_shape), scale)
        tips += self.fingers.unmoved(picture, self._card_size)
        tips = self._arms.one_a_hand(tips, picture, self._card_size)
        self.fingers.follow(picture.t, tips, self._cards.lying, partial(self._points_at, picture))

    def _points_at(self, picture: Steadied, tip: Points) -> float:
        scale = _CARD_UNDER_FINGER / self._card_size
        around = np.array([tip - 0.75 * self._card_size, tip + 0.75 * self._card_size])
        tips = self._arms.look(picture, windows([around], scale, self.frame_shape), scale)
        same = [near for near in tips if math.dist(near.at, tip) < self._card_size / 3]
        return max((near.pointing or 0 for near in same), default=0.0)

    def _fingered(self, track: Track) -> bool:
        return track.partly_shows and track.surroundings.count(self._arms.mask) > 0

    def _no_longer_awaited(self, picture: Steadied) -> list[Points]:
        free = [shape for shape in self._awaited if self._evidence(picture).clear_at(shape)]
        self._awaited = [shape for shape in self._awaited if shape not in free]
        return [shape.outline() for shape in free]

    def _survey(self, picture: Steadied) -> Evidence:
        self._surveyed_at, self._surveys, self._awaited = picture.t, self._surveys + 1, []
        self._suit_sure_cards(picture)
        self._cards.arrivals.forget_things(picture, np.ones_like(picture.moving))
        scale = _SURVEY_ZOOMS[self._surveys % len(_SURVEY_ZOOMS)] * _CARD_IN_FINDER / self._card_size
        return self._find_cards(picture, [None], scale)

    def _find_cards(self, picture: Steadied, parts: Sequence[Window | None], scale: float) -> Evidence:
        evidence = self._spotter.marked(self._evidence(picture), parts, scale)
        self._awaited += [shape for shape in evidence.shapes if not evidence.clear_at(shape)]
        return evidence

    def _evidence(self, picture: Steadied) -> Evidence:
        return Evidence(
            picture, self._arms.mask, self._arms.changed, self._bare, np.zeros_like(picture.moving)
        )

    def _follow_bump(self, picture: Steadied, astray: list[Track]) -> bool:
        """Whether most cards have moved together: a bump too large for the landmarks."""
        moved = sum(not track.partly_shows for track in astray)
        free = (not track.surroundings.count(self._arms.mask) for track in self._cards.lying)
        if moved < 2 or moved < 0.6 * sum(free):
            return False
        recogniser = self._cards.recogniser
        found = finder.mark(picture.frame, _CARD_IN_FINDER / self._card_size, recogniser.square).shapes
        bump = find_bump(self._cards.lying, read_shapes(picture.best, found, recogniser))
        if bump is not None:
            self.shift(bump, picture)
        return bump is not None

    def _learn(self, picture: Steadied) -> None:
        """A hand that the model missed must not become backdrop at once, so new things wait."""
        self._learnt_at, moved_since = picture.t, self._attention.moved_since
        there, hidden = (self._cards.cover(picture, [state]) for state in (State.THERE, State.HIDDEN))
        unsettled = self._arms.changed & moved_since(picture.t - _SETTLED) & (1 - there)
        ghosts = self._arms.islands()
        hidden &= 1 - grown(ghosts, 3)  # or a card that has left would hide under its own ghost for good
        arms = grown(self._arms.mask & (1 - ghosts), 3) & grown(moved_since(picture.t - _FURNITURE), 10)
        free = 1 - (
            grown(unsettled | picture.moving | self._attention.unseen, 2)
            | arms
            | hidden
            | self._grabs.hidden(picture)
        )
        self._arms.learn(picture, free)
        taken_up = there | grown(self._arms.mask, 3)
        for shape in self._awaited:
            footprint(picture, shape, 1.2).fill(taken_up, 1)
        self._bare.learn(picture, free & (1 - taken_up))

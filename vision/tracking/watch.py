"""Decides when and where the models look, for as long as the camera keeps one view."""

import itertools
import math
from collections.abc import Iterator

import cv2
import numpy as np

from models.arrays import Floats, Mask
from vision import finder
from vision.cards.recogniser import Recogniser
from vision.look import grown
from vision.observation import State
from vision.placing import placing
from vision.steady.picture import Steadied
from vision.steady.steadier import STEP
from vision.tracking.cards import Cards
from vision.tracking.diamond import DiamondWatch
from vision.tracking.hands import Hands
from vision.tracking.scene import Scene
from vision.tracking.spotting import CARD_IN_FINDER, Spotter
from vision.tracking.tracks import Track

_BETWEEN_SURVEYS = 4.0  # seconds between looks at the whole picture, for a card that was missed
_RARELY = 4  # times that, while no card comes
_BETWEEN_CHORES = 1.0  # seconds between updates of the backdrop, and between searches for what is lost
_SETTLED, _FURNITURE = 2.0, 20.0  # seconds of stillness that make a thing, and even an arm, backdrop
_BETWEEN_NEWS = 0.25  # seconds between looks at what has come to rest
_SWEEPING = 0.01  # of the picture moves: an arm
_NEIGHBOURS = 3.0  # card sizes apart
_BUMP = 0.08  # of a turn or a zoom


class Watch:
    def __init__(self, picture: Steadied, recogniser: Recogniser, numbers: Iterator[int]) -> None:
        self.frame_shape = picture.frame.shape
        self.drift: Floats = np.eye(3)
        self.uprooted = False  # nothing lies where it did, so this view has ended
        self.in_doubt = False  # about that, so what has become of the cards is not told yet
        self._scene = scene = Scene(picture, CARD_IN_FINDER / finder.first_scale(picture.frame))
        self.cards, self.hands = Cards(scene, recogniser), Hands(scene)
        self.diamond, self._spotter = DiamondWatch(scene, self.cards), Spotter(scene, self.cards, numbers)
        self._surveyed_at = self._looked_at = self._chores_at = self._news_at = -math.inf
        self._stirred_at = self._began_at = picture.t
        self._zooms = itertools.cycle((0.75, 1.3, 1.0))  # a card that the finder missed may show at another

    def see(self, picture: Steadied) -> None:
        scene, t = self._scene, picture.t
        scene.picture = picture
        if picture.shift is not None:
            self._shift(picture.shift)
        scene.attention.note(picture)
        calm = picture.usable and cv2.countNonZero(picture.moving) < _SWEEPING * picture.moving.size
        self._stirred_at = self._stirred_at if calm and not picture.noisy else t
        chores = picture.usable and t - self._chores_at > _BETWEEN_CHORES
        if t - self._looked_at < STEP:
            self.hands.look(self.cards.lying, [], self.diamond.found)
            return
        self._looked_at = t
        self._look(chores, survey=(chores and self._young) or (calm and self._survey_due(chores)))
        if picture.usable and not self.uprooted:
            self.diamond.see(search=chores)
            if chores:
                self._learn()

    def step(self, t: float) -> float:
        """Until the next look. A quick tap must not fall between two, and a still table needs few."""
        diamond = self.diamond.found
        grabbed_at = diamond.since if diamond and diamond.state is State.TAKEN else -math.inf
        eager = t - max(self.hands.pointed_at, grabbed_at) < _BETWEEN_CHORES
        least, most = (0.6 * STEP, STEP) if eager else (STEP, 2 * STEP)
        return min(max(t - max(self._stirred_at, self.hands.stirred_at) - least, least), most)

    def _shift(self, change: Floats) -> None:
        """The camera was bumped, and all that is remembered of the picture goes along."""
        self.drift = change @ self.drift
        for pictured in (self._scene, self.cards, self.diamond, self.hands):
            pictured.shift(change)
        self._spotter.awaited, self._surveyed_at = [], -math.inf

    @property
    def _young(self) -> bool:
        """One frame can hide a card that the next ones show, so a new view is searched twice."""
        return self._scene.picture.t - self._began_at < _SETTLED

    def _survey_due(self, chores: bool) -> bool:
        """Where cards have come, one may have been missed. Until one is known, they may be of any size."""
        surveyed_at, stirred_at = self._surveyed_at, self._scene.attention.stirred_at
        waited = (self._scene.picture.t - surveyed_at) / _BETWEEN_SURVEYS
        due = waited > _RARELY or (waited > 1 and any(t.born > surveyed_at for t in self._among_others()))
        return due or (chores and not self.cards.any_known and stirred_at >= surveyed_at)

    def _among_others(self) -> list[Track]:
        """Not on a pile."""
        cards = [track for track in self.cards.lying if track.may_play]
        return [t for t in cards if sum(t.shape.apart(other.shape) < _NEIGHBOURS for other in cards) > 1]

    def _hard_to_read(self) -> bool:
        """Where known cards took several readings, a new one may show only to a search."""
        return any(track.readings > 1 for track in self._among_others())

    def _look(self, chores: bool, survey: bool) -> None:
        """Hands first: most changes are only an arm, and then the finder has nothing to do."""
        scene, cards, spotter = self._scene, self.cards, self._spotter
        tracks, news = cards.tracks if survey else cards.disturbed(), self._news()
        self.hands.look(cards.lying, scene.blobs(news), self.diamond.found)
        astray = cards.check(tracks)
        if self._bumped():
            astray, survey = cards.check(cards.lying), True
        if self.uprooted or not scene.picture.usable:
            return
        spotter.forget_things(np.ones_like(news) if survey else news)
        places = [track.shape.outline() for track in astray]
        places += scene.blobs(news & (1 - grown(scene.arms.mask, 2)))
        if last := scene.blobs(overlooked := self._overlooked(), 1 / 3) if chores else []:
            spotter.read_changes(overlooked)
        if survey:
            settled = cards.any_known and not (self._young or self._hard_to_read())
            marked = spotter.look(None, next(self._zooms)) if settled else spotter.search()
            self._surveyed_at = scene.picture.t
        else:
            marked = spotter.look(places + last, next(self._zooms) if last else 1)
        spotter.read_again(astray)
        cards.conclude(astray, marked)

    def _news(self) -> Mask:
        """What has come to rest, and may be a card or a hand."""
        scene, picture = self._scene, self._scene.picture
        if not (
            picture.usable and picture.t - self._news_at > _BETWEEN_NEWS and scene.attention.unseen.any()
        ):
            return np.zeros_like(picture.moving)
        self._news_at, changed = picture.t, scene.changed
        return self._unexplained(changed & scene.attention.come_to_rest(picture, scene.arms.mask))

    def _overlooked(self) -> Mask:
        """What will soon be backdrop, and gets one last look. It may have been taken for an arm."""
        scene, moved_since, rest = self._scene, self._scene.attention.moved_since, _BETWEEN_CHORES / 2
        fidgeting = grown(moved_since(scene.picture.t - rest), 2)
        still: Mask = grown(moved_since(self._chores_at - rest), 5) & (1 - fidgeting) & scene.changed
        return self._unexplained(still & (1 - grown(scene.arms.mask & (1 - scene.arms.idle(fidgeting)), 2)))

    def _unexplained(self, changed: Mask) -> Mask:
        """Neither a known card, nor the table where one has left."""
        scene = self._scene
        rest: Mask = changed & (1 - self.cards.cover(State.THERE))
        if scene.blobs(rest) and not scene.picture.noisy:  # grain can hide a dark card from that comparison
            rest &= scene.bare.changes(scene.picture).mask | (1 - scene.bare.known)
        return rest

    def _bumped(self) -> bool:
        """Whether the cards show that the camera has moved, further than the landmarks could follow."""
        lost = self.cards.upset()
        self.in_doubt = bool(lost)
        if not (lost and self._scene.picture.usable and (seen := self._spotter.elsewhere(lost))):
            return False
        back = placing([(t.seen.guess, t.shape.centre) for t in lost if t.seen.guess], seen, None)
        # What is remembered of the picture still serves after a bump, but not after a turn or another slant.
        self.uprooted = back is None or np.abs(back - np.eye(3))[:2, :2].max() > _BUMP
        if back is not None and not self.uprooted:
            self._shift(np.linalg.inv(back))
        return not self.uprooted

    def _learn(self) -> None:
        """A hand that the model missed must not become backdrop at once, so new things wait."""
        scene, picture, moved_since = self._scene, self._scene.picture, self._scene.attention.moved_since
        self._chores_at, there = picture.t, self.cards.cover(State.THERE) | self.diamond.cover(State.THERE)
        unsettled = scene.changed & moved_since(picture.t - _SETTLED) & (1 - there)
        ghosts = scene.arms.islands()
        # A card that has left would otherwise hide under its own ghost for good.
        hidden = self.cards.cover(State.HIDDEN) & (1 - grown(ghosts, 3)) | self.diamond.cover(State.HIDDEN)
        arms = grown(scene.arms.mask & (1 - ghosts), 3) & grown(moved_since(picture.t - _FURNITURE), 10)
        free = 1 - (grown(unsettled | picture.moving | scene.attention.unseen, 2) | arms | hidden)
        taken_up = there | grown(scene.arms.mask, 3) | scene.cover(self._spotter.awaited, 1.2)
        scene.learn(free, free & (1 - taken_up))

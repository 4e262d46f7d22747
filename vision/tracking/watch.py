"""Decides when and where the models look, for as long as the camera keeps one view."""

import math
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from models.arrays import Floats, Mask, Points, Window
from models.networks import threshold
from vision import finder
from vision.cards.looks import Looks
from vision.cards.reading import read_shapes, read_table
from vision.cards.recogniser import Recogniser
from vision.flatten import Shape
from vision.hands.arms import Arms
from vision.hands.reaches import Reaches
from vision.look import grown
from vision.observation import State
from vision.placing import misfit, placing
from vision.steady.picture import Steadied
from vision.steady.reference import Reference
from vision.steady.steadier import STEP
from vision.tracking.attention import Attention, blobs, windows
from vision.tracking.cards import Cards
from vision.tracking.diamond import DiamondWatch
from vision.tracking.evidence import Evidence
from vision.tracking.hands import CARD_IN_HANDS, PLAINLY_A_FINGER, Hands
from vision.tracking.spotting import Spotter
from vision.tracking.things import Middle
from vision.tracking.tracks import Track, footprint

_BETWEEN_SURVEYS = 4.0  # seconds between looks at the whole picture, for a card that was missed
_SURVEY_ZOOMS = (1.0, 0.75, 1.3)  # in turn, as `read_table` tries them
_BETWEEN_CHORES = 1.0  # seconds between updates of the backdrop, and between searches for what is lost
_SETTLED, _FURNITURE = 2.0, 20.0  # seconds of stillness that make a thing, and even an arm, backdrop
_BETWEEN_NEWS = 0.25  # seconds between looks at what has come to rest
_CARD_IN_FINDER = 38  # pixels; near the least that the model does well with
_SWEEPING = 0.01  # of the picture moves: an arm
_AMONG_THE_CARDS, _THE_MIDDLE = 1.5, 0.25  # in card sizes around each, and of the picture's shorter side
_MANY_ARMS = 3.0  # card areas in motion, which no single hand makes
_BUMP = 0.08  # of a card's size, and of a turn or a zoom
_LAST_CARDS = 40


class Watch:
    def __init__(self, picture: Steadied, recogniser: Recogniser, numbers: Iterator[int]) -> None:
        self.frame_shape = picture.frame.shape
        self.drift: Floats = np.eye(3)
        self.uprooted = False  # nothing lies where it did, so this view has ended
        self.in_doubt = False  # about that, so what has become of the cards is not told yet
        self._arms, self._bare, self._attention = Arms(picture), Reference(picture), Attention(picture)
        self._reaches = Reaches()
        self.cards, self.hands = Cards(recogniser, numbers, self._reaches), Hands(self._arms, self._reaches)
        self.diamond, self._spotter = DiamondWatch(self._reaches, self._bare), Spotter(self.cards)
        self._card_size = _CARD_IN_FINDER / finder.first_scale(picture.frame)  # in frame pixels
        self._awaited: list[Shape] = []  # found under a hand, and to be read when it has gone
        self._laid: deque[Track] = deque(maxlen=_LAST_CARDS)
        self._surveyed_at = self._looked_at = self._chores_at = self._news_at = -math.inf
        self._surveys, self._pointed_at, self._stirred_at = 0, -math.inf, picture.t

    def see(self, picture: Steadied) -> None:
        if picture.shift is not None:
            self._shift(picture.shift, picture)
        self._attention.note(picture)
        t, moving = picture.t, cv2.countNonZero(picture.moving)
        calm = picture.usable and moving < _SWEEPING * picture.moving.size
        self._stirred_at = self._stirred_at if calm and not picture.noisy else t
        chores = picture.usable and t - self._chores_at > _BETWEEN_CHORES
        if chores and calm and self._search_due():
            self._search(picture)
        elif t - self._looked_at >= STEP:
            self._look(picture, survey=calm and self._survey_due(t), chores=chores)
        else:
            self._find_hands(picture, np.zeros_like(picture.moving))
            return
        self._looked_at = t
        if self._arms.compared_at == t and picture.usable:
            self._follow_diamond(picture, chores)
        if chores:
            self._unmask_cards(picture)
            self._learn(picture)

    def step(self, t: float) -> float:
        """Until the next look. A quick tap must not fall between two, and a still table needs few."""
        diamond = self.diamond.found
        grabbed_at = diamond.since if diamond and diamond.state is State.TAKEN else -math.inf
        if t - max(self._pointed_at, grabbed_at) < _BETWEEN_CHORES:
            return 0.6 * STEP
        return STEP if t - self._stirred_at < _BETWEEN_CHORES else 2 * STEP

    def _shift(self, change: Floats, picture: Steadied) -> None:
        """The camera was bumped, and all that is remembered of the picture goes along."""
        self.drift = change @ self.drift
        for pictured in (self.cards, self._arms, self._bare):
            pictured.shift(change, picture)
        self.diamond.shift(change)
        self._reaches.forget()
        self.hands.seen, self._awaited, self._surveyed_at = (), [], -math.inf

    def _search_due(self) -> bool:
        known = any(track.seen.checked for track in self.cards.lying)
        return not known and self._attention.stirred_at >= self._surveyed_at

    def _survey_due(self, t: float) -> bool:
        all_zooms_tried = t - self._attention.stirred_at > _BETWEEN_SURVEYS * (len(_SURVEY_ZOOMS) + 0.5)
        return t - self._surveyed_at > _BETWEEN_SURVEYS * (10 if all_zooms_tried else 1)

    def _search(self, picture: Steadied) -> None:
        """Read the frame as a photo is read, at whatever size its cards are."""
        self._surveyed_at = picture.t
        found = read_table(picture.best, self.cards.recogniser)
        shapes = [seen.shape for seen in found]
        self._suit(
            picture, [seen.shape for seen in found if seen.sure] or (shapes if len(shapes) > 2 else [])
        )
        self._compare(picture)
        self._arms.look(picture, [None], CARD_IN_HANDS / self._card_size)
        evidence = self._evidence(picture)
        self._awaited = [shape for shape in shapes if not evidence.clear_at(shape)]
        self.cards.explain(self.cards.check(self.cards.lying, evidence), replace(evidence, read=found))

    def _suit(self, picture: Steadied, shapes: list[Shape]) -> None:
        if shapes:
            largest_scale = finder.LARGEST_ZOOM * finder.first_scale(picture.frame)
            typical = float(np.median([shape.size for shape in shapes]))
            self._card_size = max(typical, _CARD_IN_FINDER / largest_scale)

    def _suit_sure_cards(self, picture: Steadied) -> None:
        self._suit(picture, [track.shape for track in self.cards.lying if track.seen.sure])

    def _compare(self, picture: Steadied) -> None:
        if self._arms.compared_at != picture.t or picture.first:
            self._arms.compare(picture, self._attention.unseen)
            self._reaches.note(picture, self._arms.changed | picture.moving, self._card_size)

    def _look(self, picture: Steadied, survey: bool, chores: bool) -> None:
        """Hands first: most changes are only an arm, and then the finder has nothing to do."""
        tracks = [track for track in self.cards.lying if survey or self._worth_a_look(track)]
        stirred = self._attention.unseen.copy()
        if tracks or chores or self.diamond.wants_look(picture, stirred):
            self._compare(picture)
        news = self._news(picture)
        tracks = [track for track in tracks if survey or not self._as_it_was(track)]
        self._find_hands(picture, news)
        astray = self.cards.check(tracks, self._evidence(picture))
        if self._bumped(picture):
            self._arms.compare(picture, stirred)
            astray, survey = self.cards.check(self.cards.lying, self._evidence(picture)), True
        if self.uprooted or not picture.usable:
            return
        self.cards.recall(picture, stirred)
        self.cards.arrivals.forget_things(picture, news)
        if survey:
            evidence = self._survey(picture)
        else:
            places = [track.shape.outline() for track in astray if not self._fingered(track)]
            places += self._no_longer_awaited(picture)
            places += blobs(news & (1 - grown(self._arms.mask, 2)), picture, self._card_size**2)
            scale = _CARD_IN_FINDER / self._card_size
            evidence = self._find_cards(picture, windows(places, scale, self.frame_shape), scale)
        self.cards.explain(astray, self._spotter.with_unmarked(evidence, news, self._card_size))
        if evidence.shapes:  # until now, the size may have been that of the dots in a cloth
            self._suit_sure_cards(picture)
        # A card that was disturbed before it counted has no track any more, so its place must be awaited.
        self._awaited += [
            track.shape for track in tracks if not track.confirmed and track.state is State.HIDDEN
        ]

    def _news(self, picture: Steadied) -> Mask:
        """What has come to rest, and is unlike the backdrop."""
        if not (self._attention.waiting and picture.usable and picture.t - self._news_at > _BETWEEN_NEWS):
            return np.zeros_like(picture.moving)
        self._compare(picture)
        self._news_at, resting = picture.t, self._attention.come_to_rest(picture, self._arms.mask)
        news: Mask = resting & self._arms.changed & (1 - self.cards.cover(picture, [State.THERE]))
        return news

    def _worth_a_look(self, track: Track) -> bool:
        return track.undecided or self._attention.changed(track.footprint)

    def _as_it_was(self, track: Track) -> bool:
        there = track.state is State.THERE and track.confirmed
        return there and not track.footprint.count(self._arms.changed)

    def _find_hands(self, picture: Steadied, news: Mask) -> None:
        """Wherever something moves among the cards or in the middle, and at whatever has come to rest."""
        playing, area = [track.shape for track in self.cards.lying if track.may_play], self._card_size**2
        stirring: Mask = (
            self._zone(picture, playing) & picture.moving if picture.moving.any() else picture.moving
        )
        if stirring.any():
            self._compare(picture)
            stirring, self._stirred_at = stirring & self._arms.changed, picture.t
        diamond = self.diamond.found
        untouched = diamond is not None and diamond.state is State.THERE
        throng = untouched and cv2.countNonZero(stirring) > _MANY_ARMS * area * picture.scale**2
        places = ([] if throng else blobs(stirring, picture, area / 3)) + blobs(news, picture, area)
        self.hands.look(picture, places, playing, self._card_size)
        fingers = [hand.tip for hand in self.hands.seen if hand.pointing > PLAINLY_A_FINGER]
        if (
            any(shape.reach(tip) < 2 * _AMONG_THE_CARDS for tip in fingers for shape in playing)
            and stirring.any()
        ):
            self._pointed_at = picture.t

    def _zone(self, picture: Steadied, playing: list[Shape]) -> Mask:
        zone = np.zeros_like(picture.moving)
        height, width = zone.shape
        cv2.circle(zone, (width // 2, height // 2), round(_THE_MIDDLE * min(zone.shape)), (1,), -1)
        for shape in playing:
            x, y = np.rint(shape.centre * picture.scale).astype(int).tolist()
            cv2.circle(zone, (x, y), round(_AMONG_THE_CARDS / 2 * shape.size * picture.scale), (1,), -1)
        return zone

    def _fingered(self, track: Track) -> bool:
        return track.partly_shows and track.surroundings.count(self._arms.mask) > 0

    def _no_longer_awaited(self, picture: Steadied) -> list[Points]:
        free = [shape for shape in self._awaited if self._evidence(picture).clear_at(shape)]
        self._awaited = [shape for shape in self._awaited if shape not in free]
        return [shape.outline() for shape in free]

    def _survey(self, picture: Steadied) -> Evidence:
        self._surveyed_at, self._surveys, self._awaited = picture.t, self._surveys + 1, []
        self._suit_sure_cards(picture)
        self.cards.arrivals.forget_things(picture, np.ones_like(picture.moving))
        scale = _SURVEY_ZOOMS[self._surveys % len(_SURVEY_ZOOMS)] * _CARD_IN_FINDER / self._card_size
        return self._find_cards(picture, [None], scale)

    def _find_cards(self, picture: Steadied, parts: Sequence[Window | None], scale: float) -> Evidence:
        evidence = self._spotter.marked(self._evidence(picture), parts, scale)
        self._awaited += [shape for shape in evidence.shapes if not evidence.clear_at(shape)]
        return evidence

    def _evidence(self, picture: Steadied) -> Evidence:
        arms, cores = self._arms, np.zeros_like(picture.moving)
        return Evidence(picture, arms.mask, arms.changed, self._bare, arms.gains, cores)

    def _bumped(self, picture: Steadied) -> bool:
        """Most cards stopped showing in one moment. If they lie elsewhere now, the camera has moved."""
        known = [track for track in self.cards.recent if track.seen.checked and track.confirmed]
        gone = (track for track in known if track.state is not State.THERE and not track.partly_shows)
        moments = Counter(track.hidden_at for track in gone if picture.t - track.hidden_at < _BETWEEN_CHORES)
        moment, upset = moments.most_common(1)[0] if moments else (0.0, 0)
        old = [
            track for track in known if track.born < moment and (track.state.lying or track.since >= moment)
        ]
        self.in_doubt = upset >= max(2, 0.6 * len(old))
        if not (self.in_doubt and picture.usable):
            return False
        recogniser = self.cards.recogniser
        looks = Looks(picture.frame, recogniser.square)
        marked = looks.at(looks.best_scale()).shapes
        fresh = [shape for shape in marked if all(shape.apart(track.shape) > 0.15 for track in old)]
        read = read_shapes(picture.best, fresh, recogniser) if len(fresh) > len(old) - upset else []
        faces = {
            track.seen.guess for track in old
        }  # a flip hides the piles at once too, but lays other faces
        seen = [
            (card.guess, card.shape) for card in read if card.guess and card.guess in faces and card.checked
        ]
        if len(seen) < (2 if upset == len(old) else max(2, upset / 2)):
            return False
        lay = [(track.seen.guess, track.shape.centre) for track in old if track.seen.guess]
        back = placing(lay, seen, None)
        # What is remembered of the picture still serves after a bump, but not after a turn or another slant.
        self.uprooted = (
            back is None or misfit(lay, seen, back) > _BUMP or np.abs(back - np.eye(3))[:2, :2].max() > _BUMP
        )
        if back is not None and not self.uprooted:
            self._shift(np.linalg.inv(back), picture)
        return not self.uprooted

    def _follow_diamond(self, picture: Steadied, search: bool) -> None:
        """It is looked for where most cards were laid."""
        self._laid += [t for t in self.cards.lying if t.may_play and t.seen.sure and t not in self._laid]
        at = self.diamond.clicked
        if at is None and len(self._laid) < 2:
            return
        at = np.median([track.shape.centre for track in self._laid], axis=0) if at is None else at
        recent = (t for t in self.cards.recent if t.state.lying or picture.t - t.since < _BETWEEN_SURVEYS)
        shapes = [track.shape for track in recent if track.confirmed and not self._may_be_diamond(track)]
        middle = Middle(picture, self._arms.backdrop, self._arms.changed, shapes, self._card_size, at)
        if decided := self.diamond.see(middle, search):
            place = np.zeros_like(picture.moving)
            decided.footprint(picture, 1.5).fill(place, 1)
            place &= 1 - middle.arms
            self._teach(picture, place, place & (1 - middle.cards) * (not self.diamond.lying))

    def _may_be_diamond(self, track: Track) -> bool:
        """The finder may take it for a small card, or for a symbol on a square of the cloth."""
        if track.seen.sure:
            return False
        in_its_place = self.diamond.found is not None and track.shape.reach(self.diamond.found.at) < 0.7
        return in_its_place or (not track.seen.guess and track.shape.size < 0.9 * self._card_size)

    def _unmask_cards(self, picture: Steadied) -> None:
        """A row of new cards can pass for an arm. But it lies still, and the finder sees each card."""
        still = self._arms.idle(picture.moving)
        scale = _CARD_IN_FINDER / self._card_size
        for window in windows(blobs(still, picture, self._card_size**2), scale, self.frame_shape):
            marks = finder.mark(picture.frame, scale, self.cards.recogniser.square, window)
            for shape, strength in marks.cards():
                if strength > threshold("clear_outline") and footprint(picture, shape, 1).share(still) > 0.5:
                    footprint(picture, shape, 1.4).fill(self._arms.mask, 0)
                    self._awaited.append(shape)

    def _learn(self, picture: Steadied) -> None:
        """A hand that the model missed must not become backdrop at once, so new things wait."""
        self._chores_at, moved_since = picture.t, self._attention.moved_since
        there, hidden = (self.cards.cover(picture, [state]) for state in (State.THERE, State.HIDDEN))
        unsettled = self._arms.changed & moved_since(picture.t - _SETTLED) & (1 - there)
        ghosts = self._arms.islands()
        hidden &= 1 - grown(ghosts, 3)  # or a card that has left would hide under its own ghost for good
        if (diamond := self.diamond.found) and (thing := self.diamond.thing) and self.diamond.lying:
            thing.footprint(picture, 1.3).fill(hidden if diamond.state is State.HIDDEN else there, 1)
        arms = grown(self._arms.mask & (1 - ghosts), 3) & grown(moved_since(picture.t - _FURNITURE), 10)
        free = 1 - (grown(unsettled | picture.moving | self._attention.unseen, 2) | arms | hidden)
        taken_up = there | grown(self._arms.mask, 3)
        for shape in self._awaited:
            footprint(picture, shape, 1.2).fill(taken_up, 1)
        self._teach(picture, free, free & (1 - taken_up))

    def _teach(self, picture: Steadied, without_arms: Mask, bare: Mask) -> None:
        self._bare.learn(picture, bare, self._arms.gains)
        self._arms.learn(picture, without_arms)

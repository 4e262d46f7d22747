"""Follows the cards on a table through hands, lamps and bumps, reading only what changed."""

import math
from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from models.arrays import Box, Floats, Image, Mask, Points
from vision import finder, hands
from vision.cards.reading import SeenCard, is_card, read_shapes, read_table
from vision.cards.recogniser import Recogniser
from vision.cards.search import usual_size
from vision.cards.snap import snap
from vision.flatten import CloseUp, Shape
from vision.motion import Footprint, Motion
from vision.tracking.bump import find_bump
from vision.tracking.tracks import Sight, Track, patch_of, spoilt

_BETWEEN_LOOKS = 0.125  # seconds
_WHILE_SWEEPING = 0.45  # little can be read while an arm sweeps across
_BETWEEN_SURVEYS = 1.5
_WEAKEST = 0.7  # the least strength of a shape that starts a track
_SAME_PLACE = 0.35  # card sizes
_CARD_IN_FINDER = 36  # pixels; near the least that the finder does well with, to save time
_THING_STAYS = 3.0  # seconds before something that was no card is read again
_REMEMBERED = 45.0  # seconds that a gone card can come back as itself


class Tracker:
    def __init__(self, recogniser: Recogniser) -> None:
        self.recogniser = recogniser
        self.tracks: list[Track] = []  # also those that are gone, for a while
        self.pointers: list[hands.Pointer] = []
        self.bump: Floats | None = None  # how frame coordinates changed with the last frame
        self.current_at = -math.inf  # the last time that the tracks were known to be up to date
        self._looked_at = -math.inf
        self._motion: Motion | None = None
        self._shape: tuple[int, ...] = ()
        self._arms: Mask = np.zeros((1, 1), np.uint8)
        self._tips: list[Points] = []
        self._things: list[tuple[float, Shape]] = []
        self._footprints: WeakKeyDictionary[Shape, Footprint] = WeakKeyDictionary()
        self._scale = 0.0
        self._searched_at = self._surveyed_at = self._stirred_at = -math.inf
        self._unfinished = True  # look again although nothing changes

    def use(self, recogniser: Recogniser) -> None:
        """Name all cards anew, after the deck has learnt something."""
        self.recogniser = recogniser
        for track in self.tracks:
            track.rename(recogniser)

    def forget(self, track: Track) -> None:
        self.tracks = [other for other in self.tracks if other is not track]

    def merge(self, old: Track, new: Track) -> None:
        """`new` is the card `old`, moved."""
        old.seen, old.patch, old.close_up = new.seen, new.patch, new.close_up
        old.readings = [*old.readings[-2:], *new.readings[-2:]]
        old.rename(self.recogniser)
        old.set_sight(new.sight, new.since)
        self.forget(new)
        if old not in self.tracks:
            self.tracks.append(old)

    def busy(self, outline: Callable[[], Points]) -> bool:
        """Whether an arm is over a part of the picture, moving or not. `outline` is called only if needed."""
        if self._motion is None:
            return True
        if not self._motion.stirring and not self._arms.any():
            return False
        return self._motion.footprint(outline()).share(self._arms | self._motion.moving) > 0.01

    def see(self, t: float, frame: Image) -> None:
        self.bump = None
        if self._motion is None or frame.shape != self._shape:
            self._start(frame)
        assert self._motion is not None
        self._motion.see(t, frame)
        if self._motion.stirring:
            self._stirred_at = t
        wait = _BETWEEN_LOOKS if self._motion.differs or t - self._stirred_at < 0.7 else 0.5
        if self._motion.sweeping:
            card_px = _CARD_IN_FINDER / self._scale
            early = t - self._looked_at >= _WHILE_SWEEPING / 2 and self._motion.left_behind(card_px)
            wait = 0 if early else _WHILE_SWEEPING
        if (self._motion.differs or self._unfinished) and t - self._looked_at >= wait:
            self._look(t, frame, self._motion)
        if not self._motion.differs:
            self.current_at = t
        self.pointers = hands.follow_fingers(self.pointers, t, self._tips, self._lying())

    def _start(self, frame: Image) -> None:
        if self._shape:
            self._shift(np.diag([frame.shape[1] / self._shape[1], frame.shape[0] / self._shape[0], 1]))
        self._motion, self._shape, self._scale = Motion(frame), frame.shape, finder.first_scale(frame)
        self._arms = np.zeros_like(self._motion.moving)
        self._looked_at = self._searched_at = -math.inf

    def _shift(self, change: Floats) -> None:
        self.bump = change if self.bump is None else change @ self.bump
        for track in self.tracks:
            track.seen = replace(track.seen, shape=track.shape.moved(change))

    def _choose_scale(self, t: float, frame: Image, motion: Motion) -> None:
        sizes = [track.shape.size for track in self._lying() if track.seen.sure]
        if not sizes and not motion.sweeping and t - self._searched_at > 2:
            self._searched_at = t
            seen = read_table(frame, self.recogniser)
            sizes = [card.shape.size for card in seen if card.sure or len(seen) > 2]
        if sizes and not 0.85 < np.median(sizes) * self._scale / _CARD_IN_FINDER < 1.2:
            self._scale = min(_CARD_IN_FINDER / float(np.median(sizes)), 2 * finder.first_scale(frame))

    def _worth_marking(self, t: float, motion: Motion, changed: Mask, unseen: list[Shape]) -> Box | None:
        """The part of the picture around whatever changed. Now and then all, for a card that was missed."""
        if not motion.stirring and t - self._surveyed_at > _BETWEEN_SURVEYS:
            self._surveyed_at = t
            return None
        x, y, width, height = cv2.boundingRect(changed)
        corners = [np.array([[x, y], [x + width, y + height]]) / motion.scale] if width else []
        points = np.concatenate([np.empty((0, 2)), *corners, *(shape.outline() for shape in unseen)])
        if not len(points):
            return (0, 0, 0, 0)
        margin, size = 0.9 * _CARD_IN_FINDER / self._scale, self._shape[1::-1]
        (left, top), (right, bottom) = (
            (points.min(axis=0) - margin) / size,
            (points.max(axis=0) + margin) / size,
        )
        return left, top, right, bottom

    def _look(self, t: float, frame: Image, motion: Motion) -> None:
        self._looked_at = t
        motion.looked()
        changed, everywhere = motion.changed()
        self.tracks = [k for k in self.tracks if k.sight is not Sight.GONE or t - k.since < _REMEMBERED]
        unchanged = {track for track in self.tracks if self._unchanged(track, frame, changed)}
        lying = self._lying()
        unseen = [track.shape for track in lying if track not in unchanged]
        self._choose_scale(t, frame, motion)
        within = self._worth_marking(t, motion, changed, unseen) if lying else None
        marks = finder.mark(frame, self._scale, self.recogniser.square, within)
        size = motion.moving.shape[::-1]
        marked: Mask = cv2.resize(marks.arms.view(np.uint8), size, interpolation=cv2.INTER_NEAREST)
        upset = sum(self._footprint(shape).share(marked) < 0.1 for shape in unseen)
        if upset >= max(2, 0.6 * len(lying)) and not motion.shaking:
            bump = find_bump(lying, read_shapes(frame, marks.shapes, self.recogniser))
            if bump is not None:
                self._shift(bump)
                unchanged, everywhere = set(), True

        if everywhere:
            self._arms = np.ones_like(marked) if motion.shaking else marked
        else:
            self._arms = hands.arm_map(motion, changed, marked, unseen)
        motion.settle(self._arms)
        self._unfinished = motion.stirring or bool(self._arms.any() and not (self._arms & marked).any())
        known = [k.shape.centre for k in lying if k in unchanged and k.calm_readings >= _readings_wanted(k)]
        self._follow(t, frame, motion, dict(marks.cards(known)), marked, unchanged)
        self._tips = []
        if lying and not motion.sweeping and self._arms.any():
            marked_tips = [tip * motion.scale for tip in marks.fingertips]
            tips = hands.fingertips(
                self._arms, motion.shadows(), marked_tips, lying[0].shape.size * motion.scale
            )
            self._tips = [(tip + 0.5) / motion.scale for tip in tips]

    def _lying(self) -> list[Track]:
        return [track for track in self.tracks if track.sight is not Sight.GONE]

    def _footprint(self, shape: Shape) -> Footprint:
        assert self._motion is not None
        if shape not in self._footprints:
            self._footprints[shape] = self._motion.footprint(shape.outline(0.9))
        return self._footprints[shape]

    def _touched(self, shape: Shape) -> float:
        """How much of a card lies under an arm or in motion."""
        assert self._motion is not None
        footprint = self._footprint(shape)
        return max(footprint.share(self._arms), footprint.share(self._motion.moving))

    def _unchanged(self, track: Track, frame: Image, changed: Mask) -> bool:
        known = track.sight is not Sight.HIDDEN and not track.disputed
        if known and self._footprint(track.shape).share(changed) < 0.03:
            return track.sight is Sight.VISIBLE
        return track.lies_still(patch_of(frame, track.shape))

    def _follow(
        self,
        t: float,
        frame: Image,
        motion: Motion,
        shapes: dict[Shape, float],
        marked: Mask,
        unchanged: set[Track],
    ) -> None:
        def clear(shape: Shape) -> bool:
            footprint = self._footprint(shape)
            return footprint.share(marked) < 0.08 and footprint.share(motion.moving) < 0.04

        free = list(shapes)
        to_read: list[tuple[Track | None, Shape]] = []
        for track in sorted(self.tracks, key=lambda k: (k.sight is Sight.GONE, k not in unchanged)):
            if track.sight is Sight.GONE and (track not in unchanged or self._occupied(track.shape)):
                continue
            found = _take_nearest(free, track.shape)
            if track in unchanged:
                track.set_sight(Sight.VISIBLE, t)
                if track.calm_readings < _readings_wanted(track) and not self._touched(track.shape):
                    to_read.append((track, found or track.shape))
                    self._unfinished = True
            elif found and clear(found):
                track.calm_readings = 0
                to_read.append((track, found))
            elif found or self._touched(track.shape) > 0.12:
                track.set_sight(Sight.HIDDEN, t)
            elif track.still_there(frame):  # the finder lost it in new light
                to_read.append((track, track.shape))
            else:
                track.set_sight(Sight.GONE, t)
        to_read += [
            (None, shape)
            for shape in free
            if shapes[shape] > _WEAKEST
            and not self._occupied(shape)
            and self._promising(t, shape)
            and clear(shape)
        ]

        snapped = [snap(frame, shape, shapes[shape]) if shape in shapes else shape for _, shape in to_read]
        readings = read_shapes(frame, snapped, self.recogniser)
        for (known, shape), seen in zip(to_read, readings, strict=True):
            if known:
                self._reread(t, frame, known, seen)
            elif self._credible(seen):
                self._add(t, frame, seen)
            elif not self._touched(shape):
                self._things.append((t, shape))

    def _promising(self, t: float, shape: Shape) -> bool:
        """Whether a shape is worth reading: not the diamond or a mug that was read a moment ago."""
        self._things = [(at, thing) for at, thing in self._things if t - at < _THING_STAYS]
        return not any(
            math.dist(thing.centre, shape.centre) < 0.08 * shape.size
            and abs(thing.size / shape.size - 1) < 0.08
            for _, thing in self._things
        )

    def _credible(self, seen: SeenCard) -> bool:
        sure = [track.shape for track in self.tracks if track.seen.sure]
        if not is_card(seen.features) or not usual_size(seen.shape, sure, seen.guess is not None):
            return False
        return seen.sure or self._touched(seen.shape) < 0.02

    def _occupied(self, shape: Shape) -> bool:
        return any(
            track.sight is not Sight.GONE
            and math.dist(track.shape.centre, shape.centre) < 0.5 * shape.sides[1]
            for track in self.tracks
        )

    def _add(self, t: float, frame: Image, seen: SeenCard) -> None:
        calm = self._touched(seen.shape) < 0.02
        pictures = patch_of(frame, seen.shape), CloseUp.of(frame, seen.shape)
        self.tracks.append(Track(seen, *pictures, t, since=t, readings=[seen.features], calm_readings=calm))
        self._unfinished = True

    def _reread(self, t: float, frame: Image, track: Track, seen: SeenCard) -> None:
        calm = self._touched(seen.shape) < 0.02
        track.calm_readings += calm
        readable = is_card(seen.features) and (
            spoilt(track.seen) or (not spoilt(seen) and (calm or seen.sure))
        )
        other = track.contradicted_by(seen) if is_card(seen.features) else calm
        if other and not track.still_there(frame):
            if track.disputed and calm:
                track.set_sight(Sight.GONE, t)
            track.disputed = self._unfinished = True
        elif readable:
            track.add(seen, frame, self.recogniser)
            track.set_sight(Sight.VISIBLE, t)
            track.disputed = False
        else:
            track.set_sight(Sight.HIDDEN, t)


def _readings_wanted(track: Track) -> int:
    return 1 if track.beyond_doubt else 4


def _take_nearest(shapes: list[Shape], to: Shape) -> Shape | None:
    apart = [math.dist(shape.centre, to.centre) for shape in shapes]
    if not apart or min(apart) > _SAME_PLACE * to.size:
        return None
    nearest = shapes[apart.index(min(apart))]
    if not 0.7 < nearest.size / to.size < 1.4:
        return None
    shapes.remove(nearest)
    return nearest

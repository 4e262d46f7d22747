"""Decides, for each card on its own evidence, whether it is there, hidden or gone."""

import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from models.arrays import Floats, Mask
from models.networks import Features, threshold
from vision.cards.reading import Doubt, SeenCard, is_card, read_closely, read_shapes
from vision.cards.recogniser import Recogniser
from vision.cards.search import usual_size
from vision.cards.snap import snap
from vision.flatten import Shape
from vision.footprint import Footprint
from vision.look import grown
from vision.steady.picture import Steadied
from vision.tracking.bare import BareTable
from vision.tracking.table import State, TableCard
from vision.tracking.tracks import Track, footprint

_SAME_PLACE, _NUDGE = 0.45, 0.9  # card widths between two centres
_TOUCHED, _STIRRED = 0.03, 0.04  # shares of a card under an arm, and in motion
SWEPT = 0.2  # of a card moves: an arm is passing over it, and it cannot match its picture
_AS_LARGE = 0.88  # two outlines of one card differ less in size than this
_DECK_IN_USE = 3  # sure cards show that the taught deck is the one on the table
_GLIMPSE_LASTS = 1.0  # seconds in which a clear reading counts as the second sight of a poor one
_JUST_BEFORE = 0.6  # seconds by which an arm may have been seen before the card last was
_PROBATION = 0.6  # seconds that a doubtful card must lie there to count
_READING_WAVERS = 0.02  # in likeness, between two readings of one clear card
_GIVEN_UP = 4.0  # seconds for which a place may show neither its card, nor an arm, nor the table
_REMEMBERED = 45.0  # seconds in which a card that left can come back as itself
_NO_CARD_AFTER_ALL = 3  # readings in a row that find nothing
_MOST_READINGS = 4  # second readings in one look, so that no frame takes long


@dataclass(frozen=True, eq=False)
class Evidence:
    """What one look gave. The masks have the size of the small picture."""

    picture: Steadied
    arms: Mask
    changed: Mask  # unlike the backdrop; an arm that the model missed is here too
    bare: BareTable
    cores: Mask  # the middles of anything that looks like a card, where the finder looked
    shapes: dict[Shape, float] = field(default_factory=dict)  # with their strengths
    read: Sequence[SeenCard] = ()  # cards that were read already

    def clear(self, place: Footprint, surroundings: Footprint) -> bool:
        """An arm comes from outside the card; what is marked only on it is part of its picture."""
        on_it = place.count(self.arms)
        arm = on_it > _TOUCHED * place.area and surroundings.count(self.arms) > 1.2 * on_it
        return not arm and place.share(self.picture.moving) < _STIRRED

    def clear_at(self, shape: Shape) -> bool:
        return self.clear(footprint(self.picture, shape, 0.9), footprint(self.picture, shape, 1.6))


class Cards:
    def __init__(self, recogniser: Recogniser) -> None:
        self.recogniser = recogniser
        self.drift: Floats = np.eye(3)
        self._tracks: list[Track] = []
        self._numbers = itertools.count()
        self._glimpses: list[tuple[float, Shape]] = []  # when and where new cards were first found
        self._things: list[Shape] = []  # read since the last survey, and no cards

    @property
    def lying(self) -> list[Track]:
        return [track for track in self._tracks if track.state.lying]

    def frozen(self) -> tuple[TableCard, ...]:
        return tuple(track.frozen() for track in self._tracks if track.confirmed)

    def cover(self, picture: Steadied, states: Collection[State]) -> Mask:
        """Where the cards in these states lie, with their edges and shadows."""
        mask = np.zeros_like(picture.moving)
        for track in self._tracks:
            if track.state in states:
                track.footprint.fill(mask, 1)
        return grown(mask, 3)

    def use(self, recogniser: Recogniser) -> None:
        self.recogniser = recogniser
        for track in self._tracks:
            track.rename(recogniser)

    def shift(self, change: Floats, picture: Steadied) -> None:
        self.drift = change @ self.drift
        size = picture.exposures[0].raw.shape[1::-1]
        for track in self._tracks:
            track.shift(change, picture)
            if track.state.lying and not ((track.shape.centre > 0) & (track.shape.centre < size)).all():
                track.enter(State.MISSING, picture.t)

    def check(self, tracks: Sequence[Track], evidence: Evidence) -> list[Track]:
        """Compare these cards with their own pictures. Gives those that fail with nothing over them."""
        picture, astray = evidence.picture, []
        for track in tracks:
            _note_handling(track, evidence)
            if not picture.usable or self._still_there(track, evidence):
                continue
            if evidence.clear(track.footprint, track.surroundings):
                astray += [] if self._table_shows(track, evidence) else [track]
            else:
                track.unexplained_since = None
        return astray

    def explain(self, astray: Sequence[Track], evidence: Evidence) -> None:
        """Take in what the finder found, and decide what became of the cards that are `astray`."""
        for seen in self._read_new(evidence):
            self._admit(seen, evidence.picture)
        for track in astray:
            self._look_closely(track, evidence.picture)
        self._bury(evidence.picture.t)
        self._tracks = [track for track in self._tracks if not self._foreign_to_game(track.seen)]
        for track in astray:
            if track.state is State.HIDDEN:
                track.enter(self._fate(track, evidence), evidence.picture.t)
        self._read_again(evidence)
        self._tracks = [track for track in self._tracks if _worth_keeping(track, evidence.picture.t)]

    def is_new(self, shape: Shape) -> bool:
        known = [track.shape for track in self._tracks if track.state is State.THERE] + self._things
        return all(_apart(shape, old) > _SAME_PLACE for old in known)

    def forget_things(self, picture: Steadied, where: Mask) -> None:
        """A card may have been laid on one."""
        if where.any():
            self._things = [
                thing for thing in self._things if not footprint(picture, thing, 0.9).count(where)
            ]

    def _still_there(self, track: Track, evidence: Evidence) -> bool:
        covered = track.footprint.share(evidence.picture.moving) > SWEPT
        whole, track.partly_shows = (False, False) if covered else track.shows(evidence.picture)
        track.enter(State.THERE if whole else State.HIDDEN, evidence.picture.t)
        track.confirmed |= whole and evidence.picture.t - track.born > track.probation
        return whole

    def _fate(self, track: Track, evidence: Evidence) -> State:
        """Of a card whose place does not match its picture."""
        picture = evidence.picture
        if not track.partly_shows and self._like_the_table(track, evidence):
            return _how_it_left(track)
        if track.unexplained_since is None:
            track.unexplained_since = picture.t
        unexplained_for = 0 if track.partly_shows else picture.t - track.unexplained_since
        track.gone_before |= unexplained_for > _PROBATION
        return State.MISSING if unexplained_for > _GIVEN_UP else State.HIDDEN

    def _table_shows(self, track: Track, evidence: Evidence) -> bool:
        """Then the card has left, and the finder need not look for it."""
        gone = not track.partly_shows and evidence.bare.as_before(evidence.picture, track.footprint)
        if gone:
            track.enter(_how_it_left(track), evidence.picture.t)
        return gone

    def _like_the_table(self, track: Track, evidence: Evidence) -> bool:
        """For a place that was never seen bare."""
        if track.footprint.share(evidence.cores) > 0.25:
            return False
        taken_up = (
            self.cover(evidence.picture, [State.THERE, State.HIDDEN]) | evidence.arms | evidence.changed
        )
        return evidence.bare.as_around(evidence.picture, track.footprint, track.surroundings, 1 - taken_up)

    def _read_new(self, evidence: Evidence) -> list[SeenCard]:
        """The cards that lie clear and still, and that no track accounts for."""
        read = [seen for seen in evidence.read if self.is_new(seen.shape) and evidence.clear_at(seen.shape)]
        shapes = {shape: strength for shape, strength in evidence.shapes.items() if evidence.clear_at(shape)}
        if shapes:
            frame = evidence.picture.best
            for seen in read_shapes(frame, [snap(frame, s, v) for s, v in shapes.items()], self.recogniser):
                if self._credible(seen):
                    read.append(seen)
                elif not footprint(evidence.picture, seen.shape, 1.6).count(evidence.arms):
                    self._things.append(seen.shape)
        return sorted(read, key=lambda seen: -seen.likeness)

    def _credible(self, seen: SeenCard) -> bool:
        sure = [track.shape for track in self._tracks if track.seen.sure]
        if self._foreign_to_game(seen):
            return False
        return is_card(seen.features, clearly=seen.guess is None) and usual_size(
            seen.shape, sure, seen.guess is not None
        )

    def _foreign_to_game(self, seen: SeenCard) -> bool:
        """Among known cards an alien thing is no card. Otherwise it may be a face that was never taught."""
        spoilt = seen.doubt in (Doubt.GLARE, Doubt.COVERED)
        if seen.guess or seen.likeness > threshold("spoilt_alien_likeness" if spoilt else "alien_likeness"):
            return False
        known = sum(track.seen.sure for track in self._tracks)
        return self.recogniser.knows_every_kind and known >= _DECK_IN_USE

    def _admit(self, seen: SeenCard, picture: Steadied) -> None:
        """A known card that was nudged or put back, or else a new one."""
        near = sorted(
            self._tracks, key=lambda track: (not track.state.lying, _apart(seen.shape, track.shape))
        )
        under = [track for track in near if track.state.lying and _overlaps(track, seen)]
        if any(track.state is State.THERE and (track.seen.guess or not seen.guess) for track in under):
            return
        same = next((track for track in near if _has_moved_to(track, seen, picture)), None)
        if same:
            if not _something_on(same, seen):
                same.settle(picture, seen)
            return
        if under and not seen.sure:
            # Most likely the same card under a finger. Once the doubt has lasted, an unsure card takes it on.
            if not under[0].seen.sure and picture.t - (under[0].unexplained_since or picture.t) > _PROBATION:
                under[0].settle(picture, seen)
            return
        if any(_part_of(track, seen) for track in under):
            return  # the part of that card that a hand leaves free can read well, as another card
        # A card in a hand, or a thumb on a known one, can look like a new card for a moment.
        thumbed = Features(seen.features[None]).faults[0, 1] > threshold("cover_suspected")
        track = Track(
            next(self._numbers), picture, seen, _PROBATION if under or thumbed or not seen.sure else 0
        )
        self._glimpses = [(t, shape) for t, shape in self._glimpses if picture.t - t < _GLIMPSE_LASTS]
        lain = any(t < picture.t and _apart(shape, seen.shape) < _SAME_PLACE for t, shape in self._glimpses)
        self._glimpses.append((picture.t, seen.shape))
        track.confirmed = seen.sure and (picture.first or (lain and not track.probation))
        self._tracks.append(track)

    def _look_closely(self, track: Track, picture: Steadied) -> None:
        """At a place that stays unexplained, before its card is given up."""
        if track.state is State.HIDDEN and track.gone_before:
            track.readings += 1
            seen = read_closely(picture.best, track.shape, self.recogniser, track.readings)
            if seen and self._credible(seen):
                self._admit(seen, picture)

    def _bury(self, t: float) -> None:
        tops = [top for top in self._tracks if top.state is State.THERE and top.confirmed and top.seen.guess]
        for track in self.lying:
            if track.state is State.HIDDEN or not track.seen.guess:
                covered = any(
                    top.born > track.born
                    and _apart(top.shape, track.shape) < 1
                    and top.shape.reach(track.shape.centre) < 1
                    for top in tops
                )
                track.enter(State.BURIED if covered else track.state, t)

    def _read_again(self, evidence: Evidence) -> None:
        picture = evidence.picture
        due = [
            track
            for track in self._tracks
            if track.state is State.THERE
            and track.wants_reading(picture.t)
            and evidence.clear(track.footprint, track.surroundings)
        ]
        for track in sorted(due, key=lambda track: track.readings)[:_MOST_READINGS]:
            seen = read_closely(picture.best, track.shape, self.recogniser, track.readings)
            if seen and seen.sure and not track.confirmed and not track.seen.sure:
                self._tracks.remove(track)  # now that it has a name, it may prove to be a known card
                self._admit(seen, picture)
                continue
            track.read(picture, seen)
            if not track.seen.sure and (track.misses >= _NO_CARD_AFTER_ALL or not self._credible(track.seen)):
                track.enter(State.MISSING, picture.t)
                self._things.append(track.shape)


def _part_of(track: Track, seen: SeenCard) -> bool:
    smaller = seen.shape.size < _AS_LARGE * track.shape.size
    return track.seen.sure and smaller and seen.likeness < track.seen.likeness


def _how_it_left(track: Track) -> State:
    handled = track.handled_at > track.there_at - _JUST_BEFORE
    return State.TAKEN if handled and not track.gone_before else State.MISSING


def _note_handling(track: Track, evidence: Evidence) -> None:
    """An arm is at it, or something keeps moving beside it: a lone thumb looks like no arm."""
    picture, around = evidence.picture, track.surroundings
    beside = around.count(picture.moving) - track.footprint.count(picture.moving)
    stirred = picture.usable and picture.shift is None and beside > _STIRRED * around.area
    if around.share(evidence.arms) > _TOUCHED or (stirred and picture.t - track.stirred_at < _JUST_BEFORE):
        track.handled_at = picture.t
    if stirred:
        track.stirred_at = picture.t


def _overlaps(track: Track, seen: SeenCard) -> bool:
    """A thing without a name that lies within a card is a part of its picture."""
    within = (not track.seen.guess and seen.shape.reach(track.shape.centre) < 1) or (
        not seen.guess and track.shape.reach(seen.shape.centre) < 1
    )
    return within or _apart(seen.shape, track.shape) < _SAME_PLACE


def _something_on(track: Track, seen: SeenCard) -> bool:
    """It stays hidden until it reads as well as it did."""
    if track.seen.sure and not seen.sure:
        return True
    return (
        track.seen.sure
        and track.state.lying
        and track.partly_shows
        and seen.likeness < track.seen.likeness - _READING_WAVERS
    )


def _has_moved_to(track: Track, seen: SeenCard, picture: Steadied) -> bool:
    """A card that has left must match its own picture again, as its twin may be laid in the same place."""
    if track.state is State.THERE or _apart(seen.shape, track.shape) > _NUDGE:
        return False
    return track.could_be(seen) if track.state.lying else track.shows(picture)[0]


def _worth_keeping(track: Track, t: float) -> bool:
    if not track.confirmed:
        return track.state is State.THERE
    return track.state.lying or t - track.since < _REMEMBERED


def _apart(a: Shape, b: Shape) -> float:
    return math.dist(a.centre, b.centre) / max(a.sides[1], b.sides[1])

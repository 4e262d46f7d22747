"""Decides, for each card on its own evidence, whether it is there, hidden or gone."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from models.arrays import Floats, Mask
from vision.cards.reading import read_closely
from vision.cards.recogniser import Recogniser
from vision.hands.reaches import Reaches
from vision.look import grown
from vision.observation import UNSEEN, State, TableCard
from vision.steady.picture import Steadied
from vision.tracking.arrivals import Arrivals
from vision.tracking.evidence import STIRRED, TOUCHED, Evidence
from vision.tracking.tracks import LIFTING, MISTAKEN, PROBATION, Track

_SWEPT = 0.2  # of a card moves: an arm is passing over it, and it cannot match its picture
_GIVEN_UP = 4.0  # seconds for which a place may show neither its card, nor an arm, nor the table
_NO_CARD_AFTER_ALL = 3  # readings in a row that find nothing
_MOST_READINGS = 4  # second readings in one look, so that no frame takes long


class Cards:
    def __init__(self, recogniser: Recogniser, numbers: Iterator[int], reaches: Reaches) -> None:
        self._tracks: list[Track] = []
        self._frozen: tuple[TableCard, ...] = ()
        self.arrivals, self._reaches = Arrivals(self._tracks, recogniser, numbers), reaches

    @property
    def recogniser(self) -> Recogniser:
        return self.arrivals.recogniser

    @property
    def lying(self) -> list[Track]:
        return [track for track in self._tracks if track.state.lying]

    @property
    def recent(self) -> Sequence[Track]:
        """With those that have just left."""
        return self._tracks

    def frozen(self) -> tuple[TableCard, ...]:
        """The same object until something changes."""
        now = tuple(track.frozen() for track in self._tracks if track.confirmed)
        self._frozen = self._frozen if now == self._frozen else now
        return self._frozen

    def cover(self, picture: Steadied, states: Collection[State], margin: int = 3) -> Mask:
        """Where the cards in these states lie, with a margin for their edges and shadows."""
        mask = np.zeros_like(picture.moving)
        for track in self._tracks:
            if track.state in states:
                track.footprint.fill(mask, 1)
        return grown(mask, margin)

    def use(self, recogniser: Recogniser) -> None:
        self.arrivals.recogniser = recogniser
        for track in self._tracks:
            track.rename(recogniser)

    def shift(self, change: Floats, picture: Steadied) -> None:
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
            elif not (evidence.only_a_pattern(track) and self._table_shows(track, evidence)):
                track.unexplained_since = None
        return astray

    def recall(self, picture: Steadied, stirred: Mask) -> None:
        """A dark sleeve can pass for the bare table. Then the card shows again, just as it lay."""
        for track in self._tracks:
            just_left = track.state in (State.TAKEN, State.MISSING)
            if just_left and track.seen.sure and (picture.noisy or track.footprint.count(stirred)):
                free = all(other.shape.reach(track.shape.centre) > 1 for other in self.lying)
                if free and track.shows(picture)[0]:
                    track.enter(State.THERE, picture.t)

    def explain(self, astray: Sequence[Track], evidence: Evidence) -> None:
        """Take in what the finder found, and decide what became of the cards that are `astray`."""
        for seen in self.arrivals.read_new(evidence):
            self.arrivals.admit(seen, evidence.picture)
        for track in astray:
            self._look_closely(track, evidence.picture)
        self._bury(evidence.picture.t)
        self._tracks[:] = [track for track in self._tracks if not self.arrivals.no_card(track.seen)]
        for track in astray:
            if track.state is State.HIDDEN:
                self._decide(track, evidence)
        self._read_again(evidence)
        self._tracks[:] = [track for track in self._tracks if _worth_keeping(track, evidence.picture.t)]

    def _still_there(self, track: Track, evidence: Evidence) -> bool:
        covered = track.footprint.share(evidence.picture.moving) > _SWEPT
        whole, track.partly_shows = (False, False) if covered else track.shows(evidence.picture)
        track.enter(State.THERE if whole else State.HIDDEN, evidence.picture.t)
        track.confirmed |= whole and evidence.picture.t - track.born > track.probation
        return whole

    def _decide(self, track: Track, evidence: Evidence) -> None:
        """About a card whose place does not match its picture."""
        t = evidence.picture.t
        if track.unexplained_since is None:
            track.unexplained_since = t
        if track.partly_shows:
            if any(track.overlaps(other) and other.since > track.there_at for other in self._tracks):
                track.look_anew(evidence.picture)
        elif self._like_the_table(track, evidence):
            self._leaves(track, t)
        elif t - track.unexplained_since > _GIVEN_UP:
            track.enter(State.MISSING, t)
        else:
            track.gone_before |= t - track.unexplained_since > PROBATION

    def _table_shows(self, track: Track, evidence: Evidence) -> bool:
        """Then the card has left, and the finder need not look for it. In grain, that is too easily said."""
        picture = evidence.picture
        if track.partly_shows or picture.noisy:
            return False
        if gone := evidence.as_when_bare(track.footprint, self._uncovered(picture)):
            self._leaves(track, picture.t)
        return gone

    def _like_the_table(self, track: Track, evidence: Evidence) -> bool:
        """Where the finder has looked. The place may never have been seen bare."""
        picture, uncovered = evidence.picture, self._uncovered(evidence.picture)
        if track.footprint.share(evidence.cores & uncovered) > 0.25:
            return False
        if evidence.as_when_bare(track.footprint, uncovered):
            return True
        taken_up = self.cover(picture, [State.THERE, State.HIDDEN]) | evidence.arms | evidence.changed
        return evidence.as_around(track.footprint, track.surroundings, uncovered, 1 - taken_up)

    def _uncovered(self, picture: Steadied) -> Mask:
        """A neighbour may lie over a part of a card's place."""
        return 1 - self.cover(picture, [State.THERE], 2)

    def _leaves(self, track: Track, t: float) -> None:
        taken = track.handled_at > track.there_at - UNSEEN and not track.gone_before
        reached = self._reaches.at(track.shape.centre, max(track.there_at, t - LIFTING))[1] if taken else []
        track.arms = tuple(reached)
        track.enter(State.TAKEN if taken else State.MISSING, t)

    def _look_closely(self, track: Track, picture: Steadied) -> None:
        """At a place that stays unexplained, before its card is given up."""
        if track.state is State.HIDDEN and track.gone_before:
            track.readings += 1
            seen = read_closely(picture.best, track.shape, self.recogniser, track.readings)
            if seen and self.arrivals.credible(seen):
                self.arrivals.admit(seen, picture)

    def _bury(self, t: float) -> None:
        tops = [top for top in self._tracks if top.state is State.THERE and top.confirmed and top.seen.guess]
        for track in self.lying:
            if track.state is State.HIDDEN or not track.seen.guess:
                covered = any(
                    top.born > track.born
                    and top.shape.apart(track.shape) < 1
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
                self.arrivals.admit(seen, picture)
                continue
            track.read(picture, seen)
            if not track.seen.sure and (
                track.misses >= _NO_CARD_AFTER_ALL or not self.arrivals.credible(track.seen)
            ):
                track.enter(State.MISSING, picture.t)
                self.arrivals.dismiss(track.shape)


def _note_handling(track: Track, evidence: Evidence) -> None:
    """An arm is at it, or something keeps moving beside it: a lone thumb looks like no arm."""
    picture, around = evidence.picture, track.surroundings
    beside = around.count(picture.moving) - track.footprint.count(picture.moving)
    stirred = picture.usable and picture.shift is None and beside > STIRRED * around.area
    if around.share(evidence.arms) > TOUCHED or (stirred and picture.t - track.stirred_at < UNSEEN):
        track.handled_at = picture.t
    if stirred:
        track.stirred_at = picture.t


def _worth_keeping(track: Track, t: float) -> bool:
    if not track.confirmed:
        return track.state is State.THERE
    return track.state.lying or t - track.since < MISTAKEN

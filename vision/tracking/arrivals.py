"""Decides what a shape that the finder marks is: a known card that moved, a new card, or no card."""

from collections.abc import Iterator

from models.arrays import Mask
from models.networks import threshold
from vision.cards.reading import Doubt, SeenCard, is_card, read_shapes
from vision.cards.recogniser import Recogniser
from vision.cards.search import usual_size
from vision.cards.snap import snap
from vision.flatten import Shape
from vision.observation import State
from vision.steady.picture import Steadied
from vision.tracking.evidence import Evidence
from vision.tracking.tracks import ON_IT, PROBATION, SURROUNDINGS, Track, footprint

_SAME_PLACE, _NUDGE = 0.45, 0.9  # card widths between two centres
_AS_LARGE = 0.88  # two outlines of one card differ less in size than this
_DECK_IN_USE = 3  # sure cards show that the taught deck is the one on the table
_READING_WAVERS = 0.02  # in likeness, between two readings of one clear card


class Arrivals:
    def __init__(self, tracks: list[Track], recogniser: Recogniser, numbers: Iterator[int]) -> None:
        """New cards are added to `tracks`."""
        self.recogniser = recogniser
        self._tracks = tracks
        self._numbers = numbers
        self._glimpses: list[tuple[float, Shape]] = []  # when and where new cards were first found
        self._things: list[Shape] = []  # read since the last survey, and no cards

    def is_new(self, shape: Shape) -> bool:
        known = [track.shape for track in self._tracks if track.state is State.THERE] + self._things
        return all(shape.apart(old) > _SAME_PLACE for old in known)

    def unread_at(self, shape: Shape) -> Track | None:
        """The card there, if it is still in doubt. Its outline may be at fault."""
        doubtful = (track for track in self._tracks if track.state is State.THERE and not track.seen.checked)
        return next((t for t in doubtful if t.confirmed and shape.apart(t.shape) <= _SAME_PLACE), None)

    def dismiss(self, shape: Shape) -> None:
        """It is no card, and need not be read again."""
        self._things.append(shape)

    def forget_things(self, picture: Steadied, where: Mask) -> None:
        """A card may have been laid on one."""
        if where.any():
            self._things = [t for t in self._things if not footprint(picture, t, ON_IT).count(where)]

    def read_new(self, evidence: Evidence) -> list[SeenCard]:
        """The cards that lie clear and still, and that no track accounts for."""
        read = [seen for seen in evidence.read if self._is_news(seen) and evidence.clear_at(seen.shape)]
        shapes = {shape: strength for shape, strength in evidence.shapes.items() if evidence.clear_at(shape)}
        if shapes:
            frame = evidence.picture.best
            snapped = [snap(frame, shape, strength) for shape, strength in shapes.items()]
            for seen, strength in zip(
                read_shapes(frame, snapped, self.recogniser), shapes.values(), strict=True
            ):
                clear = strength > threshold("clear_outline")
                if self.credible(seen) and (seen.guess or clear or _familiar(seen)):
                    read.append(seen)
                elif not footprint(evidence.picture, seen.shape, SURROUNDINGS).count(evidence.arms):
                    self.dismiss(seen.shape)
        return sorted(read, key=lambda seen: -seen.likeness)

    def _is_news(self, seen: SeenCard) -> bool:
        return self.is_new(seen.shape) or (seen.sure and self.unread_at(seen.shape) is not None)

    def credible(self, seen: SeenCard) -> bool:
        card = seen.checked or is_card(seen.features, clearly=seen.guess is None)
        return card and not self._foreign_to_game(seen) and self._card_sized(seen)

    def no_card(self, seen: SeenCard) -> bool:
        """A motif in the cloth can pass for a card until the real ones come."""
        return seen.guess is None and (self._foreign_to_game(seen) or not self._card_sized(seen))

    def _card_sized(self, seen: SeenCard) -> bool:
        sure = [track.shape for track in self._tracks if track.seen.sure]
        return usual_size(seen.shape, sure, seen.guess is not None)

    def _foreign_to_game(self, seen: SeenCard) -> bool:
        """Among known cards an alien thing is no card. Otherwise it may be a face that was never taught."""
        spoilt = seen.doubt in (Doubt.GLARE, Doubt.COVERED)
        if seen.guess or seen.likeness > threshold("spoilt_alien_likeness" if spoilt else "alien_likeness"):
            return False
        known = sum(track.seen.sure for track in self._tracks)
        return self.recogniser.knows_every_kind and known >= _DECK_IN_USE

    def admit(self, seen: SeenCard, picture: Steadied) -> None:
        """A known card that was nudged or put back, or else a new one."""
        if seen.sure and (unread := self.unread_at(seen.shape)) and unread.seen.guess:
            unread.read(picture, seen)
            return
        near = sorted(self._tracks, key=lambda track: (not track.state.lying, seen.shape.apart(track.shape)))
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
            if not under[0].seen.sure and picture.t - (under[0].unexplained_since or picture.t) > PROBATION:
                under[0].settle(picture, seen)
            return
        if any(_part_of(track, seen) for track in under):
            return  # the part of that card that a hand leaves free can read well, as another card
        # A card in a hand, or a thumb on a known one, can look like a new card for a moment.
        track = Track(
            next(self._numbers), picture, seen, PROBATION if under or seen.thumbed or not seen.sure else 0
        )
        self._glimpses = [(t, shape) for t, shape in self._glimpses if picture.t - t < 2 * PROBATION]
        lain = any(t < picture.t and shape.apart(seen.shape) < _SAME_PLACE for t, shape in self._glimpses)
        self._glimpses.append((picture.t, seen.shape))
        track.confirmed = seen.sure and (picture.first or (lain and not track.probation))
        self._tracks.append(track)


def _familiar(seen: SeenCard) -> bool:
    return seen.likeness > threshold("alien_likeness")


def _part_of(track: Track, seen: SeenCard) -> bool:
    smaller = seen.shape.size < _AS_LARGE * track.shape.size
    return track.seen.sure and smaller and seen.likeness < track.seen.likeness


def _overlaps(track: Track, seen: SeenCard) -> bool:
    """A thing without a name that lies within a card is a part of its picture."""
    within = (not track.seen.guess and seen.shape.reach(track.shape.centre) < 1) or (
        not seen.guess and track.shape.reach(seen.shape.centre) < 1
    )
    return within or seen.shape.apart(track.shape) < _SAME_PLACE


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
    if track.state is State.THERE or seen.shape.apart(track.shape) > _NUDGE:
        return False
    if track.state.lying:
        return track.could_be(seen)
    renamed = seen.sure and track.seen.sure and seen.card != track.seen.card  # a rim's colour hardly shows
    return not renamed and track.shows(picture)[0]

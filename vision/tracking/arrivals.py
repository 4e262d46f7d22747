"""Decides what a reading is of: a known card that moved, a new card, or no card."""

from collections.abc import Iterator

from models.networks import threshold
from vision.cards.reading import Doubt, SeenCard, is_card
from vision.cards.search import usual_size
from vision.observation import State
from vision.steady.picture import Steadied
from vision.tracking.cards import SAME_PLACE, Cards
from vision.tracking.tracks import Track

_NUDGE = 0.9  # card widths between two centres
_AS_LARGE = 0.88  # two outlines of one card differ less in size than this
_DECK_IN_USE = 3  # sure cards show that the taught deck is the one on the table
_READING_WAVERS = 0.02  # in likeness, between two readings of one clear card


def credible(seen: SeenCard, cards: Cards) -> bool:
    """Among known cards an alien thing is no card. Otherwise it may be a face that was never taught."""
    sure = [track.shape for track in cards.tracks if track.seen.sure]
    spoilt = seen.doubt in (Doubt.GLARE, Doubt.COVERED)
    familiar = seen.guess or seen.likeness > threshold(
        "spoilt_alien_likeness" if spoilt else "alien_likeness"
    )
    if not familiar and cards.recogniser.knows_every_kind and len(sure) >= _DECK_IN_USE:
        return False
    card = seen.checked or is_card(seen.features, clearly=seen.guess is None)
    return card and usual_size(seen.shape, sure, seen.guess is not None)


def admit(seen: SeenCard, picture: Steadied, cards: Cards, numbers: Iterator[int]) -> None:
    near = sorted(cards.lying, key=lambda track: seen.shape.apart(track.shape))
    under = [track for track in near if _overlaps(track, seen)]
    showing = [
        track for track in under if track.state is State.THERE and (track.seen.guess or not seen.guess)
    ]
    nudged = [t for t in near if t.state is State.HIDDEN and seen.shape.apart(t.shape) < _NUDGE]
    if showing:
        if seen.checked and not (
            showing[0].firm and showing[0].seen.sure
        ):  # its outline may have been at fault
            showing[0].read(picture, seen)
    elif same := next((track for track in nudged if track.could_be(seen)), None):
        if not _something_on(same, seen):
            same.settle(picture, seen)
    elif under and not seen.sure:
        # Most likely the same card under a finger. Once the doubt has lasted, an unsure card takes it on.
        if not under[0].seen.sure and under[0].gone_before:
            under[0].settle(picture, seen)
    elif not any(_part_of(track, seen) for track in under):
        # A card in a hand, or a thumb on a known one, can look like a new card for a moment.
        doubtful = bool(under) or not seen.sure or (seen.thumbed and not picture.first)
        cards.tracks.append(Track(next(numbers), picture, seen, doubtful))


def _part_of(track: Track, seen: SeenCard) -> bool:
    """The part of a card that a hand leaves free can read well, as another card."""
    smaller = seen.shape.size < _AS_LARGE * track.shape.size
    return track.seen.sure and smaller and seen.likeness < track.seen.likeness


def _overlaps(track: Track, seen: SeenCard) -> bool:
    """A thing without a name that lies within a card is a part of its picture."""
    pairs = (track.seen, seen), (seen, track.seen)
    within = any(not part.guess and card.shape.reach(part.shape.centre) < 1 for part, card in pairs)
    return within or seen.shape.apart(track.shape) < SAME_PLACE


def _something_on(track: Track, seen: SeenCard) -> bool:
    """It stays hidden until it reads as well as it did."""
    worse = track.partly_shows and seen.likeness < track.seen.likeness - _READING_WAVERS
    return track.seen.sure and (worse or not seen.sure)

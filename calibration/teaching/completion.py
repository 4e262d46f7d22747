"""Lets a few cards teach a whole deck, where the game's built-in deck is of the same design."""

from collections.abc import Sequence

from calibration.decks.deck import Deck, Progress, learn
from calibration.decks.deck_file import read_deck
from calibration.decks.examples import Example
from calibration.decks.library import builtin_file
from calibration.teaching.chart import Chart, Pile, Place, colours_in, declared_colours
from calibration.teaching.finding import Found
from rules.faces import GameFaces
from vision.cards.reading import SeenCard, read_shapes
from vision.flatten import CloseUp

_WITNESSES = 12  # cards that are read to compare the designs


def published_deck(faces: GameFaces) -> Deck | None:
    """The built-in deck of a game that leaves no value open, so that every box has its faces."""
    known = all(attribute.values for attribute in faces.attributes) and builtin_file(faces.game).exists()
    return read_deck(builtin_file(faces.game))[0] if known else None


def read_close_up(close_up: CloseUp, deck: Deck) -> SeenCard:
    return read_shapes(close_up.picture, [close_up.shape], deck.recogniser)[0]


def sort_as_published(faces: GameFaces, cards: Sequence[Found], progress: Progress) -> Chart | None:
    """Each card where the built-in deck reads it. None unless that knows most of their drawings."""
    if (deck := published_deck(faces)) is None:
        return None
    readings = {}
    for done, card in enumerate(cards, 1):
        readings[card] = read_close_up(card.close_up, deck)
        progress(done, len(cards))
    if 2 * sum(seen.checked for seen in readings.values()) <= len(cards):
        return None
    chart = Chart(faces, colours_in(faces))
    for card, seen in sorted(readings.items(), key=lambda reading: not reading[1].sure):
        place = Place.of(seen.guess, declared_colours(faces)) if seen.guess and seen.checked else None
        chart.piles.append(Pile([card], None if place and chart.at(place) else place, seen.sure))
    return chart


def learn_completed(examples: Sequence[Example], progress: Progress | None = None) -> Deck:
    """These examples come first in it."""
    own = learn(examples, progress)
    published = published_deck(own.faces)
    if published is None or not _same_design(examples, published):
        return own
    return own.joined(published)


def _same_design(examples: Sequence[Example], published: Deck) -> bool:
    """Whether it knows most of their drawings. A home-made deck may give our shapes other names."""
    tried = examples[:: -(-len(examples) // _WITNESSES)]
    guesses = [(read_close_up(example.close_up(), published).guess, example.card) for example in tried]
    return 2 * sum(guess is not None and guess.drawing == card.drawing for guess, card in guesses) > len(
        tried
    )

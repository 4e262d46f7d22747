"""Teaches the built-in deck from rendered photos of its cards: `python -m calibration.decks.make_builtin`."""

from functools import reduce

import numpy as np

from calibration.decks.deck import Deck, learn
from calibration.decks.deck_file import write_deck
from calibration.decks.examples import Example
from calibration.decks.library import BUILTIN_FILE
from calibration.printing.light_back import draw_light_back
from calibration.teaching.finding import look
from models.synthetic import paint
from models.synthetic.cards import photos
from models.synthetic.cards.builtin import COLOURS, BuiltinDeck
from models.synthetic.cards.decks import Face
from rules.faces import Card


def examples_in(photo: photos.Photo) -> list[Example]:
    """The cards of a rendered photo, as far as the finder finds them."""
    cards = look(photo.image)
    found = [
        (card, next((c for c in cards if c.shape.reach(centre) < 0.5), None)) for card, centre in photo.cards
    ]
    return [Example.of(card, seen.close_up) for card, seen in found if seen]


class _LightBack:
    colours = COLOURS

    @staticmethod
    def face(card: Card) -> Face:
        return Face(draw_light_back(192), paint.rounded_box(1, 1, 0.02))


def with_light_back(deck: Deck) -> Deck:
    """Cards that were printed with either back are known."""
    photo = photos.in_rows(np.random.default_rng(0), _LightBack(), [[Card("back")] * 2], light=0.1)
    return reduce(Deck.plus, examples_in(photo), deck)


def teach_builtin() -> Deck:
    rng = np.random.default_rng(0)
    shots = photos.teaching_layouts(COLOURS)
    shots[-1].append([Card("power-off")])
    pictures = [photos.in_rows(rng, BuiltinDeck(), rows, light=0.1) for rows in shots * 2]
    return with_light_back(learn([example for photo in pictures for example in examples_in(photo)]))


if __name__ == "__main__":
    write_deck(BUILTIN_FILE, teach_builtin())

"""Tables of SET cards in our own art."""

from functools import cache

import numpy as np

from calibration.decks.library import BUILTIN, load_deck
from models.synthetic import optics, paint
from models.synthetic.cards.stage import Laid, View, draw_card
from models.synthetic.set_cards import STRIPED
from rules.set.cards import FACES

VIEW = View(1280, 720, 130, slant=10)


@cache
def set_deck():
    return load_deck(BUILTIN, game="set")


def dealt(number, seed=0):
    deck = list(FACES.every_card())
    return [deck[i] for i in np.random.default_rng(seed).permutation(len(deck))[:number]]


def set_table(cards, art=STRIPED):
    """Up to 18 cards, and the pixel at the middle of each."""
    rng, image = np.random.default_rng(0), paint.flat(VIEW.height, VIEW.width, (70, 100, 130))
    spots = [np.array([(i % 6 - 2.5) * 1.5, (i // 6 - 1) * 1.55]) for i in range(len(cards))]
    for card, spot in zip(cards, spots, strict=True):
        draw_card(image, VIEW, Laid(art.face(card), spot, rng.uniform(0, 7)))
    return optics.add_noise(image, rng, 1.5), [VIEW.to_pixels(spot) for spot in spots]


def at(seen, spots):
    return [next(card for card in seen if card.shape.reach(spot) < 1) for spot in spots]

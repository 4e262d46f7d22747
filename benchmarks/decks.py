"""Made-up decks that training never saw, taught from one example a face."""

from itertools import combinations

import cv2
import numpy as np

from calibration.decks.deck import Deck, learn
from calibration.decks.make_builtin import examples_in
from models.synthetic.cards import photos
from models.synthetic.cards.decks import RandomDeck
from models.synthetic.cards.illustrated import IllustratedDeck
from models.synthetic.paint import Rng

_STREAM = 7  # training draws its decks from streams 1 to 3
_RETAKES = 4
_SAME_SYMBOL = 0.88  # overlap of their ink


def playable(art: RandomDeck) -> bool:
    """Chance can give two kinds one symbol, such as two squares. No one could play with that deck."""
    inks = [
        cv2.copyMakeBorder(cv2.resize(g.layers[..., 0], (32, 32)), 8, 8, 8, 8, cv2.BORDER_CONSTANT)
        for g in art.glyphs
    ]
    turns = [cv2.getRotationMatrix2D((23.5, 23.5), angle, 1) for angle in range(0, 360, 15)]
    for first, second in combinations(inks, 2):
        for turned in (
            cv2.warpAffine(side, turn, (48, 48)) for side in (second, second[::-1]) for turn in turns
        ):
            if np.minimum(first, turned).sum() > _SAME_SYMBOL * np.maximum(first, turned).sum():
                return False
    return True


def illustrated(seed: int) -> bool:
    return seed % 4 == 0


def symbol_deck(rng: Rng) -> RandomDeck:
    art = RandomDeck(rng)
    while not playable(art):
        art = RandomDeck(rng)
    return art


def unseen_deck(seed: int) -> tuple[Rng, photos.DeckArt, Deck]:
    """The random numbers to go on with, the deck's art, and the deck as taught from four shots."""
    rng = np.random.default_rng([_STREAM, seed])
    art = IllustratedDeck(rng) if illustrated(seed) else symbol_deck(rng)
    examples = []
    for rows in photos.teaching_layouts(art.colours):
        for _ in range(_RETAKES):  # as guided teaching asks when a card is not found
            found = examples_in(photos.in_rows(rng, art, rows))
            if len(found) == sum(map(len, rows)):
                break
        examples += found
    return rng, art, learn(examples)

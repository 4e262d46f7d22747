"""Made-up decks that training never saw, taught from one example a face."""

import numpy as np

from calibration.deck import Deck, learn
from calibration.make_builtin import examples_in
from models.synthetic import photos
from models.synthetic.decks import RandomDeck
from models.synthetic.paint import Rng

_STREAM = 7  # training draws its decks from streams 1 to 3
_RETAKES = 4


def unseen_deck(seed: int) -> tuple[Rng, RandomDeck, Deck]:
    """The random numbers to go on with, the deck's art, and the deck as taught from four shots."""
    rng = np.random.default_rng([_STREAM, seed])
    art = RandomDeck(rng)
    examples = []
    for rows in photos.teaching_layouts(art.colours):
        for _ in range(_RETAKES):  # as guided teaching asks when a card is not found
            found = examples_in(photos.in_rows(rng, art, rows))
            if len(found) == sum(map(len, rows)):
                break
        examples += found
    return rng, art, learn(examples)

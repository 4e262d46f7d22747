"""Random draws that both training sets share."""

import numpy as np

from models.synthetic import paint
from models.synthetic.cards.stage import View
from models.synthetic.paint import Rng

# Seeds are (stream, number). Benchmarks use other streams, so they never meet a training deck.
READER_STREAM, FINDER_STREAM, ARM_STREAM, TOWER_STREAM, BUSY_STREAM, CLOSE_STREAM = 2, 4, 5, 6, 24, 25
QUANTISE_STREAM = 26


def random_view(rng: Rng, side: int, card_px: float) -> View:
    slant = paint.pick(rng, [rng.uniform(0, 30), rng.uniform(30, 60), rng.uniform(55, 72)], [12, 5, 3])
    distance = max(rng.uniform(6, 16), side / card_px * 0.75 / np.cos(np.radians(slant)))
    return View(side, side, card_px, slant, rng.normal(0, 0.15), distance)


def random_card(rng: Rng, colours: int = 3) -> tuple[int, int | None, int]:
    if rng.random() < 0.08:
        return int(rng.integers(5, 8)), None, 1
    return (
        int(rng.integers(5)),
        int(rng.integers(colours)),
        paint.pick(rng, [1, 2, 3, 4, 5], [10, 10, 10, 1, 0.5]),
    )

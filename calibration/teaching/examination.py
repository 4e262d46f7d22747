"""Reads a freshly learnt deck's own cards back, turned, further off and in other light."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.decks.deck import Deck, Progress
from calibration.decks.examples import Example, spoilt_view
from rules.faces import Card
from vision.cards.reading import SeenCard, read_shapes

_SIDES = (150, 125, 105)  # pixels across each view, of which the card takes 71%
_PASS = 2  # views that must be read right


@dataclass(frozen=True)
class Examination:
    faces: int
    confused: tuple[tuple[Example, Example], ...]
    unread: tuple[Example, ...]

    @property
    def passed(self) -> bool:
        return not self.confused and not self.unread

    @property
    def readable(self) -> int:
        return self.faces - len({*self.unread, *(example for pair in self.confused for example in pair)})


def examine(deck: Deck, taught: Sequence[Example], progress: Progress | None = None) -> Examination:
    faces = {example.card: example for example in reversed(taught)}
    confused: dict[frozenset[Card], tuple[Example, Example]] = {}
    unread, rng = [], np.random.default_rng(0)
    for done, (card, example) in enumerate(reversed(faces.items()), 1):
        readings = _read_back(deck, example, rng)
        wrong = [seen.card for seen in readings if seen.card not in (card, None)]
        if wrong or sum(seen.card == card for seen in readings) < _PASS:
            offered = [name for seen in readings if seen.rival for name in (seen.guess, seen.rival)]
            others = Counter(name for name in wrong or offered if name and name != card and name in faces)
            if others:
                other = others.most_common(1)[0][0]
                confused.setdefault(frozenset((card, other)), (example, faces[other]))
            else:
                unread.append(example)
        if progress:
            progress(done, len(faces))
    return Examination(len(faces), tuple(confused.values()), tuple(unread))


def _read_back(deck: Deck, example: Example, rng: np.random.Generator) -> list[SeenCard]:
    """Stops as soon as it has passed."""
    close_up, readings = example.close_up(), []
    for side in _SIDES:
        image, shape = spoilt_view(close_up, side, rng, harsh=False)
        readings += read_shapes(image, [shape], deck.recogniser)
        if len(readings) == _PASS and all(seen.card == example.card for seen in readings):
            break
    return readings

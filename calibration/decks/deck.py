"""A deck: its teaching crops, and what the reader makes of them."""

import zlib
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from calibration.decks.examples import Example, views
from calibration.parallel import on_two_cores
from models.arrays import Floats, Image
from models.networks import run_reader
from rules.errors import InputError
from rules.faces import Card, GameFaces
from vision.cards.recogniser import Recogniser
from vision.flatten import CLOSE_UP

MAX_EXAMPLES = 1000
MAX_COLOURS = 12
_VIEW_BUDGET = 1300  # keeps teaching to a few seconds, however many examples there are

Progress = Callable[[int, int], object]  # examples done, examples in all


@dataclass(frozen=True, eq=False)
class Deck:
    """`views` holds, for each example, the reader's features of many views of it."""

    examples: tuple[Example, ...]
    views: tuple[Floats, ...]

    @cached_property
    def recogniser(self) -> Recogniser:
        square = 2 * sum(example.square for example in self.examples) > len(self.examples)
        cards, close_ups = [e.card for e in self.examples], [e.close_up for e in self.examples]
        return Recogniser(cards, self.views, close_ups, square)

    @property
    def faces(self) -> GameFaces:
        return self.examples[0].card.faces

    @property
    def colours(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(example.card.colour for example in self.examples if example.card.colour))

    def picture_of(self, card: Card) -> Image | None:
        example = next((example for example in self.examples if example.card == card), None)
        return example.close_up().card(CLOSE_UP) if example else None

    def plus(self, example: Example) -> "Deck":
        """This deck with one more example. Quick enough to do during play."""
        check_examples((*self.examples, example))
        return Deck((*self.examples, example), (*self.views, _look_at(example, 12)))

    def joined(self, other: "Deck") -> "Deck":
        check_examples((*self.examples, *other.examples))
        return Deck((*self.examples, *other.examples), (*self.views, *other.views))

    def without(self, unwanted: Sequence[Example]) -> "Deck":
        kept = [i for i, example in enumerate(self.examples) if example not in unwanted]
        return Deck(tuple(self.examples[i] for i in kept), tuple(self.views[i] for i in kept))


def check_examples(examples: Sequence[Example]) -> None:
    if not any(example.card.playing for example in examples):
        raise InputError("there is no playing card to learn from")
    if len({example.card.game for example in examples}) > 1:
        raise InputError("a deck holds the cards of one game")
    if len(examples) > MAX_EXAMPLES:
        raise InputError(f"a deck holds at most {MAX_EXAMPLES} examples, not {len(examples)}")
    if len({example.card.colour for example in examples} - {None}) > MAX_COLOURS:
        raise InputError(f"a deck has at most {MAX_COLOURS} colours")


def learn(examples: Sequence[Example], progress: Progress | None = None) -> Deck:
    """The same examples always give the same deck."""
    check_examples(examples)
    number = int(np.clip(_VIEW_BUDGET // len(examples), 3, 36))
    seen = []
    with closing(on_two_cores(partial(_look_at, number=number), examples)) as looks:
        for rows in looks:
            seen.append(rows)
            if progress:
                progress(len(seen), len(examples))
    return Deck(tuple(examples), tuple(seen))


def _look_at(example: Example, number: int) -> Floats:
    rng = np.random.default_rng(zlib.crc32(example.jpeg))
    # Half precision is what the deck file keeps, so a deck reads the same before and after saving.
    return run_reader(views(example, number, rng)).rows.astype(np.float16)

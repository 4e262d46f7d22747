"""What a family has shown and said while they teach a deck. It lasts when they go back, or break off."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from calibration.decks.deck import Deck, Progress
from calibration.decks.examples import Example
from calibration.teaching.chart import Place
from calibration.teaching.completion import learn_completed
from calibration.teaching.examination import Examination, examine
from calibration.teaching.finding import Found
from calibration.teaching.shots import Shot


@dataclass
class Lesson:
    name: str | None  # a `DECK` argument
    colours: tuple[str, ...] = ()  # empty until the user changes the proposed names
    named: dict[Found, Place] = field(default_factory=dict)
    left_out: set[Found] = field(default_factory=set)
    cards: list[Found] = field(default_factory=list)  # of a spread
    shots: dict[str, Shot] = field(default_factory=dict)  # the last layout that was taken for each step

    @property
    def shown(self) -> list[Found]:
        return self.cards + [card for shot in self.shots.values() for card in shot.cards.values()]


def learn_and_examine(examples: Sequence[Example], progress: Progress) -> tuple[Deck, Examination]:
    """Each takes about half of the time."""
    deck = learn_completed(examples, lambda done, total: progress(done, 2 * total))
    return deck, examine(deck, examples, lambda done, total: progress(total + done, 2 * total))

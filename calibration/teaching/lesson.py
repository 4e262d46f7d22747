"""What a family has said about a deck while they teach it. It lasts when they go back for more cards."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from calibration.decks.deck import Deck, Progress, learn
from calibration.decks.examples import Example
from calibration.teaching.chart import Place
from calibration.teaching.examination import Examination, examine
from calibration.teaching.finding import Found


@dataclass
class Lesson:
    name: str | None  # a `DECK` argument
    colours: tuple[str, ...] = ()  # empty until the user changes the proposed names
    named: dict[Found, Place] = field(default_factory=dict)


def learn_and_examine(examples: Sequence[Example], progress: Progress) -> tuple[Deck, Examination]:
    """Each takes about half of the time."""
    deck = learn(examples, lambda done, total: progress(done, 2 * total))
    return deck, examine(deck, lambda done, total: progress(total + done, 2 * total))

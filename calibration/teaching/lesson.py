"""A deck while it is being taught, and learning it in the background."""

import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from calibration.decks.deck import Deck, learn
from calibration.decks.examples import Example
from calibration.teaching.finding import Found
from calibration.teaching.grid import Cell
from calibration.teaching.shots import STEPS, Shot

Place: TypeAlias = tuple[str, Cell]  # a step, and a cell of its layout


@dataclass
class Lesson:
    name: str | None  # a `DECK` argument
    shots: dict[str, Shot] = field(default_factory=dict)  # by step
    colours: tuple[str, ...] = ()  # empty until the user changes the proposed names
    power_on: bool = True  # the side that the power card showed

    def in_order(self) -> list[Shot]:
        return [self.shots[step] for step in STEPS if step in self.shots]

    def card_at(self, place: Place) -> Found | None:
        return self.shots[place[0]].cards.get(place[1])

    def swap(self, first: Place, second: Place) -> None:
        """Either may be a gap."""
        for (step, cell), card in [(first, self.card_at(second)), (second, self.card_at(first))]:
            cards = {**self.shots[step].cards, cell: card}
            self.shots[step] = replace(self.shots[step], cards={c: v for c, v in sorted(cards.items()) if v})


class Learning:
    """Learns on a thread of its own, so that a window stays alive."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.progress = 0.0  # 0-1
        self._cancelled = threading.Event()
        self._worker = ThreadPoolExecutor(1, "learn a deck")
        self._deck = self._worker.submit(learn, examples, self._report)
        self._worker.shutdown(wait=False)

    @property
    def done(self) -> bool:
        return self._deck.done()

    def deck(self) -> Deck:
        """Waits for it, and raises whatever learning raised."""
        return self._deck.result()

    def cancel(self) -> None:
        self._cancelled.set()
        self._worker.shutdown()

    def _report(self, done: int, total: int) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        self.progress = done / total

"""The letter that names each card in the centre."""

from collections.abc import Sequence
from itertools import cycle

LETTERS = "abcdeghijklmnopqrstuvwxyz"  # f calls a false alarm


class Letters:
    """A card keeps its letter. Letters go round, so that a freed one is not used again at once."""

    def __init__(self) -> None:
        self.of: dict[int, str] = {}  # by the card's number
        self._turns = cycle(LETTERS)

    def deal(self, numbers: Sequence[int]) -> None:
        self.of = {number: letter for number, letter in self.of.items() if number in numbers}
        for number in numbers:
            if number not in self.of and len(self.of) < len(LETTERS):
                self.of[number] = next(letter for letter in self._turns if letter not in self.of.values())

    def number(self, letter: str | None) -> int | None:
        return next((number for number, own in self.of.items() if own == letter), None)

"""Collects the cards of a spread from a live picture, batch after batch."""

from calibration.advice import off_edge
from calibration.teaching.finding import Found, look
from calibration.teaching.sorting import covered
from calibration.teaching.spread import MOST_CARDS
from calibration.teaching.stillness import still_shows
from models.arrays import Image


class Gathering:
    def __init__(self, cards: list[Found]) -> None:
        """It adds to this list."""
        self.cards = cards
        self.in_view: list[Found] = []  # at the last look
        self.spoilt: list[Found] = []  # of those: cut off, or under something

    @property
    def full(self) -> bool:
        return len(self.cards) >= MOST_CARDS

    def see(self, frame: Image) -> int:
        """Takes in the cards that are new, and gives their number."""
        self.in_view = look(frame)
        under = covered(self.in_view)
        self.spoilt = [card for card in self.in_view if card in under or off_edge(frame, card.shape)]
        new = [card for card in self.in_view if card not in self.spoilt and not self._has(frame, card)]
        new = new[: MOST_CARDS - len(self.cards)]
        self.cards += new
        return len(new)

    def _has(self, frame: Image, card: Found) -> bool:
        here = (old for old in self.cards if old.shape.reach(card.shape.centre) < 1)
        return any(still_shows(frame, [old]) for old in here)

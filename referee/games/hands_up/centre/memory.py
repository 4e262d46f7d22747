"""Where the cards lay when a game was saved, so that a resumed game knows which ones were won."""

import math
from dataclasses import dataclass, field
from typing import Any

from models.arrays import Points
from rules.errors import InputError
from rules.hands_up.cards import Card
from rules.hands_up.events import MAX_NUMBER


@dataclass(frozen=True)
class Remembered:
    number: int
    face: Card | None
    at: tuple[float, float]  # fractions of the picture
    piled: bool


@dataclass
class Memory:
    next_number: int = 0
    cards: list[Remembered] = field(default_factory=list)

    def recall(self, face: Card | None, at: Points, card_size: float) -> Remembered | None:
        """Each card is recalled once: in its place, or by its face if the camera has moved since."""
        fitting = [
            old for old in self.cards if math.dist(old.at, at) < card_size / 2 or (face and face == old.face)
        ]
        fitting = [old for old in fitting if face is None or old.face in (face, None)]
        found = min(fitting, key=lambda old: math.dist(old.at, at), default=None)
        if found:
            self.cards.remove(found)
        return found

    def to_json(self) -> dict[str, Any]:
        cards = [[old.number, old.face and str(old.face), *old.at, old.piled] for old in self.cards]
        return {"next": self.next_number, "cards": cards}

    @staticmethod
    def from_json(value: object) -> "Memory":
        """Saved games of version 1 have none. Raises InputError."""
        match value:
            case None:
                return Memory()
            case {"next": int(number), "cards": list(cards)} if 0 <= number <= MAX_NUMBER:
                return Memory(number, [_remembered(card, number) for card in cards])
        raise InputError("the saved table is damaged")


def _remembered(value: object, limit: int) -> Remembered:
    match value:
        case [int(number), face, int() | float() as x, int() | float() as y, bool(piled)] if (
            0 <= number < limit
        ):
            return Remembered(number, None if face is None else Card.parse(face), (x, y), piled)
    raise InputError(f"{value!r:.60} is not a card of a saved table")

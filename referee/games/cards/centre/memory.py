"""Where the cards lay when a game was saved, so that a resumed game knows which ones were won."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from models.arrays import Floats
from rules.errors import InputError
from rules.faces import MAX_NUMBER, Card

_LIMIT = 1e6  # far beyond any place on a table


@dataclass(frozen=True)
class Remembered:
    number: int
    face: Card | None
    at: tuple[float, float]  # fractions of the picture
    piled: bool


@dataclass(frozen=True, eq=False)
class Memory:
    next_number: int = 0
    cards: tuple[Remembered, ...] = ()
    frame: Floats | None = None  # from those fractions to the table; None if the picture never moved

    def to_json(self) -> dict[str, Any]:
        cards = [[old.number, old.face and str(old.face), *old.at, old.piled] for old in self.cards]
        frame = None if self.frame is None else self.frame[:2].ravel().round(5).tolist()
        return {"next": self.next_number, "cards": cards, "frame": frame}

    @staticmethod
    def from_json(value: object, game: str) -> "Memory":
        """Saved games of version 1 have none, and those before version 4 no frame. Raises InputError."""
        match value:
            case None:
                return Memory()
            case {"next": int(number), "cards": list(cards), **others} if 0 <= number <= MAX_NUMBER:
                return Memory(
                    number, tuple(_card(card, number, game) for card in cards), _frame(others.get("frame"))
                )
        raise InputError("the saved table is damaged")


def _card(value: object, limit: int, game: str) -> Remembered:
    match value:
        case [int(number), face, int() | float() as x, int() | float() as y, bool(piled)] if (
            0 <= number < limit and _numbers([x, y])
        ):
            return Remembered(number, None if face is None else Card.parse(face, game), (x, y), piled)
    raise InputError(f"{value!r:.60} is not a card of a saved table")


def _frame(value: object) -> Floats | None:
    if value is None:
        return None
    if isinstance(value, list) and len(value) == 6 and _numbers(value):
        frame = np.array([*value, 0, 0, 1], float).reshape(3, 3)
        if abs(np.linalg.det(frame)) > 1 / _LIMIT:
            return frame
    raise InputError("the saved table's frame is damaged")


def _numbers(values: list[Any]) -> bool:
    return all(isinstance(value, int | float) and abs(value) < _LIMIT for value in values)

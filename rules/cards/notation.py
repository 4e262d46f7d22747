"""How the events of a game of cards are saved."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from typing import Any

from rules.cards.events import Claim, Correct, Flip, GameEvent, Include, SetTotal, Sit, Unseat
from rules.errors import InputError
from rules.faces import Card, GameFaces

_MOST_CARDS = 1000  # on one table
_EVENTS: dict[str, type[GameEvent]] = {
    "flip": Flip,
    "claim": Claim,
    "set-total": SetTotal,
    "correct": Correct,
    "include": Include,
    "sit": Sit,
    "unseat": Unseat,
}


class Notation:
    """A game may have events of its `own`, by name, and further fields that hold a card."""

    def __init__(
        self,
        faces: GameFaces,
        own: Mapping[str, type[GameEvent]] | None = None,
        card_fields: Iterable[str] = (),
    ) -> None:
        self._faces, self._events = faces, _EVENTS | dict(own or {})
        self._readers: dict[str, Callable[[object], object]] = {
            **dict.fromkeys(("card", *card_fields), self._card),
            "cards": lambda value: tuple(map(self._card, _items(value))),
            "numbers": lambda value: tuple(_items(value)),
            "table": lambda value: tuple(map(self._numbered, _items(value))),
        }

    def to_json(self, event: GameEvent) -> dict[str, Any]:
        name = next(name for name, kind in self._events.items() if isinstance(event, kind))
        return {"event": name} | {field.name: _plain(getattr(event, field.name)) for field in fields(event)}

    def from_json(self, value: object) -> GameEvent:
        """Raises InputError."""
        if not isinstance(value, dict) or str(value.get("event")) not in self._events:
            raise InputError(f"{value!r:.80} is not an event of {self._faces.title}")
        given: dict[str, Any] = {
            key: self._readers[key](part) if key in self._readers else part for key, part in value.items()
        }
        name = given.pop("event")
        try:
            return self._events[name](**given)
        except TypeError:
            raise InputError(f"a {name} event has missing or unknown fields: {value!r:.120}") from None

    def _card(self, text: object) -> Card | None:
        return None if text is None else self._faces.parse(text)

    def _numbered(self, pair: object) -> tuple[int, Card | None]:
        match pair:
            case [int(number), text]:
                return number, self._card(text)
        raise InputError(f"{pair!r:.60} is not a possible card on a table")


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    return str(value) if isinstance(value, Card) else value


def _items(value: object) -> list[Any]:
    if not isinstance(value, list) or len(value) > _MOST_CARDS:
        raise InputError(f"{value!r:.60} is not a possible list of cards")
    return value

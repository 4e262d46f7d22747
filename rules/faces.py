"""The faces of a game of cards: its kinds, their attributes, and the values of those.

A game declares them as `FACES` in `rules/GAME/cards.py`. Reading, teaching, labels and deck files follow
from that, and know no game.
"""

import importlib.util
import pkgutil
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property
from itertools import product
from typing import TypeAlias

import rules
from rules.errors import InputError
from rules.text import showable

FIRST_GAME = "hands-up"  # the game of every flag, file and card that names none
MAX_COLOUR = 40
MAX_NUMBER = 200_000  # of a physical card; each sighting in a new place may take one

Value: TypeAlias = str | int


def tidy_colour(text: str) -> str:
    """The one spelling of a colour name, so that "Light  Blue" equals "light blue"."""
    return unicodedata.normalize("NFC", " ".join(text.lower().split()))


def tidy_kind(text: str) -> str:
    """The one spelling of a kind, so that "Lights Out" equals "lights-out"."""
    return "-".join(text.lower().replace("_", " ").replace("-", " ").split())


class Shown(Enum):
    """Where a card shows an attribute. Each has a witness of its own."""

    DRAWING = auto()
    INK = auto()  # for the attribute "colour"
    FILL = auto()  # for three values, in this order: symbols that are full, hatched and empty


@dataclass(frozen=True)
class Attribute:
    name: str
    shown: Shown
    values: tuple[Value, ...] = ()  # empty if each deck has its own

    def read(self, text: str) -> Value:
        """The value that a text spells. One that it does not have is left for `Card` to refuse."""
        return next((value for value in self.values if str(value) == tidy_colour(text)), text)

    def checked(self, value: object, kind: str) -> Value:
        tidy = tidy_colour(value) if isinstance(value, str) else value
        if self.values:
            if own := [own for own in self.values if own == tidy and type(own) is type(tidy)]:
                return own[0]
            *others, last = map(str, self.values)
            raise InputError(f"a {kind} card needs a {self.name} of {', '.join(others)} or {last}")
        if not tidy or not isinstance(tidy, str):
            raise InputError(f"a {kind} card needs a {self.name}")
        if len(tidy) > MAX_COLOUR or ":" in tidy or not showable(tidy):
            raise InputError(f"a {self.name} is at most {MAX_COLOUR} printable characters, without ':'")
        return tidy


@dataclass(frozen=True)
class Kind:
    name: str
    attributes: tuple[str, ...] = ()
    playing: bool = True  # False for a back or a marker
    special: bool = False
    other_side: str | None = None  # the kind on its back, if that says something


@dataclass(frozen=True, eq=False)
class GameFaces:
    """A card's text is its kind and then its values, in the order of `attributes`."""

    game: str  # in flags and files
    title: str
    attributes: tuple[Attribute, ...]
    kinds: tuple[Kind, ...]
    examples: str  # of cards as text, for someone who wrote one wrongly
    twins: bool = True  # False if a deck has each face once

    @cached_property
    def _kinds(self) -> dict[str, Kind]:
        return {kind.name: kind for kind in self.kinds}

    def kind(self, name: str) -> Kind:
        if name not in self._kinds:
            raise InputError(f"unknown kind {name!r:.60}; the kinds are {', '.join(self._kinds)}")
        return self._kinds[name]

    def attributes_of(self, kind: str) -> list[Attribute]:
        return [attribute for attribute in self.attributes if attribute.name in self.kind(kind).attributes]

    def kinds_with(self, attribute: str) -> tuple[str, ...]:
        return tuple(kind.name for kind in self.kinds if attribute in kind.attributes)

    def values_of(self, attribute: str) -> tuple[Value, ...]:
        return next((own.values for own in self.attributes if own.name == attribute), ())

    def shown_in(self, shown: Shown) -> tuple[str, ...]:
        return tuple(attribute.name for attribute in self.attributes if attribute.shown is shown)

    def card(self, kind: str, values: Mapping[str, Value | None] | None = None) -> "Card":
        """Raises InputError unless the kind has just these values. None stands for no value."""
        given = {name: value for name, value in (values or {}).items() if value is not None}
        colour, count = given.pop("colour", None), given.pop("count", None)
        return Card(kind, colour, count, tuple(given.items()), self.game)  # type: ignore[arg-type]

    def parse(self, text: object) -> "Card":
        """Reads a card's text, in any letter case."""
        try:
            if not isinstance(text, str) or text.count(":") > len(self.attributes):
                raise InputError(f"write it like {self.examples}")
            first, *parts = (part.strip() for part in text.split(":"))
            own = self.attributes_of(tidy_kind(first))
            named = zip([*own, *(a for a in self.attributes if a not in own)], parts, strict=False)
            return self.card(tidy_kind(first), {a.name: a.read(part) for a, part in named if part})
        except InputError as error:
            raise InputError(f"{text!r:.80} is not a card: {error}") from None

    def every_card(self, colours: Sequence[str] = ()) -> Iterator["Card"]:
        """`colours` are the deck's, if the game leaves them open."""
        for kind in self.kinds:
            own = self.attributes_of(kind.name)
            for values in product(*(attribute.values or colours for attribute in own)):
                yield self.card(kind.name, {a.name: value for a, value in zip(own, values, strict=True)})


@cache
def card_games() -> dict[str, GameFaces]:
    """By name, the first game first."""
    packages = [found.name for found in pkgutil.iter_modules(rules.__path__) if found.ispkg]
    modules = [f"rules.{name}.cards" for name in packages if importlib.util.find_spec(f"rules.{name}.cards")]
    found: list[GameFaces] = [importlib.import_module(module).FACES for module in modules]
    return {faces.game: faces for faces in sorted(found, key=lambda faces: faces.game != FIRST_GAME)}


def faces_of(game: str) -> GameFaces:
    if game not in card_games():
        raise InputError(f"there is no game of cards called {game!r:.60}; try {' or '.join(card_games())}")
    return card_games()[game]


@dataclass(frozen=True)
class Card:
    """One face. Twins are equal values, so cards on a table are told apart by position.

    Code that serves any game makes them with `GameFaces.card`, `GameFaces.parse` or `changed`.
    """

    kind: str
    colour: str | None = None
    count: int | None = None
    further: tuple[tuple[str, Value], ...] = ()  # the other attributes, with their values
    game: str = FIRST_GAME

    def __post_init__(self) -> None:
        given = {"colour": self.colour, "count": self.count, **dict(self.further)}
        own = self.faces.attributes_of(self.kind)
        values = {a.name: a.checked(given.pop(a.name, None), self.kind) for a in own}
        if extra := [name for name, value in given.items() if value is not None]:
            raise InputError(f"a {self.kind} card has no {extra[0]}")
        object.__setattr__(self, "colour", values.pop("colour", None))
        values.pop("count", None)
        object.__setattr__(self, "further", tuple(values.items()))

    @staticmethod
    def parse(text: object, game: str = FIRST_GAME) -> "Card":
        return faces_of(game).parse(text)

    def __str__(self) -> str:
        return ":".join(map(str, (self.kind, *self.values.values())))

    @property
    def faces(self) -> GameFaces:
        return faces_of(self.game)

    @cached_property
    def values(self) -> Mapping[str, Value]:
        """By attribute, in the declared order. Its kind is not among them."""
        given = {"colour": self.colour, "count": self.count, **dict(self.further)}
        return {a.name: value for a in self.faces.attributes if (value := given.get(a.name)) is not None}

    @cached_property
    def drawing(self) -> tuple[Value | None, ...]:
        """Equal for cards that differ only in ink or fill."""
        return (self.kind, *map(self.values.get, self.faces.shown_in(Shown.DRAWING)))

    def changed(self, attribute: str, value: Value) -> "Card":
        return self.faces.card(self.kind, {**self.values, attribute: value})

    @cached_property
    def playing(self) -> bool:
        return self.faces.kind(self.kind).playing

    @property
    def special(self) -> bool:
        return self.faces.kind(self.kind).special

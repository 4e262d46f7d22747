"""A deck's cards in their places, one for each face that the game declares, and a tray for the rest."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from calibration.decks.examples import Example
from calibration.teaching.colour_names import propose_names
from calibration.teaching.finding import Found
from rules.faces import Card, GameFaces, Shown, Value

COUNTS = (1, 2, 3)  # as far as the reader counts untaught
_OPEN_COLOURS = 3  # where each deck has its own


@dataclass(frozen=True)
class Place:
    kind: str
    colour: int | None = None  # its number, as colours are named last
    count: int | None = None
    further: tuple[tuple[str, Value], ...] = ()  # the other attributes, with their values

    @staticmethod
    def of(card: Card, colours: Sequence[Value]) -> "Place":
        return Place(card.kind, colours.index(card.colour) if card.colour else None, card.count, card.further)

    def card(self, faces: GameFaces, colours: Sequence[str]) -> Card:
        return faces.card(
            self.kind, {**self.values, "colour": None if self.colour is None else colours[self.colour]}
        )

    @property
    def values(self) -> dict[str, Value]:
        given = {"colour": self.colour, "count": self.count, **dict(self.further)}
        return {attribute: value for attribute, value in given.items() if value is not None}


def declared_colours(faces: GameFaces) -> tuple[str, ...]:
    """Empty if each deck names its own, or the game has none."""
    return tuple(map(str, faces.values_of("colour")))


def colours_in(faces: GameFaces) -> int:
    return len(declared_colours(faces)) or (_OPEN_COLOURS if faces.kinds_with("colour") else 0)


def can_be_sorted(faces: GameFaces) -> bool:
    """Whether an untaught reader sees all that tells the faces of a kind apart: count, ink and fill."""
    return faces.shown_in(Shown.DRAWING) == ("count",) and faces.values_of("count") == COUNTS


@dataclass(eq=False)
class Pile:
    """Twins. The first is the clearest."""

    cards: list[Found]
    place: Place | None = None  # None in the tray
    sure: bool = True


@dataclass(eq=False)
class Chart:
    faces: GameFaces
    colours: int
    piles: list[Pile] = field(default_factory=list)

    @property
    def tray(self) -> list[Pile]:
        return [pile for pile in self.piles if pile.place is None]

    @cached_property
    def places(self) -> list[Place]:
        colours = declared_colours(self.faces) or tuple(map(str, range(self.colours)))
        return [Place.of(card, colours) for card in self.faces.every_card(colours)]

    def at(self, place: Place) -> Pile | None:
        return next((pile for pile in self.piles if pile.place == place), None)

    def move(self, pile: Pile, to: Place | None) -> None:
        """What lay there goes to where this pile came from."""
        if other := to and self.at(to):
            other.place = pile.place
        pile.place, pile.sure = to, True

    def amend(self, named: Mapping[Found, Place], left_out: Collection[Found]) -> None:
        """Puts cards where the user had put them. A name that leaves a value open moves nothing."""
        for pile in self.piles:
            if places := [named[card] for card in pile.cards if named.get(card) in self.places]:
                self.move(pile, places[0])
        for pile in self.piles:
            if all(card in left_out for card in pile.cards):
                self.move(pile, None)

    def proposed_names(self) -> tuple[str, ...]:
        if declared_colours(self.faces) or not self.colours:
            return declared_colours(self.faces)
        placed = [(pile.place.colour, card) for pile in self.piles if pile.place for card in pile.cards[:1]]
        return propose_names(
            [[card for own, card in placed if own == colour] for colour in range(self.colours)]
        )

    def examples(self, colours: Sequence[str]) -> list[Example]:
        piles = [(place, pile) for place in self.places if (pile := self.at(place))]
        return [
            Example.of(place.card(self.faces, colours), card.close_up)
            for place, pile in piles
            for card in pile.cards
        ]

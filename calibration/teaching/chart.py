"""A deck's cards in their places: kind by colour by count, with gaps, and a tray for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from calibration.decks.examples import Example
from calibration.teaching.colour_names import propose_names
from calibration.teaching.finding import Found
from rules.faces import Card, GameFaces

COUNTS = (1, 2, 3)  # as far as the reader counts untaught


@dataclass(frozen=True)
class Place:
    kind: str
    colour: int | None = None  # its number, as colours are named last
    count: int | None = None

    def card(self, faces: GameFaces, colours: Sequence[str]) -> Card:
        colour = None if self.colour is None else colours[self.colour]
        return faces.card(self.kind, {"colour": colour, "count": self.count})


def fits_a_chart(faces: GameFaces) -> bool:
    """Whether a game's faces have just a colour, which the deck names, and a count from 1 to 3."""
    return [(a.name, a.values) for a in faces.attributes] == [("colour", ()), ("count", COUNTS)]


@dataclass(eq=False)
class Pile:
    """Twins. The first is the clearest."""

    cards: list[Found]
    place: Place | None = None  # None in the tray
    sure: bool = True


@dataclass(eq=False)
class Chart:
    faces: GameFaces
    piles: list[Pile] = field(default_factory=list)
    colours: int = 3

    @property
    def tray(self) -> list[Pile]:
        return [pile for pile in self.piles if pile.place is None]

    @property
    def places(self) -> list[Place]:
        return [
            Place(kind.name, colour, count)
            for kind in self.faces.kinds
            for colour in (range(self.colours) if "colour" in kind.attributes else [None])
            for count in (COUNTS if "count" in kind.attributes else [None])
        ]

    def at(self, place: Place) -> Pile | None:
        return next((pile for pile in self.piles if pile.place == place), None)

    def move(self, pile: Pile, to: Place | None) -> None:
        """What lay there goes to where this pile came from."""
        if other := to and self.at(to):
            other.place = pile.place
        pile.place, pile.sure = to, True

    def proposed_names(self) -> tuple[str, ...]:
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

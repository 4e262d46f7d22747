"""The physical cards, as the game sees them."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import combinations

from models.arrays import Image, Points
from rules.faces import Card
from vision.cards.reading import Doubt, SeenCard
from vision.flatten import Shape
from vision.observation import State, TableCard

_PORTRAIT = 192  # pixels
_RIM = 1.15  # a click just beside a card still means that card
_NO_COLOUR = "unsure"


class Place(Enum):
    CENTRE = auto()
    TAKEN = auto()  # from the centre, by a hand
    LOST = auto()  # from the centre, and nobody saw how
    ASIDE = auto()  # in view but not in play: a pile, a back, the power card
    AWAY = auto()  # neither in play nor in view


@dataclass(frozen=True, eq=False)
class Known:
    """What the game knows about cards that the camera cannot see. The keys are the cards' numbers."""

    players: int
    is_won: Callable[[int], bool]
    won_faces: Collection[Card | None]
    corrections: Mapping[int, Card | None]
    included: Mapping[int, bool]
    colour_matters: bool


@dataclass(frozen=True, eq=False)
class Piece:
    number: int  # stays the same when it is moved
    sighting: TableCard  # for a taken card, where it lay in the centre
    place: Place
    won: bool
    correction: Card | None
    colour_matters: bool  # otherwise a card counts although its colour is in doubt

    @cached_property
    def card(self) -> Card | None:
        """The card, if it may decide a verdict. A colour that is in doubt is not named."""
        seen = self.sighting.seen
        if self.correction is None and seen.guess and seen.colour_in_doubt and not self.colour_matters:
            return seen.guess.changed("colour", _NO_COLOUR) if seen.guess.colour else seen.guess
        return self.correction or seen.card

    @property
    def firm(self) -> bool:
        return self.correction is not None or (self.sighting.firm and self.card is not None)

    @property
    def reading(self) -> SeenCard:
        seen = self.sighting.seen
        return replace(seen, guess=self.correction, confidence=1.0, doubt=None) if self.correction else seen

    @property
    def shape(self) -> Shape:
        return self.sighting.shape

    @property
    def left_at(self) -> float:
        """If it was taken or lost."""
        return self.sighting.since

    def portrait(self) -> Image:
        """As it looked when it was clear of hands."""
        close_up = self.sighting.close_up
        return close_up.card(_PORTRAIT) if close_up else self.sighting.seen.crop


def doubting_twins(pieces: list[Piece]) -> list[Piece]:
    """In a deck that has each face once, one of two cards that lie there alike is misread."""
    playing = (p for p in pieces if p.place in (Place.CENTRE, Place.TAKEN) and not p.won)
    single = [piece for piece in playing if piece.card and not piece.card.faces.twins]
    alike = (pair for pair in combinations(single, 2) if pair[0].card == pair[1].card)
    twins = {p for a, b in alike if _seen_beside(a, b) and _seen_beside(b, a) for p in (a, b)}
    return [_doubted(piece) if piece in twins else piece for piece in pieces]


def _seen_beside(piece: Piece, other: Piece) -> bool:
    """Otherwise the other may be this very card, moved."""
    return piece.sighting.state is State.THERE or piece.sighting.hidden_at > other.sighting.born


def _doubted(piece: Piece) -> Piece:
    seen = replace(piece.sighting.seen, doubt=Doubt.TWIN, confidence=0.5)
    return replace(piece, sighting=replace(piece.sighting, seen=seen))


def piece_at(point: Points, among: Iterable[Piece]) -> Piece | None:
    piece = min(among, key=lambda near: near.shape.reach(point), default=None)
    return piece if piece and piece.shape.reach(point) < _RIM else None

"""The physical cards, as the game sees them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto

from models.arrays import Image, Points
from rules.hands_up.cards import Card
from vision.cards.reading import SeenCard
from vision.flatten import Shape
from vision.tracking.table import TableCard

_PORTRAIT = 192  # pixels
_RIM = 1.15  # a click just beside a card still means that card


class Place(Enum):
    CENTRE = auto()
    TAKEN = auto()  # from the centre, by a hand
    LOST = auto()  # from the centre, and nobody saw how
    ASIDE = auto()  # in view but not in play: a pile, a back, the power card
    AWAY = auto()  # neither in play nor in view


@dataclass(frozen=True, eq=False)
class Piece:
    number: int  # stays the same when it is moved
    sighting: TableCard  # for a taken card, where it lay in the centre
    place: Place
    won: bool
    correction: Card | None
    left_at: float  # if it was taken or lost
    power: bool  # of the game; while it is off, a card counts although its colour is in doubt

    @property
    def card(self) -> Card | None:
        """The card, if it may decide a verdict."""
        seen = self.sighting.seen
        return self.correction or (seen.guess if self._colour_aside else seen.card)

    @property
    def firm(self) -> bool:
        return self.correction is not None or self.sighting.firm or self._colour_aside

    @property
    def reading(self) -> SeenCard:
        seen = self.sighting.seen
        return replace(seen, guess=self.correction, confidence=1.0, doubt=None) if self.correction else seen

    @property
    def shape(self) -> Shape:
        return self.sighting.shape

    @property
    def _colour_aside(self) -> bool:
        return not self.power and self.sighting.seen.colour_in_doubt

    def portrait(self) -> Image:
        """As it looked when it was clear of hands."""
        return self.sighting.close_up.card(_PORTRAIT)


def piece_at(point: Points, among: Iterable[Piece]) -> Piece | None:
    piece = min(among, key=lambda near: near.shape.reach(point), default=None)
    return piece if piece and piece.shape.reach(point) < _RIM else None

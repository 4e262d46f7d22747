"""A game of cards at one moment, for showing."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from models.arrays import Box, Image
from referee.games.cards.centre.pieces import Piece, Place, piece_at
from referee.games.cards.claims.claim import OpenClaim
from referee.games.cards.coach import Answer, Missed
from referee.games.cards.unanswered import Waiting
from referee.games.cards.wording import Wording
from referee.play.session import GameView
from rules.cards.events import Claim
from rules.cards.game import CardGame, Entry
from rules.faces import Card
from vision.cards.reading import Doubt
from vision.observation import Observation


@dataclass(frozen=True)
class CardView(GameView):
    game: CardGame
    wording: Wording[Any]
    table: Observation  # as the camera sees it
    colours: tuple[str, ...]  # of the deck
    picture_of: Callable[[Card], Image | None]  # as it was taught
    area: Box | None
    pieces: Mapping[int, Piece]  # by number
    open_cards: tuple[Piece, ...]  # those that can be named
    letters: Mapping[int, str]
    claim: OpenClaim | None
    claimant: int | None  # the seat of the open claim, or one that was pressed ahead
    touching: Mapping[int, float]  # how far the claimant's finger has come in naming each card, 0-1
    sides: Mapping[int, float]  # of the seats that are known, in the picture
    unanswered: tuple[Waiting, ...]
    without_offer: str  # the result that accepting an empty offer gives
    movable: Entry | None  # a verdict that the digit which was pressed ahead may be meant for
    unclaimed: Claim | None
    go_back: tuple[Piece, ...]
    portraits: Mapping[int, tuple[Image, ...]]  # of the latest verdicts, by entry
    hints: tuple[tuple[Piece, ...], ...] | None  # the valid claims; None while hints are off
    answer: Answer | None
    missed: tuple[Missed, ...]
    times: tuple[float, ...]
    still: Image | None  # the last frame before hands came over the cards
    waving: int | None  # the seat that is asked to wave
    wave_progress: float

    def at(self, *places: Place) -> list[Piece]:
        return [piece for piece in self.pieces.values() if piece.place in places]

    def numbered(self, numbers: Iterable[int]) -> list[Piece]:
        return [self.pieces[number] for number in numbers if number in self.pieces]

    def card_at(self, fractions: Iterable[float]) -> Piece | None:
        """The card that a right-click is about: one in view, or else one that was just taken."""
        point, last = np.array(list(fractions)) * self.table.size, self.game.log.last
        taken = [*self.open_cards, *self.numbered(last.claim.numbers if last else ())]
        return piece_at(point, self.at(Place.CENTRE, Place.ASIDE)) or piece_at(point, taken)

    @property
    def offered(self) -> list[Piece]:
        """The cards that the referee asks about."""
        question = self.claim and self.claim.question
        return [self.pieces.get(piece.number, piece) for piece in question.offered] if question else []

    @property
    def frozen(self) -> bool:
        """Whoever clicks or types the cards must see them without the hands. Others want to see the hands."""
        return (
            self.claim is not None and (self.claim.pressed or bool(self.offered)) and self.still is not None
        )

    @property
    def mostly_unknown(self) -> bool:
        """Whether this looks like another deck, so that teaching should be offered."""
        lying = self.at(Place.CENTRE)
        return (
            len(lying) >= 3 and sum(piece.reading.doubt is Doubt.FOREIGN for piece in lying) > len(lying) / 2
        )

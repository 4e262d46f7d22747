"""Keeps the deck in step with the corrections that the players asked it to remember."""

from calibration.decks.deck import Deck
from calibration.decks.examples import Example
from referee.games.cards.centre.pieces import Piece
from rules.cards.game import CardGame
from rules.faces import Card


class Lessons:
    """Undoing such a correction takes it out of the deck again, for as long as the program runs."""

    def __init__(self) -> None:
        self._examples: dict[tuple[int, Card | None], Example] = {}
        self._in_deck: list[Example] = []

    def prepare(self, piece: Piece, card: Card) -> None:
        if close_up := piece.sighting.close_up:
            self._examples[piece.number, card] = Example.of(card, close_up, correction=True)

    def applied_to(self, deck: Deck, game: CardGame) -> Deck:
        """The same object if nothing changes."""
        if not self._examples:
            return deck
        kept = ((number, fix.card) for number, fix in game.corrections.items() if fix.keep)
        wanted = [self._examples[key] for key in kept if key in self._examples]
        if dropped := [example for example in self._in_deck if example not in wanted]:
            deck = deck.without(dropped)
        for example in wanted:
            deck = deck if example in self._in_deck else deck.plus(example)
        self._in_deck = wanted
        return deck

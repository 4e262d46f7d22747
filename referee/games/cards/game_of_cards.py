"""A game of cards for the registry. CONTRIBUTING.md shows how to add one."""

from typing import TYPE_CHECKING, Any

from calibration.decks.deck import Deck
from referee.games.cards.scorebook import Scorebook, opening
from referee.games.cards.session import CardSession
from referee.games.cards.wording import Wording
from referee.games.interface import Game
from referee.play.match import Match
from referee.play.plan import Plan
from referee.words.catalogue import later
from rules.cards.game import CardGame
from rules.cards.rules import Rules
from rules.helps import KINDS

if TYPE_CHECKING:
    from referee.window.screens.game import GameScreen, Lobby


class GameOfCards(Game):
    solo_note = later("The solo trainer times you against the table.")
    needs_camera = uses_deck = takes_seats = True
    helps = KINDS

    def __init__(self, rules: Rules, wording: Wording[Any]) -> None:
        self.name, self.title = rules.faces.game, rules.faces.title
        self._rules, self._wording = rules, wording

    def book(self, plan: Plan) -> Scorebook:
        """Raises InputError."""
        start = CardGame.under(self._rules, *opening(plan, self._rules.faces), plan.helps_in_force)
        return Scorebook(start, self._wording, plan.saved)

    def session(self, plan: Plan, deck: Deck | None) -> CardSession:
        assert deck is not None
        return CardSession(plan, deck, self.book(plan))

    def screen(self, lobby: "Lobby", match: Match[Any]) -> "GameScreen[Any]":
        from referee.games.cards.window.screen import CardScreen

        return CardScreen(lobby, match)

    def scores_so_far(self, plan: Plan) -> tuple[int, ...] | None:
        game = self.book(plan).game
        return game.scores if game.begun else None

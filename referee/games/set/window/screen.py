"""A game of SET in the window."""

from referee.games.cards.view import CardView
from referee.games.cards.window.screen import CardScreen
from referee.games.set.window.announcer import SetAnnouncer
from referee.play.match import Match
from referee.window.screens.game import Lobby


class SetScreen(CardScreen[CardView]):
    def __init__(self, lobby: Lobby, match: Match[CardView]) -> None:
        super().__init__(lobby, match, SetAnnouncer)

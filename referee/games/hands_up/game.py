"""Hands Up! for the registry. The window and the demo are imported only when they are used."""

from typing import TYPE_CHECKING, Any

from calibration.decks.deck import Deck
from referee.games.hands_up.scorebook import NAME, Scorebook
from referee.games.hands_up.session import HandsUpSession
from referee.games.interface import Choice, Game
from referee.play.feeds import Simulation
from referee.play.match import Match
from referee.play.plan import Plan
from referee.words.catalogue import later, say

if TYPE_CHECKING:
    from referee.window.screens.game import GameScreen, Lobby


class HandsUp(Game):
    name, title, symbol = NAME, "Hands Up!", "thief"
    tagline = later("Spot the theft first")
    choice = Choice(
        later("Power"),
        "power",
        {None: later("By its card"), False: later("Off: counts"), True: later("On: colours too")},
    )
    solo_note = later("The solo trainer times you against the table.")
    needs_camera = uses_deck = takes_seats = True
    demo_seed = 1

    def session(self, plan: Plan, deck: Deck | None) -> HandsUpSession:
        assert deck is not None
        return HandsUpSession(plan, deck)

    def screen(self, lobby: "Lobby", match: Match[Any]) -> "GameScreen[Any]":
        from referee.games.hands_up.window.screen import HandsUpScreen

        return HandsUpScreen(lobby, match)

    def scores_so_far(self, plan: Plan) -> tuple[int, ...] | None:
        game = Scorebook.of(plan).game
        return game.scores if game.log or any(game.scores) else None

    def demo(self, seed: int) -> tuple[Plan, Simulation]:
        from referee.games.hands_up.demo import DemoGame

        table = DemoGame(seed)
        return Plan(NAME, (say("You"), *table.players[1:]), power=table.power, seats=table.seats), table

    def demo_in_terminal(self, seed: int) -> bool:
        from referee.games.hands_up.terminal_demo import run_terminal_demo

        run_terminal_demo(seed)
        return True


GAME = HandsUp()

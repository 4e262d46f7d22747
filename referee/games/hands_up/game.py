"""Hands Up! for the registry. The window and the demo are imported only when they are used."""

from functools import partial
from typing import TYPE_CHECKING, Any

from calibration.decks.deck import Deck
from models.arrays import Image
from referee.games.cards.game_of_cards import GameOfCards
from referee.games.hands_up.scorebook import NAME, HandsUpBook
from referee.games.hands_up.session import HandsUpSession
from referee.games.hands_up.wording import HandsUpWording
from referee.games.interface import Choice
from referee.play.feeds import Simulation
from referee.play.match import Match
from referee.play.plan import Plan
from referee.words.catalogue import later, say
from rules.hands_up.rules import HandsUpRules

if TYPE_CHECKING:
    from referee.window.screens.game import GameScreen, Lobby


class HandsUp(GameOfCards):
    symbol = "thief"
    tagline = later("Spot the theft first")
    choice = Choice(
        later("Power"),
        "power",
        {None: later("By its card"), False: later("Off: counts"), True: later("On: colours too")},
    )
    demo_seed = 1

    def book(self, plan: Plan) -> HandsUpBook:
        return HandsUpBook(plan)

    def session(self, plan: Plan, deck: Deck | None) -> HandsUpSession:
        assert deck is not None
        return HandsUpSession(plan, deck)

    def screen(self, lobby: "Lobby", match: Match[Any]) -> "GameScreen[Any]":
        from referee.games.hands_up.window.screen import HandsUpScreen

        return HandsUpScreen(lobby, match)

    def demo(self, seed: int) -> tuple[Plan, Simulation]:
        from referee.games.hands_up.demo import DemoGame

        table = DemoGame(seed)
        return Plan(NAME, (say("You"), *table.players[1:]), power=table.power, seats=table.seats), table

    def sample_table(self, seed: int) -> Image:
        from referee.games.hands_up.demo import sample_table

        return sample_table(seed)

    def demo_in_terminal(self, seed: int) -> bool:
        from referee.games.cards.terminal_demo import run_terminal_demo
        from referee.games.hands_up.demo import DemoGame
        from referee.games.hands_up.window.overlay import overlay

        table = DemoGame(seed, eager=True)
        plan = Plan(NAME, table.players, power=table.power, seats=table.seats)
        run_terminal_demo(self, plan, table, partial(overlay, power=table.power))
        return True


GAME = HandsUp(HandsUpRules(power=False), HandsUpWording())

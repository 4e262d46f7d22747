"""SET for the registry. The window and the demo are imported only when they are used."""

from typing import TYPE_CHECKING, Any

from models.arrays import Image
from referee.games.cards.game_of_cards import GameOfCards
from referee.games.set.calls import SetWording
from referee.play.feeds import Simulation
from referee.play.match import Match
from referee.play.plan import Plan
from referee.words.catalogue import later, say
from rules.set.rules import SetRules

if TYPE_CHECKING:
    from referee.window.screens.game import GameScreen, Lobby


class Set(GameOfCards):
    symbol = "shapes"
    tagline = later("Spot the set first")
    demo_seed = 10

    def screen(self, lobby: "Lobby", match: Match[Any]) -> "GameScreen[Any]":
        from referee.games.set.window.screen import SetScreen

        return SetScreen(lobby, match)

    def demo(self, seed: int) -> tuple[Plan, Simulation]:
        from referee.games.set.demo import SetDemo

        table = SetDemo(seed)
        return Plan(self.name, (say("You"), *table.players[1:]), seats=table.seats), table

    def sample_table(self, seed: int) -> Image:
        return self.demo(seed)[1].frame(0)

    def demo_in_terminal(self, seed: int) -> bool:
        from referee.games.cards.terminal_demo import run_terminal_demo
        from referee.games.set.demo import SetDemo
        from referee.games.set.window.solution import solution

        table = SetDemo(seed, eager=True)
        plan = Plan(self.name, table.players, seats=table.seats)
        run_terminal_demo(self, plan, table, lambda image, cards: solution(image, cards).image())
        return True


GAME = Set(SetRules(), SetWording())

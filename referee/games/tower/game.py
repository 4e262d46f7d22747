"""Kaartenhuis for the registry. The window and the demo are imported only when they are used."""

from typing import TYPE_CHECKING, Any

from calibration.decks.deck import Deck
from referee.games.interface import Choice, Game
from referee.games.tower.scorebook import NAME
from referee.games.tower.session import TowerSession
from referee.play.feeds import Simulation
from referee.play.match import Match
from referee.play.plan import Plan
from referee.words.catalogue import later

if TYPE_CHECKING:
    from referee.window.screens.game import GameScreen, Lobby
    from referee.window.toolkit.app import App
    from referee.window.toolkit.screen import Screen


class Kaartenhuis(Game):
    name, title, symbol = NAME, "Kaartenhuis", "tower"
    tagline = later("Build the tallest tower")
    choice = Choice(later("Scoring"), "camera", {True: later("By camera"), False: later("By keys")})
    helps = ("head_start",)
    demo_seed = 0

    def session(self, plan: Plan, deck: Deck | None) -> TowerSession:
        return TowerSession(plan)

    def screen(self, lobby: "Lobby", match: Match[Any]) -> "GameScreen[Any]":
        from referee.games.tower.window.screen import TowerScreen

        return TowerScreen(lobby, match)

    def set_up(self, app: "App") -> "Screen":
        from referee.games.tower.window.setup import SideSetupScreen

        return SideSetupScreen(app)

    def demo(self, seed: int) -> tuple[Plan, Simulation]:
        from referee.games.tower.demo import TowerDemo

        return Plan(NAME, TowerDemo.players), TowerDemo(seed)


GAME = Kaartenhuis()

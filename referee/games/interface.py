"""All that the rest of the program knows about a game. CONTRIBUTING.md shows how to add one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from calibration.decks.deck import Deck
from models.arrays import Image
from referee.play.feeds import Simulation
from referee.play.match import Match
from referee.play.plan import Plan
from referee.play.session import GameView, Session
from rules.errors import InputError

if TYPE_CHECKING:  # a replay needs no pygame
    from referee.window.screens.game import GameScreen, Lobby
    from referee.window.toolkit.app import App
    from referee.window.toolkit.screen import Screen


@dataclass(frozen=True)
class Choice:
    """A row of buttons on the start screen, which sets one field of the plan."""

    title: str
    field: str
    labels: Mapping[Any, str]  # by value


class Game(ABC):
    """Texts are English, and are translated where they are drawn."""

    name: str  # in flags and files
    title: str
    tagline: str
    symbol: str
    choice: Choice | None = None
    solo_note = ""
    needs_camera = False
    uses_deck = False
    takes_seats = False  # its session has the action "wave", which asks each player where they sit
    helps: tuple[str, ...] = ()  # the fields of `Help` that its rules honour
    demo_seed: int | None = None  # None: it has no demo

    @abstractmethod
    def session(self, plan: Plan, deck: Deck | None) -> Session[GameView]:
        """A new game, or the one in `plan.saved`. Raises InputError."""

    @abstractmethod
    def screen(self, lobby: "Lobby", match: Match[Any]) -> "GameScreen[Any]": ...

    def set_up(self, app: "App") -> "Screen":
        """The screen on which the camera is aimed."""
        from referee.window.screens.setup import SetupScreen

        return SetupScreen(app)

    def scores_so_far(self, plan: Plan) -> tuple[int, ...] | None:
        """Of a saved game; None if nothing has happened in it. Raises InputError."""
        view = self.session(plan, None).view()
        return view.scores if view.begun else None

    def demo(self, seed: int) -> tuple[Plan, Simulation]:
        raise InputError(f"{self.title} has no demo")

    def sample_table(self, seed: int) -> Image:
        """One camera frame of its cards."""
        raise InputError(f"{self.title} has no table of cards to save")

    def demo_in_terminal(self, seed: int) -> bool:
        """False if the demo needs a screen."""
        return False

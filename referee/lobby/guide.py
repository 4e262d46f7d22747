"""The first run: a picture, the cards, the players, and then the game. Escape goes a step back."""

from collections.abc import Callable
from functools import partial

from calibration.decks.library import BUILTIN, builtin_decks
from referee.games.interface import Game
from referee.games.registry import DEFAULT_GAME
from referee.lobby.cards_step import CardsStep, Option
from referee.lobby.picture_step import PictureStep
from referee.lobby.preparation import Preparation
from referee.lobby.printing import PrintScreen
from referee.play.plan import Plan
from referee.window.screens.players import PlayersScreen
from referee.window.screens.steps import draw_steps
from referee.window.toolkit.screen import Screen
from referee.words.catalogue import later


class Guide:
    """Its steps lie over `home`. `play` takes whether to ask for waves."""

    def __init__(self, chosen: Preparation, home: Screen, play: Callable[[bool], object]) -> None:
        self._chosen, self._app, self._home, self._play = chosen, chosen.app, home, play

    def begin(self, game_given: bool, deck_given: bool) -> None:
        """It asks nothing that a flag has answered."""
        chosen = self._chosen
        if not chosen.game.uses_deck:
            self._choose(chosen.game)
            return
        games = [chosen.game] if game_given else list(chosen.games.values())
        options = sorted((option for game in games for option in self._options(game)), key=lambda o: o.rank)
        if deck_given or len(options) == 1:
            self._app.push(PictureStep(chosen, self.ask_players if deck_given else options[0].choose))
        else:
            ask_cards = partial(self._ask_cards, options)
            self._app.push(PictureStep(chosen, ask_cards, games, self._choose))

    def get_picture(self) -> None:
        """That step alone."""
        if self._chosen.game.uses_deck:
            self._app.push(PictureStep(self._chosen, self._app.pop))
        else:
            self._chosen.set_up_camera()

    def ask_players(self, in_guide: bool = True) -> None:
        game = self._chosen.game
        self._chosen.catch_up()
        self._app.push(
            PlayersScreen(
                self._app,
                self._chosen.plan,
                self._finish,
                takes_seats=game.takes_seats,
                helps=game.helps,
                solo_note=game.solo_note,
                header=partial(draw_steps, step=3) if in_guide else None,
            )
        )

    def _ask_cards(self, options: list[Option]) -> None:
        self._app.push(CardsStep(self._chosen, options))

    def _options(self, game: Game) -> list[Option]:
        own_box = later("Your own box. The referee learns it in a few minutes.")
        teach = Option(1, game.title, game.symbol, own_box, partial(self._teach, game), usual=True)
        if game.name == DEFAULT_GAME:  # its built-in deck is our own, and not the published one
            printed = later("Print our cards for Hands Up!, and cut them out.")
            ours = Option(2, later("No box"), "page", printed, partial(self._print, game), built_in=game.name)
            return [teach, ours]
        if game.name in builtin_decks().values():
            known = later("The referee knows these cards already.")
            return [
                Option(0, game.title, game.symbol, known, partial(self._choose, game), built_in=game.name)
            ]
        if game.uses_deck:
            return [teach]
        return [Option(3, game.title, game.symbol, game.tagline, partial(self._choose, game))]

    def _choose(self, game: Game) -> None:
        """With its built-in deck, if it has cards to read."""
        self._chosen.choose(game=game.name, deck=BUILTIN)
        self.ask_players()
        if not game.uses_deck and self._chosen.plan.camera:
            self._chosen.set_up_camera()  # it looks from elsewhere, so it is aimed first

    def _teach(self, game: Game) -> None:
        self._chosen.choose_game(game.name)
        self._chosen.teach(self.ask_players, trial=False)

    def _print(self, game: Game) -> None:
        self._app.push(PrintScreen(self._app, partial(self._choose, game)))

    def _finish(self, plan: Plan, wave: bool) -> None:
        self._chosen.plan = plan
        while self._app.screens[-1] is not self._home:
            self._app.pop()
        self._play(wave)

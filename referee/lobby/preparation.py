"""What has been chosen for the next game, on the start screen or in the guide."""

from dataclasses import replace
from typing import Any

from referee.games.interface import Game
from referee.games.registry import DEFAULT_GAME, games
from referee.lobby.launcher import Launcher, remembered_deck, remembered_players, uses_camera
from referee.play.lookout import Lookout
from referee.play.plan import Plan
from referee.sources.status import Status
from referee.storage.players import helps_of
from referee.window.screens.game import Offer
from referee.window.teach.screen import TeachScreen
from referee.window.toolkit.canvas import Action
from referee.words.catalogue import say
from referee.words.complaints import complain
from rules.errors import InputError


class Preparation:
    def __init__(self, launcher: Launcher, plan: Plan) -> None:
        self.app, self.launcher, self.plan = launcher.app, launcher, plan
        self.games, self.lookout = games(), Lookout()
        self.offers = launcher.offers(plan)
        self._decks: dict[str, str] = {}  # that were chosen for the other games
        self._settings = self.app.settings
        self._looking_for_camera = isinstance(self.app.camera.source, int)

    @property
    def game(self) -> Game:
        return self.games[self.plan.game]

    @property
    def game_in_view(self) -> Game | None:
        """The one whose built-in deck reads the cards on the table."""
        return self.games.get(self.lookout.game or "") if self.app.camera.live else None

    @property
    def unfinished(self) -> list[Offer]:
        return [offer for offer in self.offers if offer.plan.game == self.plan.game]

    @property
    def lacks_picture(self) -> bool:
        return uses_camera(self.plan) and not self.app.camera.status.usable

    def choose(self, **changes: Any) -> None:
        self.plan = replace(self.plan, **changes)

    def choose_game(self, name: str) -> None:
        self._decks[self.plan.game] = self.plan.deck
        self.choose(game=name, deck=self._decks.get(name) or remembered_deck(self.app, name))

    def catch_up(self) -> None:
        """With a game, a deck, an area or the players, if another screen has changed them."""
        before, after = self._settings, self.app.settings
        if after.game != before.game and after.game in self.games:
            self.choose_game(after.game)
        if after.deck and after.deck != before.deck:
            self.choose(deck=remembered_deck(self.app, self.plan.game))
        if after.area != before.area:
            self.choose(area=after.area)
        if after.players not in (before.players, self.plan.players):
            players = remembered_players(self.app)
            self.choose(players=players, helps=helps_of(players))
        self._settings = after

    def tend_camera(self) -> None:
        """Call before each drawing."""
        camera = self.app.camera
        if not uses_camera(self.plan):
            camera.stop()
            return
        try:
            camera.start()
        except InputError as error:  # the remembered video is gone, or a phone would find no network
            self.app.notify(str(error))
            camera.use_any()
        if camera.fresh and self.game.uses_deck:
            self.lookout.see(camera.fresh)
        if self._looking_for_camera and not camera.searching and camera.status is not Status.OPENING:
            self._looking_for_camera = False
            if camera.status is Status.UNAVAILABLE:
                self._do_without_camera()

    def use_phone(self) -> None:
        self.app.phones.use_phone()
        self.choose(camera=True)

    def set_up_camera(self) -> None:
        self.app.push(self.game.set_up(self.app))

    def teach(self, then: Action, trial: bool = True) -> None:
        def taught() -> None:
            self.choose(deck=remembered_deck(self.app, self.plan.game))
            then()

        if not self.game.uses_deck:
            self.choose_game(DEFAULT_GAME)
        self.app.push(TeachScreen(self.app, play=taught, game=self.plan.game, trial=trial))

    def demo(self) -> None:
        self.app.camera.stop()
        self.app.push(self.launcher.demo(self.plan.game))

    def start(self, wave: bool = False) -> None:
        self.app.remember(game=self.plan.game, players=self.plan.players, power=bool(self.plan.power))
        screen = self.launcher.play(self.plan)
        self.app.push(screen)
        if wave:
            screen.act("wave")

    def resume(self, offer: Offer) -> None:
        self.offers.remove(offer)
        self.app.push(self.launcher.resume(replace(offer, plan=replace(offer.plan, camera=self.plan.camera))))

    def _do_without_camera(self) -> None:
        if not self.game.needs_camera:
            self.choose(camera=False)
            self.app.notify(say("No camera was found: score with the keys."))
        elif not self.unfinished:  # after a crash, the game that was going on matters more
            complain("no camera was found, so this is the demo")
            self.demo()
            self.app.notify(
                say("No camera was found, so this is the demo. Leave it to use a phone as the camera.")
            )

"""Puts a game together: its deck, session, saved files, feed and screen."""

from dataclasses import replace

from calibration.decks.deck import Deck
from calibration.decks.library import BUILTIN
from models import networks
from models.synthetic.tower.simulator import TowerSimulator
from referee.commands.options import open_deck
from referee.games.hands_up.demo import DemoGame
from referee.games.hands_up.session import HandsUpSession
from referee.games.hands_up.window.screen import HandsUpScreen
from referee.games.tower.window.screen import TowerScreen
from referee.play.feeds import CameraFeed, DemoFeed, Feed
from referee.play.match import Match, Recordings
from referee.play.plan import DEMO_SEEDS, HANDS_UP, TOWER, Plan
from referee.storage.saves import GameStore, SavedGame, unfinished_games
from referee.window.screens.game import GameScreen, Offer
from referee.window.toolkit.app import App
from referee.words.catalogue import say
from rules.errors import InputError


class Launcher:
    """Every method that gives a screen may raise InputError."""

    def __init__(self, app: App, recordings: Recordings | None = None, camera: bool = True) -> None:
        self.app = app
        self.tower_camera = camera  # Kaartenhuis can do without one
        self._recordings = recordings

    def play(self, plan: Plan, store: GameStore | None = None) -> GameScreen:
        watched = plan.game == HANDS_UP or self.tower_camera
        store = store or GameStore(plan.game)
        if not watched:
            self.app.camera.stop()
        try:
            deck = self._deck(plan)
            feed = CameraFeed(self.app.camera) if watched else Feed()
            match = Match(plan, deck, store, self._recordings if watched else None)
        except InputError:
            store.close()
            raise
        if deck:
            self.app.remember(deck=plan.deck)
        return self.screen(match, feed)

    def demo(self, game: str, chosen: int | None = None) -> GameScreen:
        seed = DEMO_SEEDS[game] if chosen is None else chosen
        table: DemoGame | TowerSimulator
        if game == TOWER:
            table = TowerSimulator(seed, ("Zoë", "Łukasz"), (854, 480), heights=(4, 2), disturbed=False)
            plan = Plan(game, table.players)
        else:
            table = DemoGame(seed)
            plan = Plan(game, (say("You", "Jij"), *table.players[1:]), BUILTIN, table.power, hints=True)
        screen = self.screen(Match(plan, self._deck(plan)), DemoFeed(table))
        screen.rematch = lambda: self.demo(game, seed + 1)
        return screen

    def screen(self, match: Match, feed: Feed) -> GameScreen:
        session = match.session
        if isinstance(session, HandsUpSession):
            return HandsUpScreen(self, match, feed, session)
        return TowerScreen(self, match, feed, session)

    def offers(self, wanted: Plan) -> list[Offer]:
        """The unfinished games in which something happened, newest first, with `wanted`'s area and hints."""
        games, warnings = unfinished_games()
        offers = []
        for saved in games:
            try:
                plan = replace(Plan.of_saved(saved), area=wanted.area, hints=wanted.hints)
                if scores := plan.scores_so_far():
                    offers.append(Offer(saved, plan, scores))
            except InputError as error:
                warnings.append(_set_aside(saved, error))
        for warning in warnings:
            self.app.notify(warning)
        return offers

    def resume(self, offer: Offer) -> GameScreen:
        return self.play(offer.plan, GameStore.resume(offer.saved))

    def _deck(self, plan: Plan) -> Deck | None:
        if plan.game != HANDS_UP:
            return None
        networks.load()
        return open_deck(plan.deck)


def _set_aside(saved: SavedGame, cause: InputError) -> str:
    try:
        return GameStore.resume(saved).reject(str(cause))
    except InputError as error:
        return str(error)

"""Puts a game together: its deck, session, saved files, feed and screen."""

import contextlib
from dataclasses import replace
from typing import Any

from calibration.decks.deck_file import game_of
from calibration.decks.library import BUILTIN, builtin_decks, deck_source
from models import networks
from referee.games.registry import game_named, games
from referee.play.feeds import CameraFeed, DemoFeed, Feed
from referee.play.match import Match
from referee.play.plan import Plan
from referee.play.session import GameView, Session
from referee.play.terminal import open_deck
from referee.storage.recording import Recordings
from referee.storage.saves import GameStore, SavedGame, unfinished_games
from referee.window.screens.game import GameScreen, Offer
from referee.window.toolkit.app import App
from referee.words.catalogue import say
from rules.errors import InputError
from rules.players import default_players


class Launcher:
    """Every method that gives a screen may raise InputError."""

    def __init__(self, app: App, recordings: Recordings | None = None) -> None:
        self.app, self._recordings = app, recordings

    def play(self, plan: Plan, store: GameStore | None = None) -> GameScreen[Any]:
        watched, store = uses_camera(plan), store or GameStore(plan.game)
        if not watched:
            self.app.camera.stop()
        try:
            session = _session(plan)
            feed = CameraFeed(self.app.camera) if watched else Feed()
            recorder = self._recordings.next() if self._recordings and watched else None
        except InputError:
            store.close()
            raise
        # Playing with a built-in deck does not forget the deck that was taught for another game.
        if session.deck and (
            plan.deck not in builtin_decks() or not _of_another_game(self.app.settings.deck, plan.game)
        ):
            self.app.remember(deck=plan.deck)
        return self.show(Match(plan, session, feed, store, recorder))

    def demo(self, name: str, chosen_seed: int | None = None) -> GameScreen[Any]:
        game = game_named(name)
        seed = (game.demo_seed or 0) if chosen_seed is None else chosen_seed
        plan, simulation = game.demo(seed)
        screen = self.show(Match(plan, _session(plan), DemoFeed(simulation)))
        screen.rematch = lambda: self.demo(name, seed + 1)
        return screen

    def show(self, match: Match[Any]) -> GameScreen[Any]:
        self.app.matches.append(match)
        return game_named(match.plan.game).screen(self, match)

    def offers(self, wanted: Plan) -> list[Offer]:
        """The unfinished games in which something happened, newest first, with `wanted`'s area and hints."""
        saved_games, warnings = unfinished_games()
        offers, known = [], games()
        for saved in (saved for saved in saved_games if saved.game in known):
            try:
                plan = replace(
                    Plan.of_saved(saved), area=wanted.area, hints=wanted.hints, camera=wanted.camera
                )
                if scores := known[saved.game].scores_so_far(plan):
                    offers.append(Offer(saved, plan, scores))
            except InputError as error:
                warnings.append(_set_aside(saved, error))
        for warning in warnings:
            self.app.notify(warning)
        return offers

    def resume(self, offer: Offer) -> GameScreen[Any]:
        return self.play(offer.plan, GameStore.resume(offer.saved))


def remembered_deck(app: App, game: str) -> str:
    """The built-in one, if the last deck that was used is another game's, or gone."""
    name = app.settings.deck or BUILTIN
    with contextlib.suppress(InputError):
        if deck_source(name).is_file():
            return BUILTIN if _of_another_game(name, game) else name
    app.notify(say("The deck {name} is gone.", name=name))
    return BUILTIN


def remembered_players(app: App) -> tuple[str, ...]:
    return app.settings.players or default_players(2, say("Player"))


def uses_camera(plan: Plan) -> bool:
    return plan.camera or game_named(plan.game).needs_camera


def _of_another_game(deck: str | None, game: str) -> bool:
    with contextlib.suppress(InputError):
        return deck is not None and game_of(deck_source(deck)) not in (game, None)
    return False


def _session(plan: Plan) -> Session[GameView]:
    game = game_named(plan.game)
    if not game.uses_deck:
        return game.session(plan, None)
    networks.load()
    return game.session(plan, open_deck(plan.deck, game.name))


def _set_aside(saved: SavedGame, cause: InputError) -> str:
    try:
        return GameStore.resume(saved).reject(str(cause))
    except InputError as error:
        return str(error)

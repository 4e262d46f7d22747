"""From the flags of `play` and `tower` to the first screen."""

import argparse
import contextlib
from dataclasses import replace

from calibration.files import sweep_litter
from models.arrays import Box
from referee.games.registry import DEFAULT_GAME, games
from referee.lobby.launcher import Launcher, remembered_deck, remembered_players
from referee.lobby.start import StartScreen
from referee.play.plan import Plan
from referee.play.terminal import open_deck
from referee.sources.addresses import harmless, without_login
from referee.sources.names import Source
from referee.storage.players import helps_of
from referee.storage.recording import Recordings
from referee.window.toolkit.app import App
from referee.window.toolkit.screen import Screen
from rules.errors import InputError


def open_window(game: str | None, args: argparse.Namespace, camera: bool = True) -> int:
    """With no `game`, `--resume` takes any game of cards."""
    app = App(args.source, args.language, recordable=args.record is not None, listen=args.listen)
    with contextlib.ExitStack() as stack:
        stack.callback(app.close)
        recordings = args.record and stack.enter_context(contextlib.closing(Recordings(args.record)))
        sweep_litter()
        plan = replace(_plan(app, game or _usual_game(app, args), args), camera=camera)
        resumable = [game] if game else [name for name, known in games().items() if known.uses_deck]
        app.push(first := _first_screen(Launcher(app, recordings), plan, resumable, args))
        if isinstance(first, StartScreen) and first.is_first_run:
            first.guide.begin(
                game_given=game is not None or args.power is not None, deck_given=bool(args.deck)
            )
        if args.scoreboard:
            app.phones.add_scoreboard()
        app.run()
    return 0


def play_taught_deck(app: App, game: str = DEFAULT_GAME) -> None:
    """After `teach` in the window: a game with the remembered players."""
    players, area = remembered_players(app), _remembered_area(app, app.camera.source)
    plan = Plan(game, players, remembered_deck(app, game), area=area, helps=helps_of(players))
    app.remember(game=game)
    app.push(Launcher(app).play(plan))


def _shows_start_screen(args: argparse.Namespace) -> bool:
    return not args.resume and args.players is None and args.source is None


def _usual_game(app: App, args: argparse.Namespace) -> str:
    """The last one played, where the user sees that choice and no flag is about another."""
    last, open_choice = app.settings.game, _shows_start_screen(args) and not args.deck and args.power is None
    return last if open_choice and last and last in games() else DEFAULT_GAME


def _plan(app: App, game: str, args: argparse.Namespace) -> Plan:
    players, area = args.players or remembered_players(app), args.area or _remembered_area(app, args.source)
    deck, helps = args.deck or remembered_deck(app, game), helps_of(players)
    plan = Plan(game, players, deck, args.power, area, args.hints, helps=helps)
    return plan if args.resume else plan.with_easy(args.easy)  # a resumed game has its own players


def _remembered_area(app: App, source: Source | None) -> Box | None:
    """It is about the remembered camera's picture."""
    usual = source is None or _same_camera(source, app.settings.source or "0")
    return app.settings.area if usual else None


def _same_camera(source: Source, remembered: str) -> bool:
    if isinstance(source, str):
        return remembered in (harmless(source), without_login(source))
    return remembered == str(source)


def _first_screen(launcher: Launcher, plan: Plan, resumable: list[str], args: argparse.Namespace) -> Screen:
    if _shows_start_screen(args):
        if args.deck:
            open_deck(args.deck, plan.game)  # a bad one is refused now, not after the names are typed
        power = (launcher.app.settings.power or None) if plan.power is None else plan.power
        return StartScreen(launcher, replace(plan, power=power))
    offers = [offer for offer in launcher.offers(plan) if offer.plan.game in resumable]
    if args.resume:
        if not offers:
            raise InputError("there is no unfinished game to resume")
        resumed = replace(offers[0].plan, deck=args.deck or offers[0].plan.deck)
        return launcher.resume(replace(offers[0], plan=resumed.with_easy(args.easy)))
    screen = launcher.play(plan)
    screen.offer = next(
        (o for o in offers if (o.plan.game, o.plan.players) == (plan.game, plan.players)), None
    )
    return screen

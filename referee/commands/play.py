"""Referee a game in the window."""

import argparse

from referee.commands import options
from referee.games.registry import DEFAULT_GAME, game_named, games
from referee.lobby.entrance import open_window
from referee.sources.devices import list_cameras
from referee.window.toolkit.app import NoDisplayError
from referee.words.complaints import complain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    of_cards = [name for name, game in games().items() if game.uses_deck]
    parser.add_argument(
        "--game", type=str.lower, choices=of_cards, help=f"(default: the last one played, or {DEFAULT_GAME})"
    )
    options.add_live(parser)
    options.add_deck(parser, "the last one used")
    options.add_table(parser)
    options.add_easy(parser)


def run(args: argparse.Namespace) -> int:
    game = game_named(args.game or DEFAULT_GAME)
    options.check_power(game, args.power)
    try:
        return open_window(args.game, args)
    except NoDisplayError as error:
        if args.source is not None or list_cameras():
            raise NoDisplayError(f"{error}; `referee replay` and `referee scan` need none") from None
    complain("no camera was found, so this is the demo")
    game.demo_in_terminal(game.demo_seed or 0)
    return 0

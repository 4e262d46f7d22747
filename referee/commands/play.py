"""Referee a game in the window."""

import argparse

from referee.commands import options
from referee.games.hands_up.game import GAME
from referee.lobby.entrance import open_window
from referee.sources.devices import list_cameras
from referee.window.toolkit.app import NoDisplayError
from referee.words.complaints import complain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_live(parser)
    options.add_deck(parser, "the last one used")
    options.add_table(parser)


def run(args: argparse.Namespace) -> int:
    try:
        return open_window(GAME.name, args)
    except NoDisplayError as error:
        if args.source is not None or list_cameras():
            raise NoDisplayError(f"{error}; `referee replay` and `referee scan` need none") from None
    complain("no camera was found, so this is the demo")
    GAME.demo_in_terminal(GAME.demo_seed or 0)
    return 0

"""Referee a game in the window."""

import argparse

from referee.cli import complain
from referee.commands import options
from referee.games.hands_up.terminal_demo import run_terminal_demo
from referee.lobby.entrance import open_window
from referee.play.plan import DEMO_SEEDS, HANDS_UP
from referee.sources.capture import list_cameras
from referee.window.toolkit.app import NoDisplayError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_live(parser)
    options.add_deck(parser, "the last one used")
    options.add_table(parser)


def run(args: argparse.Namespace) -> int:
    try:
        return open_window(HANDS_UP, args)
    except NoDisplayError as error:
        if args.source is not None or list_cameras():
            raise NoDisplayError(f"{error}; `referee replay` and `referee scan` need none") from None
    complain("no camera was found, so this is the demo")
    return run_terminal_demo(DEMO_SEEDS[HANDS_UP])

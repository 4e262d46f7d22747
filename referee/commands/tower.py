"""Keep the score of Kaartenhuis in the window."""

import argparse

from referee.commands import options
from referee.games.tower.scorebook import NAME
from referee.lobby.entrance import open_window
from rules.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_live(parser)
    parser.add_argument("--no-camera", action="store_true", help="keep the score with the keys alone")
    parser.set_defaults(deck=None, power=None, area=None, hints=False, easy=())


def run(args: argparse.Namespace) -> int:
    if args.no_camera and (args.source is not None or args.record):
        raise InputError("--no-camera goes with neither --source nor --record")
    return open_window(NAME, args, camera=not args.no_camera)

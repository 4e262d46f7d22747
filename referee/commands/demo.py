"""Play on a simulated table."""

import argparse
from pathlib import Path

from calibration.outputs import write_keeping
from referee.commands import options
from referee.games.registry import DEFAULT_GAME, game_named, games
from referee.lobby.launcher import Launcher
from referee.window.toolkit.app import App, NoDisplayError
from referee.words.complaints import complain
from rules.errors import InputError
from vision.pictures import encode_picture


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--game", type=str.lower, choices=games(), default=DEFAULT_GAME, help="(default: hands-up)"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="another number gives another game")
    parser.add_argument(
        "--save-table", type=Path, metavar="OUT.png", help="only write one camera frame with 12 cards"
    )
    options.add_language(parser)


def run(args: argparse.Namespace) -> int:
    game = game_named(args.game)
    seed = (game.demo_seed or 0) if args.seed is None else args.seed
    if seed < 0:
        raise InputError(f"--seed must be 0 or more, not {seed}")
    if args.save_table:
        if kept := write_keeping(args.save_table, encode_picture(args.save_table, game.sample_table(seed))):
            complain(f"the earlier {args.save_table} is kept as {kept}")
        return 0
    try:
        app = App(language=args.language)
    except NoDisplayError:
        if not game.demo_in_terminal(seed):
            raise
        return 0
    app.run(Launcher(app).demo(args.game, seed))
    return 0

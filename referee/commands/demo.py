"""Play on a simulated table."""

import argparse
from pathlib import Path

from referee.commands import options
from referee.games.hands_up.demo import sample_table
from referee.games.hands_up.terminal_demo import run_terminal_demo
from referee.lobby.launcher import Launcher
from referee.play.plan import DEMO_SEEDS, GAMES, HANDS_UP
from referee.window.toolkit.app import App, NoDisplayError
from rules.errors import InputError
from vision.pictures import write_picture


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", choices=GAMES, default=HANDS_UP, help="(default: hands-up)")
    parser.add_argument("--seed", type=int, metavar="N", help="another number gives another game")
    parser.add_argument(
        "--save-table", type=Path, metavar="OUT.png", help="only write one camera frame with 12 cards"
    )
    options.add_language(parser)


def run(args: argparse.Namespace) -> int:
    seed = DEMO_SEEDS[args.game] if args.seed is None else args.seed
    if seed < 0:
        raise InputError(f"--seed must be 0 or more, not {seed}")
    if args.save_table:
        write_picture(args.save_table, sample_table(seed))
        return 0
    try:
        app = App(language=args.language)
    except NoDisplayError:
        if args.game != HANDS_UP:
            raise
        return run_terminal_demo(seed)
    app.run(Launcher(app).demo(args.game, seed))
    return 0

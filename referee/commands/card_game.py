"""The flag that chooses among the games of cards. It is apart from `options`, which loads heavy libraries."""

import argparse

from rules.faces import FIRST_GAME, card_games


def add_card_game(parser: argparse.ArgumentParser, *games: str) -> None:
    """Without `games`, any game of cards may be chosen."""
    choices = games or tuple(card_games())
    parser.add_argument(
        "--game", type=str.lower, choices=choices, default=FIRST_GAME, help="default: %(default)s"
    )

"""The flags that several commands share."""

import argparse
import glob
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from calibration.decks.library import is_path
from models.arrays import Box
from referee.phone.network import parse_listen
from referee.sources.names import parse_source
from referee.storage.settings import Settings
from referee.words.catalogue import LANGUAGES
from rules.errors import InputError
from rules.players import parse_players

if TYPE_CHECKING:
    from referee.games.interface import Game

T = TypeVar("T")


class Expanded(argparse.Action):
    """Fills in `*.jpg`, which the shells of Windows leave to the program. What matches nothing stays."""

    def __call__(
        self, parser: argparse.ArgumentParser, args: argparse.Namespace, given: Any, flag: str | None = None
    ) -> None:
        setattr(args, self.dest, [type(name)(match) for name in given for match in _matches(str(name))])


def _matches(name: str) -> list[str]:
    pattern = name.replace("[", "[[]")  # to Windows, brackets are ordinary letters
    return [name] if os.path.lexists(name) else sorted(glob.glob(pattern)) or [name]  # noqa: PTH207


def add_deck(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--deck", type=_deck, help=f"builtin, a taught deck's name or a .deck file (default: {default})"
    )
    parser.add_argument(
        "--power",
        type=_checked(_power),
        metavar="on|off",
        help="whether colours and special cards count (default: as a power card in view says, or else off)",
    )


def check_power(game: "Game", power: bool | None) -> None:
    """Raises InputError for a game of cards that has no such choice."""
    if power is not None and game.uses_deck and not (game.choice and game.choice.field == "power"):
        raise InputError(f"{game.title} has no power card; leave out --power")


def add_table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--area", type=_checked(_area), metavar="L,T,R,B", help="the play area, in fractions of the picture"
    )
    parser.add_argument("--hints", action="store_true", help="start with the valid claims highlighted")


def add_players(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", type=_checked(parse_players), metavar="A,B,..", help="1 to 6 names")


def add_easy(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--easy", type=_checked(parse_players), default=(), metavar="NAME,..", help="players who pay no fine"
    )


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        type=str.lower,
        choices=LANGUAGES,
        help="of the window (default: the one chosen with F9, or the system's)",
    )


def add_source(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--source",
        type=_checked(parse_source),
        metavar="N|phone|FILE|URL",
        help="a camera, any phone (by a code to scan), a video or a stream",
    )


def add_listen(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--listen",
        type=_checked(parse_listen),
        metavar="HOST:PORT",
        help="where phones reach this laptop; port 0 is any free one (default: its local address)",
    )


def add_live(parser: argparse.ArgumentParser) -> None:
    """For a game in the window."""
    add_source(parser)
    add_listen(parser)
    parser.add_argument("--scoreboard", action="store_true", help="show the code for a scoreboard on a phone")
    add_players(parser)
    parser.add_argument("--resume", action="store_true", help="carry on with the last unfinished game")
    parser.add_argument("--record", type=Path, metavar="NAME", help="save NAME.mkv and NAME.jsonl for replay")
    add_language(parser)


def _checked(parse: Callable[[str], T]) -> Callable[[str], T]:
    """argparse would drop our message and show the value, password and all."""

    def convert(text: str) -> T:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def _deck(text: str) -> str:
    # It is remembered, and must still be found from another folder.
    return str(Path(text).absolute()) if is_path(text) else text


def _power(text: str) -> bool:
    if text.lower() not in ("on", "off"):
        raise InputError(f"must be on or off, not {text!r}")
    return text.lower() == "on"


def _area(text: str) -> Box | None:
    try:
        left, top, right, bottom = map(float, text.split(","))
        return Settings(area=(left, top, right, bottom)).area
    except ValueError:
        raise InputError(f"{text!r} is not left,top,right,bottom from 0 to 1, as in 0.2,0,0.8,1") from None

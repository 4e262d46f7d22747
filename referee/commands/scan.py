"""List the cards and valid claims in photos."""

import argparse
import itertools
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2

from calibration.decks.library import BUILTIN, load_deck
from calibration.outputs import write_keeping
from models.arrays import Image
from referee.commands import options
from referee.commands.card_game import add_card_game
from referee.play.terminal import open_deck
from referee.storage.settings import load_settings
from referee.words.cards import card_letter
from referee.words.complaints import complain
from rules.errors import InputError
from rules.faces import card_games
from rules.hands_up import claims as hands_up
from rules.set import claims as set_rules
from vision.cards.reading import LONGEST_SIDE, Doubt, SeenCard, read_table
from vision.pictures import read_picture

_MOST_LISTED = 40  # claims, when they are for people to read


@dataclass(frozen=True)
class _Solution:
    claims: Sequence[tuple[str, tuple[int, ...]]]  # each with its type and positions
    power: str | None  # in a game that has it
    picture: Callable[[], Image]  # only this needs pygame


def _solve_hands_up(image: Image, cards: list[SeenCard], given_power: bool | None) -> _Solution:
    names = [seen.card for seen in cards]
    power = bool(hands_up.power_shown(names)) if given_power is None else given_power

    def picture() -> Image:
        from referee.games.hands_up.window.overlay import overlay

        return overlay(image, cards, power)

    return _Solution(hands_up.valid_claims(names, power), "on" if power else "off", picture)


def _solve_set(image: Image, cards: list[SeenCard], _: bool | None) -> _Solution:
    def picture() -> Image:
        from referee.games.set.window.solution import solution

        return solution(image, cards).image()

    return _Solution(set_rules.valid_claims([seen.card for seen in cards]), None, picture)


_SOLVERS = {"hands-up": _solve_hands_up, "set": _solve_set}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", action=options.Expanded, metavar="IMAGE")
    add_card_game(parser, *_SOLVERS)
    options.add_deck(parser, BUILTIN)
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write each picture here with its cards marked"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON line per image")


def run(args: argparse.Namespace) -> int:
    if args.power is not None and args.game == "set":
        raise InputError("SET has no power card; leave out --power")
    recogniser = open_deck(args.deck or BUILTIN, args.game).recogniser
    taken = {_folded(Path(name)) for name in args.images}  # never write over a picture that we were given
    status = 0
    for name in args.images:
        try:
            image = read_picture(name, LONGEST_SIDE)
            cards = read_table(image, recogniser)
            solution = _SOLVERS[args.game](image, cards, args.power)
            print((_json if args.json else _text)(name, image, cards, solution), flush=True)
            if sum(seen.doubt is Doubt.FOREIGN for seen in cards) > max(len(cards) / 2, 1):
                complain(f"{name}: {_other_deck(image, args.deck or BUILTIN, args.game, len(cards))}")
            if args.out:
                _write_overlay(path := _free_name(args.out, Path(name).stem, taken), solution.picture())
                if not args.json:
                    print(f"  The marked picture is {path}")
        except InputError as error:
            complain(error)
            status = 2
    return status


def _other_deck(image: Image, used: str, game: str, cards: int) -> str:
    """Names the deck that was last played with, or another game, if that reads the picture."""
    last = load_settings()[0].deck
    played = (
        [(last, game, f'they are of the deck that you last played with: add --deck "{last}"')] if last else []
    )
    games = [
        (BUILTIN, name, f"they are for {card_games()[name].title}: add --game {name}") for name in _SOLVERS
    ]
    remedies = (
        remedy
        for deck, own_game, remedy in played + games
        if (deck, own_game) != (used, game) and 2 * _sure_cards(image, deck, own_game) > cards
    )
    otherwise = "choose another with --deck, or teach yours with `referee teach NAME`"
    return f"most cards are not of the deck {used}; {next(remedies, otherwise)}"


def _sure_cards(image: Image, deck: str, game: str) -> int:
    try:
        return sum(seen.sure for seen in read_table(image, load_deck(deck, game=game).recogniser))
    except InputError:  # it is gone, or of another game
        return 0


def _json(name: str, image: Image, cards: list[SeenCard], solution: _Solution) -> str:
    return json.dumps(
        {
            "image": name,
            "power": solution.power,
            "cards": [seen.to_json(image.shape[1], image.shape[0]) for seen in cards],
            "claims": [{"type": kind, "cards": positions} for kind, positions in solution.claims],
        }
    )


def _text(name: str, image: Image, cards: list[SeenCard], solution: _Solution) -> str:
    claims, power = solution.claims, f", power {solution.power}" if solution.power else ""
    lines = [f"{name}: cards: {len(cards)}, valid claims: {len(claims)}{power}"]
    for position, seen in enumerate(cards):
        x, y = seen.shape.centre / image.shape[1::-1]
        lines.append(
            f"  {card_letter(position):2}  {seen.card or f'unsure ({seen.doubt})'!s:28} at {x:.2f}, {y:.2f}"
        )
    for kind, positions in claims[:_MOST_LISTED]:
        lines.append(f"  {kind}: " + " + ".join(f"{card_letter(i)} {cards[i].card}" for i in positions))
    if len(claims) > _MOST_LISTED:
        lines.append(f"  and {len(claims) - _MOST_LISTED} more; --json lists them all")
    return "\n".join(lines)


def _folded(path: Path) -> str:
    return str(path.resolve()).casefold()  # macOS and Windows take names in any case for the same


def _free_name(folder: Path, stem: str, taken: set[str]) -> Path:
    names = (
        folder / (f"{stem}-{number}.png" if number > 1 else f"{stem}.png") for number in itertools.count(1)
    )
    path = next(name for name in names if _folded(name) not in taken)
    taken.add(_folded(path))
    return path


def _write_overlay(path: Path, picture: Image) -> None:
    if kept := write_keeping(path, cv2.imencode(".png", picture)[1].tobytes()):
        complain(f"the earlier {path} is kept as {kept}")

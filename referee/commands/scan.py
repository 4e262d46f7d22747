"""List the cards and valid claims in photos."""

import argparse
import contextlib
import itertools
import json
from pathlib import Path

import cv2

from calibration.decks.library import BUILTIN, load_deck
from calibration.outputs import write_keeping
from models.arrays import Image
from referee.commands import options
from referee.play.terminal import open_deck
from referee.storage.settings import load_settings
from referee.words.cards import card_letter
from referee.words.complaints import complain
from rules.errors import InputError
from rules.hands_up.claims import ValidClaim, power_shown, valid_claims
from vision.cards.reading import LONGEST_SIDE, Doubt, SeenCard, read_table
from vision.pictures import read_picture

_MOST_LISTED = 40  # claims, when they are for people to read


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", action=options.Expanded, metavar="IMAGE")
    options.add_deck(parser, BUILTIN)
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write each picture here with its cards marked"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON line per image")


def run(args: argparse.Namespace) -> int:
    recogniser = open_deck(args.deck or BUILTIN).recogniser
    taken = {_folded(Path(name)) for name in args.images}  # never write over a picture that we were given
    status = 0
    for name in args.images:
        try:
            image = read_picture(name, LONGEST_SIDE)
            cards = read_table(image, recogniser)
            power = bool(power_shown([seen.card for seen in cards])) if args.power is None else args.power
            claims = valid_claims([seen.card for seen in cards], power)
            print((_json if args.json else _text)(name, image, cards, claims, power), flush=True)
            if sum(seen.doubt is Doubt.FOREIGN for seen in cards) > max(len(cards) / 2, 1):
                complain(f"{name}: {_other_deck(image, args.deck or BUILTIN, len(cards))}")
            if args.out:
                _write_overlay(_free_name(args.out, Path(name).stem, taken), image, cards, power)
        except InputError as error:
            complain(error)
            status = 2
    return status


def _other_deck(image: Image, used: str, cards: int) -> str:
    """Names the deck that was last played with, if that one reads the picture."""
    last, remedy = (
        load_settings()[0].deck,
        "choose another with --deck, or teach yours with `referee teach NAME`",
    )
    with contextlib.suppress(InputError):
        if (
            last
            and last != used
            and 2 * sum(seen.sure for seen in read_table(image, load_deck(last).recogniser)) > cards
        ):
            remedy = f'they are of the deck that you last played with: add --deck "{last}"'
    return f"most cards are not of the deck {used}; {remedy}"


def _json(name: str, image: Image, cards: list[SeenCard], claims: list[ValidClaim], power: bool) -> str:
    return json.dumps(
        {
            "image": name,
            "power": "on" if power else "off",
            "cards": [seen.to_json(image.shape[1], image.shape[0]) for seen in cards],
            "claims": [{"type": claim.type, "cards": claim.positions} for claim in claims],
        }
    )


def _text(name: str, image: Image, cards: list[SeenCard], claims: list[ValidClaim], power: bool) -> str:
    lines = [f"{name}: cards: {len(cards)}, valid claims: {len(claims)}, power {'on' if power else 'off'}"]
    for position, seen in enumerate(cards):
        x, y = seen.shape.centre / image.shape[1::-1]
        lines.append(
            f"  {card_letter(position):2}  {seen.card or f'unsure ({seen.doubt})'!s:28} at {x:.2f}, {y:.2f}"
        )
    for claim in claims[:_MOST_LISTED]:
        lines.append(
            f"  {claim.type}: " + " + ".join(f"{card_letter(i)} {cards[i].card}" for i in claim.positions)
        )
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


def _write_overlay(path: Path, image: Image, cards: list[SeenCard], power: bool) -> None:
    from referee.games.hands_up.window.overlay import overlay  # only this needs pygame

    if kept := write_keeping(path, cv2.imencode(".png", overlay(image, cards, power))[1].tobytes()):
        complain(f"the earlier {path} is kept as {kept}")

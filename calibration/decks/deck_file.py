"""The `.deck` file: a zip of JSON, JPEGs and plain numbers. docs/files.md gives the format."""

import io
import json
import struct
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from calibration.decks.deck import MAX_EXAMPLES, Deck, Progress, check_examples, learn
from calibration.decks.examples import Example
from calibration.files import DamagedError, read_limited, write_atomically
from models import networks
from models.arrays import Floats
from rules.errors import InputError
from rules.faces import FIRST_GAME, GameFaces, card_games

VERSION = 2
MAX_BYTES = 64_000_000
# Together these stay under MAX_BYTES, so that any deck that was read can be written and read again.
_MAX_INDEX, _MAX_CROP, _MAX_VIEWS = 1_000_000, 45_000, 64
_INDEX, _FEATURES = "deck.json", "features.f16"
_BROKEN_ZIP = (
    zipfile.BadZipFile,
    struct.error,
    zlib.error,
    EOFError,
    KeyError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)

_Contents = tuple[tuple[Example, ...], tuple[Floats, ...] | None]


class NewerDeckError(InputError):
    """Not damaged: a later release can read it."""


def write_deck(path: Path, deck: Deck) -> None:
    examples = [
        {
            "card": str(example.card),
            "square": example.square,
            "correction": example.correction,
            "views": len(rows),
        }
        for example, rows in zip(deck.examples, deck.views, strict=True)
    ]
    index = {
        "format": "table-referee deck",
        # Releases that know only the first game can read its decks, and must leave the others alone.
        "version": 1 if deck.faces.game == FIRST_GAME else VERSION,
        "game": deck.faces.game,
        "reader": networks.checksum("reader"),
        "examples": examples,
    }
    members = {
        _INDEX: json.dumps(index, indent=1).encode(),
        _FEATURES: np.vstack(deck.views).astype("<f2").tobytes(),
    }
    members |= {_crop_name(number): example.jpeg for number, example in enumerate(deck.examples)}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)  # undated, so equal decks are equal files
    write_atomically(path, data.getvalue())


def read_deck(path: Path, progress: Progress | None = None) -> tuple[Deck, bool]:
    """The deck, and whether it had to be learnt again because another reader taught it."""
    examples, views = read_contents(path)
    return (learn(examples, progress), True) if views is None else (Deck(examples, views), False)


def read_contents(path: Path) -> _Contents:
    """The examples, and their views if our reader made them. Checks everything, so no later use fails."""
    data, reader = read_limited(path, MAX_BYTES), networks.checksum("reader")
    try:
        # Every entry of the zip's directory costs memory, before any is read.
        if data.count(b"PK\x01\x02") > 2 * MAX_EXAMPLES:
            raise InputError("it holds too many files")
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _unpack(archive, reader)
    except NewerDeckError as error:
        raise NewerDeckError(f"{path}: {error}") from None
    except InputError as error:
        raise DamagedError(f"{path}: is not a usable deck: {error}") from None
    except _BROKEN_ZIP:
        raise DamagedError(f"{path}: is not a deck file, or is damaged") from None


def game_of(path: Path) -> str | None:
    """Without the cost of checking the whole file. None if it does not say."""
    try:
        with zipfile.ZipFile(io.BytesIO(read_limited(path, MAX_BYTES))) as archive:
            return _faces(json.loads(_member(archive, _INDEX, _MAX_INDEX))).game
    except (*_BROKEN_ZIP, AttributeError):
        return None


def _crop_name(number: int) -> str:
    return f"crops/{number}.jpg"


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    # Only these two methods unpack piecemeal, so that the limit holds.
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name} is packed in an unknown way")
    with archive.open(name) as member:
        content = member.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"{name} is larger than {limit} bytes")
    return content


def _unpack(archive: zipfile.ZipFile, our_reader: str) -> _Contents:
    index = json.loads(_member(archive, _INDEX, _MAX_INDEX))
    match index:
        case {"version": int(version)} if version > VERSION:
            raise NewerDeckError("was written by a newer version of table-referee; update to read it")
        case {"version": 1 | 2, "reader": str(reader), "examples": list(entries)} if (
            len(entries) <= MAX_EXAMPLES
        ):
            faces = _faces(index)
            examples = tuple(_example(archive, number, entry, faces) for number, entry in enumerate(entries))
        case _:
            raise InputError(
                f"{_INDEX} lacks a version, a reader or a list of at most {MAX_EXAMPLES} examples"
            )
    check_examples(examples)
    if reader != our_reader:
        return examples, None
    ends = np.cumsum([entry["views"] for entry in entries])
    numbers = np.frombuffer(_member(archive, _FEATURES, int(ends[-1]) * networks.FEATURES * 2), "<f2")
    if numbers.size != ends[-1] * networks.FEATURES or not np.isfinite(numbers).all():
        raise InputError(f"{_FEATURES} does not match the examples")
    return examples, tuple(np.split(numbers.reshape(-1, networks.FEATURES), ends[:-1]))


def _faces(index: dict[str, Any]) -> GameFaces:
    game = index.get("game", FIRST_GAME)
    if not isinstance(game, str):
        raise InputError("its game is no text")
    if game not in card_games():
        raise NewerDeckError(f"is for the game {game!r:.60}, which this version of table-referee lacks")
    return card_games()[game]


def _example(archive: zipfile.ZipFile, number: int, entry: Any, faces: GameFaces) -> Example:
    match entry:
        case {"card": card, "square": bool(square), "correction": bool(correction), "views": int(views)} if (
            1 <= views <= _MAX_VIEWS
        ):
            jpeg = _member(archive, _crop_name(number), _MAX_CROP)
            if not jpeg.startswith(b"\xff\xd8\xff"):  # a stranger's bytes reach one decoder only
                raise InputError(f"{_crop_name(number)} is not a JPEG")
            example = Example(faces.parse(card), jpeg, square, correction)
            example.close_up()
            return example
    raise InputError(f"example {number + 1} is incomplete")

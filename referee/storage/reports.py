"""The file that "That was wrong" saves: a zip archive. docs/files.md gives the format."""

import contextlib
import gzip
import io
import itertools
import json
import platform
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cv2

from calibration.decks.deck import Deck
from calibration.decks.deck_file import MAX_BYTES, write_deck
from calibration.files import home, write_atomically
from models import networks
from referee.sources import matroska
from referee.storage.inputs import Input, input_line
from referee.storage.recording import recorded_deck
from rules.errors import InputError

VERSION = 1
_FORMAT = "table-referee report"
_INDEX, _STEPS = "report.json", "steps.jsonl.gz"
_VIDEO, _INPUTS = Path("last.mkv"), Path("last.jsonl")
_LIMITS = {
    _INDEX: 30_000_000,
    _STEPS: 64_000_000,
    str(_VIDEO): 128_000_000,
    str(_INPUTS): 20_000_000,
    str(recorded_deck(_INPUTS)): MAX_BYTES,
}
_LONGEST_STEP, _MOST_STEPS = 1_000_000, 5_000_000  # bytes, and lines
_NOTE = """This is a report from table-referee, saved with "That was wrong".

It holds pictures of the room, from the last 20 seconds before it was saved (last.mkv), the players'
names, the course of their game and the pictures of their deck. It holds no address or password.
Nothing sends it anywhere: share it only if everyone in the pictures agrees.

`referee replay THIS-FILE.zip` rules the game again.
"""
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


@dataclass(frozen=True)
class Excerpt:
    """The last moments of a game, as a recording of their own."""

    inputs: Sequence[Input]  # the first is the `start` action
    frames: Sequence[tuple[float, bytes]]  # JPEGs
    size: tuple[int, int]
    deck: Deck | None


@dataclass(frozen=True)
class Report:
    """Unpacked."""

    start: Input  # the action from which the steps are ruled
    rulings: list[Any]  # the events that the live game gave from then on
    release: str  # that saved it
    folder: Path

    @property
    def video(self) -> Path:
        return self.folder / _VIDEO

    @property
    def inputs(self) -> Path:
        return self.folder / _INPUTS

    def steps(self) -> Iterator[dict[str, Any]]:
        """Raises InputError."""
        try:
            with gzip.open(self.folder / _STEPS) as file:
                for number, line in enumerate(iter(lambda: file.readline(_LONGEST_STEP), b"")):
                    if number == _MOST_STEPS or not isinstance(step := json.loads(line), dict):
                        raise ValueError
                    yield step
        except _BROKEN:
            raise InputError(f"{_STEPS} is damaged") from None


def reports_folder() -> Path:
    return home().absolute() / "reports"


def write_report(start: dict[str, Any], steps: bytes, rulings: Sequence[Any], last: Excerpt) -> Path:
    """`steps` are gzipped lines. Raises InputError."""
    index = {
        "format": _FORMAT,
        "version": VERSION,
        "versions": _versions(),
        "start": start,
        "rulings": rulings,
    }
    name = f"referee-report-{time.strftime('%Y%m%d-%H%M%S')}"
    paths = (reports_folder() / f"{name}{f'-{number}' * (number > 1)}.zip" for number in itertools.count(1))
    path, data = next(path for path in paths if not path.exists()), io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("README.txt", _NOTE)
        archive.writestr(_INDEX, json.dumps(index), zipfile.ZIP_DEFLATED)
        archive.writestr(_STEPS, steps)
        archive.writestr(str(_INPUTS), "".join(f"{input_line(given)}\n" for given in last.inputs))
        with archive.open(str(_VIDEO), "w") as video:
            video.write(matroska.header(*last.size))
            video.writelines(matroska.cluster(t, jpeg) for t, jpeg in last.frames)
        if last.deck:
            archive.writestr(str(recorded_deck(_INPUTS)), _as_file(last.deck))
    write_atomically(path, data.getvalue())
    return path


def is_report(path: Path) -> bool:
    """By its first bytes, whatever it is called."""
    with contextlib.suppress(OSError, ValueError), path.open("rb") as file:
        return file.read(4) == b"PK\3\4"
    return False


@contextlib.contextmanager
def opened_report(path: Path) -> Iterator[Report]:
    """Raises InputError, without the file's name."""
    with tempfile.TemporaryDirectory(prefix="referee-report-") as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                report = _report(
                    json.loads(_unpack(archive, _INDEX, Path(folder)).read_bytes()), Path(folder)
                )
                for name in (_LIMITS.keys() & archive.namelist()) - {_INDEX}:
                    _unpack(archive, name, Path(folder))
        except InputError:
            raise
        except (*_BROKEN, KeyError):
            raise InputError("is not a report of table-referee, or is damaged") from None
        yield report


def _unpack(archive: zipfile.ZipFile, name: str, folder: Path) -> Path:
    member = archive.getinfo(name)
    # Only these two methods unpack piecemeal, and no more is read of a member than the size that it states.
    if member.file_size > _LIMITS[name] or member.compress_type not in (
        zipfile.ZIP_STORED,
        zipfile.ZIP_DEFLATED,
    ):
        raise InputError(f"{name} is larger than {_LIMITS[name] / 1e6:g} MB, or is packed in an unknown way")
    with archive.open(member) as source, (folder / name).open("wb") as target:
        shutil.copyfileobj(source, target)
    return folder / name


def _report(index: object, folder: Path) -> Report:
    match index:
        case {"version": int(number)} if number > VERSION:
            raise InputError("was saved by a newer version of table-referee; update to replay it")
        case {
            "version": 1,
            "versions": {"table-referee": str(release)},
            "start": {"name": "start"} as start,
            "rulings": list(rulings),
        }:
            return Report(Input(action=dict(start)), rulings, release, folder)
    raise InputError(f"its {_INDEX} is damaged")


def _as_file(deck: Deck) -> bytes:
    try:
        with tempfile.TemporaryDirectory() as folder:
            write_deck(path := Path(folder, "deck"), deck)
            return path.read_bytes()
    except OSError as error:
        raise InputError(f"the report cannot be written: {error.strerror or error}") from None


def _versions() -> dict[str, Any]:
    """Nothing that names this laptop or its user."""
    return {
        **{name: version(name) for name in ("table-referee", "onnxruntime", "numpy")},
        "opencv": cv2.__version__,
        "python": platform.python_version(),
        "system": platform.system(),
        "models": {name: networks.checksum(name) for name in ("finder", "reader", "hands", "tower")},
    }

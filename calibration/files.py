"""Where our files are kept, and how any file is read and written without loss."""

import contextlib
import io
import itertools
import json
import os
import secrets
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import platformdirs

from rules.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_PART = f".{'[0-9a-f]' * 16}.part"  # no more than our own: REFEREE_HOME may be a folder with other things
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # seconds between tries to rename a file
_LONGEST_WRITE = 60  # seconds; a younger file may still be in the hands of another copy of the program


class DamagedError(InputError):
    """The file could be read, but its contents make no sense."""


def home() -> Path:
    """The folder for decks, settings and saved games. It need not exist yet."""
    chosen = os.environ.get("REFEREE_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("table-referee", False)


def write_atomically(path: Path, data: bytes, private: bool = False) -> None:
    """Replace the file whole or not at all, making its folder if needed. `private`: for its owner alone."""
    # A name of its own, so that two copies of the program never write into one file.
    temporary = path.parent / f".{secrets.token_hex(8)}.part"
    try:
        # Windows ignores a file's mode, but Python turns this one of a folder into its access list.
        path.parent.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
        temporary.touch(0o600 if private else 0o666, exist_ok=False)
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _patiently(partial(temporary.replace, path))
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def _patiently(rename: Callable[[], Path]) -> Path:
    """On Windows a file cannot be renamed or replaced while a virus scanner or the indexer has it open."""
    for pause in _PAUSES:
        try:
            return rename()
        except PermissionError:
            time.sleep(pause)
    return rename()


def sweep_litter() -> None:
    """Remove the half-written files that a killed program left in our own folder."""
    with contextlib.suppress(OSError):
        for path in [*home().glob(_PART), *home().glob(f"*/{_PART}"), *home().glob(f"games/*/{_PART}")]:
            with contextlib.suppress(OSError):
                if time.time() - path.stat().st_mtime > _LONGEST_WRITE:
                    path.unlink()


def set_aside(path: Path) -> Path:
    """Rename a damaged file to a free `NAME.damaged`, `NAME.damaged-2`, ... and return that."""
    names = (f"{path.name}.damaged" + (f"-{number}" if number > 1 else "") for number in itertools.count(1))
    try:
        target = next(free for name in names if not (free := path.with_name(name)).exists())
        return _patiently(partial(path.rename, target))
    except OSError as error:
        raise InputError(f"{path}: is damaged and cannot be set aside: {error.strerror or error}") from None


def read_limited(path: Path, limit: int) -> bytes:
    """The file's bytes, if there are at most `limit`."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limit:
        raise DamagedError(f"{path}: is larger than the limit of {limit / 1e6:g} MB")
    return data


def decode_text(data: bytes, name: str) -> str:
    """Text as editors, shells and spreadsheets save it, with every line ending made a newline."""
    import chardet  # slow to load, and a scan reads no text

    # Files that were joined carry a byte order mark in the middle, and on Windows end with Ctrl-Z.
    found = chardet.detect(data.rstrip(b"\x1a"), include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    if encoding := found["encoding"]:
        with contextlib.suppress(UnicodeError):
            return io.TextIOWrapper(io.BytesIO(data), encoding).read().replace("\ufeff", "").rstrip("\x1a")
    raise DamagedError(f"{name}: is not a text file; save it as UTF-8 text")


def read_versioned(path: Path, version: int, limit: int) -> dict[str, Any] | None:
    """A JSON file of ours, or None if there is none. One from a newer program is refused, but not damaged."""
    if not os.path.lexists(path):
        return None
    text = decode_text(read_limited(path, limit), str(path))
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise DamagedError(f"{path}: is not valid JSON at line {error.lineno}: {error.msg}") from None
    except (ValueError, RecursionError):
        raise DamagedError(f"{path}: is not valid JSON") from None
    if not isinstance(value, dict) or type(value.get("version")) is not int or value["version"] < 1:
        raise DamagedError(f'{path}: has no version number, as in "version": 1')
    if value["version"] > version:
        raise InputError(f"{path}: was written by a newer version of table-referee; update to read it")
    return value

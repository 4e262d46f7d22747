"""Games on disk: a folder each, locked for as long as a running program plays it. None is ever deleted."""

import contextlib
import json
import secrets
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock

from calibration.files import DamagedError, home, read_limited, read_versioned, set_aside, write_atomically
from models.arrays import Image
from rules.errors import InputError
from vision.pictures import decode_picture

VERSION = 5
MAX_BYTES = 10_000_000
MAX_PICTURE_PIXELS = 10_000_000
_FILE = "game.json"


@dataclass(frozen=True)
class SavedGame:
    folder: Path
    game: str
    saved_at: float  # Unix time
    finished: bool
    state: dict[str, Any]  # from `Session.snapshot()`


class GameStore:
    """The files of the game being played. Writing raises InputError; the game can go on regardless."""

    def __init__(self, game: str) -> None:
        """A new game. Nothing is written until there is something to save."""
        self.game = game
        self.folder = games_folder() / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}"
        self._lock = _Lock(self.folder)

    @staticmethod
    def resume(saved: SavedGame) -> "GameStore":
        """Take over an offered game, unless another running copy got there first."""
        store = GameStore(saved.game)
        store.folder, store._lock = saved.folder, _Lock(saved.folder)
        store._hold()
        with contextlib.suppress(InputError):
            if (current := _read(saved.folder)) and current.saved_at == saved.saved_at:
                return store
        store.close()
        raise InputError(f"{saved.folder}: this game has changed since it was offered")

    def save(self, state: dict[str, Any], finished: bool = False) -> None:
        """A finished game is no longer offered, until it is saved as unfinished again."""
        self._hold()
        head = {"version": VERSION, "game": self.game, "saved_at": time.time(), "finished": finished}
        write_atomically(self.folder / _FILE, json.dumps(head | {"state": state}).encode())

    def save_picture(self, number: int, jpeg: bytes) -> None:
        self._hold()
        write_atomically(self.folder / f"{number:d}.jpg", jpeg)

    def picture(self, number: int) -> Image | None:
        """None if it is missing or damaged: the game matters more than its pictures."""
        path = self.folder / f"{number:d}.jpg"
        try:
            return decode_picture(read_limited(path, MAX_BYTES), str(path), MAX_PICTURE_PIXELS)
        except InputError:
            return None

    def reject(self, cause: str) -> str:
        """Set aside a resumed game whose state made no sense, and give the warning for the user."""
        try:
            return _set_aside(self.folder, f"{self.folder / _FILE}: {cause}")
        finally:
            self.close()

    def close(self) -> None:
        self._lock.release()

    def _hold(self) -> None:
        if not self._lock.take():
            raise InputError(f"{self.folder}: this game is being played in another window")


def games_folder() -> Path:
    return home() / "games"


def unfinished_games(game: str | None = None) -> tuple[list[SavedGame], list[str]]:
    """The games to offer, newest first, and warnings for the user. Never raises."""
    found: list[SavedGame] = []
    warnings: list[str] = []
    try:
        folders = sorted(path.parent for path in games_folder().glob(f"*/{_FILE}"))
    except OSError as error:
        return [], [f"{games_folder()}: cannot be read: {error.strerror}"]
    for folder in folders:
        try:
            found += _read_unless_in_use(folder)
        except InputError as error:
            warnings.append(str(error))
    found.sort(key=lambda saved: saved.saved_at, reverse=True)
    return [saved for saved in found if not saved.finished and game in (None, saved.game)], warnings


def _read_unless_in_use(folder: Path) -> list[SavedGame]:
    lock = _Lock(folder)
    try:
        saved = _read(folder) if lock.take() else None
    except DamagedError as error:
        raise InputError(_set_aside(folder, str(error))) from None
    finally:
        lock.release()
    return [saved] if saved else []


def _read(folder: Path) -> SavedGame | None:
    match read_versioned(folder / _FILE, VERSION, MAX_BYTES):
        case None:
            return None
        case {"game": str(game), "saved_at": float(at), "finished": bool(finished), "state": dict(state)} if (
            0 <= at < 1e10
        ):
            return SavedGame(folder, game, at, finished, state)
    raise DamagedError(f"{folder / _FILE}: is not a saved game")


def _set_aside(folder: Path, complaint: str) -> str:
    return f"{complaint}; it was set aside as {set_aside(folder / _FILE).name}"


class _Lock:
    """The system's own lock on a game's folder, which ends with the process however that dies."""

    def __init__(self, folder: Path) -> None:
        self._lock = filelock.FileLock(folder / "lock", blocking=False, thread_local=False)

    def take(self) -> bool:
        """False if another program has it."""
        try:
            if not self._lock.is_locked:
                self._lock.acquire()
        except filelock.Timeout:
            return False
        except (OSError, NotImplementedError):
            pass  # a read-only folder, or a network drive without locks: play on, unguarded
        return True

    def release(self) -> None:
        self._lock.release(force=True)

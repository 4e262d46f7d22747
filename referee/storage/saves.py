"""Games in progress on disk: a folder each, locked for as long as a running program plays it."""

import contextlib
import json
import secrets
import shutil
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from calibration.files import DamagedError, home, read_limited, read_versioned, set_aside, write_atomically
from models.arrays import Image
from rules.errors import InputError
from vision.pictures import decode_picture

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

VERSION = 1
MAX_BYTES = 10_000_000
MAX_PICTURE_PIXELS = 10_000_000
KEPT = 10  # of finished games, and as many of unfinished ones
_FILE = "game.json"


@dataclass(frozen=True)
class SavedGame:
    folder: Path
    game: str  # "hands-up" or "tower"
    saved_at: float  # Unix time
    finished: bool
    state: dict[str, Any]  # from `Session.saved()`


class GameStore:
    """The files of the game being played. Writing raises InputError; the game can go on regardless."""

    def __init__(self, game: str) -> None:
        """A new game. Nothing is written until there is something to save."""
        self.game = game
        self.folder = games_folder() / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}"
        self._lock: BinaryIO | None = None

    @staticmethod
    def resume(saved: SavedGame) -> "GameStore":
        """Take over an offered game, unless another running copy got there first."""
        store = GameStore(saved.game)
        store.folder = saved.folder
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
        if self._lock:
            self._lock.close()
            self._lock = None

    def _hold(self) -> None:
        self._lock = self._lock or _try_lock(self.folder)
        if self._lock is None:
            raise InputError(f"{self.folder}: this game is being played in another window")


def games_folder() -> Path:
    return home() / "games"


def unfinished_games(game: str | None = None) -> tuple[list[SavedGame], list[str]]:
    """The games to offer, newest first, and warnings for the user. Prunes old games. Never raises."""
    found: list[SavedGame] = []
    warnings: list[str] = []
    try:
        folders = sorted(path.parent for path in games_folder().glob(f"*/{_FILE}"))
    except OSError as error:
        return [], [f"{games_folder()}: cannot be read: {error.strerror}"]
    for folder in folders:
        try:
            if lock := _try_lock(folder):
                with lock:
                    try:
                        found += filter(None, [_read(folder)])
                    except DamagedError as error:
                        warnings.append(_set_aside(folder, str(error)))
        except InputError as error:
            warnings.append(str(error))
    found.sort(key=lambda saved: saved.saved_at, reverse=True)
    unfinished = [saved for saved in found if not saved.finished]
    for old in unfinished[KEPT:] + [saved for saved in found if saved.finished][KEPT:]:
        _remove(old)
    return [saved for saved in unfinished[:KEPT] if game in (None, saved.game)], warnings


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


def _remove(saved: SavedGame) -> None:
    with contextlib.suppress(InputError, OSError):
        with contextlib.closing(GameStore.resume(saved)):
            (saved.folder / _FILE).unlink()
        shutil.rmtree(saved.folder)  # after unlocking, as Windows cannot remove an open file


def _try_lock(folder: Path) -> BinaryIO | None:
    """The system's own lock, which ends with the process however that dies. None if it is taken."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file = (folder / "lock").open("ab")
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
    try:
        if sys.platform == "win32":
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        file.close()
        return None
    except OSError:
        pass  # a network drive without locks: better to save unguarded than not at all
    return file

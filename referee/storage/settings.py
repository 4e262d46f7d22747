"""What is remembered between runs."""

import json
import re
import unicodedata
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

from calibration.files import DamagedError, home, read_versioned, set_aside, write_atomically
from referee.sources.addresses import SCHEME, harmless, without_login
from rules.errors import InputError
from rules.players import check_players

VERSION = 1
MAX_BYTES = 100_000
_MAX_TEXT = 2000


@dataclass(frozen=True)
class Settings:
    deck: str | None = None
    source: str | None = None  # as for --source; of an address, only what is harmless
    area: tuple[float, float, float, float] | None = None  # left, top, right, bottom
    language: str | None = None  # None follows the system
    muted: bool = False
    full_screen: bool = False
    players: tuple[str, ...] = ()
    power: bool = False
    voice: bool = True
    calls_flips: bool = False  # the referee calls "Hands up!"
    whole_address: bool = False  # the user said that `source` holds no secret after its host
    game: str | None = None  # the last that was played
    name_colours: bool = False  # each card's colour is written on it

    def __post_init__(self) -> None:
        for name in ("deck", "source", "language", "game"):
            text = getattr(self, name)
            if text is not None and not (isinstance(text, str) and len(text) <= _MAX_TEXT):
                raise InputError(f"the setting {name} must be text of at most {_MAX_TEXT} characters")
        for name in (
            "muted",
            "full_screen",
            "power",
            "voice",
            "calls_flips",
            "whole_address",
            "name_colours",
        ):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"the setting {name} must be true or false")
        if not isinstance(self.players, tuple | list):
            raise InputError("the setting players must be a list of names")
        object.__setattr__(self, "players", check_players(self.players) if self.players else ())
        if self.language is not None:
            object.__setattr__(self, "language", unicodedata.normalize("NFKC", self.language).strip().lower())
        if self.source and re.match(rf"\s*{SCHEME}", self.source):
            object.__setattr__(
                self, "source", (without_login if self.whole_address else harmless)(self.source)
            )
        object.__setattr__(self, "area", None if self.area is None else _area(self.area))


def settings_path() -> Path:
    return home() / "settings.json"


def load_settings() -> tuple[Settings, str | None]:
    """The settings, or the defaults and a warning for the user. Never raises."""
    try:
        return _load(settings_path())
    except InputError as error:
        return Settings(), str(error)


def save_settings(settings: Settings, before: Settings | None = None) -> str | None:
    """With `before`, only what has changed since: another copy of the program may have changed the rest.

    Gives a warning if a damaged file had to be set aside. Raises InputError rather than lose a file.
    """
    stored, warning = _load(settings_path())
    if before and not warning and settings_path().exists():
        settings = replace(stored, **{k: v for k, v in vars(settings).items() if v != getattr(before, k)})
    text = json.dumps({"version": VERSION} | asdict(settings), indent=2)
    write_atomically(settings_path(), f"{text}\n".encode())
    return warning


def _load(path: Path) -> tuple[Settings, str | None]:
    try:
        return _read(path), None
    except DamagedError as error:
        return Settings(), f"{error}; it was set aside as {set_aside(path).name}"


def _read(path: Path) -> Settings:
    stored = read_versioned(path, VERSION, MAX_BYTES) or {}
    known = {field.name: stored[field.name] for field in fields(Settings) if field.name in stored}
    if isinstance(source := known.get("source"), str) and "://" in source:
        known.setdefault("whole_address", True)  # an earlier release stored it, and it must go on working
    try:
        return Settings(**known)
    except InputError as error:
        raise DamagedError(f"{path}: {error}") from None


def _area(given: object) -> tuple[float, ...]:
    if isinstance(given, tuple | list) and len(given) == 4 and all(isinstance(v, int | float) for v in given):
        left, top, right, bottom = given
        if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
            return tuple(given)
    raise InputError("the setting area must be left, top, right and bottom, in fractions from 0 to 1")

"""Decks that were replaced or removed. They stay until someone brings them back, or deletes their files."""

import shutil
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from calibration.decks.names import name_in, stem_of
from calibration.files import home
from rules.errors import InputError


@dataclass(frozen=True)
class EarlierDeck:
    name: str
    number: int  # a later one has a higher number
    path: Path

    @property
    def changed(self) -> datetime:
        """When it was last taught or corrected."""
        return datetime.fromtimestamp(self.path.stat().st_mtime)


def earlier_decks() -> list[EarlierDeck]:
    """The one that was last put away comes first."""
    found = []
    for path in _folder().glob("*.deck"):
        stem, _, number = path.stem.partition(".")
        if (name := name_in(stem)) and number.isdecimal():
            found.append(EarlierDeck(name, int(number), path))
    return sorted(found, key=lambda deck: -deck.number)


def keep_copy(path: Path, name: str) -> EarlierDeck:
    """The original stays, so that a deck is never absent if writing its successor fails."""
    number = 1 + max((deck.number for deck in earlier_decks()), default=0)
    kept = EarlierDeck(name, number, _folder() / f"{stem_of(name)}.{number}.deck")
    try:
        kept.path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, kept.path)
    except OSError as error:
        raise InputError(f"deck {name!r} was left as it is, as no copy can be kept: {error}") from None
    return kept


def _folder() -> Path:
    return home() / "earlier-decks"

"""The decks on this laptop, by name. A name is only ever text, never part of a path."""

import contextlib
import os
import unicodedata
from pathlib import Path

from calibration.decks.deck import Deck, Progress
from calibration.decks.deck_file import NewerDeckError, read_contents, read_deck, write_deck
from calibration.files import DamagedError, home, set_aside
from rules.errors import InputError

BUILTIN = "builtin"
BUILTIN_FILE = Path(__file__).with_name("builtin.deck")
MAX_NAME = 80  # bytes of UTF-8; file names hold them as hexadecimal


def is_path(deck: str) -> bool:
    return deck.lower().endswith(".deck")


def tidy_name(text: str) -> str:
    """The one spelling of a deck's name. Raises InputError for text that cannot be one."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not name or not name.isprintable() or len(name.encode()) > MAX_NAME or is_path(name):
        raise InputError(
            f"{text!r:.100} cannot name a deck: use a few printable words that do not end in .deck"
        )
    return name


def known_name(text: str) -> str | None:
    """The listed deck that has this name, in any letter case."""
    name = tidy_name(text).casefold()
    return next((other for other in list_decks() if other.casefold() == name), None)


def check_target(deck: str) -> None:
    """Raises InputError unless a new deck may be saved under this `DECK` argument."""
    if not is_path(deck) and known_name(deck) == BUILTIN:
        raise InputError(f"{BUILTIN!r} is the deck that comes with the program; choose another name")


def deck_path(deck: str) -> Path:
    """The file for a `DECK` argument. For `builtin`, that is the user's corrected copy."""
    return Path(deck) if is_path(deck) else _folder() / _file_name(known_name(deck) or tidy_name(deck))


def list_decks() -> list[str]:
    """`builtin` first, then the taught decks."""
    names = set()
    for path in _folder().glob("*.deck"):
        with contextlib.suppress(ValueError):
            name = tidy_name(bytes.fromhex(path.stem).decode())
            if path.name == _file_name(name):
                names.add(name)
    return [BUILTIN, *sorted(names - {BUILTIN}, key=str.casefold)]


def load_deck(deck: str, progress: Progress | None = None) -> Deck:
    """`progress` is called only if the deck must be learnt again for a newer reader."""
    path = deck_path(deck)
    if is_path(deck):
        return read_deck(path, progress)[0]
    if not os.path.lexists(path):
        if path == deck_path(BUILTIN):
            return read_deck(BUILTIN_FILE, progress)[0]
        raise InputError(f"there is no deck called {deck!r}; the decks are: {', '.join(list_decks())}")
    try:
        loaded, relearnt = read_deck(path, progress)
    except DamagedError as error:
        raise InputError(f"deck {deck!r}: {error}; it was set aside as {set_aside(path).name}") from None
    except NewerDeckError as error:
        raise NewerDeckError(f"deck {deck!r}: {error}") from None
    if relearnt:
        with contextlib.suppress(InputError):  # on a read-only disk it is just learnt again next time
            write_deck(path, loaded)
    return loaded


def save_deck(deck: str, taught: Deck) -> Path:
    """Replaces a deck of that name. A damaged file is set aside, and one from a newer version is refused."""
    path = deck_path(deck)
    if os.path.lexists(path):
        try:
            read_contents(path)
        except DamagedError:
            set_aside(path)
    write_deck(path, taught)
    return path


def remove_deck(deck: str) -> None:
    """Removing `builtin` only forgets its corrections."""
    path = deck_path(tidy_name(deck))  # only ever one of our own files
    try:
        path.unlink(missing_ok=path == deck_path(BUILTIN))
    except FileNotFoundError:
        raise InputError(f"there is no deck called {deck!r}") from None
    except OSError as error:
        raise InputError(f"deck {deck!r} cannot be removed: {error.strerror}") from None


def _file_name(name: str) -> str:
    return f"{name.encode().hex()}.deck"


def _folder() -> Path:
    return home() / "decks"

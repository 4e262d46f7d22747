"""The names of decks. A name is only ever text, never part of a path."""

import contextlib
import unicodedata

from rules.errors import InputError
from rules.text import showable

MAX_NAME = 80  # bytes of UTF-8; file names hold them as hexadecimal


def is_path(deck: str) -> bool:
    return deck.lower().endswith(".deck")


def tidy_name(text: str) -> str:
    """The one spelling of a deck's name. Raises InputError for text that cannot be one."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not showable(name) or len(name.encode()) > MAX_NAME or is_path(name):
        raise InputError(
            f"{text!r:.100} cannot name a deck: use a few printable words that do not end in .deck"
        )
    return name


def stem_of(name: str) -> str:
    """What stands for a name in a file's name."""
    return name.encode().hex()


def name_in(stem: str) -> str | None:
    """None if `stem_of` gives this for no name."""
    with contextlib.suppress(ValueError):
        name = tidy_name(bytes.fromhex(stem).decode())
        if stem_of(name) == stem:
            return name
    return None

"""Player names, for both games."""

import unicodedata
from collections.abc import Iterable

from rules.errors import InputError

MAX_PLAYERS = 6
MAX_NAME = 40
MAX_TOTAL = 999  # no game hands out more: six towers are worth 576


def default_players(count: int = 2, word: str = "Player") -> tuple[str, ...]:
    return check_players(f"{word} {seat}" for seat in range(1, count + 1))


def parse_players(text: str) -> tuple[str, ...]:
    """The names in `--players A,B,..`."""
    return check_players(text.split(","))


def check_players(names: Iterable[object]) -> tuple[str, ...]:
    """The names in seat order, with spaces and accents tidied. Raises InputError."""
    players = tuple(_check_name(name) for name in names)
    if not 1 <= len(players) <= MAX_PLAYERS:
        raise InputError(f"a game takes 1 to {MAX_PLAYERS} players, not {len(players)}")
    folded = [name.casefold() for name in players]
    for seat, name in enumerate(players):
        if folded[seat] in folded[:seat]:
            raise InputError(f"two players are called {name!r}; give each a name of their own")
    return players


def _check_name(given: object) -> str:
    if not isinstance(given, str):
        raise InputError(f"a player's name must be text, not {given!r:.60}")
    name = unicodedata.normalize("NFC", " ".join(given.split()))
    if not name:
        raise InputError("a player's name is empty")
    if len(name) > MAX_NAME:
        raise InputError(f"the name {name[:MAX_NAME]!r}... is longer than {MAX_NAME} characters")
    # Control characters and undecodable bytes can be neither drawn nor saved.
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise InputError(f"the name {name!r} contains a character that cannot be shown")
    return name

"""How a verdict and its player are shown."""

import textwrap

from referee.window.toolkit import theme
from referee.window.toolkit.theme import Colour
from rules.cards.game import Entry

_LETTERS_OF_A_NAME = 13
_LOOKS = {"valid": ("tick", theme.GOOD), "unsure": ("?", theme.UNSURE), "false-alarm": ("cross", theme.BAD)}


def look(entry: Entry) -> tuple[str, Colour]:
    return ("lock", theme.MUTED) if entry.void else _LOOKS[entry.claim.result]


def odd_one(entry: Entry) -> int | None:
    """Which of the named cards to mark, unless the verdict was set aside."""
    return None if entry.void or entry.claim.overruled else entry.verdict.odd


def short_name(name: str) -> str:
    """As many of its words as leave room for what follows."""
    words = "".join(textwrap.wrap(name, _LETTERS_OF_A_NAME, break_long_words=False)[:1]).removesuffix("-")
    return words if len(words) <= _LETTERS_OF_A_NAME else f"{words[: _LETTERS_OF_A_NAME - 1]}…"

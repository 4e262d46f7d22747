"""How a verdict is shown."""

from referee.window.toolkit import theme
from referee.window.toolkit.theme import Colour
from rules.cards.game import Entry

_LOOKS = {"valid": ("tick", theme.GOOD), "unsure": ("?", theme.UNSURE), "false-alarm": ("cross", theme.BAD)}


def look(entry: Entry) -> tuple[str, Colour]:
    return ("lock", theme.MUTED) if entry.void else _LOOKS[entry.claim.result]


def odd_one(entry: Entry) -> int | None:
    """Which of the named cards to mark, unless the verdict was set aside."""
    return None if entry.void or entry.claim.overruled else entry.verdict.odd

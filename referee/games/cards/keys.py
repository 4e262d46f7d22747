"""The keys of any game of cards. The session binds them."""

import math
import string
from collections.abc import Collection
from dataclasses import replace

from referee.play.keys import SPACE_CAP, Key
from referee.words.catalogue import later

_STILL_TYPING = 1.0  # seconds after a letter that was no command, in which the next is none either

CLAIM = Key(("space",), SPACE_CAP, later("Claim, and then point at the cards"), contested=True)
ASK_NOW = Key(("space",), SPACE_CAP, contested=True)
ACCEPT = Key(("return",), "Enter")
NEXT_OFFER = Key(("tab",), "Tab")
NAME = Key(tuple(string.ascii_lowercase), "A\N{EN DASH}Z", later("Name a card during a claim"))
STOP = Key(("return",), "Enter", later("Judge the cards named so far"))
FALSE_ALARM = Key(("f",), "F", later("False alarm: too late, or nothing to show"), contested=True)
LATE_FALSE_ALARM = replace(FALSE_ALARM, question=later("Call a false alarm?"))
DROP = Key(("backspace", "ctrl+z"), "Backspace")
MOVE = Key(("return",), "Enter")
SKIP_WAVE = Key(("space",), SPACE_CAP, contested=True)
STOP_WAVING = Key(("escape",), "Esc")
CANCEL = Key(("escape",), "Esc", later("Cancel the claim"))
HINTS = Key(("tab",), "Tab", later("Hints on or off"))
OVERRULE = Key(("o",), "O", later("Overrule the last verdict"), question=later("Overrule the last verdict?"))


def seats(players: int) -> Key:
    digits = tuple(str(seat + 1) for seat in range(players))
    return Key(digits, f"1\N{EN DASH}{players}", later("Say who claimed"))


class Typing:
    """Someone who types the letters of cards, with no claim open or one too many, gives no command."""

    def __init__(self) -> None:
        self._typed_at = -math.inf

    def strays(self, t: float, name: str | None, bound: Collection[Key]) -> bool:
        if name not in NAME.names:
            return False
        command = NAME not in bound and any(name in key.names for key in bound)
        if command and t - self._typed_at >= _STILL_TYPING:
            return False
        self._typed_at = t
        return NAME not in bound

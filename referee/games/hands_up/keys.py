"""The keys of Hands Up!. The session binds them."""

import string

from referee.play.keys import SPACE_CAP, Key
from referee.words.catalogue import later

GRAB = Key(("space",), SPACE_CAP, later("Claim: freeze the table, start the clock"), later("claim"))
ASK_AFTER_GRAB = Key(("space",), SPACE_CAP, brief=later("anything left?"))
NAME = Key(
    tuple(string.ascii_lowercase),
    "A\N{EN DASH}Z",
    later("Name a card during a claim"),
    later("name a card"),
    False,
)
STOP = Key(("return",), "Enter", later("Judge the cards named so far"), later("that is all"))
FALSE_ALARM = Key(("f",), "F", later("False alarm: too late, or nothing to show"), later("false alarm"))
DROP = Key(("backspace", "ctrl+z"), "Backspace", brief=later("drop a card"))
CANCEL = Key(("escape",), "Esc", later("Cancel the claim"), later("never mind"))
ASK = Key(("q",), "Q", later("Anything left? Again shows a card"), later("anything left?"))
HINTS = Key(("tab",), "Tab", later("Hints on or off"), later("hints"))
OVERRULE = Key(("o",), "O", later("Overrule the last verdict"))
BONUS = Key(("b",), "B", later("Bonus card taken or not"))
NEXT_ROUND = Key(("n",), "N", later("Next round, if a flip was missed"))


def seats(players: int) -> Key:
    digits = tuple(str(seat + 1) for seat in range(players))
    brief = later("who") if players > 1 else ""
    return Key(
        digits, f"1\N{EN DASH}{players}", later("Who claimed, before or after the verdict"), brief, False
    )

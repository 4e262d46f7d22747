"""A player's help, in words."""

from collections.abc import Collection

from referee.words.catalogue import say, say_counted
from rules.helps import KINDS, Help


def help_in_words(own: Help, kinds: Collection[str] = KINDS) -> str:
    """Such as "no fine, more time". Empty if there is none of these kinds."""
    words = {
        "easy": say("no fine"),
        "more_time": say("more time"),
        "head_start": say_counted("{number} point ahead", "{number} points ahead", own.head_start),
        "phone_hints": say("hints on a phone"),
    }
    return ", ".join(text for kind, text in words.items() if kind in kinds and getattr(own, kind))

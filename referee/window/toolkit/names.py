"""The players' names, short enough for a headline or a tile and still told apart."""

import textwrap
from functools import lru_cache
from itertools import takewhile

_LETTERS, _HEAD, _REST = 13, 4, 8


@lru_cache(maxsize=8)
def short_names(players: tuple[str, ...]) -> tuple[str, ...]:
    starts = [_start(name) for name in players]
    short = [
        _where_it_differs(name, players) if starts.count(start) > 1 else start
        for name, start in zip(players, starts, strict=True)
    ]
    return tuple(f"{name} {seat + 1}" if short.count(name) > 1 else name for seat, name in enumerate(short))


def _start(name: str, letters: int = _LETTERS) -> str:
    """As many of its words as fit."""
    words = "".join(textwrap.wrap(name, letters, break_long_words=False)[:1]).removesuffix("-")
    return words if len(words) <= letters else f"{words[: letters - 1]}…"


def _alike(name: str, other: str) -> int:
    """With how many letters both begin."""
    return sum(takewhile(bool, map(str.__eq__, name, other)))


def _where_it_differs(name: str, players: tuple[str, ...]) -> str:
    if len(name) <= _LETTERS:
        return name
    shared = min(max(_alike(name, other) for other in players if other != name), len(name) - 1)
    word = max(name.rfind(" ", 0, shared + 1), name.rfind("-", 0, shared + 1)) + 1
    rest = name[word if min(shared, len(name) - _REST) - word < _HEAD else shared - 2 :]
    return f"{name[:_HEAD].rstrip()}…{_start(rest, _REST)}"

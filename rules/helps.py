"""House rules that give a younger player a fair chance (H26). Nobody has any unless it is chosen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypeAlias

from rules.errors import InputError

MAX_HEAD_START = 99
_PACE = 2.0


@dataclass(frozen=True)
class Help:
    """One player's. It checks its own fields, as they may come from a file."""

    easy: bool = False  # pays no fine
    more_time: bool = False  # to name the cards
    head_start: int = 0  # points, which no fine takes away
    phone_hints: bool = False

    def __post_init__(self) -> None:
        if not all(isinstance(switch, bool) for switch in (self.easy, self.more_time, self.phone_hints)):
            raise InputError("easy, more_time and phone_hints must be true or false")
        if type(self.head_start) is not int or not 0 <= self.head_start <= MAX_HEAD_START:
            raise InputError(f"a head start is 0 to {MAX_HEAD_START} points, not {self.head_start!r:.60}")

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def pace(self) -> float:
        """How many times as long as others this player may take."""
        return _PACE if self.more_time else 1.0


Helps: TypeAlias = Mapping[str, Help]  # by the player's name
KINDS = tuple(field.name for field in fields(Help))


def by_seat(helps: Helps | None, players: Iterable[str]) -> tuple[Help, ...]:
    return tuple((helps or {}).get(name, Help()) for name in players)


def with_easy(helps: Helps, players: Iterable[str], easy: Iterable[str]) -> Helps:
    """`easy` are names as someone typed them. Raises InputError for one that does not play."""
    known, changed = {name.casefold(): name for name in players}, dict(helps)
    for typed in easy:
        if (name := known.get(typed.casefold())) is None:
            raise InputError(f"--easy names {typed!r}, but the players are {', '.join(known.values())}")
        changed[name] = replace(changed.get(name, Help()), easy=True)
    return changed


def helps_to_json(helps: Iterable[tuple[str, Help]]) -> dict[str, Any]:
    return {name: dict(vars(own)) for name, own in helps if own}


def helps_from_json(value: object) -> Helps:
    """Files of earlier versions have none. Raises InputError."""
    if value is None:
        return {}
    if not isinstance(value, dict) or not all(isinstance(own, dict) for own in value.values()):
        raise InputError(f"{value!r:.60} is not the players' help")
    return {name: Help(**{kind: own[kind] for kind in KINDS if kind in own}) for name, own in value.items()}

"""What is remembered of the players between evenings: their help, and how each game ended."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from calibration.files import DamagedError, home, read_versioned, set_aside, write_atomically
from rules.errors import InputError
from rules.helps import Help, Helps, helps_from_json, helps_to_json
from rules.players import check_players

VERSION = 1
MAX_BYTES = 20_000_000  # some 30,000 games of four


@dataclass(frozen=True)
class Outcome:
    """How one game ended for one player."""

    id: str  # of the saved game, so that one which is ended twice counts once
    game: str
    player: str
    points: int  # without a head start
    won: bool  # against others
    fastest: float | None = None  # claim, in seconds
    highest: int | None = None  # storey


@dataclass(frozen=True)
class Bests:
    """Of one player in one kind of game."""

    played: int
    won: int
    points: int | None
    fastest: float | None
    highest: int | None


@dataclass(frozen=True)
class Players:
    """Names are the same in any letter case."""

    helps: Helps = field(default_factory=dict)
    outcomes: tuple[Outcome, ...] = ()

    @property
    def names(self) -> list[str]:
        """Those who played last come first."""
        names = [*self.helps, *(outcome.player for outcome in self.outcomes)]
        latest = {name.casefold(): name for name in names}
        return [latest[folded] for folded in dict.fromkeys(name.casefold() for name in reversed(names))]

    def help_of(self, name: str) -> Help:
        return next((own for other, own in self.helps.items() if _same(name, other)), Help())

    def bests(self, name: str, game: str) -> Bests:
        own = [outcome for outcome in self.outcomes if outcome.game == game and _same(name, outcome.player)]
        return Bests(
            len(own),
            sum(outcome.won for outcome in own),
            max((outcome.points for outcome in own), default=None),
            min((outcome.fastest for outcome in own if outcome.fastest), default=None),
            max((outcome.highest for outcome in own if outcome.highest), default=None),
        )

    def with_helps(self, helps: Helps) -> "Players":
        others = {name: own for name, own in self.helps.items() if not any(_same(name, new) for new in helps)}
        return replace(self, helps=others | {name: own for name, own in helps.items() if own})

    def with_game(self, id: str, outcomes: Iterable[Outcome]) -> "Players":
        """In place of what was known of that game."""
        return replace(self, outcomes=(*(old for old in self.outcomes if old.id != id), *outcomes))

    def without(self, name: str) -> "Players":
        outcomes = tuple(outcome for outcome in self.outcomes if not _same(name, outcome.player))
        return replace(self.with_helps({name: Help()}), outcomes=outcomes)


def players_path() -> Path:
    return home() / "players.json"


def load_players() -> tuple[Players, str | None]:
    """What is remembered, or nothing and a warning for the user. Never raises, and changes no file."""
    try:
        return _read(), None
    except InputError as error:
        return Players(), str(error)


def helps_of(players: Sequence[str]) -> Helps:
    known, _ = load_players()
    return {name: own for name in players if (own := known.help_of(name))}


def change_players(change: Callable[[Players], Players]) -> str | None:
    """The file is read again first, as another copy of the program may have added to it.

    Gives a warning if a damaged file had to be set aside. Raises InputError rather than lose a file.
    """
    try:
        before, warning = _read(), None
    except DamagedError as error:
        before, warning = Players(), f"{error}; it was set aside as {set_aside(players_path()).name}"
    if (after := change(before)) != before:
        stored = {"helps": helps_to_json(after.helps.items()), "outcomes": list(map(asdict, after.outcomes))}
        write_atomically(players_path(), json.dumps({"version": VERSION} | stored).encode())
    return warning


def _same(name: str, other: str) -> bool:
    return name.casefold() == other.casefold()


def _read() -> Players:
    stored = read_versioned(players_path(), VERSION, MAX_BYTES) or {}
    try:
        if not isinstance(outcomes := stored.get("outcomes", []), list):
            raise InputError("its outcomes are no list")
        helps = {check_players([name])[0]: own for name, own in helps_from_json(stored.get("helps")).items()}
        return Players(helps, tuple(map(_outcome, outcomes)))
    except InputError as error:
        raise DamagedError(f"{players_path()}: {error}") from None


def _outcome(value: object) -> Outcome:
    match value:
        case {
            "id": str(id),
            "game": str(game),
            "player": player,
            "points": int(points),
            "won": bool(won),
            "fastest": int() | float() | None as fastest,
            "highest": int() | None as highest,
        } if all(0 <= (number or 0) < 1e9 for number in (points, fastest, highest)):
            return Outcome(id, game, check_players([player])[0], points, won, fastest, highest)
    raise InputError(f"{value!r:.80} is not the outcome of a game")

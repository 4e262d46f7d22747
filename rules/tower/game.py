"""Kaartenhuis: players take turns adding a storey to one shared tower of cards."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, TypeAlias

from rules.errors import InputError
from rules.helps import Help, Helps, by_seat
from rules.players import MAX_TOTAL, check_players

TOP_STOREY = 13
TOP_BONUS = 5


class Ending(StrEnum):
    COMPLETE = "complete"  # all 13 storeys stand
    COLLAPSE = "collapse"  # it fell during the builder's turn
    ACCIDENT = "accident"  # it fell and nobody is to blame
    OUT_OF_CARDS = "out-of-cards"
    REPLAY = "replay"  # sabotage: the round's points are void and it starts again


@dataclass(frozen=True)
class Built:
    """The player whose turn it is finished a storey."""


@dataclass(frozen=True)
class Ended:
    """The round stopped short of the top storey."""

    ending: Ending = Ending.COLLAPSE


@dataclass(frozen=True)
class SetTotal:
    """The players corrected one total."""

    seat: int
    total: int


TowerEvent: TypeAlias = Built | Ended | SetTotal


def points_for(storey: int) -> int:
    return storey + (TOP_BONUS if storey == TOP_STOREY else 0)


@dataclass(frozen=True)
class Round:
    """One line of the score sheet."""

    starter: int
    points: tuple[int, ...]  # by seat
    height: int = 0
    ending: Ending | None = None
    blamed: int | None = None  # the seat under whose hands it fell


@dataclass(frozen=True)
class TowerGame:
    """The state of a game. Start one with `new`; `after` gives the next state."""

    players: tuple[str, ...]
    rounds: tuple[Round, ...]  # those played, then the one in progress
    corrections: tuple[int, ...]  # by seat: the head start, and what editing the totals added
    towers_ended: int = 0  # unlike the round number, this also counts replayed rounds
    helps: tuple[Help, ...] = ()

    @staticmethod
    def new(players: Iterable[object], helps: Helps | None = None) -> "TowerGame":
        """The first player named starts. Of all help, only a head start means anything here."""
        names = check_players(players)
        ahead = tuple(own.head_start for own in by_seat(helps, names))
        given = tuple(Help(head_start=points) for points in ahead)
        return TowerGame(names, (Round(0, (0,) * len(names)),), ahead, helps=given)

    @property
    def over(self) -> bool:
        return self.rounds[-1].ending is not None

    @property
    def round_number(self) -> int:
        return len(self.rounds)

    @property
    def height(self) -> int:
        """The finished storeys of the tower in progress."""
        return 0 if self.over else self.rounds[-1].height

    @property
    def turn(self) -> int | None:
        """The seat that builds next."""
        return None if self.over else (self.rounds[-1].starter + self.height) % len(self.players)

    @property
    def stake(self) -> int:
        """The points for the storey being built."""
        return 0 if self.over else points_for(self.height + 1)

    @property
    def totals(self) -> tuple[int, ...]:
        columns = zip(self.corrections, *(played.points for played in self.rounds), strict=True)
        return tuple(max(sum(column), 0) for column in columns)

    @property
    def leaders(self) -> tuple[int, ...]:
        """The seats with the highest total: the winners, once the game is over."""
        totals = self.totals
        return tuple(seat for seat, total in enumerate(totals) if total == max(totals))

    def after(self, event: TowerEvent) -> "TowerGame":
        """Raises InputError if the event cannot happen now."""
        if isinstance(event, SetTotal):
            return self._with_total(event.seat, event.total)
        seat, current = self.turn, self.rounds[-1]
        if seat is None:
            raise InputError("the game is over: every round has been played")
        if isinstance(event, Built):
            points = _added(current.points, seat, self.stake)
            current = replace(current, points=points, height=current.height + 1)
            if current.height < TOP_STOREY:
                return replace(self, rounds=(*self.rounds[:-1], current))
            return self._closed(replace(current, ending=Ending.COMPLETE))
        if event.ending is Ending.COMPLETE:
            raise InputError(f"a tower is complete only when storey {TOP_STOREY} is built")
        blamed = seat if event.ending is Ending.COLLAPSE else None
        return self._closed(replace(current, ending=event.ending, blamed=blamed))

    def _closed(self, ended: Round) -> "TowerGame":
        rounds = self.rounds[:-1] if ended.ending is Ending.REPLAY else (*self.rounds[:-1], ended)
        if len(rounds) < len(self.players):  # everyone starts once, in seat order
            rounds = (*rounds, Round(len(rounds), (0,) * len(self.players)))
        return replace(self, rounds=rounds, towers_ended=self.towers_ended + 1)

    def _with_total(self, seat: int, total: int) -> "TowerGame":
        if not 0 <= seat < len(self.players):
            raise InputError(f"there is no seat {seat} in a game of {len(self.players)}")
        if not 0 <= total <= MAX_TOTAL:
            raise InputError(f"a total must be from 0 to {MAX_TOTAL}, not {total}")
        counted = self.corrections[seat] + sum(played.points[seat] for played in self.rounds)
        return replace(self, corrections=_added(self.corrections, seat, total - counted))


def event_to_json(event: TowerEvent) -> dict[str, Any]:
    if isinstance(event, SetTotal):
        return {"type": "set-total", "seat": event.seat, "total": event.total}
    return {"type": "built" if isinstance(event, Built) else event.ending.value}


def event_from_json(value: object) -> TowerEvent:
    match value:
        case {"type": "built"}:
            return Built()
        case {"type": "set-total", "seat": seat, "total": total} if type(seat) is type(total) is int:
            return SetTotal(seat, total)
        case {"type": str(name)} if name in tuple(Ending):
            return Ended(Ending(name))
    raise InputError(f"not an event of a tower game: {value!r:.80}")


def _added(values: tuple[int, ...], seat: int, amount: int) -> tuple[int, ...]:
    return (*values[:seat], values[seat] + amount, *values[seat + 1 :])

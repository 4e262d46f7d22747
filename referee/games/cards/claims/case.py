"""A claim that is ready for its verdict, and that verdict as the book holds it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from referee.games.cards.centre.pieces import Piece

Result: TypeAlias = Literal["valid", "false-alarm", "unsure"]


@dataclass(frozen=True)
class Credit:
    """Whose claim it is."""

    seat: int | None = None
    side: float | None = None  # that the arm came from
    seen: bool = False  # the camera chose the seat, and no digit


@dataclass(frozen=True)
class Written:
    """A verdict in the book."""

    index: int
    t: float
    result: Result
    credit: Credit
    numbers: tuple[int, ...]
    won: tuple[int, ...]
    this_round: bool


@dataclass(frozen=True)
class Case:
    """A claim that is ready for its verdict."""

    named: Sequence[Piece]
    credit: Credit
    also_taken: Sequence[Piece] = ()  # they lay on the table at the grab too
    assisted: bool = False
    call: Literal["judge", "false-alarm", "nothing"] = "judge"  # or the players' own, or nothing was shown

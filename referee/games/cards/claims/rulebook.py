"""What the claims need from a game: when one is complete, what its verdict is, and a book for that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

from referee.games.cards.centre.pieces import Piece
from referee.play.events import Event
from rules.seats import Seats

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


class Rulebook(Protocol):
    @property
    def has_diamond(self) -> bool:
        """Whether a claim begins with a grab. Otherwise it begins with a word, which nobody here hears."""

    @property
    def refills(self) -> bool:
        """Whether a card in another's place means that the other was taken, as none is laid on top."""

    @property
    def players(self) -> Sequence[str]: ...

    @property
    def seats(self) -> Seats: ...

    @property
    def last(self) -> Written | None: ...

    @property
    def undone(self) -> bool:
        """Whether there is something to redo, which the camera's afterthoughts must not wipe."""

    def pace(self, seat: int | None) -> float:
        """How many times as long as others this player may take to name the cards."""

    def written(self, index: int) -> Written | None: ...

    def complete(self, named: Sequence[Piece]) -> bool:
        """Whether naming more cards could not help."""

    def plausible(self, named: Sequence[Piece]) -> bool:
        """Whether a player could take these for a claim. A finger that is misread seldom gives one."""

    def too_many(self, named: Sequence[Piece]) -> bool: ...

    def result(self, named: Sequence[Piece], also_taken: Sequence[Piece] = ()) -> Result: ...

    def valid_claims(self, cards: Sequence[Piece]) -> list[tuple[Piece, ...]]: ...

    def write(self, t: float, case: Case) -> list[Event]: ...

    def credit(self, t: float, index: int, credit: Credit, joined: bool) -> list[Event]:
        """What is `joined` was not asked for, and is undone with the step before."""

    def seat(self, t: float, seat: int, side: float) -> list[Event]: ...

    def after_verdict(self, t: float, taken: Sequence[Piece], same_arm: bool) -> list[Event] | None:
        """If these cards, clicked or taken, are about the last verdict and make no new claim."""

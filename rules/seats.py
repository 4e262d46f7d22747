"""Where the players sit. A side is a direction from the table's middle, in degrees clockwise from up."""

from dataclasses import dataclass

from rules.errors import InputError

SAME_SIDE = 13.0  # degrees; one arm varies less than this, and the arms of two neighbours differ by more
_KEPT = 4  # sides for each player


def apart(side: float, other: float) -> float:
    return abs((side - other + 180) % 360 - 180)


def is_side(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value <= 360


@dataclass(frozen=True)
class Seats:
    players: int
    known: tuple[tuple[int, float], ...] = ()  # a seat and a side that its arm came from, the latest last

    @staticmethod
    def of(players: int, known: object) -> "Seats":
        """From the JSON of `known`. Raises InputError."""
        seats = Seats(players)
        for pair in known if isinstance(known, list | tuple) else [known]:
            match pair:
                case [int(seat), int() | float() as side] if 0 <= seat < players and is_side(side):
                    seats = Seats(players, (*seats.known, (seat, side))[-_KEPT * players :])
                case _:
                    raise InputError(f"{pair!r:.60} is not a seat with its side")
        return seats

    def side_of(self, seat: int) -> float | None:
        return next((side for own, side in reversed(self.known) if own == seat), None)

    def taught(self, seat: int, side: float) -> "Seats":
        """Two at one side changed places, or one claimed for the other. A second digit tells which."""
        own = [index for index, (other, _) in enumerate(self.known) if other == seat]
        there = [index for index, (_, known) in enumerate(self.known) if apart(side, known) < SAME_SIDE / 2]
        displaced = {index for index in there if index not in own} if there and there[-1] in own else set()
        kept = (pair for index, pair in enumerate(self.known) if index not in {*own[: 1 - _KEPT], *displaced})
        return Seats(self.players, (*kept, (seat, side)))

    def moved(self, seat: int, side: float) -> "Seats":
        """The player sits here and nowhere else, whoever sat here before."""
        kept = (pair for pair in self.known if pair[0] != seat and apart(pair[1], side) > SAME_SIDE)
        return Seats(self.players, (*kept, (seat, side)))

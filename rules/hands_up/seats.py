"""Where the players sit. A side is a direction from the picture's middle, in degrees clockwise from up."""

from dataclasses import dataclass

from rules.errors import InputError

SAME_SIDE = 13.0  # degrees; one arm varies less than this, and the arms of two neighbours differ by more
_OTHER_ARM = 35.0  # degrees between the left and the right arm of one player, at most
_KEPT = 4  # sides for each player


def apart(side: float, other: float) -> float:
    return abs((side - other + 180) % 360 - 180)


def near_enough(side: float, other: float) -> bool:
    """For the two arms of one player."""
    return apart(side, other) < _OTHER_ARM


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
                    seats = seats.taught(seat, side)
                case _:
                    raise InputError(f"{pair!r:.60} is not a seat with its side")
        return seats

    @property
    def complete(self) -> bool:
        return len({seat for seat, _ in self.known}) == self.players

    def side_of(self, seat: int) -> float | None:
        return next((side for own, side in reversed(self.known) if own == seat), None)

    def taught(self, seat: int, side: float) -> "Seats":
        own = [index for index, (other, _) in enumerate(self.known) if other == seat]
        kept = (pair for index, pair in enumerate(self.known) if index not in own[: 1 - _KEPT])
        return Seats(self.players, (*kept, (seat, side)))

    def moved(self, seat: int, side: float) -> "Seats":
        """The player sits here and nowhere else, whoever sat here before."""
        kept = (pair for pair in self.known if pair[0] != seat and apart(pair[1], side) > SAME_SIDE)
        return Seats(self.players, (*kept, (seat, side)))

    def at(self, side: float | None) -> int | None:
        """Whose arm comes from there. None in any doubt."""
        if side is None or not self.known:
            return None
        nearest = min(apart(side, known) for _, known in self.known)
        reach = _OTHER_ARM if self.complete else SAME_SIDE  # it may be a player who has not claimed yet
        if nearest > reach:
            return None
        rivals = [pair for pair in self.known if apart(side, pair[1]) < 1.5 * nearest + SAME_SIDE / 2]
        seat, latest = rivals[-1]
        others = [known for other, known in rivals if other != seat]
        # Two players at one side changed places, or one claimed for the other. A second digit tells which.
        settled = all(apart(latest, known) < SAME_SIDE / 2 for known in others) and rivals[-2:][0][0] == seat
        return seat if settled else None

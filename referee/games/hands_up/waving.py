"""Asks each player in turn to wave, to learn where they sit."""

from rules.hands_up.events import Sit
from rules.hands_up.seats import SAME_SIDE, apart
from vision.hands.reaches import Arm, distinct

_LOOKS = 7  # that make a wave: about a second
_MOSTLY = 0.7  # of the looks must be of one arm
_FIRST_SIGHT = 3.0  # seconds in which the cards on the table are found
_GOES_ON = 2.0  # seconds for which a look counts


class Waving:
    def __init__(self, players: int) -> None:
        self.seat: int | None = None  # who is asked
        self._players = players
        self._taken: list[float] = []
        self._looks: list[tuple[float, Arm]] = []  # with their times
        self._started = 0.0

    @property
    def progress(self) -> float:
        return len(self._looks) / _LOOKS

    def start(self, t: float) -> None:
        self.seat, self._taken, self._looks, self._started = 0, [], [], t

    def flipped(self, t: float) -> None:
        """The players have begun without it, unless these cards lay there already."""
        if t - self._started > _FIRST_SIGHT:
            self.stop()

    def stop(self) -> None:
        self.seat = None

    def skip(self) -> None:
        self._looks = []
        self.seat = self.seat + 1 if self.seat is not None and self.seat + 1 < self._players else None

    def see(self, t: float, arm: Arm | None) -> Sit | None:
        self._looks = [look for look in self._looks if t - look[0] < _GOES_ON]
        if self.seat is None or arm is None:
            return None
        if any(
            apart(arm.side, other) < 1.5 * SAME_SIDE for other in self._taken
        ):  # that player is still waving
            return None
        self._looks.append((t, arm))
        usual, looks = distinct(arm for _, arm in self._looks)[0]
        if looks < max(_LOOKS, _MOSTLY * len(self._looks)):
            return None
        found = Sit(self.seat, usual.side)
        self._taken.append(found.side)
        self.skip()
        return found

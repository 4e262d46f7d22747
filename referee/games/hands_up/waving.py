"""Asks each player in turn to wave, to learn where they sit."""

from rules.hands_up.events import Sit
from rules.hands_up.seats import SAME_SIDE, apart
from vision.hands.reaches import distinct

_LOOKS = 7  # that make a wave: about a second
_GOES_ON = 2.0  # seconds for which a look counts


class Waving:
    def __init__(self, players: int) -> None:
        self.seat: int | None = None  # who is asked
        self._players = players
        self._taken: list[float] = []
        self._looks: list[tuple[float, float]] = []  # times and sides

    @property
    def progress(self) -> float:
        return len(self._looks) / _LOOKS

    def start(self) -> None:
        self.seat, self._taken, self._looks = 0, [], []

    def stop(self) -> None:
        self.seat = None

    def skip(self) -> None:
        self._looks = []
        self.seat = self.seat + 1 if self.seat is not None and self.seat + 1 < self._players else None

    def see(self, t: float, side: float | None) -> Sit | None:
        """The player before may well be waving still."""
        self._looks = [look for look in self._looks if t - look[0] < _GOES_ON]
        if (
            self.seat is None
            or side is None
            or any(apart(side, other) < 1.5 * SAME_SIDE for other in self._taken)
        ):
            return None
        self._looks.append((t, side))
        arms = distinct(side for _, side in self._looks)
        if arms[0][1] < max(_LOOKS, 0.7 * len(self._looks)):
            return None
        found = Sit(self.seat, arms[0][0])
        self._taken.append(found.side)
        self.skip()
        return found

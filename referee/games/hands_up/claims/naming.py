"""A claim while its cards are being named, by hand at the laptop or by finger at the table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from referee.games.hands_up.centre.centre import Centre
from referee.games.hands_up.centre.pieces import Piece
from rules.hands_up.claims import is_complete

CLOCK = 5.0  # seconds to name the cards; it only advises (H6)
LATE = 3.0  # seconds by which a key may come after what it is about


@dataclass(frozen=True)
class OpenClaim:
    opened: float
    seat: int | None
    changed: float  # when a card was last named
    keyed: tuple[int, ...] = ()  # the numbers of the cards that were clicked or typed
    pointed: tuple[int, ...] = ()

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.keyed + self.pointed))

    def with_keyed(self, t: float, number: int) -> "OpenClaim":
        return self if number in self.keyed else replace(self, keyed=(*self.keyed, number), changed=t)

    def with_pointed(self, t: float, numbers: Sequence[int]) -> "OpenClaim":
        new = tuple(number for number in numbers if number not in self.pointed)
        if not new:
            return self
        return replace(
            self, pointed=self.pointed + new, changed=self.changed if set(new) <= set(self.keyed) else t
        )

    def without_last(self) -> "OpenClaim":
        last = (self.keyed or self.pointed)[-1:]
        keyed, pointed = (
            tuple(n for n in numbers if n not in last) for numbers in (self.keyed, self.pointed)
        )
        return replace(self, keyed=keyed, pointed=pointed)

    def seconds_left(self, t: float) -> float:
        return max(0.0, self.opened + CLOCK - t)


def first_complete(named: Sequence[Piece], power: bool) -> list[Piece]:
    """The first complete set is final (H6). Empty if there is none yet."""
    prefixes = (list(named[:length]) for length in range(2, len(named) + 1))
    return next((cards for cards in prefixes if is_complete([piece.card for piece in cards], power)), [])


class Pointing:
    """Remembers which cards a finger has rested on, as space may come after the first of them."""

    def __init__(self) -> None:
        self._last: dict[int, float] = {}  # by the card's number, in the order of pointing
        self._counted: dict[int, float] = {}  # by track: the start of the rest that was counted
        self._since = float("-inf")

    def see(self, t: float, centre: Centre) -> list[int]:
        """The cards on which a rest has just become long enough."""
        new = []
        for finger in centre.table.fingers:
            piece = centre.of_track(finger.track)
            if piece and finger.progress >= 1 and finger.since > self._since:
                self._last[piece.number] = t
                if self._counted.get(finger.track) != finger.since:
                    new.append(piece.number)
        self._counted = {
            finger.track: finger.since for finger in centre.table.fingers if finger.progress >= 1
        }
        self._last = {number: at for number, at in self._last.items() if t - at < LATE}
        return new

    @property
    def lately(self) -> list[int]:
        return list(self._last)

    def forget(self, t: float) -> None:
        self._last, self._since = {}, t

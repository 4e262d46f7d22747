"""A claim while its cards are being named, by hand at the laptop or by finger at the table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from referee.games.hands_up.centre.centre import Centre
from referee.games.hands_up.centre.pieces import Piece
from rules.hands_up.claims import is_complete
from vision.tracking.table import DWELL, Finger, Grab

CLOCK = 5.0  # seconds to name the cards; it only advises (H6)
LATE = 3.0  # seconds by which a key may come after what it is about
FLIP_SHOWS = 2.5  # seconds from its first card until a flip is counted, at most
_BETWEEN_CARDS = 1.0  # seconds that a pointing finger takes from one card to the next
_LONGEST_REST = 1.5  # seconds; a hand that stays longer is not on its way along the cards


@dataclass(frozen=True)
class OpenClaim:
    opened: float
    seat: int | None
    changed: float  # when a card was last named
    keyed: tuple[int, ...] = ()  # the numbers of the cards that were clicked or typed
    pointed: tuple[int, ...] = ()
    pressed: bool = True  # a key or a click stands behind it, and not only the camera
    grab: Grab | None = None
    put_back: float | None = None  # when the diamond lay there again, so that the claimant had finished
    seated_at: float = math.inf  # when its digit was pressed
    seen: int | None = None  # the seat that the camera would choose

    @property
    def claimant(self) -> int | None:
        return self.seen if self.seat is None else self.seat

    @property
    def vouched_for(self) -> bool:
        """A flip leaves small changes that can pass for a grab, and idle pointing must cost nothing (H6)."""
        return self.pressed or self.seat is not None or (self.grab is not None and self.grab.foreseen)

    @property
    def since(self) -> float:
        """What was done to cards before this is no part of it."""
        return self.grab.t if self.grab else self.opened - LATE

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.keyed + self.pointed))

    def unless_stale(self, t: float) -> "OpenClaim":
        """If only the camera opened it and nothing more is named, the next cards may be another's."""
        seated_at = self.changed if self.seat is None else min(self.seated_at, t)
        patience = (2 * LATE if self.vouched_for else LATE) if self.named else CLOCK + LATE
        stale = not self.pressed and t - max(self.changed, seated_at) > patience
        return replace(self, seat=None, seated_at=math.inf, pointed=()) if stale else self

    def with_recent_digit(self, t: float, earlier: "OpenClaim | None") -> "OpenClaim":
        """A shadow can pass for a grab, before or after the real one. A digit outranks both."""
        if earlier is None or earlier.seat is None or not 0 <= t - earlier.seated_at < CLOCK:
            return self
        return replace(self, seat=earlier.seat, seated_at=earlier.seated_at, pressed=earlier.pressed)

    def with_keyed(self, t: float, number: int) -> "OpenClaim":
        return (
            self
            if number in self.keyed
            else replace(self, keyed=(*self.keyed, number), changed=t, pressed=True)
        )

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

    def ended_by_flip(self, t: float) -> bool:
        """Nobody flips while another holds the diamond, so a grab with nothing else to it was a nudge."""
        return not self.keyed and t - self.opened > (CLOCK if self.pressed or self.named else FLIP_SHOWS)

    def seconds_left(self, t: float) -> float:
        return max(0.0, self.opened + CLOCK - t)


def first_complete(named: Sequence[Piece], power: bool) -> list[Piece]:
    """The first complete set is final (H6). Empty if there is none yet."""
    prefixes = (list(named[:length]) for length in range(2, len(named) + 1))
    return next((cards for cards in prefixes if is_complete([piece.card for piece in cards], power)), [])


def _numbers(centre: Centre, tracks: list[int]) -> list[int]:
    return [piece.number for track in tracks if (piece := centre.of_track(track))]


class Pointing:
    """Remembers the run of pointing that is going on, as space may come in the middle of it."""

    def __init__(self) -> None:
        self.run: dict[int, float] = {}  # the cards' numbers, in order, and when each was pointed at
        self.beside: dict[
            int, list[int]
        ] = {}  # for each card that was named, those under other tips just then
        self._counted: set[tuple[int, float]] = set()  # each rest's track and start
        self._since = self._seen_at = -math.inf
        self._plain: Finger | None = None  # rested since the last finger, and did not seem to point

    def see(self, t: float, centre: Centre) -> list[int]:
        """The cards on which a rest has just become long enough."""
        fingers = [
            finger for finger in centre.table.fingers if finger.pointing and finger.since > self._since
        ]
        self._follow_run(t, fingers, centre.table.fingers)
        rests = [(finger.track, finger.since) for finger in fingers if finger.progress >= 1]
        tracks = [track for track, since in rests if (track, since) not in self._counted]
        new = _numbers(centre, tracks)
        touched = _numbers(centre, [finger.track for finger in centre.table.fingers]) if new else []
        self.beside |= {number: [other for other in touched if other != number] for number in new}
        if new and self._plain:
            new, self._plain = _numbers(centre, [self._plain.track]) + new, None
        self._counted, self.run = set(rests), self.run | dict.fromkeys(new, t)
        return new

    def forget(self, t: float) -> None:
        self.run, self._plain, self._since = {}, None, t

    def _follow_run(self, t: float, pointing: list[Finger], tips: Sequence[Finger]) -> None:
        """A hand does not open between two cards, so a lone tip that rests there was pointing too."""
        if t - max(self._seen_at, self._plain.last if self._plain else -math.inf) > _BETWEEN_CARDS:
            self.run, self._plain = {}, None
        later = [tip for tip in tips if not tip.pointing and tip.since >= self._seen_at]
        if self.run and len(later) == 1 and DWELL <= later[0].last - later[0].since < _LONGEST_REST:
            self._plain = later[0]
        self._seen_at = max([self._seen_at, *(finger.last for finger in pointing)])

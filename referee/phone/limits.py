"""What the server puts up with. docs/phone.md lists the same figures."""

from collections.abc import Hashable
from dataclasses import dataclass
from time import monotonic

_MOST_ACCOUNTS = 1000


@dataclass(frozen=True)
class Limits:
    # The camera, the scoreboards and those who have shown no secret yet are each counted by themselves.
    connections: int = 64
    connections_a_device: int = 16  # a browser opens up to six
    new_connections: int = 200  # a second, for each device
    requests: int = 100  # a second, for each device and page
    frames: int = 60  # a second; the page sends 30 at most
    presses: int = 5  # a second, from all scoreboards together
    frame_bytes: int = 2_000_000
    press_bytes: int = 200
    shortest_side: int = 120  # pixels
    longest_side: int = 1920
    press_seconds: float = 3.0  # for the game to take it
    upload_seconds: float = 3.0
    stranger_seconds: float = 5.0  # until a new connection must have shown a secret
    idle_seconds: float = 20.0


class Rate:
    """Allows so many a second for each account, and as many at once."""

    def __init__(self, a_second: int) -> None:
        self._a_second = a_second
        self._accounts: dict[Hashable, tuple[float, float]] = {}  # what was left, and when

    def allows(self, account: Hashable = None) -> bool:
        now = monotonic()
        left, then = self._accounts.pop(account, (self._a_second, now))
        left = min(self._a_second, left + (now - then) * self._a_second)
        self._accounts[account] = (left - 1 if left >= 1 else left, now)
        if len(self._accounts) > _MOST_ACCOUNTS:
            del self._accounts[next(iter(self._accounts))]
        return left >= 1

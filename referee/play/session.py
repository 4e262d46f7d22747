"""What the window, the demo and `replay` need from a game in progress, whichever game it is."""

from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from models.arrays import Image

Event: TypeAlias = dict[str, Any]  # one JSON line of `referee replay`


@dataclass(frozen=True)
class Input:
    """One thing the operator did at `t` seconds on the video's clock.

    Exactly one of `key`, `click` and `action` is set. Positions are fractions of the picture.
    An action is a choice made in a menu, such as `{"name": "set-total", "seat": 0, "total": 12}`.
    """

    t: float
    key: str | None = None
    click: tuple[float, float] | None = None
    action: dict[str, Any] | None = None


class Session(Protocol):
    """A game in progress. It never reads the wall clock, a file or the window."""

    def see(self, t: float, frame: Image) -> list[Event]:
        """Take the next camera frame."""

    def lose_picture(self, t: float) -> list[Event]:
        """Note that the camera went quiet: judge nothing from the picture until the next frame."""

    def handle(self, given: Input) -> list[Event]:
        """Take a key, click or action. Unknown ones do nothing."""

    def finish(self, t: float) -> list[Event]:
        """End the game. The last event returned is the `end` event."""

    def saved(self) -> dict[str, Any]:
        """Everything needed to resume this game, as JSON values."""

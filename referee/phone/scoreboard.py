"""What the scoreboard pages show, and the buttons that were pressed on them."""

import queue
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from referee.words.catalogue import language

_STILL_THERE = 4.0  # seconds since a page last asked


@dataclass(frozen=True)
class Press:
    """The game's thread says in `taken` whether the button was still there, or raises there why it failed."""

    token: str  # names one button at one step of the game
    number: int | None = None  # for a button that asks for one
    taken: Future[bool] = field(default_factory=Future)


@dataclass(frozen=True)
class Sheet:
    """The game at one moment. The empty one stands for no game."""

    shown: Mapping[str, Any] = field(default_factory=dict)  # as JSON
    pictures: Mapping[str, bytes] = field(
        default_factory=dict
    )  # JPEGs, by the names in `shown` and `private`
    private: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by page: what it alone is sent


class Scoreboard:
    """The game's thread calls `show` and `presses`; the server's thread the rest."""

    def __init__(self) -> None:
        self.state: dict[str, Any] = {"version": 0, "language": language()}  # what all get; replaced whole
        self._sheet = Sheet()
        self._presses: queue.SimpleQueue[Press] = queue.SimpleQueue()
        self._pages: dict[str, float] = {}  # when each last asked; replaced whole

    @property
    def pages(self) -> int:
        """How many are open."""
        return len(self._open_pages())

    @property
    def page_names(self) -> list[str]:
        """Each open page has made up its own, which no other knows."""
        return list(self._open_pages())

    def show(self, sheet: Sheet) -> None:
        before, self._sheet = self._sheet, sheet
        state = {**sheet.shown, "language": language(), "version": self.state["version"]}
        if state != self.state or sheet.private != before.private:
            self.state = state | {"version": state["version"] + 1}

    def state_of(self, page: str) -> dict[str, Any]:
        return {**self.state, **self._sheet.private.get(page, {})}

    def presses(self) -> Iterator[Press]:
        """Each must be answered. One that waited too long is left out, as its page has given it up."""
        while not self._presses.empty():
            if (press := self._presses.get()).taken.set_running_or_notify_cancel():
                yield press

    def seen_by(self, page: str) -> None:
        self._pages = self._open_pages() | {page: time.monotonic()}

    def picture(self, name: str) -> bytes | None:
        return self._sheet.pictures.get(name)

    def press(self, press: Press) -> None:
        self._presses.put(press)

    def _open_pages(self) -> dict[str, float]:
        return {page: asked for page, asked in self._pages.items() if time.monotonic() - asked < _STILL_THERE}

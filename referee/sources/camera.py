"""The one camera that all screens share."""

import contextlib
import time
from collections.abc import Callable
from typing import Protocol

from referee.sources.frame import Frame
from referee.sources.live import LiveSource
from referee.sources.names import PHONE, Source, parse_source, source_name
from referee.sources.search import Search
from referee.sources.status import Status
from referee.words.catalogue import say
from rules.errors import InputError


class Live(Protocol):
    """Frames that come in the background."""

    @property
    def status(self) -> Status: ...

    @property
    def fps(self) -> float: ...

    def poll(self) -> Frame | None: ...

    def close(self) -> None: ...


class Camera:
    """Its light stays off until a screen calls `start`."""

    def __init__(
        self,
        source: Source | None = 0,
        recordable: bool = False,
        connect: Callable[..., Live] = LiveSource,
        *,
        remembered: str | None = None,
        phone: Callable[[float], Live] | None = None,
    ) -> None:
        """With no `source` it takes the `remembered` one, or else any camera that shows something."""
        self._usual = _parsed(remembered) if source is None else source
        self.source: Source = 0 if self._usual is None else self._usual
        self.frame: Frame | None = None  # the latest, however old
        self.fresh: Frame | None = None  # the same, but only until the next `poll`
        self.live: Live | None = None
        self.searching = source is None and isinstance(self.source, int)
        self._search: Search | None = None
        self._recordable, self._connect, self._phone = recordable, connect, phone
        self._started = time.monotonic()

    @property
    def name(self) -> str:
        if isinstance(self.source, int):
            return say("Camera {number}", number=self.source)
        return say("Phone") if self.source == PHONE else source_name(self.source)

    @property
    def status(self) -> Status:
        return self.live.status if self.live else Status.OPENING

    def now(self) -> float:
        """The clock of the frames. It runs on across a change of camera."""
        return time.monotonic() - self._started

    def start(self) -> None:
        """Does nothing if it is on already. Raises InputError for a bad file, or a phone with no network."""
        if self.searching and self._search is None:
            self._search = Search(self._usual if isinstance(self._usual, int) else None)
            self.source = self._search.number
        if self.live is None:
            self.live = self._open()

    def use(self, source: Source) -> None:
        """If that raises InputError, the earlier source is back."""
        before, self.searching = self.source, False
        self.stop()
        self.source = source
        try:
            self.start()
        except InputError:
            self.source = before
            self.start()
            raise

    def use_any(self) -> None:
        """Any camera that shows something."""
        self.stop()
        self.searching, self._search, self._usual = True, None, None
        self.start()

    def poll(self) -> None:
        self.fresh = self.live.poll() if self.live else None
        self.frame = self.fresh or self.frame
        if self.searching and self.live and (search := self._search):
            search.see(self.status, self.frame)
            if search.number != self.source:
                self.use(search.number)
            self.searching = not search.done

    def stop(self) -> None:
        if self.live:
            self.live.close()
        self.live = self.frame = self.fresh = None

    def _open(self) -> Live:
        if self.source == PHONE and self._phone:
            return self._phone(self._started)
        return self._connect(self.source, recordable=self._recordable, started=self._started)


def _parsed(remembered: str | None) -> Source | None:
    with contextlib.suppress(InputError):
        if remembered:
            return parse_source(remembered)
    return None

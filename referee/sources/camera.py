"""The one camera that all screens share."""

import time
from collections.abc import Callable

from referee.sources.frame import Frame
from referee.sources.live import LiveSource, Status
from referee.sources.names import Source, source_name


class Camera:
    """Its light stays off until a screen calls `start`."""

    def __init__(
        self, source: Source = 0, recordable: bool = False, connect: Callable[..., LiveSource] = LiveSource
    ) -> None:
        self.source = source
        self.frame: Frame | None = None  # the latest, however old
        self.fresh: Frame | None = None  # the same, but only until the next `poll`
        self.live: LiveSource | None = None
        self._recordable, self._connect = recordable, connect
        self._started = time.monotonic()

    @property
    def name(self) -> str:
        return source_name(self.source)

    @property
    def status(self) -> Status:
        return self.live.status if self.live else Status.OPENING

    def now(self) -> float:
        """The clock of the frames. It runs on across a change of camera."""
        return time.monotonic() - self._started

    def start(self) -> None:
        """Does nothing if it is on already. Raises InputError for a bad video file."""
        if self.live is None:
            self.live = self._connect(self.source, recordable=self._recordable, started=self._started)

    def use(self, source: Source) -> None:
        self.stop()
        self.source = source
        self.start()

    def poll(self) -> None:
        self.fresh = self.live.poll() if self.live else None
        self.frame = self.fresh or self.frame

    def stop(self) -> None:
        if self.live:
            self.live.close()
        self.live = self.frame = self.fresh = None

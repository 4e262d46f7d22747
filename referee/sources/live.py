"""A webcam, stream or video file read in the background. The newest frame wins."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2

from models.arrays import Image
from referee.sources.capture import Capture, open_camera, unwilling_camera
from referee.sources.frame import Frame
from referee.sources.names import Source, source_name
from referee.sources.repeats import Repeats
from referee.sources.status import OpeningError, Status
from referee.sources.streams import open_stream
from referee.sources.video import video_frames
from rules.errors import InputError


def open_capture(source: int | str) -> Capture | None:
    """None for a camera that is absent or busy. Raises OpeningError where more is known."""
    return open_camera(source) if isinstance(source, int) else open_stream(source)


@dataclass(frozen=True)
class Patience:
    """How long each fault is put up with, in seconds."""

    late: float = 1.5  # without a frame
    frozen_sensor: float = 2.0  # of identical frames, where they were noisy before
    frozen_codec: float = 12.0  # longer, as a video codec repeats a still table until its next key frame
    hung: float = 12.0  # inside one read; V4L2 gives up by itself after 10
    first_retry: float = 0.25
    last_retry: float = 4.0


_PATIENCE = Patience()
_MAX_READERS = 4  # a hung one cannot be ended, only left behind
_FAILED_READS = 20  # some cameras fail a few while they warm up
_HOLD_INTERVAL = 0.1


class LiveSource:
    """Create it on the main thread, `poll` it once per drawn frame, and `close` it.

    Only a bad file raises (InputError). Any other trouble shows in `status` and is retried for ever.
    With `recordable`, frames come compressed for a Recorder, which takes that work off the caller.
    """

    def __init__(
        self,
        source: Source,
        *,
        recordable: bool = False,
        opener: Callable[[int | str], Capture | None] = open_capture,
        clock: Callable[[], float] = time.monotonic,
        patience: Patience = _PATIENCE,
        started: float | None = None,
    ) -> None:
        """Pass the previous source's `started` to change cameras without setting the game's time back."""
        self.name = source_name(source)
        self.started = clock() if started is None else started
        self._source, self._opener, self._clock, self._patience = source, opener, clock, patience
        self._closed = threading.Event()
        self._changed = threading.Condition()
        self._status = Status.OPENING
        self._arrivals: deque[float] = deque(maxlen=30)
        self._raw: Frame | None = None  # waiting to be compressed
        self._newest: Frame | None = None  # waiting to be polled
        self._recordable = recordable
        self._readers: list[threading.Thread] = []  # the last one is in charge
        self._reading_since: float | None = None
        self._repeats = Repeats()
        if isinstance(source, Path):
            frames = video_frames(source)
            self._start_reader(lambda: self._play(frames))
        else:
            # macOS asks for permission only from the main thread. After that, any thread may open.
            first = self._open() if sys.platform == "darwin" and isinstance(source, int) else None
            self._start_reader(lambda: self._keep_reading(first))
        if recordable:
            threading.Thread(target=self._compress, name="compress frames", daemon=True).start()

    def now(self) -> float:
        """The clock of the frames. Stamp inputs with it too."""
        return self._clock() - self.started

    @property
    def status(self) -> Status:
        with self._changed:
            watched = self._status is Status.LIVE and not isinstance(self._source, Path)
            late = watched and self.now() - self._arrivals[-1] > self._patience.late
            return Status.STALLED if late else self._status

    @property
    def fps(self) -> float:
        """Measured, because cameras and streams misreport their rate. 0 unless live."""
        with self._changed:
            return frame_rate(self._arrivals) if self.status is Status.LIVE else 0.0

    def poll(self) -> Frame | None:
        """The newest frame, if there is a new and fresh one. Never waits. Its size may change."""
        with self._changed:
            hung = self._reading_since is not None and self.now() - self._reading_since > self._patience.hung
            self._readers = [reader for reader in self._readers if reader.is_alive()]
            if hung and len(self._readers) < _MAX_READERS:
                self._status, self._reading_since = Status.LOST, None
                self._start_reader(lambda: self._keep_reading(None))
            frame, self._newest = self._newest, None
            return frame if self.status.usable else None

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._changed.notify_all()
        # Let the camera go before the next one opens, but never hang on a stuck driver.
        for reader in self._readers[-1:]:
            reader.join(timeout=0.5)

    def _start_reader(self, work: Callable[[], None]) -> None:
        self._readers.append(threading.Thread(target=work, name="read frames", daemon=True))
        self._readers[-1].start()

    def _in_charge(self) -> bool:
        return not self._closed.is_set() and self._readers[-1] is threading.current_thread()

    def _publish(self, image: Image, status: Status = Status.LIVE) -> None:
        with self._changed:
            if not self.status.usable:
                self._arrivals.clear()
            self._status = status
            self._arrivals.append(self.now())
            if self._recordable:
                self._raw = Frame(self._arrivals[-1], image)
                self._changed.notify_all()
            else:
                self._newest = Frame(self._arrivals[-1], image)

    def _compress(self) -> None:
        # A thread of its own: a reader slowed down by this would let old frames queue up.
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._raw or self._closed.is_set())
                frame, self._raw = self._raw, None
            if frame is None:
                return
            frame = frame.recordable(self.fps)
            with self._changed:
                self._newest = frame

    def _play(self, frames: Iterator[tuple[float, Image]]) -> None:
        start = self.now()
        try:
            for t, image in frames:
                while (early := start + t - self.now()) > 0 and not self._closed.is_set():
                    self._closed.wait(min(early, _HOLD_INTERVAL))
                if self._closed.is_set():
                    return
                self._publish(image)
        except (InputError, cv2.error):
            self._status = Status.UNREADABLE
            return
        # Sent again and again, so that the game's time runs on and the table settles.
        while not self._closed.wait(_HOLD_INTERVAL):
            self._publish(image, Status.ENDED)

    def _keep_reading(self, capture: Capture | None) -> None:
        pause = self._patience.first_retry
        while True:
            if capture := capture or self._open():
                try:
                    if self._read(capture):
                        pause = self._patience.first_retry
                finally:
                    capture.release()
                capture = None
            if self._closed.wait(pause) or not self._in_charge():
                return
            pause = min(2 * pause, self._patience.last_retry)

    def _open(self) -> Capture | None:
        assert not isinstance(self._source, Path)
        try:
            capture = self._opener(self._source)
        except OpeningError as error:
            self._fail(error.status)
            return None
        except (OSError, cv2.error):
            capture = None
        if capture is None:
            self._fail(Status.UNAVAILABLE)
        return capture

    def _fail(self, cause: Status) -> None:
        merely_gone = cause in (Status.UNAVAILABLE, Status.NO_ANSWER) and self._arrivals
        self._status = Status.LOST if merely_gone else cause

    def _cause_of_silence(self) -> Status:
        """For a source that opened, and then gave nothing."""
        if self._arrivals:
            return Status.LOST
        return unwilling_camera() if isinstance(self._source, int) else Status.NO_PICTURE

    def _read(self, capture: Capture) -> bool:
        """Read until the capture needs reopening. True if it gave any new picture."""
        patience, repeats = self._patience, self._repeats
        worked, failures = False, 0
        while self._in_charge():
            self._reading_since = asked = self.now()
            image = _next_image(capture)
            with self._changed:
                if not self._in_charge():
                    break
                self._reading_since = None
            if image is None:
                failures += 1
                if failures > _FAILED_READS or self.now() - asked > patience.late:
                    self._status = self._cause_of_silence()
                    break
                self._closed.wait(patience.first_retry / 5)
                continue
            failures = 0
            if (repeated := repeats.see(self.now(), image)) is None:
                worked = True
            elif repeated > (patience.frozen_sensor if repeats.from_sensor else patience.frozen_codec):
                self._status = Status.STALLED
                break
            else:
                self._closed.wait(0.005)  # an unplugged camera may repeat itself without any pause
            self._publish(image)
        return worked


def frame_rate(arrivals: Sequence[float]) -> float:
    span = arrivals[-1] - arrivals[0] if arrivals else 0.0
    return (len(arrivals) - 1) / span if span else 0.0


def _next_image(capture: Capture) -> Image | None:
    try:
        ok, image = capture.read()
    except (OSError, OpeningError, cv2.error):
        return None
    if not ok or image is None or image.size == 0:
        return None
    return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if image.ndim == 2 else image

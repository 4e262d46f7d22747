"""The frames that a phone's page sends, as a live source. The newest frame wins."""

import io
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

from models.arrays import Image
from referee.phone.limits import Limits
from referee.sources.frame import Frame
from referee.sources.live import Patience, frame_rate
from referee.sources.status import Status
from referee.words.catalogue import language
from rules.errors import InputError

_KEEPS_ITS_PLACE = 3.0  # seconds of silence after which another phone may take over


class PhoneCamera:
    """The server's thread calls `receive`, `is_free_for` and `feedback`; the game's thread the rest."""

    def __init__(self, limits: Limits, clock: Callable[[], float] = time.monotonic) -> None:
        self.view: dict[str, Any] = {}  # what the page shows over its picture; replaced whole
        self._limits, self._clock = limits, clock
        self._lock = threading.Lock()
        self._started: float | None = None  # None while the game wants no frames
        self._newest: Frame | None = None
        self._arrivals: deque[float] = deque(maxlen=30)
        self._sender, self._number = "", -math.inf
        self._heard_at = self._sent_at = self._expected_until = -math.inf

    def open(self, started: float) -> "PhoneCamera":
        """Frames are timed from `started`."""
        with self._lock:
            self._started = started
            self._expected_until = self._heard_at + _KEEPS_ITS_PLACE  # a page that waits needs no new code
        return self

    def close(self) -> None:
        with self._lock:
            self._started = self._newest = None
            self._arrivals.clear()

    @property
    def status(self) -> Status:
        with self._lock:
            if not self._arrivals:
                return Status.OPENING if self._clock() < self._expected_until else Status.NO_PHONE
            return Status.LIVE if self._clock() - self._arrivals[-1] <= Patience.late else Status.PHONE_LOST

    @property
    def fps(self) -> float:
        with self._lock:
            arrivals = list(self._arrivals)
        return frame_rate(arrivals) if self.status is Status.LIVE else 0.0

    @property
    def page_is_open(self) -> bool:
        return self._clock() - self._heard_at < _KEEPS_ITS_PLACE

    def poll(self) -> Frame | None:
        with self._lock:
            frame, self._newest = self._newest, None
        return frame if self.status.usable else None

    def is_free_for(self, sender: str) -> bool:
        return sender == self._sender or self._clock() - self._sent_at > _KEEPS_ITS_PLACE

    def feedback(self) -> dict[str, Any]:
        self._heard_at = self._clock()
        return self.view | {"wanted": self._started is not None, "language": language()}

    def receive(self, sender: str, number: float, jpeg: bytes) -> None:
        """A frame that a later one has overtaken is dropped. Raises InputError."""
        if sender == self._sender and number < self._number < math.inf:
            return
        now, image = self._clock(), _decoded(jpeg, self._limits)
        with self._lock:
            self._sender, self._number, self._sent_at = sender, number, now
            if self._started is not None:
                if self._arrivals and now - self._arrivals[-1] > Patience.late:
                    self._arrivals.clear()
                self._arrivals.append(now)
                self._newest = Frame(now - self._started, image, jpeg)


def _decoded(jpeg: bytes, limits: Limits) -> Image:
    """The same pixels as `decode_picture` gives a replay, in half the time."""
    try:
        size = JpegImageFile(io.BytesIO(jpeg)).size  # reads only the header
    except (OSError, SyntaxError, ValueError):
        raise InputError("a frame must be a JPEG") from None
    if not all(limits.shortest_side <= side <= limits.longest_side for side in size):
        raise InputError(f"a frame's sides must be {limits.shortest_side} to {limits.longest_side} pixels")
    image: Image | None = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        raise InputError("the frame is damaged or cut off")
    return image

"""Finds a camera that shows something, when the user has named none for this run."""

import cv2

from referee.sources.devices import list_cameras
from referee.sources.frame import Frame
from referee.sources.status import Status

_WARMING_UP = 2.5  # seconds in which a real camera may still be black
_FLAT = 3.0  # the spread of grey levels
_ASKING = (Status.OPENING, Status.BLOCKED_BY_MACOS)  # macOS may be asking the user, for all cameras at once


class Search:
    """Tries each camera once. If none shows anything, it goes back to the most promising."""

    def __init__(self, remembered: int | None) -> None:
        listed = list(list_cameras())
        self._remembered = remembered
        self._left = list(dict.fromkeys(listed if remembered is None else [remembered, *listed])) or [0]
        self._fallback = next(filter(listed.__contains__, self._left), self._left[0])
        self._any_opened = False
        self._blank_since: float | None = None
        self.number = self._left.pop(0)
        self.done = False

    def see(self, status: Status, frame: Frame | None) -> None:
        """How camera `number` is doing. Afterwards `number` may be another."""
        if status in _ASKING or (status.usable and frame is None):
            return
        if frame and status.usable:
            # A camera that the user once chose may only have its shutter closed.
            self.done = self.number == self._remembered or not _blank(frame)
            if self._blank_since is None:
                self._blank_since = frame.t
            if self.done or frame.t - self._blank_since < _WARMING_UP:
                return
            if not self._any_opened:
                self._fallback, self._any_opened = self.number, True
        self.done, self._blank_since = not self._left, None
        self.number = self._left.pop(0) if self._left else self._fallback


def _blank(frame: Frame) -> bool:
    return bool(cv2.meanStdDev(frame.image[::8, ::8].copy())[1].max() < _FLAT)

"""What a game looks at: the camera, a demo or nothing. A feed also keeps the game's time, from 0."""

import time
from dataclasses import replace
from typing import Any, Protocol

from models.arrays import Image
from referee.sources.camera import Camera
from referee.sources.frame import Frame
from referee.storage.inputs import Input

_LONGEST_STEP = 0.2  # seconds: a demo waits while its screen is away, and slows down on a slow computer


class Simulation(Protocol):
    """A made-up table with its players, for a demo."""

    @property
    def players(self) -> tuple[str, ...]: ...

    def frame(self, t: float) -> Image: ...

    def over(self, t: float) -> bool: ...

    def inputs(self, t: float, view: Any) -> list[Input]:
        """What the simulated players press, given their game's view. Called once a frame."""


class Feed:
    """No picture at all."""

    camera: Camera | None = None

    def __init__(self) -> None:
        self._started = time.monotonic()

    @property
    def usable(self) -> bool:
        return True

    @property
    def over(self) -> bool:
        return False

    def now(self) -> float:
        return time.monotonic() - self._started

    def poll(self) -> Frame | None:
        return None

    def inputs(self, view: object) -> list[Input]:
        """What simulated players press."""
        return []


class CameraFeed(Feed):
    camera: Camera

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self._started = camera.now()
        camera.start()

    @property
    def usable(self) -> bool:
        return self.camera.status.usable

    def now(self) -> float:
        return self.camera.now() - self._started

    def poll(self) -> Frame | None:
        frame = self.camera.fresh
        return replace(frame, t=frame.t - self._started) if frame and frame.t >= self._started else None


class DemoFeed(Feed):
    def __init__(self, table: Simulation) -> None:
        self.table = table
        self._t = 0.0
        self._polled_at = time.monotonic()

    @property
    def over(self) -> bool:
        return self.table.over(self._t)

    def now(self) -> float:
        return self._t

    def poll(self) -> Frame | None:
        before, self._polled_at = self._polled_at, time.monotonic()
        return self.advance(min(self._polled_at - before, _LONGEST_STEP))

    def advance(self, seconds: float) -> Frame:
        self._t += seconds
        return Frame(self._t, self.table.frame(self._t))

    def inputs(self, view: object) -> list[Input]:
        return self.table.inputs(self._t, view)

"""What a game looks at: the camera, a demo or nothing. A feed also keeps the game's time, from 0."""

import time
from dataclasses import replace

from models.synthetic.tower.simulator import TowerSimulator
from referee.games.hands_up.demo import DemoGame
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import AnySession
from referee.play.session import Input
from referee.sources.camera import Camera
from referee.sources.frame import Frame

_LONGEST_STEP = 0.2  # seconds: a demo waits while its screen is away, and slows down on a slow computer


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

    def inputs(self, session: AnySession) -> list[Input]:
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
    def __init__(self, table: DemoGame | TowerSimulator) -> None:
        self.table = table
        self._t = 0.0
        self._polled_at = time.monotonic()

    @property
    def over(self) -> bool:
        return self.table.over if isinstance(self.table, DemoGame) else self._t > self.table.duration

    def now(self) -> float:
        return self._t

    def poll(self) -> Frame | None:
        before, self._polled_at = self._polled_at, time.monotonic()
        return self.advance(min(self._polled_at - before, _LONGEST_STEP))

    def advance(self, seconds: float) -> Frame:
        self._t += seconds
        return Frame(self._t, self.table.frame(self._t))

    def inputs(self, session: AnySession) -> list[Input]:
        if isinstance(self.table, DemoGame) and isinstance(session, HandsUpSession):
            return self.table.step(self._t, session)
        return []

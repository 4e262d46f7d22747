"""Keeps in memory what "That was wrong" saves, so that it can be asked for after the mistake.

A session cannot be saved in the middle of a claim. But it follows from its sightings and inputs, which are
small, so all of those are kept. Pictures are large, and are kept for the last 20 seconds.
"""

import json
import zlib
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from calibration.decks.deck import Deck
from referee.play.events import Event
from referee.play.plan import Plan
from referee.play.session import GameView, Session
from referee.sources.frame import Frame
from referee.storage import sightings
from referee.storage.inputs import Input, input_json
from referee.storage.reports import Excerpt, write_report
from vision.pictures import encode_jpeg

SECONDS = 20.0
_STRETCH = 1.0  # seconds between two states of the game from which the pictures can be replayed
_MOST_PICTURE_BYTES = 64_000_000  # a large and noisy picture is kept for less long
_MOST_STEP_BYTES = 32_000_000  # then the steps begin anew, as those of a resumed game do
_QUALITY = 75  # of the JPEGs; a report is then small enough for an email
_GZIP = 31


@dataclass
class _Stretch:
    t: float
    plan: Plan
    snapshot: Callable[[], dict[str, Any]]
    deck: Deck | None
    frames: list[tuple[float, bytes]] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    size: int = 0  # of its frames, in bytes


class _Steps:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.rulings = plan, list[dict[str, Any]]()
        self.packed = bytearray()
        self._packer = zlib.compressobj(wbits=_GZIP)
        self._before: object = None

    def add(self, step: dict[str, Any], sighting: object, events: Iterable[Event]) -> None:
        if sighting is not None:
            step["saw"], self._before = sightings.to_json(sighting, self._before), sighting
        self.packed += self._packer.compress(json.dumps(step, separators=(",", ":")).encode() + b"\n")
        self.rulings += rulings(events)

    def gzipped(self) -> bytes:
        return bytes(self.packed) + self._packer.copy().flush()


class Logbook:
    """Tell it each step just after the session has taken it."""

    def __init__(self, plan: Plan, session: Session[GameView]) -> None:
        self._plan, self._session, self._steps = plan, session, _Steps(plan)
        self._sighting, self._size = session.sighting, (1, 1)
        self._stretches = deque([self._stretch(0.0)])

    def frame(self, frame: Frame, events: list[Event]) -> None:
        """One that the session wanted."""
        jpeg, latest = frame.jpeg or encode_jpeg(frame.image, _QUALITY), self._stretches[-1]
        latest.frames.append((frame.t, jpeg))
        latest.size, self._size = latest.size + len(jpeg), (frame.image.shape[1], frame.image.shape[0])
        if (sighting := self._new_sighting()) is not None:
            self._steps.add({"t": frame.t}, sighting, events)
        if frame.t - latest.t >= _STRETCH:
            self._move_on(frame.t)

    def input(self, given: Input, events: list[Event]) -> None:
        self._stretches[-1].inputs.append(given)
        self._steps.add(input_json(given), self._new_sighting(), events)

    def save(self) -> Path:
        """Raises InputError."""
        first, steps = self._stretches[0], self._steps
        start = Input(0.0, action=replace(first.plan, saved=first.snapshot()).to_action())
        inputs = [given for stretch in self._stretches for given in stretch.inputs]
        frames = [frame for stretch in self._stretches for frame in stretch.frames]
        last = Excerpt([start, *inputs], frames, self._size, first.deck)
        return write_report(steps.plan.to_action(), steps.gzipped(), steps.rulings, last)

    def _new_sighting(self) -> object:
        before, self._sighting = self._sighting, self._session.sighting
        return None if self._sighting is before else self._sighting

    def _stretch(self, t: float) -> _Stretch:
        session = self._session
        return _Stretch(t, session.choices(self._plan), session.snapshot(), session.deck)

    def _move_on(self, t: float) -> None:
        stretches = self._stretches
        stretches.append(now := self._stretch(t))
        while len(stretches) > 2 and (
            t - stretches[1].t >= SECONDS or sum(stretch.size for stretch in stretches) > _MOST_PICTURE_BYTES
        ):
            stretches.popleft()
        if len(self._steps.packed) > _MOST_STEP_BYTES:
            self._steps = _Steps(replace(now.plan, saved=now.snapshot()))


def rulings(events: Iterable[Event]) -> list[dict[str, Any]]:
    """Not the lists of cards on the table, which are long and follow from the sightings."""
    return [event.to_json() for event in events if event.name != "table"]

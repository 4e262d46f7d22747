"""The last moments around the diamond, kept in memory so that a grab can be watched again."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Image
from referee.play.clips import Clip
from vision.observation import Diamond, State
from vision.pictures import encode_jpeg

_SIZE = (480, 270)
_WIDTH = 0.75  # of the picture, so that the arms show. A 720p frame is then halved, which is quick
_STEP, _BEFORE, _LONGEST = 0.03, 0.5, 2.0  # seconds
_INTO_THE_GRAB = 0.05  # seconds after the first hand arrives
_KEPT = 20  # grabs, of about 0.5 MB each
_MOMENT = (256, 192)  # as high as a card's portrait


@dataclass(frozen=True, eq=False)
class FilmedGrab:
    clip: Clip
    moment: Image


class GrabFilm:
    def __init__(self) -> None:
        self.latest: FilmedGrab | None = None
        self.by_entry: Mapping[int, FilmedGrab] = {}
        self._frames: deque[tuple[float, Image]] = deque()
        self._source: Image | None = None

    def add(self, t: float, frame: Image, diamond: Diamond | None) -> None:
        held = diamond is not None and diamond.state is State.TAKEN and t - diamond.since > _BEFORE
        step = _BEFORE / 2 if held else _STEP  # a grab is then unlikely: it must be put back first
        if frame is self._source or (self._frames and 0 <= t - self._frames[-1][0] < step):
            return
        size, self._source = np.array(frame.shape[1::-1]), frame
        part = np.minimum(np.array(_SIZE) * _WIDTH * size[0] / _SIZE[0], size).astype(int).clip(1)
        left, top = ((diamond.at if diamond else size / 2) - part / 2).clip(0, size - part).astype(int)
        self._frames.append((t, cv2.resize(frame[top : top + part[1], left : left + part[0]], _SIZE)))
        while not 0 <= t - self._frames[0][0] <= _LONGEST:
            self._frames.popleft()

    def cut(self, grabbed_at: float) -> None:
        if not self._frames:
            return
        frames = [(t, frame) for t, frame in self._frames if t > grabbed_at - _BEFORE] or [self._frames[-1]]
        _, at_the_grab = min(frames, key=lambda shot: abs(shot[0] - grabbed_at - _INTO_THE_GRAB))
        margin = (_SIZE[0] - _SIZE[1] * _MOMENT[0] // _MOMENT[1]) // 2
        self.latest = FilmedGrab(
            tuple((t, encode_jpeg(frame, 80)) for t, frame in frames),
            cv2.resize(at_the_grab[:, margin:-margin], _MOMENT, interpolation=cv2.INTER_AREA),
        )

    def file(self, entry: int, grabbed: bool) -> None:
        """A new verdict. It may take the index of one that was undone."""
        kept = [(index, film) for index, film in self.by_entry.items() if index < entry][1 - _KEPT :]
        self.by_entry = dict([*kept, (entry, self.latest)] if grabbed and self.latest else kept)

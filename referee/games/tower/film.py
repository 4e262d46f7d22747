"""The last few seconds of the picture, kept in memory for a slow-motion replay of a collapse."""

import math
from collections import deque

import cv2

from models.arrays import Image
from referee.play.clips import Clip, FilmFrame
from vision.pictures import encode_jpeg

LONGEST_SIDE = 640
MOST_FRAMES = 300  # about 10 MB
SHORTEST_STEP, LONGEST_STEP = 0.03, 0.5  # seconds between frames, while things move and while they do not
BEFORE, AFTER = 1.0, 3.0  # seconds around the last moment when the tower was seen standing


class Film:
    def __init__(self) -> None:
        self.clip: Clip = ()
        self._frames: deque[FilmFrame] = deque(maxlen=MOST_FRAMES)
        self._t = -math.inf
        self._glimpse: Image | None = None

    def add(self, t: float, frame: Image) -> None:
        if 0 <= t - self._t < SHORTEST_STEP:
            return
        glimpse = cv2.resize(frame, (96, 54), interpolation=cv2.INTER_LINEAR)
        still = self._glimpse is not None and cv2.norm(glimpse, self._glimpse, cv2.NORM_INF) < 32
        if still and 0 <= t - self._t < LONGEST_STEP:
            return
        if (scale := LONGEST_SIDE / max(frame.shape[:2])) < 1:
            frame = cv2.resize(frame, [max(1, round(side * scale)) for side in frame.shape[1::-1]])
        self._t, self._glimpse = t, glimpse
        self._frames.append((t, encode_jpeg(frame, 80)))

    def cut(self, stood_at: float, t: float) -> None:
        """Keep as the clip a fall that began after `stood_at`, which may be long ago, and before `t`."""
        stood_at = min(max(stood_at, t - 1.5 * AFTER), t - AFTER / 2)
        self.clip = tuple(kept for kept in self._frames if -BEFORE <= kept[0] - stood_at <= AFTER)

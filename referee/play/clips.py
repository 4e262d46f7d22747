"""A few seconds of film in memory, and showing them in slow motion."""

import bisect
from functools import lru_cache
from typing import TypeAlias

from models.arrays import Image
from vision.pictures import decode_picture

FilmFrame: TypeAlias = tuple[float, bytes]  # a time and a JPEG
Clip: TypeAlias = tuple[FilmFrame, ...]  # the steps are uneven: show each until the next is due


class SlowMotion:
    def __init__(self, clip: Clip, started: float, speed: float) -> None:
        self._clip, self._started = clip, started
        self._times = [(t - clip[0][0]) / speed for t, _ in clip]

    def progress(self, t: float) -> float:
        """From 0; at 1 it is over."""
        return (t - self._started) / (self._times[-1] + 0.5)

    def index(self, t: float) -> int:
        return max(bisect.bisect(self._times, t - self._started) - 1, 0)

    def picture(self, t: float) -> Image:
        return decoded(self._clip[self.index(t)][1])


@lru_cache(maxsize=1)
def decoded(jpeg: bytes) -> Image:
    return decode_picture(jpeg, "a picture of the game")

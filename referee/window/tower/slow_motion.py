"""Plays the last collapse slowly."""

import bisect
from functools import lru_cache

from models.arrays import Image
from referee.tower_film import Shot
from vision.pictures import decode_picture

_SPEED = 0.4


class SlowMotion:
    def __init__(self, clip: tuple[Shot, ...], started: float) -> None:
        self._clip, self._started = clip, started
        self._times = [(t - clip[0][0]) / _SPEED for t, _ in clip]

    def progress(self, t: float) -> float:
        """From 0; at 1 it is over."""
        return (t - self._started) / (self._times[-1] + 0.5)

    def picture(self, t: float) -> Image:
        return decoded(self._clip[max(bisect.bisect(self._times, t - self._started) - 1, 0)][1])


@lru_cache(maxsize=2)
def decoded(jpeg: bytes) -> Image:
    return decode_picture(jpeg, "a picture of the tower")

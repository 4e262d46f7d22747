"""The tower's own pictures: its collapse in slow motion, and how it stood at its tallest."""

import bisect
from functools import lru_cache

import numpy as np

from models.arrays import Image
from referee.games.tower.film import FilmFrame
from referee.games.tower.view import Portrait
from vision.pictures import decode_picture

_SPEED = 0.4


class SlowMotion:
    def __init__(self, clip: tuple[FilmFrame, ...], started: float) -> None:
        self._clip, self._started = clip, started
        self._times = [(t - clip[0][0]) / _SPEED for t, _ in clip]

    def progress(self, t: float) -> float:
        """From 0; at 1 it is over."""
        return (t - self._started) / (self._times[-1] + 0.5)

    def picture(self, t: float) -> Image:
        return _decoded(self._clip[max(bisect.bisect(self._times, t - self._started) - 1, 0)][1])


@lru_cache(maxsize=1)
def close_up(portrait: Portrait) -> Image:
    """The tower with some room around it."""
    image = _decoded(portrait.jpeg)
    left, top, right, bottom = np.array(portrait.box or (0, 0, 1, 1)) * (image.shape[1::-1] * 2)
    reach = max(0.7 * (bottom - top), 0.25 * len(image))
    x, y = (left + right) / 2, (top + bottom) / 2
    return image[max(int(y - reach), 0) : int(y + reach), max(int(x - 1.5 * reach), 0) : int(x + 1.5 * reach)]


@lru_cache(maxsize=1)
def _decoded(jpeg: bytes) -> Image:
    return decode_picture(jpeg, "a picture of the tower")

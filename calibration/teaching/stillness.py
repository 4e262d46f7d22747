"""When a live picture is worth looking at, and whether it still shows the same cards."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from calibration.teaching.finding import Found
from models.arrays import Image
from vision.flatten import CloseUp, Shape
from vision.footprint import Footprint
from vision.steady.picture import Steadied
from vision.steady.steadier import Steadier

SETTLED = 0.4  # seconds without movement
_BUSY_PAUSE, _STILL_PAUSE = 0.3, 1.0  # seconds between looks
_MOVING = 0.002  # of the watched part of the picture
_SAME = 0.95  # correlation between two sights of a card that has not been touched
_SCORE = cv2.TM_CCOEFF_NORMED


class Stillness:
    def __init__(self) -> None:
        self.still_for = 0.0  # seconds
        self._steadier = Steadier()
        self._size: tuple[int, ...] = ()
        self._moved_at, self._looked_at = 0.0, -math.inf

    @property
    def settled(self) -> bool:
        return self.still_for >= SETTLED

    def see(self, t: float, frame: Image, cards: Sequence[Shape] = ()) -> bool:
        """Whether to look at this frame. Given cards, only movement among them counts, not the people's."""
        picture = self._steadier.see(t, frame)
        if frame.shape != self._size or (picture and _stirring(picture, cards)):
            self._size, self._moved_at = frame.shape, t
        was_settled, self.still_for = self.settled, t - self._moved_at
        pause = _STILL_PAUSE if self.settled else _BUSY_PAUSE
        due = (self.settled and not was_settled) or t - self._looked_at >= pause
        if due:
            self._looked_at = t
        return due


def _stirring(picture: Steadied, cards: Sequence[Shape]) -> bool:
    if not picture.sharp or picture.shift is not None:
        return True
    if not cards:
        return bool(picture.moving.mean() > _MOVING / 10)
    around = cv2.convexHull(np.vstack([card.outline(1.4) for card in cards]).astype(np.float32))[:, 0]
    return Footprint(around * picture.scale, picture.moving.shape).share(picture.moving) > _MOVING


def still_shows(frame: Image, cards: Iterable[Found]) -> bool:
    """Whether most of these cards lie as they did. Pixels decide, as the reader may not know these cards."""
    same = [
        cv2.matchTemplate(CloseUp.of(frame, card.shape).card(40), card.close_up.card(40)[6:-6, 6:-6], _SCORE)
        for card in cards
    ]
    return bool(same) and bool(np.median([match.max() for match in same]) > _SAME)

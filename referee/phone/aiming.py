"""Outlines and advice for the person who holds the phone, worked out beside the game."""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from calibration.advice import Advice
from models.arrays import Box
from referee.sources.aim import Aim
from referee.sources.frame import Frame
from referee.words.advice import side_view_text, view_text
from vision.flatten import Shape

_WHILE_AIMING, _WITHOUT_CARDS, _ONCE_PLACED = 0.3, 1.0, 3.0  # seconds between looks
_STEADY_LOOKS = 3  # as many as the advice is drawn from
_IN_PLACE = 0.15  # of a card's size


class Aiming:
    def __init__(self) -> None:
        self._aim = Aim()
        self._worker = ThreadPoolExecutor(1, "aim the phone")
        self._look: Future[None] | None = None
        self._looked_at, self._steady = -math.inf, 0
        self._seen: tuple[list[dict[str, Any]], list[Advice] | None] = ([], None)  # replaced whole

    def from_above(self, frame: Frame | None, area: Box | None) -> dict[str, Any]:
        """What the page shows. It never waits for a look."""
        if self._look and self._look.done():
            done, self._look = self._look, None
            done.result()
        cards, advice = self._seen
        pause = _WHILE_AIMING if self._steady < _STEADY_LOOKS else _ONCE_PLACED if cards else _WITHOUT_CARDS
        if frame and not self._look and frame.t - self._looked_at >= pause:
            self._looked_at, self._look = frame.t, self._worker.submit(self._examine, frame, area)
        tone = "wait" if advice is None else "warn" if advice else "good"
        return {"cards": cards, "area": area, "advice": view_text(advice), "tone": tone}

    def close(self) -> None:
        self._worker.shutdown()

    def _examine(self, frame: Frame, area: Box | None) -> None:
        aim, size = self._aim, frame.image.shape[1::-1]
        before = [shape for shape, _ in aim.cards]
        aim.look(frame.image, area)
        self._steady = 0 if _moved(before, [shape for shape, _ in aim.cards]) else self._steady + 1
        cards = [
            {"outline": np.round(shape.outline() / size, 3).tolist(), "spoilt": spoilt}
            for shape, spoilt in aim.cards
        ]
        self._seen = (cards, aim.advice)


def from_the_side(warning: str) -> dict[str, Any]:
    """What the page shows in a game that has no cards on the table."""
    return {"advice": warning or side_view_text(), "tone": "warn" if warning else "wait"}


def _moved(before: list[Shape], now: list[Shape]) -> bool:
    """Whether the camera did. Hands move only a few cards at a time."""
    stayed = sum(any(math.dist(a.centre, b.centre) < _IN_PLACE * a.size for b in now) for a in before)
    return 2 * stayed < min(len(before), len(now)) or bool(before) != bool(now)

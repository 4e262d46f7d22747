"""Gives a film and its inputs to a session."""

import heapq
from collections.abc import Iterable, Iterator

from models.arrays import Image
from referee.play.events import Event
from referee.play.session import GameView, Session
from referee.storage.inputs import Input
from referee.storage.recording import LOSE_PICTURE


def play_back(
    session: Session[GameView], frames: Iterable[tuple[float, Image]], inputs: Iterable[Input]
) -> Iterator[Event]:
    """Feed a game in order of time, a frame before an input of the same time, and finish it."""
    t = 0.0
    timed = ((given.t, given) for given in inputs)
    steps: Iterable[tuple[float, Image | Input]] = heapq.merge(frames, timed, key=lambda step: step[0])
    for t, step in steps:
        if not isinstance(step, Input):
            yield from session.see(t, step)
        elif step.action == LOSE_PICTURE:
            yield from session.lose_picture(t)
        else:
            yield from session.handle(step)
    yield from session.finish(t)

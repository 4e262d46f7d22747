"""Gives a film and its inputs to a session."""

import heapq
from collections.abc import Iterable, Iterator
from typing import Any

from models.arrays import Image
from referee.play.events import Event
from referee.play.session import GameView, Session
from referee.storage import sightings
from referee.storage.inputs import Input, input_of
from referee.storage.recording import LOSE_PICTURE
from rules.errors import InputError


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


def rule_again(session: Session[GameView], steps: Iterable[dict[str, Any]]) -> Iterator[Event]:
    """Give a game the steps of a report, in which sightings stand for the frames. Raises InputError."""
    kind, seen = type(session.sighting), None
    for step in steps:
        if "saw" in step:
            seen = sightings.from_json(kind, step["saw"], seen)
        if step.keys() == {"t", "saw"}:
            if not isinstance(step["t"], int | float):
                raise InputError(f"{step['t']!r:.60} is not a time")
            yield from session.see_again(step["t"], seen)
        elif (given := input_of(step)).action == LOSE_PICTURE:
            yield from session.lose_picture(given.t)
        else:
            yield from session.handle_again(given, seen) if "saw" in step else session.handle(given)

"""A film is looked at once. Its observations are then ruled with any keys, and can be kept for a test."""

import heapq
import json
import lzma
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks.claim_grades import Line
from calibration.decks.deck import Deck
from models.arrays import Image
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan
from referee.storage import sightings
from referee.storage.inputs import Input
from vision.observation import Observation
from vision.tracking.observer import Observer


def observed(frames: Iterable[tuple[float, Callable[[], Image]]], deck: Deck) -> list[Observation]:
    """A frame is drawn only if it is looked at."""
    observer = Observer(deck.recogniser)
    looks = (observer.see(t, draw()) for t, draw in frames if observer.wants(t))
    return [seen for seen in looks if seen]


def ruled(truth: Any, observations: Sequence[Observation], keys: Iterable[Line], deck: Deck) -> list[Line]:
    """The events, as `referee replay --json` prints them. No picture is read, so any deck will do."""
    session = HandsUpSession(Plan(NAME, tuple(truth["players"]), power=truth["power"] == "on"), deck)
    inputs = sorted((Input(**line) for line in keys), key=lambda given: given.t)
    steps: Iterable[Observation | Input] = heapq.merge(observations, inputs, key=lambda step: step.t)
    events = [
        e
        for step in steps
        for e in (session.handle(step) if isinstance(step, Input) else session.observe(step))
    ]
    return [event.to_json() for event in events + session.finish(observations[-1].t)]


def to_lines(observations: Sequence[Observation]) -> list[str]:
    """As a report holds them."""
    return [json.dumps(sightings.to_json(seen, before)) for before, seen in pairwise([None, *observations])]


def from_lines(lines: Iterable[str]) -> Iterator[Observation]:
    seen = None
    for line in lines:
        yield (seen := sightings.from_json(Observation, json.loads(line), seen))


def keep(path: Path, truth: Any, observations: Sequence[Observation]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress("\n".join([json.dumps(truth), *to_lines(observations)]).encode()))


def kept(path: Path) -> tuple[Any, list[Observation]]:
    truth, *lines = lzma.decompress(path.read_bytes()).decode().splitlines()
    return json.loads(truth), list(from_lines(lines))

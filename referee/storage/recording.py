"""`--record`: save exactly what a game was given, and give it to a game again."""

import heapq
import math
import queue
import threading
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from models.arrays import Image
from referee.play.session import Event, Input, Session
from referee.sources import matroska
from referee.sources.frame import Frame
from referee.storage.inputs import input_line
from rules.errors import InputError

LOSE_PICTURE = {"name": "lose-picture"}
_MAX_WAITING = 300  # about ten seconds of frames
_VIDEO_SUFFIXES = (".mkv", ".mp4", ".avi", ".mov", ".webm")


class Recorder:
    """Writes NAME.mkv and NAME.jsonl in the background, and never over an existing file.

    Pass everything through it, in the order in which the game gets it, and give the game what comes
    back. Times come back strictly rising, because a key is often handled before a frame that was
    shot earlier, and a replay has only the times to go by. If the disk fails, `problem` says so and
    the game goes on unrecorded.
    """

    def __init__(self, path: Path) -> None:
        stem = path.with_suffix("") if path.suffix.lower() in _VIDEO_SUFFIXES else path
        self.video_path, self.inputs_path = Path(f"{stem}.mkv"), Path(f"{stem}.jsonl")
        self.problem: str | None = None
        self._video = _create(self.video_path)
        try:
            self._inputs = _create(self.inputs_path)
        except InputError:
            self._video.close()
            self.video_path.unlink()
            raise
        self._has_header = False
        self._last = -math.inf
        self._waiting: queue.SimpleQueue[tuple[BinaryIO, bytes] | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write, name="record", daemon=True)
        self._writer.start()

    def frame(self, frame: Frame) -> Frame:
        """Costs next to nothing for the frames of a `LiveSource(recordable=True)`."""
        frame = replace(frame.recordable(), t=self._later(frame.t))
        assert frame.jpeg is not None
        if not self._has_header:
            self._send(self._video, matroska.header(frame.image.shape[1], frame.image.shape[0]))
            self._has_header = True
        self._send(self._video, matroska.cluster(frame.t, frame.jpeg))
        return frame

    def input(self, given: Input) -> Input:
        given = replace(given, t=self._later(given.t))
        self._send(self._inputs, f"{input_line(given)}\n".encode())
        return given

    def lose_picture(self, t: float) -> float:
        return self.input(Input(t, action=LOSE_PICTURE)).t

    def close(self) -> None:
        self._waiting.put(None)
        self._writer.join()

    def _later(self, t: float) -> float:
        self._last = max(t, self._last + 1e-6, 0.0)
        return self._last

    def _send(self, file: BinaryIO, data: bytes) -> None:
        # Skipping frames instead would give a replay of some other game.
        if self.problem is None and self._waiting.qsize() > _MAX_WAITING:
            self.problem = f"{self.video_path}: recording stopped: the disk is too slow"
        if self.problem is None:
            self._waiting.put((file, data))

    def _write(self) -> None:
        try:
            with self._video, self._inputs:
                for file, data in iter(self._waiting.get, None):
                    file.write(data)
                    file.flush()  # what the system has survives our crash
        except OSError as error:
            self.problem = f"{self.video_path}: recording stopped: {error.strerror or error}"


def play_back(
    session: Session, frames: Iterable[tuple[float, Image]], inputs: Iterable[Input]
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


def _create(path: Path) -> BinaryIO:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("xb")
    except OSError as error:
        raise InputError(f"{path}: cannot be recorded to: {error.strerror}; choose another name") from None

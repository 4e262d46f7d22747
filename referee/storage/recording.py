"""`--record`: saves exactly what a game was given, but for the frames that it did not look at."""

import itertools
import math
import os
import queue
import threading
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from referee.sources import matroska
from referee.sources.frame import Frame
from referee.storage.inputs import Input, input_line
from rules.errors import InputError

LOSE_PICTURE = {"name": "lose-picture"}
_MAX_WAITING = 300  # about half a minute of frames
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
        if os.path.lexists(deck := recorded_deck(self.inputs_path)):
            raise InputError(f"{deck}: cannot be recorded to: File exists; choose another name")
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

    def timed(self, frame: Frame) -> Frame:
        """With the time that `frame` would give it."""
        return replace(frame, t=self._next_time(frame.t))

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

    def close(self) -> None:
        self._waiting.put(None)
        self._writer.join()

    def _next_time(self, t: float) -> float:
        return max(t, self._last + 1e-6, 0.0)

    def _later(self, t: float) -> float:
        self._last = self._next_time(t)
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


class Recordings:
    """One recording a game: NAME, then NAME-2 and so on. The first is made at once, to refuse a bad name."""

    def __init__(self, path: Path) -> None:
        self._unused: Recorder | None = Recorder(path)
        self._stem = self._unused.inputs_path.with_suffix("")

    def next(self) -> Recorder:
        first, self._unused = self._unused, None
        names = (Path(f"{self._stem}-{number}.mkv") for number in itertools.count(2))
        return first or Recorder(next(filter(_is_free, names)))

    def close(self) -> None:
        if self._unused:
            self._unused.close()
            self._unused.video_path.unlink(missing_ok=True)
            self._unused.inputs_path.unlink(missing_ok=True)


def recorded_deck(inputs_path: Path) -> Path:
    """Where a recording keeps its deck, which later corrections then cannot change."""
    return inputs_path.with_suffix(".recorded.deck")


def _is_free(video: Path) -> bool:
    inputs = video.with_suffix(".jsonl")
    return not any(map(os.path.lexists, (video, inputs, recorded_deck(inputs))))


def _create(path: Path) -> BinaryIO:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("xb")
    except OSError as error:
        raise InputError(f"{path}: cannot be recorded to: {error.strerror}; choose another name") from None

"""Decides which line is spoken when. A line that cannot start in time is never spoken."""

import threading
from dataclasses import dataclass
from functools import lru_cache

from referee.voice.engine import Engine, NoEngineError, VoiceError

_KEPT_SOUNDS = 40  # so that the count and the usual calls start at once


@dataclass(eq=False)
class Line:
    text: str
    language: str
    stale_at: float
    sound: bytes | None = None  # None until it is rendered


class Lines:
    """No method waits for the engine. Without one, every line is dropped."""

    def __init__(self) -> None:
        self._waiting: list[Line] = []
        self._changed = threading.Condition()
        self._engine: Engine | None = None
        self.problem: str | None = None  # why the latest line that failed was not spoken
        try:
            self._engine = Engine()
        except NoEngineError as error:
            self.problem = str(error)
        else:
            threading.Thread(target=self._render, args=[self._engine], name="voice", daemon=True).start()

    @property
    def working(self) -> bool:
        return self._engine is not None

    def add(self, line: Line) -> None:
        with self._changed:
            if self._engine:
                self._waiting.append(line)
                self._changed.notify()

    def clear(self) -> None:
        with self._changed:
            self._waiting = []

    def take(self, now: float) -> Line | None:
        """The next line, if its sound is ready."""
        with self._changed:
            self._waiting = [line for line in self._waiting if now < line.stale_at and line.sound != b""]
            return self._waiting.pop(0) if self._waiting and self._waiting[0].sound else None

    def close(self) -> None:
        with self._changed:
            engine, self._engine, self._waiting = self._engine, None, []
            self._changed.notify()
        if engine:
            engine.close()

    def _render(self, engine: Engine) -> None:
        render = lru_cache(_KEPT_SOUNDS)(engine.render)
        try:
            engine.voices()
            while line := self._next_unrendered():
                try:
                    line.sound = render(line.text, line.language)
                except NoEngineError:
                    raise
                except VoiceError as error:  # another line or language may still work
                    line.sound, self.problem = b"", str(error)
        except NoEngineError as error:
            self.problem = str(error)
            self.close()

    def _next_unrendered(self) -> Line | None:
        with self._changed:
            while self._engine:
                if line := next((line for line in self._waiting if line.sound is None), None):
                    return line
                self._changed.wait()
        return None

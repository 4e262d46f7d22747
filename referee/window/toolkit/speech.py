"""Plays the voice's lines, one at a time, beside the sounds."""

import contextlib
import io
import time

import pygame

from referee.voice.lines import Line, Lines
from referee.words.catalogue import language

PATIENCE = 3.0  # seconds in which a line must start


class Speech:
    """Without a sound device or a voice it does nothing."""

    def __init__(self) -> None:
        self.last: Line | None = None  # that was started
        self._lines: Lines | None = None

    def prepare(self) -> None:
        """An engine takes a moment to start, so do that before the first line."""
        if self._lines is None and pygame.mixer.get_init():
            self._lines = Lines()

    def say(self, text: str, patience: float = PATIENCE) -> None:
        """After the lines that are waiting."""
        self.prepare()
        if self._lines:
            self._lines.add(Line(text, language(), time.monotonic() + patience))

    def hush(self) -> None:
        if self._lines:
            self._lines.clear()
            pygame.mixer.music.stop()

    def update(self) -> None:
        if self._lines and not pygame.mixer.music.get_busy() and (line := self._lines.take(time.monotonic())):
            with contextlib.suppress(pygame.error):  # a format that SDL cannot play
                pygame.mixer.music.load(io.BytesIO(line.sound or b""))
                pygame.mixer.music.play()
                self.last = line

    def close(self) -> None:
        if self._lines:
            self.hush()
            self._lines.close()

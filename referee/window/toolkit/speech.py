"""Plays the voice's lines, one at a time, beside the sounds."""

import io
import time

import pygame

from referee.voice.engine import VoiceError
from referee.voice.lines import Line, Lines
from referee.words.catalogue import language, say

PATIENCE = 3.0  # seconds in which a line must start


def load_line(sound: bytes) -> None:
    """Makes it the next thing that the mixer plays. Raises VoiceError."""
    try:
        pygame.mixer.music.load(io.BytesIO(sound))
    except pygame.error as error:
        raise VoiceError(say("the voice cannot be played, so games use sounds only"), str(error)) from None


class Speech:
    """Without a sound device or a voice it says nothing."""

    def __init__(self) -> None:
        self.last: Line | None = None  # that was started
        self._lines: Lines | None = None
        self._unplayable: str | None = None

    @property
    def problems(self) -> list[str]:
        """Why lines were not heard."""
        return list(filter(None, [self._lines.problem if self._lines else None, self._unplayable]))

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
            try:
                load_line(line.sound or b"")
            except VoiceError as error:
                self._unplayable = str(error)
            else:
                pygame.mixer.music.play()
                self.last = line

    def close(self) -> None:
        if self._lines:
            self.hush()
            self._lines.close()

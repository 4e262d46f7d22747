"""Short tunes, synthesised when they are first played. Without a sound device they are skipped."""

import numpy as np
import pygame

from referee.window.toolkit.quiet import quietly

_RATE = 22050
# The seconds between notes, and the notes in semitones from the A at 440 Hz.
_TUNES: dict[str, tuple[float, tuple[int, ...]]] = {
    "tick": (0.04, (19,)),
    "grab": (0.06, (7, 14)),
    "valid": (0.09, (3, 7, 10, 15)),
    "false-alarm": (0.15, (-4, -10, -4, -10)),
    "unsure": (0.14, (0, 2)),
    "time": (0.12, (-2, -2)),
    "round": (0.07, (10,)),
    "collapse": (0.07, (10, 6, 3, -2, -6, -9, -14)),
    "end": (0.13, (3, 7, 10, 15, 10, 15)),
}


class Sounds:
    def __init__(self) -> None:
        self._made: dict[str, pygame.Sound] = {}
        self.problem: str | None = None  # why no device opened
        try:
            with quietly():
                pygame.mixer.init(_RATE, -16, 1, allowedchanges=0)
        except (pygame.error, NotImplementedError) as error:
            self.problem = str(error)

    @property
    def available(self) -> bool:
        return self.problem is None

    def play(self, name: str) -> None:
        if self.available:
            if name not in self._made:
                self._made[name] = pygame.Sound(buffer=_samples(*_TUNES[name]))
            self._made[name].play()

    def close(self) -> None:
        if self.available:
            pygame.mixer.quit()


def _samples(step: float, notes: tuple[int, ...]) -> bytes:
    t = np.arange(int(3 * step * _RATE)) / _RATE
    swell = np.minimum(t / 0.004, 1) * (1 - t / t[-1]) ** 3  # without a click at either end
    tune = np.zeros(int(step * _RATE) * len(notes) + len(t))
    for index, note in enumerate(notes):
        phase, start = 2 * np.pi * 440 * 2 ** (note / 12) * t, index * int(step * _RATE)
        tune[start : start + len(t)] += swell * (
            np.sin(phase) + np.sin(2 * phase) / 3 + np.sin(3 * phase) / 6
        )
    return bytes((tune / np.abs(tune).max() * 16000).astype(np.int16).tobytes())

"""A short shower of paper for the winner."""

import numpy as np

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas

_LASTS = 4.0  # seconds, after which all of it has fallen out of the window
_COLOURS = (*theme.SEATS, theme.GOLD)
_CORNERS = np.array([(-9, -5), (9, -5), (9, 5), (-9, 5)])
_PIECES = np.random.default_rng(0).random((70, 4))


def draw_confetti(canvas: Canvas, seconds: float) -> None:
    if seconds >= _LASTS:
        return
    for number, (across, late, speed, turn) in enumerate(_PIECES):
        fallen = (seconds / _LASTS - 0.4 * late) / 0.6 * (1 + speed / 2)
        angle = turn * 6 + seconds * (2 + 4 * speed)
        at = (across * canvas.rect.w + 24 * np.sin(angle), fallen * (canvas.rect.h + 40) - 20)
        turned = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        canvas.polygon(_CORNERS * (1, np.cos(angle * 1.7)) @ turned + at, _COLOURS[number % len(_COLOURS)])

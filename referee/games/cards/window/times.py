"""A solo player's times, under their score."""

from collections.abc import Sequence
from statistics import fmean

from pygame import FRect as Rect

from referee.play.feats import in_seconds
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.words.catalogue import say


def draw_solo_times(canvas: Canvas, rect: Rect, times: Sequence[float]) -> None:
    if not times:
        return
    figures = {say("Last"): times[-1], say("Best"): min(times), say("Average"): fmean(times)}
    for row, (title, seconds) in enumerate(figures.items()):
        y = rect.y + (row + 0.5) * rect.h / len(figures)
        canvas.text(title, (rect.x + 12, y - 20), 20, theme.MUTED)
        canvas.text(in_seconds(seconds), (rect.x + 12, y + 14), 38, heavy=True)

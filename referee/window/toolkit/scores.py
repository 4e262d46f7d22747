"""The narrow column of scores beside the picture."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.layout import Standing
from referee.window.toolkit.names import short_names
from referee.window.toolkit.symbols import badge

_TALLEST = 132


def draw_scores(
    canvas: Canvas, rect: Rect, standings: Sequence[Standing], pick: Callable[[int], object], asking: bool
) -> float:
    """While `asking` who it was, each tile is a large button with its key. Gives the y below the last."""
    step = min(_TALLEST, rect.h / len(standings))
    names = short_names(tuple(player.name for player in standings))
    for place, (player, name) in enumerate(zip(standings, names, strict=True)):
        tile = Rect(rect.x, rect.y + place * step, rect.w, step - 6)
        over = canvas.clickable(tile, partial(pick, player.seat), player.name)
        (_draw_choice if asking else _draw_score)(canvas, tile, player, name, over)
    return rect.y + len(standings) * step


def _draw_choice(canvas: Canvas, tile: Rect, player: Standing, name: str, over: bool) -> None:
    colour = theme.SEATS[player.seat]
    canvas.panel(tile, theme.lighter(colour) if over else colour, 14)
    badge(canvas, str(player.seat + 1), (tile.x + 34, tile.centery), 27, theme.NIGHT)
    canvas.text(name, (tile.x + 68, tile.centery), 28, theme.NIGHT, heavy=True, width=tile.w - 74)


def _draw_score(canvas: Canvas, tile: Rect, player: Standing, name: str, over: bool) -> None:
    colour, locked = theme.SEATS[player.seat], player.mark == "lock"
    canvas.panel(tile, theme.RAISED if over or player.lit else theme.PANEL, 14)
    if player.lit:
        canvas.panel(tile, theme.GOLD, 14, border=3)
    size, low = min(tile.h * 0.32, 30), tile.y + tile.h * 0.67
    ink = theme.MUTED if locked else colour
    canvas.text(name, (tile.x + 12, tile.y + size * 0.82), size, ink, heavy=True, width=tile.w - 22)
    radius = min(tile.h * 0.22, 20)
    sign, fill = (player.mark, theme.BAD) if locked else (player.mark or str(player.seat + 1), colour)
    badge(canvas, sign, (tile.x + 12 + radius, low + 2), radius, fill)
    score = canvas.text(
        str(player.score), (tile.right - 14, low), tile.h * 0.6, theme.TEXT, "midright", heavy=True
    )
    if player.note:
        x = tile.x + 20 + 2 * radius
        canvas.text(player.note, (x, low + 2), 17, theme.MUTED, width=score.x - x - 6)

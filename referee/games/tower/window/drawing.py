"""The tower as a diagram, with each storey in its builder's colour."""

from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.names import short_names
from referee.window.toolkit.theme import Colour
from rules.tower.game import TOP_STOREY, Round, points_for

_NAME, _POINTS = 220, 70  # the widths that they like


def draw_tower(canvas: Canvas, rect: Rect, played: Round, players: tuple[str, ...], named: bool) -> None:
    """With `named`, each storey has its builder and points beside it."""
    # A young tower is drawn large, and shrinks as it grows.
    step = min(rect.h / (min(max(played.height + 2, 6), TOP_STOREY) + 0.5), rect.w / 1.9)
    half, floor = max(step * 0.8, rect.w * 0.14), rect.bottom - step * 0.3
    x = min(rect.centerx, max(rect.right - half - _NAME, rect.x + half + _POINTS)) if named else rect.centerx
    canvas.panel(Rect(x - half, floor, 2 * half, step * 0.3), theme.MUTED, 3)
    for index in range(played.height if played.ending else played.height + 1):
        seat, top = (played.starter + index) % len(players), floor - (index + 1) * step
        finished = index < played.height
        _storey(canvas, Rect(x - half, top, 2 * half, step), theme.SEATS[seat], finished)
        ink, size, y = theme.TEXT if finished else theme.MUTED, min(step * 0.62, 32), top + step * 0.55
        if named:
            canvas.text(
                short_names(players)[seat], (x + half + 18, y), size, ink, width=rect.right - x - half - 24
            )
            canvas.text(f"+{points_for(index + 1)}", (x - half - 18, y), size, ink, "midright", heavy=True)


def _storey(canvas: Canvas, rect: Rect, colour: Colour, finished: bool) -> None:
    roof = max(rect.h * 0.12, 3)
    width = rect.w * 0.36
    for x in (rect.x + rect.w * 0.1, rect.right - rect.w * 0.1 - width):
        wall = Rect(x, rect.y + roof + 1, width, rect.h - roof - 2)
        canvas.panel(wall, colour, 3, border=0 if finished else 2)
        if finished:
            canvas.panel(Rect(wall.midtop, (width / 2, wall.h)), theme.faded(theme.NIGHT, 60), 0)
    if finished:
        canvas.panel(Rect(rect.topleft, (rect.w, roof)), theme.TEXT, 2)

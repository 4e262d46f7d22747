"""Pieces that several teaching screens draw."""

import math
from functools import lru_cache

from pygame import FRect as Rect

from calibration.teaching.finding import Found
from calibration.teaching.spread import MOST_CARDS
from models.arrays import Image
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, brightened

_LARGEST = 190  # tile


@lru_cache(maxsize=MOST_CARDS)
def portrait(card: Found) -> Image:
    return brightened(card.close_up.card(128))


def draw_progress(canvas: Canvas, text: str, part: float) -> None:
    canvas.spots = []
    canvas.panel(canvas.rect, theme.faded(theme.NIGHT, 200), 0)
    sheet = Rect(0, 0, 640, 170).move_to(center=canvas.rect.center)
    canvas.panel(sheet)
    canvas.panel(sheet, theme.MUTED, border=2)
    canvas.text(text, (sheet.centerx, sheet.y + 54), 32, anchor="center", heavy=True)
    bar = Rect(sheet.x + 40, sheet.y + 104, sheet.w - 80, 24)
    canvas.panel(bar, theme.NIGHT, 12)
    canvas.panel(Rect(bar.topleft, (max(24, bar.w * part), bar.h)), theme.GOLD, 12)


def tiles(room: Rect, count: int, largest: float = _LARGEST) -> list[Rect]:
    """All of them fit, however many there are."""

    def pitch(columns: int) -> float:
        return min(room.w / columns, room.h / math.ceil(count / columns), largest)

    if not count:
        return []
    columns = max(range(count, 0, -1), key=pitch)
    step = pitch(columns)
    left, top = room.centerx - columns * step / 2, room.centery - math.ceil(count / columns) * step / 2
    return [
        Rect(left + i % columns * step, top + i // columns * step, step, step).inflate(-step / 14, -step / 14)
        for i in range(count)
    ]

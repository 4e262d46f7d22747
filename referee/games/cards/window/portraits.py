"""What stands at the right of the band: enlarged cards with the reason for their verdict, or the hints."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from pygame import FRect as Rect

from models.arrays import Image
from referee.games.cards.centre.pieces import Piece
from referee.games.cards.window.reasons import Sign, draw_signs
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.symbols import badge
from vision.flatten import CloseUp

HINTS_WIDTH = 328
_STEP, _MOST_STEPS = 116, 4
_SIGNS = 38  # their height


@dataclass(frozen=True, eq=False)
class Portrait:
    picture: Image
    piece: Piece | None = None
    signs: tuple[Sign, ...] = ()
    mark: str = ""  # a symbol, if this is the card at fault

    @staticmethod
    def of(piece: Piece) -> "Portrait":
        return Portrait(_enlarged(piece.sighting.close_up), piece)


def portraits_width(slots: int) -> float:
    return min(slots, _MOST_STEPS) * _STEP


def draw_portraits(
    canvas: Canvas, band: Rect, portraits: Sequence[Portrait], slots: int, pick: Callable[[Piece], object]
) -> None:
    step = min(_STEP, _STEP * _MOST_STEPS / max(slots, 1))
    for index in range(slots):
        rect = Rect(0, 0, step - 16, step - 16)
        rect.midright = (band.right - 8 - (slots - 1 - index) * step, band.centery)
        if index >= len(portraits):
            canvas.panel(rect, theme.RAISED, 18, border=3)
            continue
        portrait = portraits[index]
        if portrait.piece:
            canvas.clickable(rect, partial(pick, portrait.piece))
        if portrait.signs or portrait.mark:
            _draw_explained(canvas, Rect(rect.x - 4, band.y + 6, rect.w + 8, band.h - 12), portrait)
        else:
            canvas.panel(rect.inflate(6, 6), theme.NIGHT, 21)
            draw_portrait(canvas, rect, portrait)


def draw_portrait(canvas: Canvas, rect: Rect, portrait: Portrait) -> None:
    round_card = portrait.piece and not portrait.piece.shape.square
    canvas.picture(portrait.picture, rect, min(rect.size) * (0.5 if round_card else 0.14), brighten=True)


def draw_hints(canvas: Canvas, rect: Rect, hints: Sequence[Sequence[Piece]], lit: int) -> None:
    """The claim that is lit on the table."""
    frame = rect.inflate(0, -16)
    canvas.panel(frame, theme.HINT, 20)
    _draw_row(canvas, frame.inflate(-16, -10), hints[lit])


def _draw_row(canvas: Canvas, rect: Rect, pieces: Sequence[Piece]) -> None:
    left = rect.centerx - len(pieces) * rect.h / 2
    for index, piece in enumerate(pieces):
        place = Rect(left + index * rect.h, rect.y, rect.h, rect.h)
        draw_portrait(canvas, place.scale_by(0.92), Portrait.of(piece))


def _draw_explained(canvas: Canvas, rect: Rect, portrait: Portrait) -> None:
    canvas.panel(rect, theme.NIGHT, 16)
    draw_portrait(canvas, Rect(rect.x + 6, rect.y + 6, rect.w - 12, rect.h - _SIGNS - 8), portrait)
    signs = Rect(rect.x, rect.bottom - _SIGNS - 2, rect.w, _SIGNS)
    if portrait.mark:
        canvas.panel(rect, theme.TEXT, 16, border=4)
        colour = theme.BAD if portrait.mark == "cross" else theme.UNSURE
        canvas.disc((rect.right - 17, rect.y + 17), 20, theme.TEXT)
        badge(canvas, portrait.mark, (rect.right - 17, rect.y + 17), 17, colour)
    draw_signs(canvas, signs, portrait.signs)


@lru_cache(maxsize=32)
def _enlarged(close_up: CloseUp) -> Image:
    return close_up.card(160)

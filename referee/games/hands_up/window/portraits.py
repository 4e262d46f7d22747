"""What stands at the right of the band: enlarged cards, or the list of hints."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from pygame import FRect as Rect

from models.arrays import Image
from referee.games.hands_up.centre.pieces import Piece
from referee.games.hands_up.view import HandsUpView
from referee.games.hands_up.window import marks
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.symbols import badge
from referee.words.catalogue import say
from vision.flatten import CloseUp

PORTRAIT_STEP = 146
_HINTS_A_PAGE = 6


def draw_portraits(
    canvas: Canvas,
    band: Rect,
    cards: Sequence[tuple[Image, Piece | None]],
    slots: int,
    pick: Callable[[Piece], object],
    odd: tuple[int, str] | None = None,
) -> None:
    """`odd` is a place and the symbol to mark it with."""
    step = min(PORTRAIT_STEP, PORTRAIT_STEP * 4 / max(slots, 1))
    for index in range(slots):
        rect = Rect(0, 0, step - 14, step - 14)
        rect.midright = (band.right - 18 - (slots - 1 - index) * step, band.centery)
        if index >= len(cards):
            canvas.panel(rect, theme.RAISED, 18, border=3)
            continue
        picture, piece = cards[index]
        radius = rect.w / 2 if piece and not piece.shape.square else 18
        if piece:
            canvas.clickable(rect, partial(pick, piece))
        marked = odd is not None and odd[0] == index
        canvas.panel(rect.inflate(16, 16) if marked else rect.inflate(6, 6), theme.NIGHT, radius + 8)
        canvas.picture(picture, rect, radius, brighten=True)
        if odd and marked:
            canvas.disc((rect.right - 16, rect.y + 16), 28, theme.NIGHT)
            badge(canvas, odd[1], (rect.right - 16, rect.y + 16), 24, theme.TEXT)


def draw_hint_list(canvas: Canvas, rect: Rect, view: HandsUpView, lit: range) -> None:
    """Each valid claim by its cards' letters, a page at a time."""
    hints, first = view.hints or (), lit.start // _HINTS_A_PAGE * _HINTS_A_PAGE
    canvas.text(say("Valid claims: {number}", number=len(hints)), (rect.x, rect.y + 26), 22, theme.MUTED)
    for place, pieces in enumerate(hints[first : first + _HINTS_A_PAGE]):
        x, y, number = rect.x + 15 + place // 3 * 140, rect.y + 62 + place % 3 * 37, first + place
        badge(canvas, str(number + 1), (x, y), 15, marks.hint_colour(number))
        letters = " ".join(sorted(view.letters.get(piece.number, "?") for piece in pieces)).upper()
        canvas.text(
            letters, (x + 24, y), 26, theme.TEXT if number in lit else theme.MUTED, heavy=True, width=96
        )


@lru_cache(maxsize=8)
def enlarged(close_up: CloseUp) -> Image:
    return close_up.card(160)

"""The picture of the layout to copy, drawn with the built-in deck's symbols in the user's own colours."""

from collections.abc import Collection, Sequence
from functools import lru_cache

import cv2
from pygame import FRect as Rect

from calibration.teaching.grid import Cell
from calibration.teaching.shots import SPECIALS, Shot, cells_of, colour_at, face_at, propose_colours
from models.arrays import Image
from models.synthetic.cards import builtin
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.swatches import swatch
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.theme import Colour
from referee.words.cards import kind_name
from referee.words.catalogue import say
from rules.faces import Card
from rules.hands_up.cards import FACES

_GAP, _RIM = 10, 9


def inks(shots: Sequence[Shot]) -> list[Colour]:
    """The deck's three colours. Until a shot shows them, the built-in deck's stand in."""
    return [swatch(name) for name in (propose_colours(shots) if shots else builtin.COLOURS)]


def draw_layout(
    canvas: Canvas, room: Rect, step: str, colours: Sequence[Colour], wrong: Collection[Cell]
) -> None:
    side = (room.w - 2 * _GAP) / 3
    for cell in cells_of(step):
        row, column = cell
        rect = Rect(room.x + column * (side + _GAP), room.y + row * (side + _GAP), side, side)
        card, colour = face_at(FACES, step, cell, builtin.COLOURS), colour_at(step, cell)
        if colour is None:
            canvas.picture(_art(card, 0.06), rect, 12)
            label = say("power card") if column == 2 else kind_name(card.kind)
            canvas.text(label, (rect.centerx, rect.bottom + 16), 18, theme.MUTED, "center", width=side)
        else:
            canvas.panel(rect, colours[colour], 12)
            canvas.picture(_art(card, 0.12), rect.inflate(-2 * _RIM, -2 * _RIM), 18)
        if cell in wrong:
            canvas.panel(rect.inflate(8, 8), theme.TEXT, 16, border=3)
            badge(canvas, "!", (rect.x + 8, rect.y + 8), 16, theme.UNSURE)


def layout_hint(step: str, first: bool) -> str:
    if step == SPECIALS:
        return say("The cameras in the same colour order. Leave a gap for a card that you do not have.")
    if first:
        return say("A row for each of your colours, in any order. From left to right: 1-2-3.")
    return say("The colours in the same order as before. From left to right: 1-2-3.")


@lru_cache(maxsize=40)
def _art(card: Card, trim: float) -> Image:
    picture = builtin.draw(card, 256)
    inset = round(256 * trim)
    picture = picture[inset:-inset, inset:-inset].copy()
    if card.colour:  # without the built-in deck's own ink
        picture = cv2.cvtColor(picture.max(axis=2), cv2.COLOR_GRAY2BGR)
    return picture

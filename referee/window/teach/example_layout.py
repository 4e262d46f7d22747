"""The picture of the layout to copy, drawn with the built-in deck's symbols in the user's own colours."""

from collections.abc import Collection, Sequence

import cv2
import numpy as np
from pygame import FRect as Rect

from calibration.decks.deck_file import read_deck
from calibration.decks.library import builtin_file
from calibration.teaching.chart import declared_colours
from calibration.teaching.grid import Cell
from calibration.teaching.shots import SPECIALS, Shot, cells_of, colour_at, face_at, propose_colours
from models.arrays import Image
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, brightened
from referee.window.toolkit.swatches import swatch
from referee.window.toolkit.symbols import badge
from referee.words.cards import kind_name
from referee.words.catalogue import say
from rules.faces import Card, GameFaces, Shown

_GAP, _RIM = 10, 9
_PAPER = 70  # the percentile of a picture that is made white
_SIDE, _TRIM = 192, 24  # pixels of a picture, and of its frame


class ExampleLayout:
    """A game without a built-in deck gets numbers in place of pictures."""

    def __init__(self, faces: GameFaces) -> None:
        file = builtin_file(faces.game)
        examples = read_deck(file)[0].examples if file.exists() else ()
        self._faces, self._examples = faces, {example.card.drawing: example for example in reversed(examples)}
        self._usual = self._colours = declared_colours(faces) or ("red", "yellow", "blue")
        self._pictures: dict[Card, Image] = {}

    def take_inks(self, shots: Sequence[Shot]) -> None:
        """Until a shot shows the deck's three colours, the usual ones stand in."""
        self._colours = propose_colours(self._faces, shots) if shots else self._usual

    def draw(self, canvas: Canvas, room: Rect, step: str, wrong: Collection[Cell]) -> None:
        side = (room.w - 2 * _GAP) / 3
        for cell in cells_of(step):
            row, column = cell
            rect = Rect(room.x + column * (side + _GAP), room.y + row * (side + _GAP), side, side)
            card, colour = face_at(self._faces, step, cell, self._usual), colour_at(step, cell)
            canvas.panel(rect, theme.RAISED if colour is None else swatch(self._colours[colour]), 12)
            if card.drawing in self._examples:
                canvas.picture(self._picture(card), rect.inflate(-2 * _RIM, -2 * _RIM), 14)
            elif card.count:
                badge(canvas, str(card.count), rect.center, side / 3, theme.TEXT)
            if colour is None:
                label = say("power card") if self._faces.kind(card.kind).other_side else kind_name(card.kind)
                canvas.text(label, (rect.centerx, rect.bottom + 16), 18, theme.MUTED, "center", width=side)
            if cell in wrong:
                canvas.panel(rect.inflate(8, 8), theme.TEXT, 16, border=3)
                badge(canvas, "!", (rect.x + 8, rect.y + 8), 16, theme.UNSURE)

    def _picture(self, card: Card) -> Image:
        if card not in self._pictures:
            picture = self._examples[card.drawing].close_up().card(_SIDE)[_TRIM:-_TRIM, _TRIM:-_TRIM]
            if card.colour:  # without the built-in deck's own ink
                grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
                grey = cv2.convertScaleAbs(grey, alpha=255 / (float(np.percentile(grey, _PAPER)) + 1))
                picture = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
            self._pictures[card] = brightened(picture)
        return self._pictures[card]


def layout_hint(faces: GameFaces, step: str, first: bool) -> str:
    if step == SPECIALS:
        return say("The cameras in the same colour order. Leave a gap for a card that you do not have.")
    if first:
        hint = say("A row for each of your colours, in any order. From left to right: 1-2-3.")
    else:
        hint = say("The colours in the same order as before. From left to right: 1-2-3.")
    mixed = say("Mix the shadings.")
    return f"{hint} {mixed}" if faces.shown_in(Shown.FILL) else hint

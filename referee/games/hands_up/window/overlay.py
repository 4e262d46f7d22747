"""A photo with its cards and valid claims marked, made without a window."""

import math
from collections.abc import Sequence

from pygame import FRect as Rect

from models.arrays import Image
from referee.games.hands_up.window.marks import HandsUpMarker
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import DESIGN, Canvas
from referee.window.toolkit.lens import Lens
from referee.words.cards import card_letter
from rules.hands_up.claims import valid_claims
from vision.cards.reading import SeenCard
from vision.flatten import flatten

_SCALE = 1.25
_COLUMNS, _LISTED = 4, 40
_ROW, _CARD = 136, 92


def overlay(image: Image, cards: Sequence[SeenCard], power: bool) -> Image:
    return overlay_canvas(image, cards, power)[0].image()


def overlay_canvas(image: Image, cards: Sequence[SeenCard], power: bool) -> tuple[Canvas, Lens]:
    """Cards are lettered in the order given. The claims are listed below, and the first is lit."""
    claims = valid_claims([seen.card for seen in cards], power)
    width, listed = DESIGN[0], [claim.positions for claim in claims[:_LISTED]]
    legend = 64 + _ROW * math.ceil(len(listed) / _COLUMNS)
    height = max(min(width * image.shape[0] / image.shape[1], 1.4 * width), DESIGN[1] - 64)
    canvas, lens = Canvas((round(width * _SCALE), round((height + legend) * _SCALE))), Lens()
    shapes, rect = [seen.shape for seen in cards], Rect(0, 0, width, height)
    canvas.begin()
    lens.aim(0, rect, (image.shape[1], image.shape[0]), shapes)
    lens.draw(canvas, image, rect)
    marker = HandsUpMarker(canvas, lens, shapes)
    marker.in_words = True
    for position, seen in enumerate(cards):
        marker.outline(seen.shape, theme.TEXT if seen.sure else theme.UNSURE)
        marker.label(seen, card_letter(position))
    for position in listed[0] if listed else ():
        marker.light(shapes[position])
    marker.finish()
    summary = f"Cards: {len(cards)}     Valid claims: {len(claims)}     Power {'on' if power else 'off'}"
    canvas.text(summary, (20, height + 30), 28, heavy=True)
    for number, positions in enumerate(listed):
        row = Rect(16 + number % _COLUMNS * 314, height + 60 + number // _COLUMNS * _ROW, 304, _ROW - 10)
        pictures = {card_letter(at): flatten(image, shapes[at], 128) for at in positions}
        _draw_claim(canvas, row, pictures, theme.PANEL if number else theme.HINT)
    return canvas, lens


def _draw_claim(canvas: Canvas, row: Rect, pictures: dict[str, Image], colour: theme.Colour) -> None:
    canvas.panel(row, colour)
    for index, (letter, picture) in enumerate(pictures.items()):
        x = row.centerx + (index - (len(pictures) - 1) / 2) * (_CARD + 6)
        canvas.picture(picture, Rect(x - _CARD / 2, row.y + 6, _CARD, _CARD), 12, brighten=True)
        canvas.text(letter, (x, row.bottom - 15), 21, theme.ink_on(colour), "center", heavy=True)

"""A photo with its cards lettered, and below it every valid claim and each card's name."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from pygame import FRect as Rect

from models.arrays import Image
from referee.games.cards.window.marks import Marker
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.display import DESIGN
from referee.window.toolkit.lens import Lens
from referee.words.cards import card_letter, card_name
from referee.words.teaching import remedy
from vision.cards.reading import Doubt, SeenCard
from vision.flatten import CORNERS, MARGIN, flatten

_SCALE, _WIDTH, _GAP = 1.25, DESIGN[0], 12
_HEADING = 60
_CARD = (120, 78)
_CLAIM_COLUMNS, _CLAIM_ROW, _PICTURED = 3, 134, 120  # 27 cards of SET hold at most 117 sets
_LETTER_COLUMNS, _LETTER_ROW = 10, 30  # for the claims after those
_LISTED = 1080  # all that the cards of SET can make
_CARD_COLUMNS, _CARD_ROW = 3, 94
_QUARTER_TURN = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])


def solved(image: Image, cards: Sequence[SeenCard], claims: Sequence[Sequence[int]], summary: str) -> Canvas:
    """Cards are lettered in the order given. No colour in it carries a meaning alone."""
    height = min(max(_WIDTH * image.shape[0] / image.shape[1], DESIGN[1]), 0.8 * _WIDTH)
    pictured = _grid(height + _HEADING, len(claims[:_PICTURED]), _CLAIM_COLUMNS, _CLAIM_ROW)
    lettered = _grid(
        _below(pictured, height + _HEADING), len(claims[_PICTURED:_LISTED]), _LETTER_COLUMNS, _LETTER_ROW
    )
    middle = _below(pictured + lettered, height + _HEADING)
    named = _grid(middle + _HEADING, len(cards), _CARD_COLUMNS, _CARD_ROW)
    canvas = Canvas((round(_WIDTH * _SCALE), round(_below(named, middle + _HEADING) * _SCALE)))
    canvas.begin()
    _draw_photo(canvas, Rect(0, 0, _WIDTH, height), image, cards)
    canvas.text(
        _with_doubts(summary, cards), (_GAP + 4, height + _HEADING / 2), 30, heavy=True, width=_WIDTH - 32
    )
    portraits = [_portrait(image, seen) for seen in cards]
    for rect, positions in zip(pictured, claims, strict=False):
        canvas.panel(rect)
        for place, position in enumerate(positions):
            x = rect.centerx + (place - (len(positions) - 1) / 2) * (_CARD[0] + _GAP)
            canvas.picture(portraits[position], Rect((x - _CARD[0] / 2, rect.y + 8), _CARD), 8, brighten=True)
            card = cards[position].card
            label = f"{card_letter(position)}  {(card and card.colour) or ''}"
            canvas.text(label, (x, rect.bottom - 18), 23, anchor="center", heavy=True, width=_CARD[0])
    for rect, positions in zip(lettered, claims[_PICTURED:_LISTED], strict=True):
        canvas.text(" ".join(map(card_letter, positions)), rect.midleft, 20, width=rect.w)
    canvas.text(f"Cards: {len(cards)}", (_GAP + 4, middle + _HEADING / 2), 30, heavy=True)
    for position, rect in enumerate(named):
        _draw_name(canvas, rect, card_letter(position), cards[position], portraits[position])
    return canvas


def _with_doubts(summary: str, cards: Sequence[SeenCard]) -> str:
    unsure = [card_letter(position) for position, seen in enumerate(cards) if not seen.sure]
    return f"{summary}. There may be more, as these are unsure: {', '.join(unsure)}" if unsure else summary


def _grid(top: float, count: int, columns: int, pitch: float) -> list[Rect]:
    step = (_WIDTH - _GAP) / columns
    return [
        Rect(_GAP + i % columns * step, top + i // columns * pitch, step - _GAP, pitch - _GAP)
        for i in range(count)
    ]


def _below(rects: Sequence[Rect], top: float) -> float:
    return rects[-1].bottom + _GAP if rects else top


def _draw_photo(canvas: Canvas, rect: Rect, image: Image, cards: Sequence[SeenCard]) -> None:
    lens, shapes = Lens(), [seen.shape for seen in cards]
    lens.aim(0, rect, (image.shape[1], image.shape[0]), shapes)
    lens.draw(canvas, image, rect)
    marker = Marker(canvas, lens, shapes)
    for seen in cards:
        if seen.sure:
            marker.outline(seen.shape, theme.TEXT)
        else:
            marker.doubt(seen)
    for position, seen in enumerate(cards):
        marker.letter(seen.shape, card_letter(position), theme.TEXT if seen.sure else theme.UNSURE)
        if not seen.sure:
            marker.caption(seen.shape, "?", theme.UNSURE)


def _draw_name(canvas: Canvas, rect: Rect, letter: str, seen: SeenCard, portrait: Image) -> None:
    canvas.panel(rect)
    canvas.text(letter, (rect.x + 26, rect.centery), 26, anchor="center", heavy=True, width=44)
    picture = canvas.picture(portrait, Rect(rect.x + 52, rect.y + 6, 108, 70), 8, brighten=True)
    room = Rect(picture.right + 12, rect.y + 10, rect.right - picture.right - 20, rect.h - 16)
    if seen.doubt:
        cure = "Lay it apart, in even light." if seen.doubt is Doubt.FOREIGN else remedy(seen.doubt)
        canvas.paragraph(f"Unsure ({seen.doubt}). {cure}", room, 19, theme.UNSURE)
    elif seen.card:
        canvas.text(card_name(seen.card), (room.x, rect.centery), 20, width=room.w)


def _portrait(image: Image, seen: SeenCard) -> Image:
    """The card lying on its long side."""
    first, second, third, _ = seen.shape.place(CORNERS)
    across, down = math.dist(first, second), math.dist(second, third)
    shape = seen.shape.adjusted(_QUARTER_TURN) if across < down else seen.shape
    square = flatten(image, shape.adjusted(np.diag([1 / MARGIN, 1 / MARGIN, 1])), 2 * _CARD[0])
    height = round(2 * _CARD[0] * min(across, down) / max(across, down))
    return cv2.resize(square, (2 * _CARD[0], max(height, 1)), interpolation=cv2.INTER_AREA)

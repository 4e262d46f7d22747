"""A photo with its cards and valid claims marked, made without a window."""

import math
from collections.abc import Sequence

from pygame import FRect as Rect

from models.arrays import Image
from referee.games.hands_up.window import marks
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import DESIGN, Canvas
from referee.window.toolkit.picture import Viewport
from referee.window.toolkit.symbols import badge
from referee.words.cards import card_letter
from rules.hands_up.claims import valid_claims
from vision.cards.reading import SeenCard

_SCALE = 1.25
_COLUMNS, _LISTED = 5, 40


def overlay(image: Image, cards: Sequence[SeenCard], power: bool) -> Image:
    """Cards are lettered in the order given, and the claims are listed below the picture."""
    claims = valid_claims([seen.card for seen in cards], power)
    width, listed = DESIGN[0], claims[:_LISTED]
    legend = 64 + 38 * math.ceil(len(listed) / _COLUMNS)
    height = max(min(width * image.shape[0] / image.shape[1], 1.4 * width), DESIGN[1] - legend)
    canvas, view = Canvas((round(width * _SCALE), round((height + legend) * _SCALE))), Viewport()
    canvas.begin()
    view.draw(canvas, image, Rect(0, 0, width, height))
    shapes = [[cards[position].shape for position in claim.positions] for claim in listed]
    marker, lit = marks.Marker(canvas, view, [seen.shape for seen in cards]), marks.spotlit(len(shapes), 0)
    marker.hint_lines(shapes, lit)
    for seen in cards:
        marker.outline(seen.shape, theme.TEXT if seen.sure else theme.UNSURE)
    for position, seen in enumerate(cards):
        marker.label(seen)
        marker.letter(seen.shape, card_letter(position))
    marker.hint_numbers(shapes, lit)
    summary = f"Cards: {len(cards)}     Valid claims: {len(claims)}     Power {'on' if power else 'off'}"
    canvas.text(summary, (20, height + 30), 28, heavy=True)
    for number, claim in enumerate(listed):
        x, y = 34 + number % _COLUMNS * 250, height + 74 + number // _COLUMNS * 38
        badge(canvas, str(number + 1), (x, y), 14, marks.hint_colour(number))
        text = f"{claim.type}: {' + '.join(map(card_letter, claim.positions))}"
        canvas.text(text, (x + 22, y), 21, width=205)
    return canvas.image()

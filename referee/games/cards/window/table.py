"""Paints a game on the picture of the table."""

import math
from collections.abc import Sequence

import numpy as np
from pygame import FRect as Rect

from models.arrays import Points
from referee.games.cards.centre.pieces import Piece, Place
from referee.games.cards.doubts import cause, cause_and_cure
from referee.games.cards.view import CardView
from referee.games.cards.window.bulletin import Bulletin
from referee.games.cards.window.looks import look, odd_one
from referee.games.cards.window.marks import Marker
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.labels import Label, draw_labels
from referee.window.toolkit.lens import Lens
from referee.window.toolkit.names import short_names
from referee.window.toolkit.swatches import swatch
from referee.words.cards import card_name, colour_name
from rules.cards.game import Entry
from vision.flatten import CORNERS, Shape
from vision.observation import State
from vision.tracking.scene import disc


def in_play(view: CardView) -> list[Shape]:
    """What the picture must show."""
    return [piece.shape for piece in dict.fromkeys([*view.at(Place.CENTRE), *view.open_cards, *view.go_back])]


def draw_table(
    canvas: Canvas,
    lens: Lens,
    view: CardView,
    bulletin: Bulletin,
    keep_clear: Sequence[Rect],
    name_colours: bool,
) -> None:
    aside = [piece.shape for piece in view.at(Place.ASIDE) if piece.sighting.state is State.THERE]
    marker = Marker(canvas, lens, in_play(view) + aside)
    canvas.clip(lens.rect)
    if view.area:
        left, top, right, bottom = view.area
        corners = ((CORNERS + 1) / 2 * [right - left, bottom - top] + [left, top]) * view.table.size
        canvas.line(lens.from_pixels(corners), theme.MUTED, 2, closed=True)
    won = [piece.shape for piece in view.at(Place.CENTRE) if piece.won and not bulletin.stamped]
    for shape in aside + won:
        marker.dim(shape)
    _draw_diamond(marker, view)
    # The frozen picture still shows the cards that have been taken since.
    cards = [piece for piece in view.open_cards if view.frozen or piece.place is Place.CENTRE]
    _draw_cards(marker, view, cards, bulletin.hint)
    if bulletin.stamped and not view.claim:
        _draw_verdict(marker, view, bulletin.stamped)
    for piece in view.go_back:
        (x, y), radius = lens.point(piece.shape.centre), lens.shape(piece.shape).size * 0.38
        marker.dim(piece.shape)
        canvas.picture(piece.reading.crop, Rect(x - radius, y - radius, 2 * radius, 2 * radius), radius)
        marker.stamp(piece.shape, "return", theme.SKY)
    if view.claim:
        _draw_fingers(canvas, lens, view)
        canvas.panel(lens.rect, theme.GOLD, 0, border=5)
    if not lens.gliding:
        draw_labels(canvas, lens.rect, _seats(lens, view), [*marker.rims, *map(_corners, keep_clear)])
    _draw_words(marker, view, cards, name_colours)
    canvas.clip(None)


def _corners(rect: Rect) -> Points:
    return np.array([rect.topleft, rect.topright, rect.bottomright, rect.bottomleft])


def _seats(lens: Lens, view: CardView) -> list[Label]:
    """At the edge of the picture, on the side where each player sits."""
    middle, half, labels = np.array(view.table.size) / 2, np.array(lens.rect.size) / 2 - 8, []
    for seat, name in enumerate(short_names(view.players)):
        if (side := view.sides.get(seat)) is not None:
            step = np.array([math.sin(math.radians(side)), -math.cos(math.radians(side))])
            way = lens.from_pixels(middle + step) - lens.from_pixels(middle)
            at, height = (
                lens.rect.center + way / np.abs(way / half).max(),
                46 if seat == view.claimant else 32,
            )
            labels.append(Label(at, (str(seat + 1), name), theme.SEATS[seat], height))
    return labels


def _draw_diamond(marker: Marker, view: CardView) -> None:
    diamond = view.table.diamond
    if diamond and diamond.state.lying:
        marker.outline(disc(diamond.at, 1.15 * diamond.radius), theme.GOLD)


def _draw_cards(marker: Marker, view: CardView, cards: Sequence[Piece], hint: Sequence[Piece]) -> None:
    for piece in cards:
        if hint and piece not in hint:
            marker.dim(piece.shape, 70)
        if piece.card is None:
            marker.doubt(piece.reading)
        elif view.frozen or piece.sighting.state is State.THERE:  # and so not across an arm
            marker.trace(piece.shape)
    for piece in hint:
        marker.light(piece.shape)
    for piece in view.numbered(view.claim.named if view.claim else ()):
        marker.outline(piece.shape, theme.GOLD, 8)


def _draw_words(marker: Marker, view: CardView, cards: Sequence[Piece], name_colours: bool) -> None:
    """A card has its letter only during a claim, under the mouse or in doubt."""
    hovered = next((piece for piece in cards if marker.under_the_mouse(piece.shape)), None)
    for piece in cards:
        card, doubt, letter = piece.card, piece.reading.doubt, view.letters.get(piece.number, "").upper()
        if letter and (view.claim or piece is hovered or not card):
            marker.letter(piece.shape, letter, theme.TEXT if card else theme.UNSURE)
        if not card:
            marker.caption(piece.shape, cause(doubt) if doubt else "?", theme.UNSURE)
        elif name_colours and card.colour:
            marker.caption(piece.shape, colour_name(card.colour), swatch(card.colour))
    if hovered and not view.claim:
        card, doubt = hovered.card, hovered.reading.doubt
        marker.tell(hovered.shape, card_name(card) if card else cause_and_cure(doubt) if doubt else "?")


def _draw_verdict(marker: Marker, view: CardView, entry: Entry) -> None:
    numbers, odd = entry.claim.numbers, odd_one(entry)
    for piece in view.numbered((entry.won or numbers) if odd is None else numbers[odd : odd + 1]):
        if piece.place is Place.CENTRE:
            marker.stamp(piece.shape, *look(entry))


def _draw_fingers(canvas: Canvas, lens: Lens, view: CardView) -> None:
    for piece in view.numbered(view.touching):
        for hand in (hand for hand in view.table.hands if piece.shape.reach(hand.tip) < 1.2):
            at, radius = lens.point(piece.shape.centre), lens.shape(piece.shape).size * 0.58
            canvas.ring(at, radius, theme.NIGHT, 10, view.touching[piece.number])
            canvas.ring(at, radius, theme.GOLD, 7, view.touching[piece.number])
            canvas.disc(lens.point(hand.tip), 6, theme.GOLD)

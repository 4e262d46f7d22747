"""Paints a game on the picture of the table."""

import math
from collections.abc import Sequence

import numpy as np
from pygame import FRect as Rect

from referee.games.cards.centre.pieces import Piece, Place
from referee.games.cards.view import CardView
from referee.games.cards.window.bulletin import Bulletin
from referee.games.cards.window.looks import look, odd_one, short_name
from referee.games.cards.window.marks import Marker
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.labels import Label, Part
from referee.window.toolkit.lens import Lens
from rules.cards.game import Entry
from vision.flatten import CORNERS, Shape
from vision.observation import State
from vision.tracking.things import disc


def in_play(view: CardView) -> list[Shape]:
    """What the picture must show."""
    return [piece.shape for piece in dict.fromkeys([*view.at(Place.CENTRE), *view.open_cards, *view.go_back])]


def draw_table(
    canvas: Canvas,
    lens: Lens,
    view: CardView,
    bulletin: Bulletin,
    keep_clear: Sequence[Rect],
    marker_type: type[Marker],
) -> None:
    aside = [piece.shape for piece in view.at(Place.ASIDE) if piece.sighting.state is State.THERE]
    marker = marker_type(canvas, lens, in_play(view) + aside)
    for rect in keep_clear:
        marker.keep_clear(rect)
    canvas.clip(lens.rect)
    if view.area:
        left, top, right, bottom = view.area
        corners = ((CORNERS + 1) / 2 * [right - left, bottom - top] + [left, top]) * view.table.size
        canvas.line(lens.from_pixels(corners), theme.MUTED, 2, closed=True)
    for shape in aside:
        marker.dim(shape)
    _draw_seats(marker, lens, view)
    _draw_diamond(marker, view)
    _draw_cards(marker, view, bulletin.hint)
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
    marker.finish()
    canvas.clip(None)


def _draw_seats(marker: Marker, lens: Lens, view: CardView) -> None:
    """At the edge of the picture, on the side where each player sits."""
    middle, half = np.array(view.table.size) / 2, np.array(lens.rect.size) / 2 - 8
    for seat, name in enumerate(view.players):
        if (side := view.sides.get(seat)) is not None:
            step = np.array([math.sin(math.radians(side)), -math.cos(math.radians(side))])
            way = lens.from_pixels(middle + step) - lens.from_pixels(middle)
            at = lens.rect.center + way / np.abs(way / half).max()
            number = Part(str(seat + 1))
            forms = ((number,), (number, Part(short_name(name))))
            height = 46 if seat == view.claimant else 34
            marker.add(Label(at[None], forms, theme.SEATS[seat], height))


def _draw_diamond(marker: Marker, view: CardView) -> None:
    diamond = view.table.diamond
    if diamond and diamond.state is not State.MISSING:
        shape = disc(diamond.at, 1.15 * diamond.radius)
        marker.keep_clear_of(shape)
        marker.outline(shape, theme.GOLD if diamond.state.lying else theme.MUTED)


def _draw_cards(marker: Marker, view: CardView, hint: Sequence[Piece]) -> None:
    # The frozen picture still shows the cards that have been taken since.
    cards = [piece for piece in view.open_cards if view.frozen or piece.place is Place.CENTRE]
    for piece in cards:
        if hint and piece not in hint:
            marker.dim(piece.shape, 70)
        marker.outline(piece.shape, theme.TEXT if piece.card else theme.UNSURE)
        marker.label(piece.reading, view.letters.get(piece.number, "").upper())
    for piece in hint:
        marker.light(piece.shape)
    for piece in view.numbered(view.claim.named if view.claim else ()):
        marker.outline(piece.shape, theme.GOLD, 8)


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

"""Paints a game's cards on the picture of the table."""

from pygame import FRect as Rect

from referee.games.hands_up.centre.pieces import Place
from referee.games.hands_up.view import HandsUpView
from referee.games.hands_up.window.looks import look, odd_one
from referee.games.hands_up.window.marks import Marker
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.picture import Viewport, warning_strip
from referee.words.troubles import remedy
from vision.tracking.table import State


def draw_table(canvas: Canvas, viewport: Viewport, view: HandsUpView, lit: range) -> None:
    marker = Marker(canvas, viewport, [piece.shape for piece in view.at(Place.CENTRE, Place.TAKEN)])
    canvas.clip(viewport.rect)
    if view.area:
        canvas.panel(viewport.from_fractions(view.area), theme.faded(theme.TEXT, 120), 8, border=2)
    for piece in view.at(Place.ASIDE):
        if piece.sighting.state is State.THERE:
            marker.dim(piece.shape)
    _draw_cards(marker, view, lit)
    for piece in view.go_back:
        (x, y), radius = viewport.point(piece.shape.centre), piece.shape.size * viewport.zoom * 0.38
        marker.dim(piece.shape)
        canvas.picture(piece.reading.crop, Rect(x - radius, y - radius, 2 * radius, 2 * radius), radius)
        marker.stamp(piece.shape, "return", theme.SKY)
    if view.claim:
        _draw_fingers(canvas, viewport, view)
        canvas.panel(viewport.rect, theme.GOLD, 0, border=5)
    if view.table.trouble:
        warning_strip(canvas, viewport.rect, remedy(view.table.trouble))
    canvas.clip(None)


def _draw_cards(marker: Marker, view: HandsUpView, lit: range) -> None:
    # The frozen picture still shows the cards that have been taken since.
    cards = [piece for piece in view.open_cards if view.claim or piece.place is Place.CENTRE]
    hints = [[piece.shape for piece in pieces] for pieces in view.hints or ()]
    marker.hint_lines(hints, lit)
    for piece in cards:
        marker.outline(piece.shape, theme.TEXT if piece.card else theme.UNSURE)
    _draw_stamps(marker, view)
    for piece in cards:
        marker.label(piece.reading)
        if letter := view.letters.get(piece.number):
            marker.letter(piece.shape, letter.upper(), large=view.claim is not None)
    marker.hint_numbers(hints, lit)


def _draw_stamps(marker: Marker, view: HandsUpView) -> None:
    for piece in view.numbered(view.claim.named if view.claim else ()):
        marker.stamp(piece.shape, "plus", theme.GOLD)
    for piece in view.answer.shown if view.answer else ():
        marker.stamp(piece.shape, "!", theme.SKY)
    entry = view.game.log.last
    if view.claim or entry is None or entry.round != view.game.round:
        return
    numbers, odd = entry.claim.numbers, odd_one(entry)
    for piece in view.numbered(numbers if odd is None else numbers[odd : odd + 1]):
        if piece.place is Place.CENTRE:
            marker.stamp(piece.shape, *look(entry))


def _draw_fingers(canvas: Canvas, viewport: Viewport, view: HandsUpView) -> None:
    shapes = {piece.sighting.track: piece.shape for piece in view.open_cards}
    for finger in view.table.fingers:
        if shape := shapes.get(finger.track):
            at, radius = viewport.point(shape.centre), shape.size * viewport.zoom * 0.66
            canvas.ring(at, radius, theme.NIGHT, 10, finger.progress)
            canvas.ring(at, radius, theme.GOLD, 7, finger.progress)
            canvas.disc(viewport.point(finger.tip), 6, theme.GOLD)

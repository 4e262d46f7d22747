"""Paints a game's cards on the picture of the table."""

from pygame import FRect as Rect

from referee.games.hands_up.session import HandsUpSession
from referee.games.hands_up.window.marks import Marker
from referee.games.hands_up.wording import look, odd_one
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.picture import View
from vision.tracking.tracks import Sight, Track


def draw_table(
    canvas: Canvas, view: View, session: HandsUpSession, hints: list[tuple[Track, ...]], lit: range
) -> None:
    judging, centre = session.judging, session.centre
    claim = judging.claim
    marker = Marker(canvas, view, [track.shape for track in centre.cards])
    canvas.clip(view.rect)
    if centre.area:
        canvas.panel(view.from_fractions(centre.area), theme.faded(theme.TEXT, 120), 8, border=2)
    for track in centre.ignored:
        if track.sight is Sight.VISIBLE:
            marker.dim(track.shape)
    # The frozen picture still shows the cards that have been taken since.
    cards = [track for track in judging.table if claim or track.sight is not Sight.GONE]
    shapes = [[track.shape for track in tracks] for tracks in hints]
    marker.hint_lines(shapes, lit)
    for track in cards:
        marker.outline(track.shape, theme.TEXT if track.card else theme.UNSURE)
    _draw_claim(marker, session)
    for track in cards:
        marker.label(track.reading)
        if letter := centre.letters.get(track):
            marker.letter(track.shape, letter.upper(), large=claim is not None)
    marker.hint_numbers(shapes, lit)
    for track in judging.go_back:
        radius = track.shape.size * view.zoom * 0.38
        marker.dim(track.shape)
        canvas.picture(track.seen.crop, _square(view.point(track.shape.centre), radius), radius)
        marker.stamp(track.shape, "return", theme.SKY)
    for pointer in session.tracker.pointers:
        if claim and pointer.track in cards:
            at, radius = view.point(pointer.track.shape.centre), pointer.track.shape.size * view.zoom * 0.66
            canvas.ring(at, radius, theme.NIGHT, 10, pointer.progress)
            canvas.ring(at, radius, theme.GOLD, 7, pointer.progress)
            canvas.disc(view.point(pointer.tip), 6, theme.GOLD)
    if claim:
        canvas.panel(view.rect, theme.GOLD, 0, border=5)
    canvas.clip(None)


def _draw_claim(marker: Marker, session: HandsUpSession) -> None:
    claim, ruling, answer = session.judging.claim, session.judging.ruling, session.coach.answer
    for track in claim.named if claim else ():
        marker.stamp(track.shape, "plus", theme.GOLD)
    for track in answer.shown if answer else ():
        marker.stamp(track.shape, "!", theme.SKY)
    if claim or ruling is None or not ruling.live:
        return
    entry = session.ledger.game.log[-1]
    _, mark, colour = look(entry)
    odd = odd_one(entry, ruling.verdict)
    for index, track in enumerate(ruling.named):
        if track.sight is not Sight.GONE and (odd is None or index == odd):
            marker.stamp(track.shape, mark, colour)


def _square(centre: Point, radius: float) -> Rect:
    return Rect(centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius)

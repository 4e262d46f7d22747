"""The claims that everyone missed, and a solo player's times."""

from collections.abc import Sequence
from statistics import fmean

from pygame import FRect as Rect

from referee.games.cards.coach import Missed
from referee.play.feats import in_seconds
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.widgets import columns
from referee.words.catalogue import say

_CLAIM_WIDTH = 360


def draw_missed(canvas: Canvas, rect: Rect, missed: Sequence[Missed], t: float) -> None:
    """As many as fit, and the next ones every few seconds."""
    title = say("Missed claims: {number}", number=len(missed))
    canvas.text(title, rect.topleft, 30, theme.GOLD, "topleft", heavy=True, width=rect.w)
    if not missed:
        text = say("Sharp eyes: nothing was missed.")
        canvas.text(text, rect.center, 30, anchor="center", width=rect.w)
        return
    across = max(int(rect.w // _CLAIM_WIDTH), 1)
    page = across * max(int((rect.h - 48) // 112), 1)
    first = int(t / 6) % -(-len(missed) // page) * page
    for index, claim in enumerate(missed[first : first + page]):
        row, at = divmod(index, across)
        place = columns(Rect(rect.x, rect.y + 52 + row * 112, rect.w, 100), across, 16)[at]
        if claim.round:
            canvas.text(say("Round"), (place.x + 32, place.centery - 20), 18, theme.MUTED, "center")
            canvas.text(str(claim.round), (place.x + 32, place.centery + 12), 36, anchor="center", heavy=True)
        for column, picture in enumerate(claim.portraits):
            canvas.picture(picture, Rect(place.x + 72 + column * 94, place.y + 5, 90, 90), 14, brighten=True)


def draw_times(canvas: Canvas, rect: Rect, times: Sequence[float]) -> None:
    figures = (times[-1], min(times), fmean(times)) if times else (None,) * 3
    titles = (say("Last"), say("Best"), say("Average"))
    for place, title, seconds in zip(columns(rect, 3, 8), titles, figures, strict=True):
        canvas.panel(place, theme.RAISED, 14)
        canvas.text(title, (place.centerx, place.centery - 24), 20, theme.MUTED, "center", width=place.w - 12)
        text = "\N{EN DASH}" if seconds is None else in_seconds(seconds)
        canvas.text(
            text, (place.centerx, place.centery + 14), 38, anchor="center", heavy=True, width=place.w - 12
        )

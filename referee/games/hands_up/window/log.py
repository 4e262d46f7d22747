"""The log of Hands Up!, in which a verdict also shows the moment of its grab."""

from functools import partial

from pygame import FRect as Rect

from models.arrays import Image
from referee.games.cards.window.log import Log, assign
from referee.games.hands_up.view import HandsUpView
from referee.games.hands_up.window.replay import Replay
from referee.play.match import Match
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.symbols import badge
from referee.words.catalogue import say
from rules.cards.game import Entry


class FilmedLog(Log):
    _match: Match[HandsUpView]

    def _draw_picture(self, canvas: Canvas, rect: Rect, picture: Image, entry: Entry) -> Rect:
        shown = super()._draw_picture(canvas, rect, picture, entry)
        if film := self._match.view.grabs.get(entry.index):
            replay = Replay(self.app, self._match, film.clip, partial(assign, self._act, entry.index))
            canvas.clickable(shown, partial(setattr, self.app, "popup", replay), say("Slow motion"))
            badge(canvas, "play", (shown.x + 16, shown.bottom - 16), 13, theme.GOLD)
        return shown

    def _pictures(self, index: int) -> list[Image]:
        film = self._match.view.grabs.get(index)
        return [*([film.moment] if film else []), *super()._pictures(index)]

"""Who won, for both games."""

from dataclasses import replace
from typing import TYPE_CHECKING

from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.layout import News, band, scoreboard
from referee.window.toolkit.screen import Screen
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import say

if TYPE_CHECKING:
    from referee.window.screens.game import GameScreen


class ResultsScreen(Screen):
    def __init__(self, game: "GameScreen") -> None:
        super().__init__(game.app)
        self._game = game

    def key(self, name: str) -> None:
        # Not space: it may still be on its way from the game.
        if name == "return":
            self._rematch()
        elif name == "backspace" and self._game.match.store:
            self._play_on()
        elif name == "escape":
            self._leave()

    def draw(self, canvas: Canvas) -> None:
        whole, winners = canvas.rect.inflate(-48, -48), self._game.winners()
        standings = [
            replace(player, mark="crown" * (seat in winners), lit=seat in winners)
            for seat, player in enumerate(self._game.final_standings())
        ]
        names = ", ".join(standings[seat].name for seat in winners)
        if len(standings) == 1:
            news = News(say(f"Your score: {standings[0].score}", f"Je score: {standings[0].score}"))
        elif len(winners) == 1:
            news = News(say(f"Winner: {names}", f"Winnaar: {names}"))
        else:
            news = News(say("A shared win!", "Gedeelde winst!"), names)
        band(canvas, Rect(whole.topleft, (whole.w, 150)), replace(news, mark="crown", colour=theme.GOLD))
        middle = Rect(whole.x, whole.y + 166, whole.w, whole.h - 166 - 76)
        scoreboard(canvas, Rect(middle.topleft, (440, middle.h + 6)), standings)
        side = Rect(middle.x + 456, middle.y, middle.w - 456, middle.h)
        canvas.panel(side)
        self._game.draw_souvenirs(canvas, side.inflate(-36, -28))
        saved = self._game.match.store is not None
        again, *back, leave = columns(Rect(whole.x, whole.bottom - 60, whole.w, 60), 2 + saved, 16)
        button(canvas, again, say("Rematch (Enter)", "Revanche (Enter)"), self._rematch, theme.GOLD)
        for place in back:
            button(
                canvas,
                place,
                say("Back to the game (Backspace)", "Terug naar het spel (Backspace)"),
                self._play_on,
            )
        button(canvas, leave, say("Leave (Esc)", "Stoppen (Esc)"), self._leave)

    def _rematch(self) -> None:
        screen = self._game.rematch()
        self.app.pop()
        self.app.replace(screen)

    def _play_on(self) -> None:
        self.app.pop()
        self._game.play_on()

    def _leave(self) -> None:
        self.app.pop()
        self.app.pop()

"""Who won."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pygame import FRect as Rect

from referee.play.keys import Key
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.layout import News, Standing, band, scoreboard
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import later, say

# Not space: it may still be on its way from the game.
_REMATCH = Key(("return",), "Enter", later("Rematch"))
_PLAY_ON = Key(("backspace",), "Backspace", later("Back to the game"))
_LEAVE = Key(("escape",), "Esc", later("Leave"))


@dataclass(frozen=True)
class Results:
    standings: Sequence[Standing]
    winners: Sequence[int]
    draw_records: Callable[[Canvas, Rect], None]
    rematch: Callable[[], Screen]
    play_on: Action | None


class ResultsScreen(Screen):
    """Lies over the game's own screen."""

    def __init__(self, app: App, results: Results) -> None:
        super().__init__(app)
        self._results = results

    def bindings(self) -> Bindings:
        play_on = {_PLAY_ON: self._play_on} if self._results.play_on else {}
        return {_REMATCH: self._rematch, **play_on, _LEAVE: self._leave}

    def draw(self, canvas: Canvas) -> None:
        whole, winners = canvas.rect.inflate(-48, -48), self._results.winners
        standings = [
            replace(player, mark="crown" if seat in winners else "", lit=seat in winners)
            for seat, player in enumerate(self._results.standings)
        ]
        names = ", ".join(standings[seat].name for seat in winners)
        if len(standings) == 1:
            news = News(say("Your score: {score}", score=standings[0].score))
        elif len(winners) == 1:
            news = News(say("Winner: {names}", names=names))
        else:
            news = News(say("A shared win!"), names)
        band(canvas, Rect(whole.topleft, (whole.w, 150)), replace(news, mark="crown", colour=theme.GOLD))
        middle = Rect(whole.x, whole.y + 166, whole.w, whole.h - 166 - 76)
        scoreboard(canvas, Rect(middle.topleft, (440, middle.h + 6)), standings)
        side = Rect(middle.x + 456, middle.y, middle.w - 456, middle.h)
        canvas.panel(side)
        self._results.draw_records(canvas, side.inflate(-36, -28))
        bindings = self.bindings()
        places = columns(Rect(whole.x, whole.bottom - 60, whole.w, 60), len(bindings), 16)
        for place, (key, action) in zip(places, bindings.items(), strict=True):
            colour = theme.GOLD if key is _REMATCH else theme.RAISED
            button(canvas, place, f"{say(key.meaning)} ({key.cap})", action, colour)

    def _rematch(self) -> None:
        screen = self._results.rematch()
        self.app.pop()
        self.app.replace(screen)

    def _play_on(self) -> None:
        self.app.pop()
        if self._results.play_on:
            self._results.play_on()

    def _leave(self) -> None:
        self.app.pop()
        self.app.pop()

"""Who won."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pygame import FRect as Rect

from referee.play.keys import UNDO, Key
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.layout import Board, News, Standing, band, scoreboard
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.symbols import symbol
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import later, say

_TALLY = 118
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
    counts: bool  # for the evening's tally
    by_its_last_step: bool  # the game ended by itself, so a wrong last call needs an undo


class ResultsScreen(Screen):
    """Lies over the game's own screen."""

    def __init__(self, app: App, results: Results) -> None:
        super().__init__(app)
        self._results = results
        self._winners = [results.standings[seat].name for seat in results.winners] if results.counts else []
        app.wins.update(self._winners)

    def bindings(self) -> Bindings:
        play_on = {_PLAY_ON: self._play_on} if self._results.play_on else {}
        return {_REMATCH: self._rematch, **play_on, _LEAVE: self._leave}

    def board(self) -> Board:
        winners = self._results.winners
        standings = [
            replace(player, mark="crown" if player.seat in winners else "", lit=player.seat in winners)
            for player in self._results.standings
        ]
        names = ", ".join(standings[seat].name for seat in winners)
        if len(standings) == 1:
            news = News(say("Your score: {score}", score=standings[0].score))
        elif len(winners) == 1:
            news = News(say("Winner: {names}", names=names))
        else:
            news = News(say("A shared win!"), names)
        ranked = sorted(standings, key=lambda player: (-player.score, not player.lit))
        can_go_back, ended_itself = self._results.play_on is not None, self._results.by_its_last_step
        back = [(say(_PLAY_ON.meaning), self._play_on)] if can_go_back and not ended_itself else []
        return Board(
            "",
            ranked,
            replace(news, mark="crown", colour=theme.GOLD),
            position=self,
            buttons=[(say(_REMATCH.meaning), self._rematch), *back],
            undo=self._undo if can_go_back and ended_itself else None,
        )

    def draw(self, canvas: Canvas) -> None:
        whole, board = canvas.rect.inflate(-48, -48), self.board()
        band(canvas, Rect(whole.topleft, (whole.w, 150)), board.news)
        middle = Rect(whole.x, whole.y + 166, whole.w, whole.h - 166 - 76)
        scoreboard(canvas, Rect(middle.topleft, (440, middle.h + 6)), board.standings)
        side = Rect(middle.x + 456, middle.y, middle.w - 456, middle.h)
        if self._results.counts:
            side.h -= _TALLY + 12
            self._draw_tally(canvas, Rect(side.x, side.bottom + 12, side.w, _TALLY))
        canvas.panel(side)
        self._results.draw_records(canvas, side.inflate(-36, -28))
        bindings = self.bindings()
        places = columns(Rect(whole.x, whole.bottom - 60, whole.w, 60), len(bindings), 16)
        for place, (key, action) in zip(places, bindings.items(), strict=True):
            colour = theme.GOLD if key is _REMATCH else theme.RAISED
            button(canvas, place, f"{say(key.meaning)} ({key.cap})", action, colour)

    def _draw_tally(self, canvas: Canvas, rect: Rect) -> None:
        wins, inside = self.app.wins, rect.inflate(-36, 0)
        canvas.panel(rect)
        canvas.text(say("Games won tonight"), (inside.x, rect.y + 24), 24, theme.GOLD, heavy=True)
        players = sorted(self._results.standings, key=lambda player: -wins[player.name])
        for place, player in zip(columns(inside, len(players)), players, strict=True):
            won, (x, y) = wins[player.name], (place.centerx, rect.y + 64)
            symbol(canvas, "crown", (x - 20, y), 15, theme.GOLD if won else theme.RAISED)
            canvas.text(str(won), (x + 4, y), 34, heavy=True)
            canvas.text(player.name, (x, y + 32), 22, theme.SEATS[player.seat], "center", width=place.w)

    def _rematch(self) -> None:
        screen = self._results.rematch()
        self.app.pop()
        self.app.replace(screen)

    def _play_on(self) -> None:
        self.app.wins.subtract(self._winners)
        self.app.pop()
        if self._results.play_on:
            self._results.play_on()

    def _undo(self) -> None:
        self._play_on()
        self.app.press(UNDO.names[0])

    def _leave(self) -> None:
        self.app.pop()
        self.app.pop()

"""Who won, and something true for each player. Showing it puts the game in the players' memory."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from pygame import FRect as Rect

from referee.play.feats import in_seconds
from referee.play.honours import new_bests, outcomes, standing_bests
from referee.play.keys import UNDO, Key
from referee.play.match import Match
from referee.storage.players import Outcome, load_players
from referee.window.screens.confetti import draw_confetti
from referee.window.screens.memory import remember
from referee.window.screens.report import REPORT, save_report
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.band import News
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.layout import Board, Standing
from referee.window.toolkit.names import short_names
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.symbols import badge, symbol
from referee.window.toolkit.theme import Colour
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import language, later, listed, say, say_counted
from referee.words.helps import help_in_words

_BANNER, _BUTTONS, _RECORDS, _GAP, _FASTEST = 100, 56, 440, 12, 190
_MOST_LINES = 4  # under a name
# Not space: it may still be on its way from the game.
_REMATCH = Key(("return",), "Enter", later("Rematch"))
_PLAY_ON = Key(("backspace",), "Backspace", later("Back to the game"))
_LEAVE = Key(("escape",), "Esc", later("Leave"))


@dataclass(frozen=True)
class Results:
    match: Match[Any]  # finished
    standings: Sequence[Standing]
    draw_records: Callable[[Canvas, Rect], None]
    rematch: Callable[[], Screen]
    play_on: Action | None
    by_its_last_step: bool  # the game ended by itself, so a wrong last call needs an undo


class ResultsScreen(Screen):
    """Lies over the game's own screen."""

    def __init__(self, app: App, results: Results) -> None:
        super().__init__(app)
        self._results, self._view, self._opened = results, results.match.view, time.monotonic()
        match, game = results.match, results.match.plan.game
        # A demo has no saved game, and is not remembered.
        self._id = match.store.folder.name if match.store and self._view.begun else None
        self._outcomes = outcomes(self._id or "", game, self._view, match.feats())
        known = load_players()[0].with_game(self._id or "", ())
        after = known.with_game(self._id or "", self._outcomes)
        self._before = [known.bests(name, game) for name in self._view.players] if self._id else []
        self._after = [after.bests(name, game) for name in self._view.players] if self._id else []
        self._keep(self._outcomes)
        self._feats = cache(lambda language: match.feats())

    def bindings(self) -> Bindings:
        play_on = {_PLAY_ON: self._play_on} if self._results.play_on else {}
        match = self._results.match
        report = {REPORT: partial(save_report, self.app, match)} if match.can_report else {}
        return {_REMATCH: self._rematch, **play_on, _LEAVE: self._leave, **report}

    def board(self) -> Board:
        winners = self._view.winners
        standings = [
            replace(
                player,
                mark="crown" if player.seat in winners else "",
                lit=player.seat in winners,
                note=player.note or self._praise(player.seat)[0][0],
            )
            for player in self._results.standings
        ]
        players = self._view.players if len(winners) <= 2 else short_names(self._view.players)
        names = listed(players[seat] for seat in winners)
        if len(standings) == 1:
            news = News(say("Your score: {score}", score=standings[0].score))
        elif len(winners) == 1:
            news = News(say("Winner: {names}", names=names))
        else:
            news = News(say("A shared win!"), names)
        helped = (f"{player.name}: {words}" for player in standings if (words := self._help(player.seat)))
        ranked = sorted(standings, key=lambda player: (-player.score, not player.lit))
        can_go_back, ended_itself = self._results.play_on is not None, self._results.by_its_last_step
        back = [(say(_PLAY_ON.meaning), self._play_on)] if can_go_back and not ended_itself else []
        return Board(
            "",
            ranked,
            replace(news, advice="; ".join(helped), mark="crown", colour=theme.GOLD),
            position=self,
            buttons=[(say(_REMATCH.meaning), self._rematch), *back],
            undo=self._undo if can_go_back and ended_itself else None,
        )

    def notices_at(self, canvas: Canvas) -> Point:
        """Clear of the winner, with room for two above the buttons."""
        return canvas.rect.centerx, canvas.rect.bottom - _BUTTONS - 140

    def draw(self, canvas: Canvas) -> None:
        whole, board = canvas.rect.inflate(-40, -40), self.board()
        self._draw_banner(canvas, Rect(whole.topleft, (whole.w, _BANNER)), board.news)
        middle = Rect(whole.x, whole.y + _BANNER + _GAP, whole.w, whole.h - _BANNER - _BUTTONS - 2 * _GAP)
        step = (middle.h + 6) / len(board.standings)
        for place, player in enumerate(board.standings):
            row = Rect(middle.x, middle.y + place * step, middle.w - _RECORDS - _GAP, step - 6)
            self._draw_player(canvas, row, player)
        side = Rect(middle.right - _RECORDS, middle.y, _RECORDS, middle.h)
        if len(board.standings) > 1 and self._draw_fastest(canvas, Rect(side.topleft, (side.w, _FASTEST))):
            side = Rect(side.x, side.y + _FASTEST + _GAP, side.w, side.h - _FASTEST - _GAP)
        canvas.panel(side)
        self._results.draw_records(canvas, side.inflate(-36, -28))
        bindings = self.bindings()
        places = columns(Rect(whole.x, whole.bottom - _BUTTONS, whole.w, _BUTTONS), len(bindings), _GAP)
        for rect, (key, action) in zip(places, bindings.items(), strict=True):
            colour = theme.GOLD if key is _REMATCH else theme.RAISED
            button(canvas, rect, f"{say(key.meaning)} ({key.cap})", action, colour)
        if self._view.begun:
            draw_confetti(canvas, time.monotonic() - self._opened)

    def _draw_banner(self, canvas: Canvas, rect: Rect, news: News) -> None:
        canvas.panel(rect, theme.GOLD, 22)
        symbol(canvas, "crown", (rect.x + 62, rect.centery), 32, theme.NIGHT)
        x, room = rect.x + 120, rect.w - 144
        if news.detail:
            canvas.text(news.headline, (x, rect.y + 33), 46, theme.NIGHT, heavy=True, width=room)
            canvas.text(news.detail, (x, rect.y + 76), 28, theme.NIGHT, width=room)
        else:
            canvas.text(news.headline, (x, rect.centery), 60, theme.NIGHT, heavy=True, width=room)

    def _draw_fastest(self, canvas: Canvas, rect: Rect) -> bool:
        """False if there are no pictures of that claim."""
        feats = self._feats(language())
        seconds, seat = min(
            ((own.fastest, seat) for seat, own in enumerate(feats) if own.fastest), default=(0, 0)
        )
        if not (cards := feats[seat].cards):
            return False
        canvas.panel(rect)
        inside, title = rect.inflate(-36, -24), say("The fastest claim: {time}", time=in_seconds(seconds))
        canvas.text(title, inside.topleft, 30, theme.GOLD, "topleft", heavy=True, width=inside.w)
        row = Rect(inside.x + 64, inside.y + 52, inside.w - 64, inside.h - 56)
        badge(canvas, str(seat + 1), (inside.x + 25, row.centery), 25, theme.SEATS[seat])
        for place, card in zip(columns(row, max(len(cards), 3), 6), cards, strict=False):
            canvas.picture(card, place, 12, brighten=True)
        return True

    def _draw_player(self, canvas: Canvas, row: Rect, player: Standing) -> None:
        canvas.panel(row, theme.RAISED if player.lit else theme.PANEL, 14)
        if player.lit:
            canvas.panel(row, theme.GOLD, 14, border=3)
        seat, zoom = player.seat, min(max(row.h / 120, 1), 1.4)
        badge(canvas, player.mark or str(seat + 1), (row.x + 38, row.centery), 25, theme.SEATS[seat])
        at = (row.right - 18, row.centery)
        canvas.text(str(player.score), at, 50 * zoom, anchor="midright", heavy=True, width=96 * zoom)
        x, room = row.x + 76, row.w - 100 - 96 * zoom
        lines = [
            (text, 21 * zoom, colour)
            for text, colour in self._lines(seat, min(int((row.h / zoom - 36) / 24), _MOST_LINES))
        ]
        sizes = [25 * zoom, *(size for _, size, _ in lines)]
        spacing = min((row.h - 6) / sum(sizes), 1.35)
        y = row.centery - sum(sizes) * spacing / 2
        self._draw_name(canvas, Rect(x, y, room, sizes[0] * spacing), player, sizes[0])
        y += sizes[0] * spacing
        for text, size, colour in lines:
            canvas.text(text, (x, y + size * spacing / 2), size, colour, width=room)
            y += size * spacing

    def _draw_name(self, canvas: Canvas, rect: Rect, player: Standing, size: float) -> None:
        won = self._after[player.seat].won if self._after else 0
        won_before = say_counted("{number} win", "{number} wins", won) if won else ""
        wins = "  \N{MIDDLE DOT}  ".join(
            filter(None, (self._results.standings[player.seat].note, won_before))
        )
        room = rect.w - canvas.text_width(wins, size * 0.8) - 14
        name = canvas.text(player.name, rect.midleft, size, heavy=True, width=room)
        canvas.text(wins, (name.right + 14, rect.centery + 1), size * 0.8, theme.GOLD)

    def _lines(self, seat: int, room: int) -> list[tuple[str, Colour]]:
        """The best praise and the help are always there, and the rest as far as there is room."""
        first, *others = self._praise(seat)
        words = self._help(seat)
        helped = [(say("With help: {help}", help=words), theme.SKY)] if words else []
        earlier = self._before[seat] if self._before else None
        bests = standing_bests(earlier) if earlier and not new_bests(self._outcomes[seat], earlier) else ""
        ever = [(say("Bests: {bests}", bests=bests), theme.MUTED)] if bests else []
        spare = max(room - 1 - len(helped), 0)
        return [first, *others[: max(spare - len(ever), 0)], *ever[:spare], *helped]

    def _praise(self, seat: int) -> list[tuple[str, Colour]]:
        records = new_bests(self._outcomes[seat], self._before[seat]) if self._before else []
        feats = self._feats(language())[seat].praise or (say("Played to the end"),)
        return [*((line, theme.GOLD) for line in records), *((line, theme.TEXT) for line in feats)]

    def _help(self, seat: int) -> str:
        return help_in_words(self._view.helps[seat]) if self._view.helps else ""

    def _keep(self, kept: Sequence[Outcome]) -> None:
        if id := self._id:
            remember(self.app, lambda known: known.with_game(id, kept))

    def _rematch(self) -> None:
        screen = self._results.rematch()
        self.app.pop()
        self.app.replace(screen)

    def _play_on(self) -> None:
        self._keep(())
        self.app.pop()
        if self._results.play_on:
            self._results.play_on()

    def _undo(self) -> None:
        self._play_on()
        self.app.press(UNDO.names[0])

    def _leave(self) -> None:
        self.app.pop()
        self.app.pop()

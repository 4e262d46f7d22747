"""A game of Hands Up! in the window."""

import math
import time
from dataclasses import replace
from functools import partial

from pygame import FRect as Rect

from calibration.decks.library import BUILTIN, deck_path
from referee.games.hands_up import keys
from referee.games.hands_up.centre.pieces import Piece
from referee.games.hands_up.view import HandsUpView
from referee.games.hands_up.window import marks
from referee.games.hands_up.window.announcer import Announcer, Controls
from referee.games.hands_up.window.card_menu import card_menu
from referee.games.hands_up.window.log import LOG, Log
from referee.games.hands_up.window.records import draw_missed, draw_times
from referee.games.hands_up.window.table import draw_table
from referee.play.events import Event
from referee.play.keys import Key
from referee.play.match import Match
from referee.storage.inputs import Input
from referee.window.screens.game import GameScreen, Items, Lobby, on_or_off
from referee.window.teach.screen import TeachScreen
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.layout import Layout, Standing, button_row, draw_heading
from referee.window.toolkit.popups import Menu
from referee.window.toolkit.screen import Bindings
from referee.words.catalogue import later, say

_STILL_TYPING = 1.0  # seconds after a card's letter in which another letter is no command
_TEACH = Key(("t",), "T", later("Teach a deck"))
_CORRECT = Key((), later("Right-click"), brief=later("correct a card"), clickable=False)


class HandsUpScreen(GameScreen[HandsUpView]):
    def __init__(self, lobby: Lobby, match: Match[HandsUpView]) -> None:
        super().__init__(lobby, match)
        controls = Controls(self.act, self.open_card_menu, self.teach if self.feed.camera else None)
        self._announcer = Announcer(controls, self.is_demo)
        self._typed_at = -math.inf
        self._settings = self.app.settings
        self._deck_before: object = None  # while a deck is being taught

    def standings(self) -> list[Standing]:
        view = self.view
        return [
            replace(player, mark="lock" if seat in view.game.locked_out else "", lit=seat == view.claimant)
            for seat, player in enumerate(super().standings())
        ]

    def final_standings(self) -> list[Standing]:
        game, standings = self.view.game, self.standings()
        leaders = [seat for seat, score in enumerate(game.scores) if score == max(game.scores)]
        for seat in leaders if len(leaders) > 1 else []:
            if (thieves := game.thieves[seat]) is not None:
                standings[seat] = replace(standings[seat], note=say("Thieves: {thieves}", thieves=thieves))
        return standings

    def bindings(self) -> Bindings:
        teach = {_TEACH: self.teach} if self.feed.camera else {}
        return {LOG: self._open_log, **teach, **super().bindings()}

    def help_keys(self) -> list[Key]:
        shown = super().help_keys()
        if self.view.claim:
            return [key for key in shown if key is not keys.HINTS]
        return [*(key for key in shown if key is not keys.FALSE_ALARM), _CORRECT]

    def menu_items(self) -> Items:
        power = say("Power: {state}", state=on_or_off(self.view.game.power))
        items: Items = [(say("Log of claims"), self._open_log), (power, self._toggle_power)]
        return [*items, (say("Teach my deck…"), self.teach)] if self.feed.camera else items

    def end(self) -> None:
        if self.view.game.unassigned and not self.is_demo:
            items: Items = [
                (say("Some claims have no player yet"), None),
                (say("Assign them in the log"), self._open_log),
                (say("End without them"), super().end),
            ]
            self.app.popup = Menu(self.app, items, chosen=1)
        else:
            super().end()

    def ask_tie_break(self, then: Action) -> None:
        self.act("close-round")  # a bonus card that was left lying can make or break the tie
        game = self.view.game
        if not game.must_count or self.is_demo:
            then()
            return
        seat = game.must_count[0]

        def counted(thieves: int) -> None:
            self.act("count-thieves", seat=seat, thieves=thieves)
            self.ask_tie_break(then)

        self.ask_number(
            say("A tie! {name}, how many thieves do your cards show?", name=game.players[seat]), counted
        )

    def noticed(self, event: Event) -> None:
        super().noticed(event)
        self._announcer.noticed(event)

    def update(self) -> None:
        super().update()
        if sound := self._announcer.update(self.view, self.feed.now()):
            self.app.sound(sound)

    def key(self, name: str) -> None:
        if name in keys.NAME.names and self.view.claim:
            self._typed_at = time.monotonic()
        elif name in keys.NAME.names and time.monotonic() - self._typed_at < _STILL_TYPING:
            return  # such as the bonus card's letter, typed after the verdict had come
        super().key(name)

    def click(self, at: Point) -> None:
        if self.viewport.rect.collidepoint(at):
            self.give(Input(click=self.viewport.to_fractions(at)))

    def right_click(self, at: Point) -> None:
        spot = self.app.canvas.spot_at(at)
        if self.viewport.rect.collidepoint(at):
            if piece := self.view.card_at(self.viewport.to_fractions(at)):
                self.open_card_menu(piece)
        elif spot and not spot.label:
            spot.action()  # a portrait

    def covered(self) -> None:
        super().covered()
        self._settings = self.app.settings

    def uncovered(self) -> None:
        super().uncovered()
        before, after = self._settings, self.app.settings
        if after.area != before.area:
            self.act("set-area", area=after.area and list(after.area))
        taught, self._deck_before = self._deck_before not in (None, _stamp(after.deck)), None
        if taught and after.deck:
            self.carry_on(replace(self.match.as_it_stands(), deck=after.deck))

    def draw(self, canvas: Canvas) -> None:
        view, layout, t = self.view, Layout.of(canvas.rect), self.feed.now()
        game, lit = view.game, marks.spotlit(len(view.hints or ()), t)
        self.draw_picture(canvas, layout, view.still if view.claim else self.match.frame)
        if self.match.frame is not None:
            draw_table(canvas, self.viewport, view, lit)
        below = self.draw_frame(canvas, layout, self._pick_player)
        if len(game.players) == 1:
            draw_times(canvas, Rect(layout.scores.x, below + 2, layout.scores.w, 100), view.times)
        hints = view.hints is not None
        switches: list[tuple[str, bool, Action]] = [
            (say("Hints {state}", state=on_or_off(hints)), hints, partial(self.press, keys.HINTS.names[0])),
            (say("Power {state}", state=on_or_off(game.power)), game.power, self._toggle_power),
        ]
        heading = say("Round {number}", number=game.round) if game.round else "Hands Up!"
        draw_heading(canvas, layout.heading, heading, switches)
        log = say("Log ({number})", number=len(game.unassigned)) if game.unassigned else say("Log")
        buttons = [(log, self._open_log), (say("Undo"), self.undo), (say("Menu"), self.open_menu)]
        button_row(canvas, layout.buttons, buttons)
        self._announcer.draw(canvas, layout.band, view, t, lit)

    def draw_records(self, canvas: Canvas, rect: Rect) -> None:
        if len(self.view.players) == 1:
            draw_times(canvas, Rect(rect.topleft, (rect.w, 100)), self.view.times)
            rect = Rect(rect.x, rect.y + 110, rect.w, rect.h - 110)
        draw_missed(canvas, rect, self.view.missed, time.monotonic())

    def open_card_menu(self, piece: Piece) -> None:
        def act(name: str, **details: object) -> None:
            # Found anew, as the card may have moved or gone while the menu was open.
            now = self.view.pieces.get(piece.number, piece)
            at = self.viewport.to_fractions(self.viewport.point(now.shape.centre))
            if self.view.card_at(at) is now:
                self.act(name, at=list(at), **details)
            else:
                self.app.notify(say("That card has left the table."))

        x, y = self.viewport.point(piece.shape.centre)
        beside = (x + piece.shape.size * self.viewport.zoom * 0.6, y)
        self.app.popup = card_menu(self.app, self.view, piece, beside, act)

    def teach(self) -> None:
        self._deck_before = _stamp(self.app.settings.deck)
        self.app.push(TeachScreen(self.app))

    def _pick_player(self, seat: int) -> None:
        entry = self._announcer.current_verdict(self.view, self.feed.now())
        if self.view.claim or self.view.unclaimed:
            self.press(str(seat + 1))
        elif entry and entry.claim.seat is None:
            self.act("assign", entry=entry.index, seat=seat)
        else:
            self.edit_total(seat)

    def _open_log(self) -> None:
        self.app.popup = Log(self.app, self.match, self.act)

    def _toggle_power(self) -> None:
        self.act("set-power", power=not self.view.game.power)


def _stamp(deck: str | None) -> tuple[str | None, float]:
    """Changes when a deck is taught, also over one of the same name."""
    try:
        return deck, deck_path(deck or BUILTIN).stat().st_mtime
    except OSError:
        return deck, 0.0

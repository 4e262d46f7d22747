"""A game of Hands Up! in the window."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect as Rect

from calibration.decks.library import BUILTIN, deck_path
from referee.games.hands_up.keys import all_keys, keys_now
from referee.games.hands_up.session import HandsUpSession
from referee.games.hands_up.window import marks
from referee.games.hands_up.window.announcer import Announcer
from referee.games.hands_up.window.card_menu import card_menu
from referee.games.hands_up.window.log import Log
from referee.games.hands_up.window.souvenirs import draw_missed, draw_times
from referee.games.hands_up.window.table import draw_table
from referee.play.feeds import DemoFeed, Feed
from referee.play.match import Match
from referee.play.session import Event, Input
from referee.window.screens.game import GameScreen, Items, on_or_off
from referee.window.teach.screen import TeachScreen
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.layout import Layout, Standing, button_row, draw_heading
from referee.window.toolkit.popups import Menu
from referee.window.toolkit.widgets import help_line
from referee.words.catalogue import say
from vision.tracking.tracks import Track

if TYPE_CHECKING:
    from referee.lobby.launcher import Launcher

_STILL_TYPING = 1.0  # seconds after a card's letter in which another letter is no command


class HandsUpScreen(GameScreen):
    def __init__(self, launcher: "Launcher", match: Match, feed: Feed, session: HandsUpSession) -> None:
        super().__init__(launcher, match, feed)
        self.session = session
        self._announcer = Announcer(self)
        self._typed_at = -math.inf
        self._settings = self.app.settings
        self._deck_before: object = None  # while a deck is being taught

    def standings(self) -> list[Standing]:
        game, claim = self.session.ledger.game, self.session.judging.claim
        return [
            Standing(
                name,
                game.scores[seat],
                "",
                "lock" * (seat in game.locked_out),
                bool(claim and claim.seat == seat),
            )
            for seat, name in enumerate(game.players)
        ]

    def final_standings(self) -> list[Standing]:
        game, standings = self.session.ledger.game, self.standings()
        tied = [seat for seat, score in enumerate(game.scores) if score == max(game.scores)]
        for seat in tied * (len(tied) > 1):
            if (thieves := game.thieves[seat]) is not None:
                standings[seat] = replace(
                    standings[seat], note=say(f"Thieves: {thieves}", f"Dieven: {thieves}")
                )
        return standings

    def winners(self) -> tuple[int, ...]:
        return self.session.ledger.game.winners

    def keys(self) -> Sequence[tuple[str, str]]:
        return all_keys(can_teach=bool(self.feed.camera))

    def menu_items(self) -> Items:
        session = self.session
        return [
            (say("Log of claims", "Logboek"), self._open_log),
            (say("Redo", "Opnieuw doen"), partial(self.press, "insert")),
            (f"{say('Power', 'Stroom')}: {on_or_off(session.ledger.game.power)}", self._toggle_power),
            *[(say("Teach my deck…", "Mijn kaarten aanleren…"), self.teach)] * bool(self.feed.camera),
        ]

    def end(self) -> None:
        if self.session.ledger.game.unassigned and not isinstance(self.feed, DemoFeed):
            items: Items = [
                (say("Some claims have no player yet", "Sommige claims hebben nog geen speler"), None),
                (say("Assign them in the log", "Toewijzen in het logboek"), self._open_log),
                (say("End without them", "Beëindigen zonder die claims"), super().end),
            ]
            self.app.popup = Menu(self.app, items, chosen=1)
        else:
            super().end()

    def ask_tie_break(self, then: Action) -> None:
        self.act("close-round")  # a bonus card that was left lying can make or break the tie
        game = self.session.ledger.game
        if not game.must_count or isinstance(self.feed, DemoFeed):
            then()
            return
        seat = game.must_count[0]

        def counted(thieves: int) -> None:
            self.act("count-thieves", seat=seat, thieves=thieves)
            self.ask_tie_break(then)

        name = game.players[seat]
        question = say(
            f"A tie! {name}, how many thieves do your cards show?",
            f"Gelijkspel! {name}, hoeveel dieven staan er op je kaarten?",
        )
        self.ask_number(question, counted)

    def noticed(self, event: Event) -> None:
        super().noticed(event)
        self._announcer.noticed(event)

    def update(self) -> None:
        super().update()
        self._announcer.update()

    def key(self, name: str) -> None:
        letter = len(name) == 1 and name.isalpha()
        if self.session.judging.claim and (letter or name == "escape"):
            self._typed_at = time.monotonic() if letter else self._typed_at
            self.press(name)
        elif letter and time.monotonic() - self._typed_at < _STILL_TYPING:
            return  # such as the bonus card's letter, typed after the verdict had come
        elif name in ("l", "t"):
            (self._open_log if name == "l" else self.teach)()
        else:
            if name == "escape":
                self.press(name)  # forgets a seat that was pressed ahead
            super().key(name)

    def click(self, at: Point) -> None:
        if self.view.rect.collidepoint(at):
            self.give(Input(self.feed.now(), click=self.view.to_fractions(at)))

    def right_click(self, at: Point) -> None:
        spot = self.app.canvas.spot_at(at)
        if self.view.rect.collidepoint(at):
            if track := self.session.card_at(self.view.to_fractions(at)):
                self.open_card_menu(track)
        elif spot and not spot.label:
            spot.action()  # a portrait

    def covered(self) -> None:
        super().covered()
        self._settings = self.app.settings

    def uncovered(self) -> None:
        before, after = self._settings, self.app.settings
        if after.area != before.area:
            self.act("set-area", area=after.area and list(after.area))
        taught, self._deck_before = self._deck_before not in (None, _stamp(after.deck)), None
        if taught and after.deck:
            self.carry_on(replace(self.match.as_it_stands(), deck=after.deck))

    def draw(self, canvas: Canvas) -> None:
        session, layout = self.session, Layout.of(canvas.rect)
        game, claim = session.ledger.game, session.judging.claim
        hints = [tracks for _, tracks in session.valid_claims] if session.hints else []
        lit = marks.spotlit(len(hints), self.feed.now())
        self.draw_picture(
            canvas, layout, session.still if claim and session.still is not None else self.frame
        )
        if self.frame is not None:
            draw_table(canvas, self.view, session, hints, lit)
        heading = f"{say('Round', 'Ronde')} {game.round}" if game.round else "Hands Up!"
        below = self.draw_frame(canvas, layout, self._pick_player)
        if len(game.players) == 1:
            draw_times(canvas, Rect(layout.scores.x, below + 2, layout.scores.w, 100), session.coach.times)
        switches: list[tuple[str, bool, Action]] = [
            (f"Hints {on_or_off(session.hints)}", session.hints, partial(self.press, "tab")),
            (f"{say('Power', 'Stroom')} {on_or_off(game.power)}", game.power, self._toggle_power),
        ]
        draw_heading(canvas, layout.heading, heading, switches)
        waiting = f" ({len(game.unassigned)})" * bool(game.unassigned)
        undo = partial(self.press, "backspace") if session.ledger.history.can_undo else None
        buttons = [
            (say("Log", "Logboek") + waiting, self._open_log),
            (say("Undo", "Ongedaan"), undo),
            ("Menu", self.open_menu),
        ]
        button_row(canvas, layout.buttons, buttons)
        self._announcer.draw(canvas, layout.band, hints, lit)
        help_line(
            canvas,
            [
                (cap, meaning, (key and partial(self.key, key)) or None)
                for cap, meaning, key in keys_now(session)
            ],
        )

    def draw_souvenirs(self, canvas: Canvas, rect: Rect) -> None:
        coach = self.session.coach
        if len(self.session.ledger.game.players) == 1:
            draw_times(canvas, Rect(rect.topleft, (rect.w, 100)), coach.times)
            rect = Rect(rect.x, rect.y + 110, rect.w, rect.h - 110)
        draw_missed(canvas, rect, coach.missed, time.monotonic())

    def _pick_player(self, seat: int) -> None:
        entry = self._announcer.current_verdict(self.feed.now())
        if self.session.judging.claim:
            self.press(str(seat + 1))
        elif entry and entry.claim.seat is None:
            self.act("assign", entry=entry.index, seat=seat)
        else:
            self.edit_total(seat)

    def open_card_menu(self, track: Track) -> None:
        def act(name: str, **details: object) -> None:
            # Found anew, as the card may have moved or gone while the menu was open.
            at = self.view.to_fractions(self.view.point(track.shape.centre))
            if self.session.card_at(at) is track:
                self.act(name, at=list(at), **details)
            else:
                self.app.notify(say("That card has left the table.", "Die kaart ligt er niet meer."))

        x, y = self.view.point(track.shape.centre)
        self.app.popup = card_menu(
            self.app, self.session, track, (x + track.shape.size * self.view.zoom * 0.6, y), act
        )

    def _open_log(self) -> None:
        self.app.popup = Log(self.app, self.session, self.match.store, self.act)

    def _toggle_power(self) -> None:
        self.act("set-power", power=not self.session.ledger.game.power)

    def teach(self) -> None:
        if self.feed.camera:
            self._deck_before = _stamp(self.app.settings.deck)
            self.app.push(TeachScreen(self.app))


def _stamp(deck: str | None) -> tuple[str | None, float]:
    """Changes when a deck is taught, also over one of the same name."""
    try:
        return deck, deck_path(deck or BUILTIN).stat().st_mtime
    except OSError:
        return deck, 0.0

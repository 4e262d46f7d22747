"""A game of Hands Up! in the window."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect as Rect

from calibration.library import BUILTIN, deck_path
from referee.hands_up.session import HandsUpSession
from referee.match import Match
from referee.session import Event, Input
from referee.window import theme
from referee.window.canvas import Action, Canvas, Point
from referee.window.feeds import DemoFeed, Feed
from referee.window.game import GameScreen, Items, on_or_off
from referee.window.hands_up import bulletin, marks, wording
from referee.window.hands_up.card_menu import card_menu
from referee.window.hands_up.keys import all_keys, keys_now
from referee.window.hands_up.log import Log
from referee.window.hands_up.souvenirs import draw_missed, draw_times
from referee.window.hands_up.table import draw_table
from referee.window.layout import Layout, News, Standing, band, button_row, tag
from referee.window.popups import Menu
from referee.window.teach import TeachScreen
from referee.window.widgets import help_line
from referee.window.words import say
from rules.hands_up import Entry
from vision.tracks import Track

if TYPE_CHECKING:
    from referee.window.launcher import Launcher

_NEWS_STAYS = 8.0  # seconds, unless something remains to be done about it
_STILL_TYPING = 1.0  # seconds after a card's letter in which another letter is no command


class HandsUpScreen(GameScreen):
    def __init__(self, launcher: "Launcher", match: Match, feed: Feed, session: HandsUpSession) -> None:
        super().__init__(launcher, match, feed)
        self.session = session
        self._news_at = self._typed_at = -math.inf
        self._sounded: object = None
        self._clock: tuple[object, int, bool] = (None, 0, False)
        self._settings = self.app.settings
        self._unknown_since: float | None = None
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
        return all_keys()

    def menu_items(self) -> Items:
        session = self.session
        return [
            (say("Log of claims", "Logboek"), self._open_log),
            (say("Redo", "Opnieuw doen"), partial(self.press, "insert")),
            (f"{say('Power', 'Stroom')}: {on_or_off(session.ledger.game.power)}", self._toggle_power),
            *[(say("Teach my deck…", "Mijn kaarten aanleren…"), self._teach)] * bool(self.feed.camera),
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
        if event["event"] in ("verdict", "bonus", "redo"):
            self._news_at = event["t"]
        if event["event"] == "verdict" and self._sounded != (event["entry"], event["result"]):
            self._sounded = (event["entry"], event["result"])
            self.app.sound("unsure" if event["void"] else event["result"])
        if event["event"] == "undo":
            self._news_at, self._sounded = -math.inf, None
            self.app.notify(
                say("Undone. Ctrl+Y does it again.", "Ongedaan gemaakt. Ctrl+Y doet het opnieuw.")
            )

    def update(self) -> None:
        super().update()
        claim, t = self.session.judging.claim, self.feed.now()
        clock = (claim.opened, len(claim.named), not claim.seconds_left(t)) if claim else (None, 0, False)
        if claim and clock != self._clock:
            self.app.sound(
                "grab" if clock[0] != self._clock[0] else "tick" if clock[1] != self._clock[1] else "time"
            )
        self._clock = clock
        self._unknown_since = (self._unknown_since or t) if self.session.mostly_unknown else None

    def key(self, name: str) -> None:
        letter = len(name) == 1 and name.isalpha()
        if self.session.judging.claim and (letter or name == "escape"):
            self._typed_at = time.monotonic() if letter else self._typed_at
            self.press(name)
        elif letter and time.monotonic() - self._typed_at < _STILL_TYPING:
            return  # such as the bonus card's letter, typed after the verdict had come
        elif name in ("l", "t"):
            (self._open_log if name == "l" else self._teach)()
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
                self._open_card_menu(track)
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
        below = self.draw_frame(canvas, layout, heading, self._pick_player)
        if len(game.players) == 1:
            draw_times(canvas, Rect(layout.scores.x, below + 2, layout.scores.w, 100), session.coach.times)
        right, top = layout.heading.right, layout.heading.y + 4
        for name, state, action in (
            ("Hints", session.hints, partial(self.press, "tab")),
            (say("Power", "Stroom"), game.power, self._toggle_power),
        ):
            right = (
                tag(
                    canvas,
                    f"{name} {on_or_off(state)}",
                    (right, top),
                    theme.SKY if state else theme.RAISED,
                    action,
                ).x
                - 6
            )
        waiting = f" ({len(game.unassigned)})" * bool(game.unassigned)
        undo = partial(self.press, "backspace") if session.ledger.history.can_undo else None
        buttons = [
            (say("Log", "Logboek") + waiting, self._open_log),
            (say("Undo", "Ongedaan"), undo),
            ("Menu", self.open_menu),
        ]
        button_row(canvas, layout.buttons, buttons)
        self._draw_band(canvas, layout.band, hints, lit)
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

    def _draw_band(self, canvas: Canvas, rect: Rect, hints: list[tuple[Track, ...]], lit: range) -> None:
        session, t = self.session, self.feed.now()
        claim, ruling, answer = session.judging.claim, session.judging.ruling, session.coach.answer
        portraits = partial(bulletin.draw_portraits, canvas, rect, pick=self._open_card_menu)
        if claim:
            slots = max(len(claim.named), 3)
            band(canvas, rect, bulletin.claim_news(session, claim, t), min(slots, 4) * bulletin.PORTRAIT_STEP)
            portraits(claim.named, slots)
        elif answer and answer.t >= self._news_at and (answer.left == "no" or t - answer.t < _NEWS_STAYS):
            band(
                canvas,
                rect,
                bulletin.answer_news(session, answer),
                len(answer.shown) * bulletin.PORTRAIT_STEP,
            )
            portraits(answer.shown, len(answer.shown))
        elif entry := self._current_verdict(t):
            news, named = bulletin.verdict_news(session, entry, self.act), ruling.named if ruling else []
            band(canvas, rect, news, min(len(named), 4) * bulletin.PORTRAIT_STEP)
            if ruling:
                odd = wording.odd_one(entry, ruling.verdict)
                portraits(
                    named,
                    len(named),
                    odd=None if odd is None else (odd, news.mark),
                    pictures=ruling.portraits,
                )
        elif self._unknown_since is not None and t - self._unknown_since > 1 and self.feed.camera:
            detail = say(
                "Most cards are unknown. Teach this deck? It takes four photos.",
                "De meeste kaarten ken ik niet. Aanleren? Vier foto's zijn genoeg.",
            )
            teach = [(say("Teach it (T)", "Aanleren (T)"), self._teach)]
            band(canvas, rect, News(say("New cards?", "Nieuwe kaarten?"), detail, mark="?", buttons=teach))
        else:
            listed = session.hints and bool(session.centre.lying)
            band(canvas, rect, bulletin.waiting_news(session, isinstance(self.feed, DemoFeed)), 280 * listed)
            if listed:
                bulletin.draw_hint_list(
                    canvas, Rect(rect.right - 280, rect.y, 280, rect.h), session, hints, lit
                )

    def _current_verdict(self, t: float) -> Entry | None:
        game = self.session.ledger.game
        if not game.log:
            return None
        entry = game.log[-1]
        unsettled = entry.claim.result == "unsure" or entry in game.unassigned or game.all_locked_out
        stays = self.session.judging.go_back or (unsettled and entry.round == game.round)
        return entry if stays or t - self._news_at < _NEWS_STAYS else None

    def _pick_player(self, seat: int) -> None:
        entry = self._current_verdict(self.feed.now())
        if self.session.judging.claim:
            self.press(str(seat + 1))
        elif entry and entry.claim.seat is None:
            self.act("assign", entry=entry.index, seat=seat)
        else:
            self.edit_total(seat)

    def _open_card_menu(self, track: Track) -> None:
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

    def _teach(self) -> None:
        if self.feed.camera:
            self._deck_before = _stamp(self.app.settings.deck)
            self.app.push(TeachScreen(self.app))


def _stamp(deck: str | None) -> tuple[str | None, float]:
    """Changes when a deck is taught, also over one of the same name."""
    try:
        return deck, deck_path(deck or BUILTIN).stat().st_mtime
    except OSError:
        return deck, 0.0

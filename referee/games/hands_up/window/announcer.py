"""Chooses which news the band shows, and when a sound goes with it."""

import math
from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect as Rect

from referee.games.hands_up import wording
from referee.games.hands_up.window import bulletin
from referee.play.feeds import DemoFeed
from referee.play.session import Event
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.layout import News, band
from referee.words.catalogue import say
from rules.hands_up.game import Entry
from vision.tracking.tracks import Track

if TYPE_CHECKING:
    from referee.games.hands_up.window.screen import HandsUpScreen

_NEWS_STAYS = 8.0  # seconds, unless something remains to be done about it


class Announcer:
    def __init__(self, screen: "HandsUpScreen") -> None:
        self._screen, self._session = screen, screen.session
        self._news_at = -math.inf
        self._sounded: object = None  # a verdict comes again when its player is known, but sounds once
        self._clock: tuple[object, int, bool] = (None, 0, False)  # opened, cards named, time is up
        self._unknown_since: float | None = None

    def noticed(self, event: Event) -> None:
        if event["event"] in ("verdict", "bonus", "redo"):
            self._news_at = event["t"]
        if event["event"] == "verdict" and self._sounded != (event["entry"], event["result"]):
            self._sounded = (event["entry"], event["result"])
            self._screen.app.sound("unsure" if event["void"] else event["result"])
        if event["event"] == "undo":
            self._news_at, self._sounded = -math.inf, None
            self._screen.app.notify(
                say("Undone. Ctrl+Y does it again.", "Ongedaan gemaakt. Ctrl+Y doet het opnieuw.")
            )

    def update(self) -> None:
        claim, t = self._session.judging.claim, self._screen.feed.now()
        clock = (claim.opened, len(claim.named), not claim.seconds_left(t)) if claim else (None, 0, False)
        if claim and clock != self._clock:
            self._screen.app.sound(
                "grab" if clock[0] != self._clock[0] else "tick" if clock[1] != self._clock[1] else "time"
            )
        self._clock = clock
        self._unknown_since = (self._unknown_since or t) if self._session.mostly_unknown else None

    def draw(self, canvas: Canvas, rect: Rect, hints: list[tuple[Track, ...]], lit: range) -> None:
        session, t = self._session, self._screen.feed.now()
        claim, ruling, answer = session.judging.claim, session.judging.ruling, session.coach.answer
        portraits = partial(bulletin.draw_portraits, canvas, rect, pick=self._screen.open_card_menu)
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
        elif entry := self.current_verdict(t):
            news, named = (
                bulletin.verdict_news(session, entry, self._screen.act),
                ruling.named if ruling else [],
            )
            band(canvas, rect, news, min(len(named), 4) * bulletin.PORTRAIT_STEP)
            if ruling:
                odd = wording.odd_one(entry, ruling.verdict)
                portraits(
                    named,
                    len(named),
                    odd=None if odd is None else (odd, news.mark),
                    pictures=ruling.portraits,
                )
        elif self._unknown_since is not None and t - self._unknown_since > 1 and self._screen.feed.camera:
            detail = say(
                "Most cards are unknown. Teach this deck? It takes four photos.",
                "De meeste kaarten ken ik niet. Aanleren? Vier foto's zijn genoeg.",
            )
            teach = [(say("Teach it (T)", "Aanleren (T)"), self._screen.teach)]
            band(canvas, rect, News(say("New cards?", "Nieuwe kaarten?"), detail, mark="?", buttons=teach))
        else:
            listed = session.hints and bool(session.centre.lying)
            band(
                canvas,
                rect,
                bulletin.waiting_news(session, isinstance(self._screen.feed, DemoFeed)),
                280 * listed,
            )
            if listed:
                bulletin.draw_hint_list(
                    canvas, Rect(rect.right - 280, rect.y, 280, rect.h), session, hints, lit
                )

    def current_verdict(self, t: float) -> Entry | None:
        game = self._session.ledger.game
        if not game.log:
            return None
        entry = game.log[-1]
        unsettled = entry.claim.result == "unsure" or entry in game.unassigned or game.all_locked_out
        stays = self._session.judging.go_back or (unsettled and entry.round == game.round)
        return entry if stays or t - self._news_at < _NEWS_STAYS else None

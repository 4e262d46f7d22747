"""Chooses which news the band shows, and when the claim's clock makes a sound."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pygame import FRect as Rect

from referee.games.hands_up.centre.pieces import Piece, Place
from referee.games.hands_up.events import BonusSettled, Judged
from referee.games.hands_up.view import HandsUpView
from referee.games.hands_up.window import news
from referee.games.hands_up.window.looks import odd_one
from referee.games.hands_up.window.portraits import PORTRAIT_STEP, draw_hint_list, draw_portraits, enlarged
from referee.play.events import Event, Redone, Undone
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.layout import News, band
from rules.hands_up.game import Entry

_NEWS_STAYS = 8.0  # seconds, unless something remains to be done about it
_HINT_LIST = 280


@dataclass(frozen=True)
class Controls:
    act: Callable[..., None]
    open_card: Callable[[Piece], None]
    teach: Action | None


class Announcer:
    def __init__(self, controls: Controls, demo: bool) -> None:
        self._controls, self._demo = controls, demo
        self._news_at = -math.inf
        self._clock: tuple[float | None, int, bool] = (None, 0, False)  # opened, cards named, time is up
        self._unknown_since = math.inf

    def noticed(self, event: Event) -> None:
        if isinstance(event, Judged | BonusSettled | Redone):
            self._news_at = event.t
        elif isinstance(event, Undone):
            self._news_at = -math.inf

    def update(self, view: HandsUpView, t: float) -> str | None:
        """Gives the sound that is due."""
        claim, before = view.claim, self._clock
        self._unknown_since = min(self._unknown_since, t) if view.mostly_unknown else math.inf
        self._clock = (
            (claim.opened, len(claim.named), not claim.seconds_left(t)) if claim else (None, 0, False)
        )
        changed = zip(("grab", "tick", "time"), before, self._clock, strict=True)
        return next((sound for sound, old, new in changed if old != new), None) if claim else None

    def current_verdict(self, view: HandsUpView, t: float) -> Entry | None:
        game, entry = view.game, view.game.log.last
        if entry is None:
            return None
        unsettled = entry.claim.result == "unsure" or entry is game.unassigned.last or game.all_locked_out
        stays = entry.round == game.round and (unsettled or news.must_go_back(view, entry))
        return entry if stays or t - self._news_at < _NEWS_STAYS else None

    def draw(self, canvas: Canvas, rect: Rect, view: HandsUpView, t: float, lit: range) -> None:
        claim, answer, teach = view.claim, view.answer, self._controls.teach
        show = partial(self._draw_with_cards, canvas, rect)
        if claim:
            show(news.claim_news(view, claim, t), view.numbered(claim.named), max(len(claim.named), 3))
        elif answer and answer.t >= self._news_at and (answer.left == "no" or t - answer.t < _NEWS_STAYS):
            show(news.answer_news(view, answer), list(answer.shown))
        elif view.unclaimed:
            show(news.wrong_take_news(view, view.unclaimed), view.numbered(view.unclaimed.numbers))
        elif entry := self.current_verdict(view, t):
            self._draw_verdict(canvas, rect, view, entry)
        elif teach and t - self._unknown_since > 1:
            band(canvas, rect, news.unknown_deck_news(teach))
        elif view.hints is not None and view.at(Place.CENTRE):
            band(canvas, rect, news.waiting_news(view, self._demo), _HINT_LIST)
            draw_hint_list(canvas, Rect(rect.right - _HINT_LIST, rect.y, _HINT_LIST, rect.h), view, lit)
        else:
            band(canvas, rect, news.waiting_news(view, self._demo))

    def _draw_with_cards(
        self, canvas: Canvas, rect: Rect, told: News, pieces: list[Piece], slots: int = 0
    ) -> None:
        slots = slots or len(pieces)
        band(canvas, rect, told, min(slots, 4) * PORTRAIT_STEP)
        cards = [(enlarged(piece.sighting.close_up), piece) for piece in pieces]
        draw_portraits(canvas, rect, cards, slots, self._controls.open_card)

    def _draw_verdict(self, canvas: Canvas, rect: Rect, view: HandsUpView, entry: Entry) -> None:
        told, odd = news.verdict_news(view, entry, self._controls.act), odd_one(entry)
        pieces = map(view.pieces.get, entry.claim.numbers)
        cards = list(zip(view.portraits.get(entry.index, ()), pieces, strict=False))
        band(canvas, rect, told, min(len(cards), 4) * PORTRAIT_STEP)
        marked = None if odd is None else (odd, told.mark)
        draw_portraits(canvas, rect, cards, len(cards), self._controls.open_card, marked)

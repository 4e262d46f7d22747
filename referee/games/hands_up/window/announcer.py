"""Chooses which news the band shows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pygame import FRect as Rect

from referee.games.cards.centre.pieces import Piece
from referee.games.cards.claims.claim import OpenClaim
from referee.games.hands_up.events import BonusSettled, Judged
from referee.games.hands_up.first_minute import STEPS, Step
from referee.games.hands_up.view import HandsUpView
from referee.games.hands_up.window import news
from referee.games.hands_up.window.caller import Caller
from referee.games.hands_up.window.looks import look, odd_one
from referee.games.hands_up.window.marks import lit_hint
from referee.games.hands_up.window.portraits import (
    HINTS_WIDTH,
    Portrait,
    draw_hints,
    draw_portraits,
    portraits_width,
)
from referee.games.hands_up.window.reasons import Sign, signs_of
from referee.play.events import Event, Redone, Undone
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.layout import News, band
from referee.words.catalogue import say
from rules.hands_up.game import Entry

_NEWS_STAYS = 8.0  # seconds, unless something remains to be done about it
_UNKNOWN_FOR = 1.0  # seconds before teaching is offered; cards that have just landed may yet be read


@dataclass(frozen=True)
class Bulletin:
    """All that the band shows."""

    news: News
    portraits: Sequence[Portrait] = ()
    slots: int = 0  # for portraits, if more are to come
    hints: Sequence[Sequence[Piece]] = ()
    lit: int = 0
    hinted: Sequence[Piece] = ()  # to light on the table alone, as the band shows something else
    lights: bool = False  # whether the cards of the portraits are lit on the table

    @property
    def hint(self) -> Sequence[Piece]:
        """The cards to light on the table."""
        if self.lights:
            return [portrait.piece for portrait in self.portraits if portrait.piece]
        return self.hints[self.lit] if self.hints else self.hinted

    def draw(self, canvas: Canvas, rect: Rect, open_card: Callable[[Piece], None]) -> None:
        slots = max(self.slots, len(self.portraits))
        band(canvas, rect, self.news, HINTS_WIDTH if self.hints else portraits_width(slots))
        draw_portraits(canvas, rect, self.portraits, slots, open_card)
        if self.hints:
            draw_hints(
                canvas, Rect(rect.right - HINTS_WIDTH, rect.y, HINTS_WIDTH, rect.h), self.hints, self.lit
            )


class Announcer:
    def __init__(self, controls: news.Controls, caller: Caller) -> None:
        self._controls, self._caller = controls, caller
        self._news_at = -math.inf
        self._unknown_since = math.inf

    def noticed(self, event: Event) -> None:
        if isinstance(event, Judged | BonusSettled | Redone):
            self._news_at = event.t
        elif isinstance(event, Undone):
            self._news_at = -math.inf

    def update(self, view: HandsUpView, t: float) -> None:
        self._unknown_since = min(self._unknown_since, t) if view.mostly_unknown else math.inf

    def current_verdict(self, view: HandsUpView, t: float) -> Entry | None:
        game, entry = view.game, view.game.log.last
        if entry is None:
            return None
        unassigned = entry is game.unassigned.last
        if entry.round != game.round:
            return entry if unassigned and t - self._news_at < _NEWS_STAYS else None
        unsettled = entry.claim.result == "unsure" or unassigned or game.all_locked_out
        stays = unsettled or news.must_go_back(view, entry)
        return entry if stays or t - self._news_at < _NEWS_STAYS else None

    def bulletin(self, view: HandsUpView, t: float) -> Bulletin:
        claim, teach = view.claim, self._controls.teach
        claimed = claim or self.current_verdict(view, t)
        if teach and t - self._unknown_since >= (0 if claimed else _UNKNOWN_FOR):
            return Bulletin(news.unknown_deck_news(teach))
        if claim:
            return self._during_claim(view, claim, t)
        if view.waving is not None:
            return Bulletin(news.wave_news(view, view.waving, self._controls))
        if view.movable and view.claimant is not None:
            return Bulletin(news.move_news(view, view.movable, view.claimant, self._controls))
        if self._caller.calling(t):
            return Bulletin(news.call_news())
        return self._between_claims(view, t)

    def _during_claim(self, view: HandsUpView, claim: OpenClaim, t: float) -> Bulletin:
        if claim.question:
            asked = news.question_news(view, claim, claim.question, self._controls)
            return Bulletin(asked, _portraits(view.offered), lights=True)
        named, hints = _portraits(view.numbered(claim.named)), view.hints or ()
        lit = hints[lit_hint(len(hints), t)] if hints else ()
        return Bulletin(news.claim_news(view, claim, t), named, 3, hinted=lit)

    def _between_claims(self, view: HandsUpView, t: float) -> Bulletin:
        answer = view.answer
        if answer and answer.t >= self._news_at and (answer.left == "no" or t - answer.t < _NEWS_STAYS):
            return Bulletin(news.answer_news(view, answer), _portraits(answer.shown), lights=True)
        if view.unclaimed:
            cards = view.numbered(view.unclaimed.numbers)
            return Bulletin(news.wrong_take_news(view, view.unclaimed), _portraits(cards))
        if entry := self.current_verdict(view, t):
            return Bulletin(news.verdict_news(view, entry, self._controls), explained(view, entry))
        waiting = replace(news.waiting_news(view, self._controls), clock=self._caller.part_left(t))
        hints = view.hints or ()
        return Bulletin(waiting, hints=hints, lit=lit_hint(len(hints), t))


def lesson_bulletin(view: HandsUpView, step: Step) -> Bulletin:
    lying = {piece.card: piece for piece in view.open_cards}
    portraits = [
        replace(Portrait.of(lying[card]), signs=(Sign("count", str(card.count)),) if step.counted else ())
        for card in step.cards
        if card in lying
    ]
    on_phone = say("Claim these cards on the laptop") if step is STEPS[-1] else None
    lesson = News(say(step.headline), say(step.detail), mark="!", colour=theme.SKY, phone_detail=on_phone)
    return Bulletin(lesson, portraits, lights=True)


def explained(view: HandsUpView, entry: Entry) -> list[Portrait]:
    """The cards of a verdict with its reason. The one at fault comes last."""
    claim, odd = entry.claim, odd_one(entry)
    cards = zip(view.portraits.get(entry.index, ()), claim.numbers, claim.cards, strict=False)
    portraits = [
        Portrait(picture, view.pieces.get(number), signs_of(entry, card), look(entry)[0] if at == odd else "")
        for at, (picture, number, card) in enumerate(cards)
    ]
    return sorted(portraits, key=lambda portrait: (portrait.mark, [sign.value for sign in portrait.signs]))


def _portraits(pieces: Sequence[Piece]) -> list[Portrait]:
    return [Portrait.of(piece) for piece in pieces]

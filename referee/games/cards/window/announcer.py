"""Chooses which news the band shows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from referee.games.cards.centre.pieces import Piece, Place
from referee.games.cards.claims.claim import OpenClaim
from referee.games.cards.coach import Answer
from referee.games.cards.events import Judged
from referee.games.cards.view import CardView
from referee.games.cards.window import news
from referee.games.cards.window.bulletin import Bulletin
from referee.games.cards.window.looks import look, odd_one
from referee.games.cards.window.portraits import Portrait
from referee.games.cards.window.reasons import Sign
from referee.play.events import Event, Redone, Undone
from referee.window.toolkit.band import News
from referee.words.catalogue import say
from rules.cards.game import Entry
from rules.faces import Card

V = TypeVar("V", bound=CardView)

_NEWS_STAYS = 8.0  # seconds, unless something remains to be done about it
_UNKNOWN_FOR = 1.0  # seconds before teaching is offered; cards that have just landed may yet be read
_HINT_STAYS = 2.2  # seconds


def lit_hint(count: int, t: float) -> int:
    """The valid claims take turns."""
    return int(t / _HINT_STAYS) % max(count, 1)


class Announcer(Generic[V]):
    """A game says what to look for, and pictures its reasons, by overriding `_waiting` and `_signs`."""

    def __init__(self, controls: news.Controls) -> None:
        self._controls = controls
        self._news_at = -math.inf
        self._unknown_since = math.inf

    def noticed(self, event: Event) -> None:
        if isinstance(event, Judged | Redone):
            self._news_at = event.t
        elif isinstance(event, Undone):
            self._news_at = -math.inf

    def update(self, view: V, t: float) -> None:
        self._unknown_since = min(self._unknown_since, t) if view.mostly_unknown else math.inf

    def current_verdict(self, view: V, t: float) -> Entry | None:
        game, entry = view.game, view.game.log.last
        if entry is None:
            return None
        unassigned = entry is game.unassigned.last
        if entry.round != game.round:
            return entry if unassigned and t - self._news_at < _NEWS_STAYS else None
        unsettled = entry.claim.result == "unsure" or unassigned or self._stays(view)
        stays = unsettled or news.must_go_back(view, entry)
        return entry if stays or t - self._news_at < _NEWS_STAYS else None

    def bulletin(self, view: V, t: float) -> Bulletin:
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
        return self._between_claims(view, t)

    def explained(self, view: V, entry: Entry) -> list[Portrait]:
        """The cards of a verdict with its reason. The one at fault comes last."""
        claim, odd, portraits = entry.claim, odd_one(entry), []
        cards = zip(view.portraits.get(entry.index, ()), claim.numbers, claim.cards, strict=False)
        for at, (picture, number, card) in enumerate(cards):
            signs = self._signs(entry, card) if card and not (entry.void or claim.overruled) else ()
            portraits.append(
                Portrait(picture, view.pieces.get(number), signs, look(entry)[0] if at == odd else "")
            )
        return sorted(
            portraits, key=lambda portrait: (portrait.mark, [sign.value for sign in portrait.signs])
        )

    def _signs(self, entry: Entry, card: Card) -> tuple[Sign, ...]:
        """What it is about this card that decided the verdict."""
        return ()

    def _portraits(self, pieces: Sequence[Piece]) -> list[Portrait]:
        """Of cards that have no verdict."""
        return [Portrait.of(piece) for piece in pieces]

    def _waiting(self, view: V, t: float) -> News:
        if not view.at(Place.CENTRE):
            return News(
                say("Lay out the cards"), say("In the middle of the picture, face up and apart"), mark="plus"
            )
        hints = "" if view.hints is None else say("Valid claims: {number}", number=len(view.hints))
        return News(
            say("See one?"),
            say("Take its cards, point at them or click them"),
            hints,
            "?",
            phone_detail=say("Take its cards, or point at them"),
        )

    def _claiming(self, view: V, claim: OpenClaim, t: float) -> News:
        return news.claim_news(view, claim, t, self._controls)

    def _answering(self, view: V, answer: Answer) -> News:
        return news.answer_news(view, answer, self._controls)

    def _what_next(self, view: V, entry: Entry) -> str:
        return ""

    def _stays(self, view: V) -> bool:
        """Whether the last verdict still holds up play."""
        return False

    def _during_claim(self, view: V, claim: OpenClaim, t: float) -> Bulletin:
        if claim.question:
            asked = news.question_news(view, claim, claim.question, self._controls)
            return Bulletin(asked, self._portraits(view.offered), lights=True)
        named, hints = self._portraits(view.numbered(claim.named)), view.hints or ()
        lit = hints[lit_hint(len(hints), t)] if hints else ()
        return Bulletin(self._claiming(view, claim, t), named, view.game.rules.size, hinted=lit)

    def _between_claims(self, view: V, t: float) -> Bulletin:
        answer = view.answer
        if answer and answer.t >= self._news_at and (answer.left == "no" or t - answer.t < _NEWS_STAYS):
            return Bulletin(self._answering(view, answer), self._portraits(answer.shown), lights=True)
        if view.unclaimed:
            cards = view.numbered(view.unclaimed.numbers)
            return Bulletin(news.wrong_take_news(view, view.unclaimed), self._portraits(cards))
        if entry := self.current_verdict(view, t):
            told = news.verdict_news(view, entry, self._controls, self._what_next(view, entry))
            return Bulletin(told, self.explained(view, entry), stamped=entry)
        hints = view.hints or ()
        waiting = self._waiting(view, t)
        if view.hints is None and view.at(Place.CENTRE):
            waiting = replace(waiting, asides=self._controls.stuck(view))
        return Bulletin(waiting, hints=hints, lit=lit_hint(len(hints), t))

"""What the band says in SET: what to look for, when to lay cards, and when the deck is used up."""

from collections.abc import Sequence
from dataclasses import replace

from referee.games.cards.centre.pieces import Piece, Place
from referee.games.cards.coach import Answer
from referee.games.cards.view import CardView
from referee.games.cards.window.announcer import Announcer
from referee.games.cards.window.portraits import Portrait
from referee.games.cards.window.reasons import Sign
from referee.games.set.window.signs import signs_of
from referee.window.toolkit.band import News
from referee.words.catalogue import say
from rules.cards.game import Entry
from rules.faces import Card
from rules.set.rules import PACK


class SetAnnouncer(Announcer[CardView]):
    """It offers the end, and never tells unasked whether a set is left (S6, S7)."""

    def _signs(self, entry: Entry, card: Card) -> tuple[Sign, ...]:
        return signs_of(entry.claim.reason, card)

    def _portraits(self, pieces: Sequence[Piece]) -> list[Portrait]:
        return [replace(Portrait.of(p), signs=signs_of("ok", p.card) if p.card else ()) for p in pieces]

    def _waiting(self, view: CardView, t: float) -> News:
        news = super()._waiting(view, t)
        if _used_up(view):
            detail, end = (
                say("Search on, and end the game when no set is left"),
                (say("Who won?"), self._controls.end),
            )
            return News(say("The deck is used up"), detail, news.advice, "crown", buttons=[end])
        if not view.at(Place.CENTRE):
            return replace(news, headline=say("Lay out 12 cards"))
        if self._controls.demo:
            news = replace(
                news, detail=say("Click its cards. Beat the others!"), phone_detail=say("Beat the others!")
            )
        else:
            news = replace(news, detail=say("Press space, and then tap or take its cards"))
        rule = say("Shape, colour, count and shading: each all the same or all different")
        return replace(news, headline=say("See a set?"), advice=news.advice or rule, mark="shapes")

    def _answering(self, view: CardView, answer: Answer) -> News:
        """Cards may be missing from the box, so the end is offered whatever the count says."""
        news = super()._answering(view, answer)
        if answer.left != "no":
            return news
        detail = (
            say("The deck is used up") if _used_up(view) else say("Lay three more cards, if there are any")
        )
        return replace(news, detail=detail, buttons=[(say("Who won?"), self._controls.end)])


def _used_up(view: CardView) -> bool:
    return view.game.won.bit_count() + len(view.open_cards) >= PACK

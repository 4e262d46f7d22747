"""What the band says in Hands Up!: flips, the diamond, lock-outs, bonus cards and the lesson."""

from collections.abc import Sequence
from dataclasses import replace

from referee.games.cards.centre.pieces import Place
from referee.games.cards.claims.claim import OpenClaim
from referee.games.cards.coach import Answer
from referee.games.cards.window.announcer import Announcer
from referee.games.cards.window.bulletin import Bulletin
from referee.games.cards.window.news import Controls
from referee.games.cards.window.portraits import Portrait
from referee.games.cards.window.reasons import Die, Paint, Sign
from referee.games.hands_up.events import BonusSettled
from referee.games.hands_up.first_minute import STEPS, Step
from referee.games.hands_up.view import HandsUpView
from referee.games.hands_up.window.caller import Caller
from referee.play.events import Event
from referee.window.toolkit import theme
from referee.window.toolkit.band import News
from referee.window.toolkit.canvas import Action
from referee.words.cards import kind_name
from referee.words.catalogue import say
from rules.cards import game as any_game
from rules.hands_up.cards import Card
from rules.hands_up.game import Entry


class HandsUpAnnouncer(Announcer[HandsUpView]):
    def __init__(self, controls: Controls, caller: Caller) -> None:
        super().__init__(controls)
        self._caller = caller

    def noticed(self, event: Event) -> None:
        super().noticed(event)
        if isinstance(event, BonusSettled):
            self._news_at = event.t

    def _signs(self, entry: any_game.Entry, card: Card) -> tuple[Sign, ...]:
        assert isinstance(entry, Entry)
        return _signs_of(entry, card)

    def _waiting(self, view: HandsUpView, t: float) -> News:
        return replace(_waiting_news(view, self._controls), clock=self._caller.part_left(t))

    def _claiming(self, view: HandsUpView, claim: OpenClaim, t: float) -> News:
        news = super()._claiming(view, claim, t)
        if claim.claimant not in view.game.locked_out:
            return news
        return replace(
            news, advice=say("Locked out this round: Esc cancels"), phone_advice=say("Locked out this round")
        )

    def _answering(self, view: HandsUpView, answer: Answer) -> News:
        news = super()._answering(view, answer)
        return replace(news, detail=say("Flip the next cards")) if answer.left == "no" else news

    def _what_next(self, view: HandsUpView, entry: any_game.Entry) -> str:
        assert isinstance(entry, Entry)
        lock_out = "" if entry is view.game.unassigned.last else _lock_out(view, entry)
        return "  ".join(filter(None, [lock_out, _about_bonus(entry)]))

    def _stays(self, view: HandsUpView) -> bool:
        return view.game.all_locked_out

    def _between_claims(self, view: HandsUpView, t: float) -> Bulletin:
        if self._caller.calling(t):
            return Bulletin(News("Hands up!", say("Flip the next cards"), mark="wave", colour=theme.GOLD))
        return super()._between_claims(view, t)


def lesson_bulletin(view: HandsUpView, step: Step, asides: Sequence[tuple[str, Action]]) -> Bulletin:
    lying = {piece.card: piece for piece in view.open_cards}
    portraits = [
        replace(Portrait.of(lying[card]), signs=(Die(str(card.count)),) if step.counted else ())
        for card in step.cards
        if card in lying
    ]
    on_phone = say("Click the cards on the laptop") if step is STEPS[-1] else None
    lesson = News(say(step.headline), say(step.detail), mark="!", colour=theme.SKY, phone_detail=on_phone)
    return Bulletin(replace(lesson, asides=asides), portraits, lights=True)


def _signs_of(entry: Entry, card: Card) -> tuple[Sign, ...]:
    verdict = entry.verdict
    count = (Die(str(card.count)),) if card.count and verdict.type == "theft" else ()
    colour = (Paint(card.colour),) if card.colour and verdict.colours_count else ()
    kind = (Sign(card.kind),)
    return {
        "ok": count + colour or kind,
        "counts": count,
        "colours": colour,
        "kinds": kind,
        "power-off": (Sign("no-power"),) if card.kind == "camera" else kind,
    }.get(verdict.reason, ())


def _waiting_news(view: HandsUpView, controls: Controls) -> News:
    if view.last_round:
        detail = say("Search on, and end the game when nothing is left")
        return News(
            say("That was the last flip"), detail, mark="crown", buttons=[(say("Who won?"), controls.end)]
        )
    if not view.at(Place.CENTRE):
        detail = say("In the middle of the picture, face up and apart")
        return News(say("Flip the cards"), detail)
    if controls.demo:
        detail, on_phone = say("Click its cards. Beat the others!"), say("Beat the others!")
    elif view.diamond_unseen:
        detail, on_phone = (
            say("Press space, and point at its cards"),
            say('Tap "Claim!", and point at its cards'),
        )
    else:
        detail, on_phone = say("Grab the diamond!"), None
    return News(say("See a theft?"), detail, _what_to_look_for(view), phone_detail=on_phone)


def _lock_out(view: HandsUpView, entry: Entry) -> str:
    if view.game.all_locked_out:
        return say("Everyone is locked out: flip.")
    fined = entry.claim.result == "false-alarm" and not entry.void and entry.round == view.game.round
    return say("Locked out until the next flip.") if fined else ""


def _about_bonus(entry: Entry) -> str:
    claim = entry.claim
    if claim.bonus is None or claim.type != "theft" or entry.points <= 0:
        return ""
    if entry.with_bonus:
        return say("Bonus card: {bonus}.", bonus=kind_name(claim.bonus.kind))
    return say("No bonus card taken.")


def _what_to_look_for(view: HandsUpView) -> str:
    if view.hints is not None:
        return say("Valid claims: {number}", number=len(view.hints))
    if view.game.power:
        rule = say("counts and colours each all the same or all different")
    else:
        rule = say("counts all the same or all different")
    theft = say("Thief + fingerprint + diamond")
    return f"{theft}: {rule}"

"""What the band under the table says: the clock, a verdict, an answer, or what to do next."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from referee.games.cards.centre.pieces import Piece
from referee.games.cards.claims.claim import OpenClaim, Question
from referee.games.cards.coach import Answer
from referee.games.cards.doubts import cause_and_cure
from referee.games.cards.events import asking, few_frames
from referee.games.cards.view import CardView
from referee.games.cards.window.looks import look, short_name
from referee.games.cards.wording import as_sentence, points
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action
from referee.window.toolkit.layout import News
from referee.words.catalogue import say
from referee.words.troubles import remedy
from rules.cards.events import Claim
from rules.cards.game import Entry


@dataclass(frozen=True)
class Controls:
    """What the band's buttons can do."""

    act: Callable[..., None]
    press: Callable[[str], None]
    end: Action
    teach: Action | None
    demo: bool


def claim_news(view: CardView, claim: OpenClaim, t: float) -> News:
    left, seat = claim.seconds_left(t), claim.claimant
    who = "" if seat is None else f"{short_name(view.players[seat])}: "
    how = say("Point at them, click them or type their letters")
    if not left:
        advice, on_phone = say("Time is up. Too late? F calls a false alarm"), say("Time is up")
    elif seat is None:
        advice, on_phone = _who_claimed(view), _who_taps(view)
    else:
        advice = on_phone = ""
    title = who + say("Which cards?")
    news = News(title, how, advice, str(math.ceil(left)), clock=left / claim.clock)
    return replace(news, phone_detail=say("Point at them"), phone_advice=on_phone)


def question_news(view: CardView, claim: OpenClaim, question: Question, controls: Controls) -> News:
    seat, offered = claim.claimant, bool(question.offered)
    who = "" if seat is None else f"{short_name(view.players[seat])}: "
    buttons = [(label, partial(controls.press, key)) for key, label in _answers(view, question).items()]
    advice, on_phone = (_who_claimed(view), _who_taps(view)) if seat is None else ("", "")
    detail = few_frames() if question.few_frames else say("Or point at the cards, or click them")
    news = News(who + asking(offered, question.helpful), detail, advice, "?", theme.UNSURE, buttons=buttons)
    return replace(
        news,
        phone_detail=None if question.few_frames else say("Or point at the cards"),
        phone_advice=on_phone,
    )


def _answers(view: CardView, question: Question) -> dict[str, str]:
    """By key. Each label says what it will do."""
    if question.offered:
        answers = {"return": say("Judge these (Enter)"), "f": say("False alarm (F)")}
    elif view.without_offer == "unsure":
        answers = {"return": say("Leave it open (Enter)"), "f": say("False alarm (F)")}
    else:
        answers = {"return": say("False alarm (Enter)")}
    others = {"tab": say("Other cards (Tab)")} if len(question.offers) > 1 else {}
    return answers | others | {"escape": say("No claim (Esc)")}


def verdict_news(view: CardView, entry: Entry, controls: Controls, what_next: str) -> News:
    """`what_next` is what the game itself has to add."""
    act = controls.act
    claim, title, (mark, colour) = entry.claim, view.wording.title(entry), look(entry)
    who = "" if claim.seat is None else view.game.players[claim.seat]
    detail = view.wording.reason(entry)
    buttons = []
    if claim.result == "unsure" and not entry.void:
        buttons = [
            (say("It is valid"), partial(act, "overrule", entry=entry.index, valid=True)),
            (say("False alarm"), partial(act, "overrule", entry=entry.index, valid=False)),
        ]
    headline = "  ".join(filter(None, [title, short_name(who), points(entry)]))
    advice = _after_verdict(view, entry, _who_claimed(view), what_next)
    on_phone = (
        say("You decide; nobody is fined")
        if buttons
        else _after_verdict(view, entry, _who_taps(view), what_next)
    )
    return News(headline, detail, advice, mark, colour, buttons=buttons, phone_advice=on_phone)


def move_news(view: CardView, entry: Entry, seat: int, controls: Controls) -> News:
    name, title = short_name(view.players[seat]), view.wording.title(entry)
    detail = say('Or did {name} mean the last verdict, "{title}"?', name=name, title=title)
    buttons = [
        (say("Move it (Enter)"), partial(controls.press, "return")),
        (say("Never mind (Esc)"), partial(controls.press, "escape")),
    ]
    return News(say("{name} claims next", name=name), detail, "", str(seat + 1), buttons=buttons)


def wrong_take_news(view: CardView, found: Claim) -> News:
    why = view.wording.grounds(view.game.rules.judge(found.cards, [card for _, card in found.table]))
    advice = say("Was it a claim? Then press that player's number.")
    news = News(say("Put these back"), as_sentence(why), advice, "return", theme.SKY)
    return replace(news, phone_advice=say("Was it a claim? Then tap that player's name."))


def unknown_deck_news(teach: Action) -> News:
    detail = say("Most cards are unknown. Teach this deck?")
    return News(say("New cards?"), detail, mark="?", buttons=[(say("Teach it (T)"), teach)])


def must_go_back(view: CardView, entry: Entry) -> bool:
    return any(piece.number in entry.claim.numbers for piece in view.go_back)


def _after_verdict(view: CardView, entry: Entry, who: str, what_next: str) -> str:
    claim = entry.claim
    if claim.result == "unsure" and not entry.void:
        return _cure(view, [*view.numbered(claim.numbers), *view.open_cards]) or say(
            "You decide; nobody is fined"
        )
    advice = [
        say("Put the cards back on the arrows.") if must_go_back(view, entry) else "",
        who if entry is view.game.unassigned.last else "",
        what_next,
        say("With a hint.") if claim.assisted else "",
    ]
    return "  ".join(filter(None, advice))


def _cure(view: CardView, pieces: Iterable[Piece]) -> str:
    if view.table.trouble:
        return remedy(view.table.trouble)
    unsure = next((piece.reading for piece in pieces if piece.card is None), None)
    return cause_and_cure(unsure.doubt) if unsure and unsure.doubt else ""


def _who_claimed(view: CardView) -> str:
    seats = f"1\N{EN DASH}{len(view.game.players)}"
    return say("Who? Press {seats}.", seats=seats) if len(view.game.players) > 1 else ""


def _who_taps(view: CardView) -> str:
    return say("Who? Tap your name.") if len(view.game.players) > 1 else ""


def answer_news(view: CardView, answer: Answer) -> News:
    if answer.left == "no":
        return News(view.wording.nothing_left(), mark="cross", colour=theme.SKY)
    if answer.left == "unsure":
        detail = say("I cannot read every card")
        return News(say("Unsure"), detail, _cure(view, view.open_cards), "?", theme.UNSURE, phone_advice="")
    details = [
        say("Press Q to see one of its cards"),
        say("This card is part of it. Q shows the rest"),
        say("Here it is"),
    ]
    return News(
        say("Yes, keep looking!"),
        details[min(len(answer.shown), 2)],
        mark="!",
        colour=theme.SKY,
        phone_detail=say("Ask again to see more") if len(answer.shown) < 2 else None,
    )


def wave_news(view: CardView, seat: int, controls: Controls) -> News:
    buttons = [(say("Skip (Space)"), partial(controls.press, "space"))]
    detail, title = (
        say("Over the middle of the table, with one arm"),
        wave_call(short_name(view.players[seat])),
    )
    return News(title, detail, "", "wave", theme.SEATS[seat], min(view.wave_progress, 1), buttons)


def wave_call(name: str) -> str:
    return say("{name}, wave!", name=name)

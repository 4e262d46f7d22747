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
from referee.games.cards.window.looks import look
from referee.games.cards.wording import as_sentence, points
from referee.window.toolkit import theme
from referee.window.toolkit.band import News
from referee.window.toolkit.canvas import Action
from referee.window.toolkit.names import short_names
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
    second_thoughts: Callable[[], list[tuple[str, Action]]]

    def stuck(self, view: CardView, label: str = "") -> list[tuple[str, Action]]:
        """The one way to help that the window offers. Each press gives more away."""
        return [(label or say("Stuck? (Q)"), partial(self.press, view.wording.ask.names[0]))]


def claim_news(view: CardView, claim: OpenClaim, t: float, controls: Controls) -> News:
    left, seat = claim.seconds_left(t), claim.claimant
    who = "" if seat is None else f"{_name(view, seat)}: "
    how = say("Point at them, click them or type their letters")
    if not left:
        advice, on_phone = say("Time is up. Too late? F calls a false alarm"), say("Time is up")
    else:
        advice, on_phone = "", _who_taps(view) if seat is None else ""
    title = who + say("Which cards?")
    news = News(title, how, advice, str(math.ceil(left)), clock=left / claim.clock)
    cancel = [(say("Never mind (Esc)"), partial(controls.press, "escape"))]
    return replace(news, phone_detail=say("Point at them"), phone_advice=on_phone, asides=cancel)


def question_news(view: CardView, claim: OpenClaim, question: Question, controls: Controls) -> News:
    seat, offered = claim.claimant, bool(question.offered)
    who = "" if seat is None else f"{_name(view, seat)}: "
    buttons = [(label, partial(controls.press, key)) for key, label in _answers(view, question).items()]
    on_phone = _who_taps(view) if seat is None else ""
    detail = few_frames() if question.few_frames else say("Or point at the cards, or click them")
    news = News(who + asking(offered, question.helpful), detail, "", "?", theme.UNSURE, buttons=buttons)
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
    who = "" if claim.seat is None else _name(view, claim.seat)
    detail = view.wording.reason(entry)
    buttons = []
    if claim.result == "unsure" and not entry.void:
        buttons = [
            (say("It is valid"), partial(act, "overrule", entry=entry.index, valid=True)),
            (say("False alarm"), partial(act, "overrule", entry=entry.index, valid=False)),
        ]
    headline = "  ".join(filter(None, [title, who, points(entry)]))
    advice = _after_verdict(view, entry, "", what_next)
    on_phone = (
        say("You decide; nobody is fined")
        if buttons
        else _after_verdict(view, entry, _who_taps(view), what_next)
    )
    asides = [] if buttons else controls.second_thoughts()
    return News(headline, detail, advice, mark, colour, buttons=buttons, phone_advice=on_phone, asides=asides)


def asking_who(view: CardView, entry: Entry, told: News) -> News:
    """For the window, whose tiles of scores are the answers. Other advice waits for the answer."""
    headline = "  ".join([view.wording.title(entry), say("Who was that?")])
    return replace(told, headline=headline, advice=say("Press your number, or click your name."))


def move_news(view: CardView, entry: Entry, seat: int, controls: Controls) -> News:
    name, title = _name(view, seat), view.wording.title(entry)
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


def other_game_news(title: str, play: Action) -> News:
    detail = say("These are the cards of {game}.", game=title)
    buttons = [(say("Play {game} (Enter)", game=title), play)]
    return News(say("Another game?"), detail, mark="?", buttons=buttons)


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


def _name(view: CardView, seat: int) -> str:
    return short_names(view.players)[seat]


def _who_taps(view: CardView) -> str:
    return say("Who? Tap your name.") if len(view.game.players) > 1 else ""


def answer_news(view: CardView, answer: Answer, controls: Controls) -> News:
    if answer.left == "no":
        return News(view.wording.nothing_left(), mark="cross", colour=theme.SKY)
    if answer.left == "unsure":
        detail = say("I cannot read every card")
        return News(say("Unsure"), detail, _cure(view, view.open_cards), "?", theme.UNSURE, phone_advice="")
    details = [
        ("", say("Show a card (Q)")),
        (say("This card is part of it"), say("Show the rest (Q)")),
        (say("Here it is"), ""),
    ]
    detail, more = details[min(len(answer.shown), 2)]
    return News(
        say("There is one to find!"),
        detail,
        mark="!",
        colour=theme.SKY,
        phone_detail=say("Ask again to see more") if more else None,
        asides=controls.stuck(view, more) if more else (),
    )


def wave_news(view: CardView, seat: int, controls: Controls) -> News:
    skips = [
        (say("Skip (Space)"), partial(controls.press, "space")),
        (say("Skip everyone (Esc)"), partial(controls.press, "escape")),
    ]
    detail, title = (
        say("Over the middle of the table, with one arm"),
        wave_call(_name(view, seat)),
    )
    return News(title, detail, "", "wave", theme.SEATS[seat], min(view.wave_progress, 1), skips)


def wave_call(name: str) -> str:
    return say("{name}, wave!", name=name)

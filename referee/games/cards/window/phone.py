"""What a phone can do in a game of cards, beside the buttons of the band."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from referee.games.cards import keys
from referee.games.cards.view import CardView
from referee.games.cards.window.log import answers, asked, assign, changes
from referee.games.cards.wording import points
from referee.play.keys import Key
from referee.window.toolkit.layout import Item, Submenu
from referee.words.catalogue import later, say
from rules.cards.game import Entry

_LOGGED = 5  # verdicts
_CLAIM_KEYS = {
    keys.STOP: later("That is all"),
    keys.FALSE_ALARM: later("False alarm"),
    keys.CANCEL: later("Never mind"),
}


def claim_buttons(view: CardView, press: Callable[[str], None]) -> list[Item]:
    labels = _CLAIM_KEYS if view.claim else {keys.CLAIM: later("Claim!")}
    return pressing(view, {key: say(label) for key, label in labels.items()}, press)


def log(view: CardView, act: Callable[..., None]) -> list[Item]:
    latest = questions(view, act) + verdicts(view, list(islice(reversed(view.game.log), _LOGGED)), act)
    return [Submenu(say("Log of claims"), latest)] if latest else []


def verdicts(view: CardView, entries: Sequence[Entry], act: Callable[..., None]) -> list[Submenu]:
    """For each, a menu that gives it a player or changes it."""
    return [_verdict(view, entry, act) for entry in entries]


def questions(view: CardView, act: Callable[..., None]) -> list[Submenu]:
    """Those that nobody answered in time."""
    latest = view.unanswered[-_LOGGED:]
    return [
        Submenu(asked(view, one), answers(one, act), one.portraits, ("question", one.number))
        for one in latest
    ]


def moves(view: CardView, entry: Entry, act: Callable[..., None]) -> dict[int, Submenu]:
    """A tap on another name only asks, because it would take points from one player to another."""
    return {
        seat: Submenu(
            say("Was the last claim {name}'s?", name=name),
            [(say("Yes, move it to {name}", name=name), partial(assign, act, entry.index, seat))],
            about=_as_it_stands(entry),
        )
        for seat, name in enumerate(view.players)
        if seat != entry.claim.seat
    }


def _verdict(view: CardView, entry: Entry, act: Callable[..., None]) -> Submenu:
    owner = entry.claim.seat
    who = say("Who was that?") if owner is None else view.players[owner]
    players = [
        (say("It was {name}", name=name), partial(assign, act, entry.index, seat))
        for seat, name in enumerate(view.players)
        if seat != owner
    ]
    return Submenu(
        "  ".join(filter(None, [view.wording.title(entry), points(entry), who])),
        [*players, *changes(view, entry, act)],
        view.portraits.get(entry.index, ()),
        _as_it_stands(entry),
    )


def _as_it_stands(entry: Entry) -> tuple[object, ...]:
    claim = entry.claim
    return entry.index, claim.t, claim.seat, claim.result


def pressing(view: CardView, labels: dict[Key, str], press: Callable[[str], None]) -> list[Item]:
    return [(label, partial(press, key.names[0])) for key, label in labels.items() if key in view.keys]

"""What a phone can do in a game of Hands Up!, beside the buttons of the band."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from referee.games.hands_up import keys, wording
from referee.games.hands_up.view import HandsUpView
from referee.games.hands_up.window.log import answers, asked, assign, changes
from referee.play.keys import Key
from referee.window.toolkit.layout import Item, Submenu
from referee.words.catalogue import later, say
from rules.hands_up.game import Entry

_LOGGED = 5  # verdicts
_CLAIM_KEYS = {
    keys.STOP: later("That is all"),
    keys.FALSE_ALARM: later("False alarm"),
    keys.CANCEL: later("Never mind"),
}
_OTHER_KEYS = {keys.ASK: later("Anything left?"), keys.NEXT_ROUND: later("Next round")}


def claim_buttons(view: HandsUpView, press: Callable[[str], None]) -> list[Item]:
    return _pressing(view, _CLAIM_KEYS if view.claim else {keys.GRAB: later("Claim!")}, press)


def more(view: HandsUpView, press: Callable[[str], None], act: Callable[..., None]) -> list[Item]:
    latest = questions(view, act) + verdicts(view, list(islice(reversed(view.game.log), _LOGGED)), act)
    log = [Submenu(say("Log of claims"), latest)] if latest else []
    return [*_pressing(view, _OTHER_KEYS, press), *log]


def verdicts(view: HandsUpView, entries: Sequence[Entry], act: Callable[..., None]) -> list[Submenu]:
    """For each, a menu that gives it a player or changes it."""
    return [_verdict(view, entry, act) for entry in entries]


def questions(view: HandsUpView, act: Callable[..., None]) -> list[Submenu]:
    """Those that nobody answered in time."""
    latest = view.unanswered[-_LOGGED:]
    return [
        Submenu(asked(view, one), answers(one, act), one.portraits, ("question", one.number))
        for one in latest
    ]


def moves(view: HandsUpView, entry: Entry, act: Callable[..., None]) -> dict[int, Submenu]:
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


def _verdict(view: HandsUpView, entry: Entry, act: Callable[..., None]) -> Submenu:
    owner = entry.claim.seat
    who = say("Who was that?") if owner is None else view.players[owner]
    players = [
        (say("It was {name}", name=name), partial(assign, act, entry.index, seat))
        for seat, name in enumerate(view.players)
        if seat != owner
    ]
    return Submenu(
        "  ".join(filter(None, [wording.title(entry), wording.points(entry), who])),
        [*players, *changes(entry, act)],
        view.portraits.get(entry.index, ()),
        _as_it_stands(entry),
    )


def _as_it_stands(entry: Entry) -> tuple[object, ...]:
    claim = entry.claim
    return entry.index, claim.t, claim.seat, claim.result


def _pressing(view: HandsUpView, labels: dict[Key, str], press: Callable[[str], None]) -> list[Item]:
    return [(say(label), partial(press, key.names[0])) for key, label in labels.items() if key in view.keys]

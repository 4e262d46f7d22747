"""The minute with which the demo opens, for someone who has never played. The power is off."""

from dataclasses import dataclass

from referee.words.catalogue import later
from rules.hands_up.cards import Card


def _cards(*names: str) -> tuple[Card, ...]:
    return tuple(map(Card.parse, names))


_THEFT = _cards("thief:red:1", "fingerprint:blue:2", "diamond:yellow:3")
_FOR_THE_USER = _cards("thief:blue:2", "fingerprint:yellow:2", "diamond:red:2")
_WRONG = (*_FOR_THE_USER[:2], Card.parse("diamond:blue:1"))


@dataclass(frozen=True)
class Step:
    """The texts are English, and are translated where they are drawn."""

    headline: str
    detail: str
    seconds: float
    cards: tuple[Card, ...] = ()  # to show
    counted: bool = False  # with their counts
    claimed: bool = False  # by another player, when its seconds are over
    flip: tuple[Card, ...] = ()


_FIRST = (*_THEFT, _FOR_THE_USER[0])
_SECOND = (*_FOR_THE_USER[1:], _WRONG[2], Card.parse("thief:yellow:3"))
STEPS = (
    Step(later("Hands up!"), later("At that call, everyone flips a card to the middle"), 5, flip=_FIRST),
    Step(later("Look for a theft"), later("A thief, a fingerprint and a diamond"), 6, _THEFT, flip=_SECOND),
    Step(later("Count them"), later("The counts must be all the same or all different"), 6, _THEFT, True),
    Step(later("Be the first"), later("Grab the diamond, and point at the cards"), 5, _THEFT, True, True),
    Step(later("But look well"), later("Two the same and one different is wrong"), 6, _WRONG, True, True),
    Step(later("Your turn"), later("Find another theft, and click its three cards"), 30),
)

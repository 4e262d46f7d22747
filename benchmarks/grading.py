"""Counts how a picture was read, against its truth."""

from collections import Counter
from collections.abc import Iterable, Iterator

from models.arrays import Points
from rules.hands_up.cards import Card
from vision.cards.reading import SeenCard

FOREIGN, UNJUDGED = "other", "ignore"
Truth = tuple[Card | str, Points]  # a card, FOREIGN or UNJUDGED, and a pixel on it


def outcomes(
    truths: Iterable[Truth], seen: list[SeenCard]
) -> Iterator[tuple[str, Card | str | None, SeenCard | None]]:
    """For each card: right (and sure), unsure, wrong or missed. For any other report: phantom or stray."""
    left = list(seen)
    for truth, point in sorted(truths, key=lambda truth: truth[0] == UNJUDGED):
        found = min(
            (c for c in left if c.shape.reach(point) <= 1), key=lambda c: c.shape.reach(point), default=None
        )
        if found:
            left.remove(found)
        if truth == UNJUDGED:
            continue
        if found is None:
            yield "missed", truth, None
        elif truth == FOREIGN:
            yield "wrong" if found.card and found.card.playing else "right", truth, found
        else:
            yield "unsure" if not found.sure else "right" if found.card == truth else "wrong", truth, found
    for extra in left:
        if extra.card is None or extra.card.playing:
            yield "phantom" if extra.sure else "stray", None, extra


def tally(truths: Iterable[Truth], seen: list[SeenCard]) -> Counter[str]:
    return Counter(outcome for outcome, _, _ in outcomes(truths, seen))


def cards_in(total: Counter[str]) -> int:
    return total["right"] + total["unsure"] + total["wrong"] + total["missed"]


HEADER = "| Set | Right and sure | Unsure | Missed | Errors | Strays |\n|---|---|---|---|---|---|"


def row(name: str, total: Counter[str]) -> str:
    cards = cards_in(total)
    right = f"{total['right']} of {cards} ({total['right'] / cards:.1%})"
    cells = (name, right, total["unsure"], total["missed"], total["wrong"] + total["phantom"], total["stray"])
    return "| " + " | ".join(map(str, cells)) + " |"

"""What really happened in a game, as plain values that can be written as JSON. Times are in seconds."""

from typing import TypedDict

TrueVerdict = TypedDict(
    "TrueVerdict",
    {
        "from": float,  # the hand closes on the diamond
        "named": float,  # the finger leaves the last card of the claim, or that card leaves its place
        "to": float,  # the cards are where they belong, and the diamond is back
        "space": float,  # when these two keys are pressed, by people who press them
        "digit": float,
        "seat": int,  # from 0
        "player": str,
        "result": str,
        "reason": str,
        "cards": list[str],  # sorted, and without the bonus card
        "bonus": str | None,
        "pointed": bool,  # or else the cards were named by taking them
        "round": int,  # from 1
        "habits": list[str],  # those that showed in this claim
    },
)

# The diamond was grabbed and put back, with nothing named and no key.
EmptyGrab = TypedDict("EmptyGrab", {"from": float, "to": float, "seat": int})

# The first and the last card of a flip come down.
TrueFlip = TypedDict("TrueFlip", {"from": float, "to": float})


class TrueTable(TypedDict):
    """The centre at a quiet moment."""

    t: float
    cards: list[str]  # sorted


class Truth(TypedDict):
    players: list[str]
    power: str  # "on" or "off"
    habits: list[str]
    rate: float  # frames a second
    seconds: float
    verdicts: list[TrueVerdict]
    empty_grabs: list[EmptyGrab]
    flips: list[TrueFlip]
    tables: list[TrueTable]
    scores: dict[str, int]

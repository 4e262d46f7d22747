"""What the printed rule sheet holds."""

from dataclasses import dataclass

from rules.hands_up.cards import Card

# A theft in any mode, a theft only while colours are ignored, a false alarm, a catch.
EXAMPLES = [
    [Card.parse(text) for text in example.split()]
    for example in (
        "thief:red:1 fingerprint:yellow:2 diamond:blue:3",
        "thief:blue:2 fingerprint:blue:2 diamond:red:2",
        "thief:yellow:1 fingerprint:yellow:1 diamond:yellow:3",
        "camera:red thief:red:3",
    )
]


@dataclass(frozen=True)
class RuleSheet:
    title: str
    lead: str
    captions: tuple[str, ...]  # one for each of EXAMPLES
    sections: tuple[tuple[str, str], ...]
    footer: str  # under each sheet of cards

"""The faces of a Hands Up! deck (H2). Which colours exist, and how often, is the deck's business."""

import unicodedata
from dataclasses import dataclass

from rules.errors import InputError
from rules.text import showable

THEFT_KINDS = ("thief", "fingerprint", "diamond")
SPECIAL_KINDS = ("camera", "lights-out")
PLAYING_KINDS = (*THEFT_KINDS, *SPECIAL_KINDS)
KINDS = (*PLAYING_KINDS, "back", "power-on", "power-off")
COLOURED_KINDS = (*THEFT_KINDS, "camera")
COUNTS = (1, 2, 3)
MAX_COLOUR = 40


def tidy_colour(text: str) -> str:
    """The one spelling of a colour name, so that "Light  Blue" equals "light blue"."""
    return unicodedata.normalize("NFC", " ".join(text.lower().split()))


def tidy_kind(text: str) -> str:
    """The one spelling of a kind, so that "Lights Out" equals "lights-out"."""
    return "-".join(text.lower().replace("_", " ").replace("-", " ").split())


@dataclass(frozen=True)
class Card:
    """One face. Twins are equal values, so cards on a table are told apart by position."""

    kind: str
    colour: str | None = None
    count: int | None = None

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f"unknown kind {self.kind!r:.60}; the kinds are {', '.join(KINDS)}")
        if self.kind in COLOURED_KINDS:
            object.__setattr__(self, "colour", self._checked_colour())
        elif self.colour is not None:
            raise InputError(f"a {self.kind} card has no colour")
        if self.kind in THEFT_KINDS:
            if type(self.count) is not int or self.count not in COUNTS:
                raise InputError(f"a {self.kind} card needs a count of 1, 2 or 3")
        elif self.count is not None:
            raise InputError(f"a {self.kind} card has no count")

    def _checked_colour(self) -> str:
        colour = tidy_colour(self.colour) if isinstance(self.colour, str) else ""
        if not colour:
            raise InputError(f"a {self.kind} card needs a colour")
        if len(colour) > MAX_COLOUR or ":" in colour or not showable(colour):
            raise InputError(f"a colour is at most {MAX_COLOUR} printable characters, without ':'")
        return colour

    @staticmethod
    def parse(text: object) -> "Card":
        """Read `thief:red:2`, `camera:red` or `lights-out`, in any letter case."""
        try:
            if not isinstance(text, str) or text.count(":") > 2:
                raise InputError("write it like thief:red:2, camera:red or lights-out")
            kind, colour, count = (part.strip() for part in [*text.split(":"), "", ""][:3])
            number = {"": None, "1": 1, "2": 2, "3": 3}.get(count, 0)
            return Card(tidy_kind(kind), colour or None, number)
        except InputError as error:
            raise InputError(f"{text!r:.80} is not a card: {error}") from None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.kind, self.colour, self.count) if part is not None)

    @property
    def playing(self) -> bool:
        return self.kind in PLAYING_KINDS

    @property
    def special(self) -> bool:
        return self.kind in SPECIAL_KINDS

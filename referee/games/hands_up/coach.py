"""Help that never spoils by itself: hints on request, the thefts that were missed, and solo times."""

from dataclasses import dataclass
from typing import Literal

from models.arrays import Image
from referee.games.hands_up.claims import portrait
from rules.hands_up.cards import Card
from rules.hands_up.claims import ClaimType, anything_left, valid_claims
from vision.tracking.tracks import Track

_MOST_MISSED = 24


@dataclass(frozen=True)
class Answer:
    """The reply to "anything left?". Asking again shows one card of a valid claim, then all of it."""

    t: float
    left: Literal["yes", "no", "unsure"]
    asked: int
    shown: tuple[Track, ...]


@dataclass(frozen=True)
class Missed:
    """A valid claim that still lay there when the players flipped on."""

    round: int
    type: ClaimType
    cards: tuple[Card | None, ...]
    portraits: tuple[Image, ...]


def claims_among(tracks: list[Track], power: bool) -> list[tuple[ClaimType, tuple[Track, ...]]]:
    found = valid_claims([track.card for track in tracks], power)
    return [(claim.type, tuple(tracks[i] for i in claim.positions)) for claim in found]


class Coach:
    def __init__(self) -> None:
        self.answer: Answer | None = None
        self.times: list[float] = []  # seconds from a valid claim appearing to its being claimed
        self.searching_since: float | None = None
        self._missed: dict[frozenset[Track], Missed] = {}

    @property
    def missed(self) -> list[Missed]:
        return list(self._missed.values())

    def ask(self, t: float, table: list[Track], power: bool) -> Answer:
        left = anything_left([track.card for track in table], power)
        asked = self.answer.asked + 1 if self.answer else 1
        shown = claims_among(table, power)[0][1][: (0, 1, 3)[min(asked, 3) - 1]] if left == "yes" else ()
        self.answer = Answer(t, left, asked, shown)
        return self.answer

    def cannot_tell(self, t: float) -> Answer:
        self.answer = Answer(t, "unsure", 0, ())
        return self.answer

    def table_changed(self, t: float, table: list[Track], power: bool) -> None:
        self.answer = None
        if anything_left([track.card for track in table], power) != "yes":
            self.searching_since = None
        elif self.searching_since is None:
            self.searching_since = t

    def round_ended(self, number: int, table: list[Track], power: bool) -> None:
        """Note the claims left lying. Of those that share a card, only one could have been won."""
        for kind, tracks in claims_among(table, power):
            if len(self._missed) < _MOST_MISSED and all(known.isdisjoint(tracks) for known in self._missed):
                cards = tuple(track.card for track in tracks)
                self._missed[frozenset(tracks)] = Missed(number, kind, cards, tuple(map(portrait, tracks)))

    def won(self, grabbed_at: float, tracks: list[Track]) -> None:
        self._missed = {known: missed for known, missed in self._missed.items() if not known <= set(tracks)}
        if self.searching_since is not None:
            self.times.append(max(0.0, grabbed_at - self.searching_since))
        self.searching_since = self.answer = None

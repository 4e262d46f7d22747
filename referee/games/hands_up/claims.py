"""A claim while its cards are being named, and once it has been judged."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from models.arrays import Image
from rules.hands_up.claims import Verdict, judge
from vision.pictures import encode_jpeg
from vision.tracking.tracks import Track

CLOCK = 5.0  # seconds to name the cards; it only advises (H6)
_PORTRAIT = 192


@dataclass
class OpenClaim:
    opened: float
    seat: int | None
    changed: float  # when a card was last named
    named: list[Track] = field(default_factory=list)

    def name(self, t: float, track: Track) -> None:
        if track not in self.named:
            self.named.append(track)
            self.changed = t

    def seconds_left(self, t: float) -> float:
        return max(0.0, self.opened + CLOCK - t)


@dataclass(eq=False)
class Ruling:
    """A verdict with the physical cards that it was about, so that it can be judged again."""

    index: int  # of its `Claim` among the game's events
    t: float
    named: list[Track]
    table: list[Track]
    power: bool
    keyed: bool  # space was pressed for it
    verdict: Verdict
    portraits: list[Image]  # of the named cards, in order
    bonus_left: bool = False  # a special card has yet to leave with it
    live: bool = True  # its cards are still being dealt with: touching them starts nothing

    def judge_again(self) -> Verdict:
        return judge_tracks(self.named, self.table, self.power)

    @cached_property
    def jpeg(self) -> bytes | None:
        """The named cards side by side, for the log."""
        return encode_jpeg(np.hstack(self.portraits), 85) if self.portraits else None


def judge_tracks(named: list[Track], table: list[Track], power: bool) -> Verdict:
    """A wrong false alarm costs the most trust, so it takes firmer readings than a valid claim does."""
    cards = [track.card for track in table]
    verdict = judge([track.card for track in named], cards, power)
    if verdict.result != "false-alarm":
        return verdict
    return judge([track.card if track.beyond_doubt else None for track in named], cards, power)


def portrait(track: Track) -> Image:
    """The card as it looked when it was last clear of hands."""
    return track.close_up.card(_PORTRAIT)

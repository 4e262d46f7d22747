"""What a game of Hands Up! announces. docs/commands.md lists the JSON."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from models.arrays import Image
from referee.games.hands_up import wording
from referee.play.events import Event, plus
from referee.words.catalogue import say
from rules.hands_up.game import Entry
from vision.pictures import encode_jpeg

_STILL_SPEAKING = 4.0  # seconds after a verdict


@dataclass(frozen=True)
class Judged(Event):
    """It comes again when the verdict changes, or its player becomes known."""

    name = "verdict"
    entry: Entry
    player: str | None
    fresh: bool  # the result is news
    portraits: tuple[Image, ...] = ()
    moment: Image | None = None  # of the grab

    def details(self) -> dict[str, Any]:
        entry, claim = self.entry, self.entry.claim
        return {
            "result": claim.result,
            "type": claim.type,
            "reason": self._reason,
            "player": self.player,
            "cards": [str(card) if card else "unsure" for card in claim.cards],
            "entry": entry.index,
            "points": entry.points,
            "void": entry.void,
            "assisted": claim.assisted,
        }

    @property
    def _reason(self) -> str:
        claim = self.entry.claim
        if claim.overruled and claim.result == "valid":
            return "ok"
        return "overruled" if claim.overruled and claim.reason in ("ok", "unreadable") else claim.reason

    def words(self) -> str:
        claim = self.entry.claim
        verdicts = {"valid": f"Valid {claim.type}", "false-alarm": f"False alarm ({self._reason})"}
        who, cards = (
            f" for {self.player}" if self.player else "",
            " ".join(self.details()["cards"]) or "no cards",
        )
        return f"{verdicts.get(claim.result, 'Unsure')}{who}: {cards}  ({wording.reason(self.entry)})"

    @property
    def sound(self) -> str | None:
        if not self.fresh:
            return None
        return "unsure" if self.entry.void else self.entry.claim.result

    def spoken(self) -> list[str]:
        entry, player = self.entry, self.player
        if self.fresh or entry.void:
            return wording.spoken_verdict(entry, player)
        if player is None:
            return []
        if self.t - entry.claim.t < _STILL_SPEAKING:  # this cuts the verdict off, so say the rest of it too
            return wording.spoken_verdict(entry, player)[1:]
        if entry.points < 0:
            return [wording.discard(entry, player)]
        return [plus(player, entry.points)] if entry.points else []

    def keepsake(self) -> tuple[int, bytes] | None:
        pictures = self.portraits if self.moment is None else (self.moment, *self.portraits)
        return (self.entry.index, encode_jpeg(np.hstack(pictures), 85)) if self.portraits else None


@dataclass(frozen=True)
class Answered(Event):
    name = "answer"
    left: Literal["yes", "no", "unsure"]
    shown: list[str]

    def words(self) -> str:
        answers = {"yes": say("Yes"), "no": say("No"), "unsure": say("Unsure")}
        return " ".join([say("Anything left? {answer}.", answer=answers[self.left]), *self.shown])

    @property
    def sound(self) -> str:
        return "tick"

    def spoken(self) -> list[str]:
        lines = {"yes": say("Yes, keep looking!"), "no": say("Nothing left"), "unsure": say("Unsure")}
        return [lines[self.left]]


@dataclass(frozen=True)
class BonusSettled(Event):
    name = "bonus"
    entry: int
    taken: bool


@dataclass(frozen=True)
class PowerSwitched(Event):
    name = "power"
    power: Literal["on", "off"]


@dataclass(frozen=True)
class ThievesCounted(Event):
    name = "thieves"
    player: str
    thieves: int


@dataclass(frozen=True)
class Corrected(Event):
    name = "correct"
    card: str | None
    keep: bool


@dataclass(frozen=True)
class Included(Event):
    name = "include"
    central: bool


@dataclass(frozen=True)
class PilesGone(Event):
    name = "last-round"

    def words(self) -> str:
        return say("That was the last flip")

    def spoken(self) -> list[str]:
        return [self.words()]

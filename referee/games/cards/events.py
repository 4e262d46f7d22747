"""What any game of cards announces. docs/commands.md lists the JSON."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from models.arrays import Image
from referee.games.cards.wording import Wording
from referee.play.events import Event, plus
from referee.words.catalogue import say
from rules.cards.game import Entry
from vision.cards.reading import SeenCard
from vision.pictures import encode_jpeg

_STILL_SPEAKING = 4.0  # seconds after a verdict


@dataclass(frozen=True)
class TableChanged(Event):
    name = "table"
    cards: tuple[SeenCard, ...]
    size: tuple[int, int]

    def details(self) -> dict[str, Any]:
        return {"cards": [seen.to_json(*self.size) for seen in self.cards]}

    def words(self) -> str:
        text = say("Cards in play: {number}", number=len(self.cards))
        unsure = sum(not seen.sure for seen in self.cards)
        return say("{cards} ({number} unsure)", cards=text, number=unsure) if unsure else text


@dataclass(frozen=True)
class Grabbed(Event):
    name = "grab"
    player: str | None

    def words(self) -> str:
        return say("{player} grabs!", player=self.player) if self.player else say("Grabbed!")


@dataclass(frozen=True)
class Asked(Event):
    """The cards of a claim were not seen well enough."""

    name = "question"
    player: str | None
    offered: list[str]
    helpful: bool  # a valid claim would have been offered, if there were one
    few_frames: bool

    def details(self) -> dict[str, Any]:
        return {
            "question": "cards",
            "player": self.player,
            "offered": self.offered,
            "few_frames": self.few_frames,
        }

    def words(self) -> str:
        return " ".join([*self.spoken(), *self.offered, *([few_frames()] if self.few_frames else [])])

    @property
    def sound(self) -> str:
        return "unsure"

    def spoken(self) -> list[str]:
        return [asking(bool(self.offered), self.helpful)]


def asking(offered: bool, helpful: bool) -> str:
    if offered:
        return say("These cards?")
    return say("I see no valid claim") if helpful else say("Was that a claim?")


def few_frames() -> str:
    return say("The camera gives few frames a second: point slowly.")


@dataclass(frozen=True)
class Cancelled(Event):
    name = "no-claim"

    def words(self) -> str:
        return say("No claim")


@dataclass(frozen=True)
class WronglyTaken(Event):
    """Nobody claimed these cards, so nobody is fined until a digit says who did."""

    name = "put-back"
    cards: list[str]

    def words(self) -> str:
        return say("Put these back: {cards}", cards=" ".join(self.cards))

    @property
    def sound(self) -> str:
        return "unsure"

    def spoken(self) -> list[str]:
        return [say("Put these back")]


@dataclass(frozen=True)
class Seated(Event):
    name = "seat"
    player: str

    @property
    def sound(self) -> str:
        return "tick"


@dataclass(frozen=True)
class SeatsLost(Event):
    name = "seats-lost"

    def words(self) -> str:
        return say("The picture has moved, and I have lost the seats. Press your number at your next claim.")

    @property
    def sound(self) -> str:
        return "unsure"

    def spoken(self) -> list[str]:
        return [self.words()]


@dataclass(frozen=True)
class Judged(Event):
    """It comes again when the verdict changes, or its player becomes known."""

    name = "verdict"
    wording: Wording[Any]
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
        return f"{verdicts.get(claim.result, 'Unsure')}{who}: {cards}  ({self.wording.reason(self.entry)})"

    @property
    def sound(self) -> str | None:
        if not self.fresh:
            return None
        return "unsure" if self.entry.void else self.entry.claim.result

    def spoken(self) -> list[str]:
        entry, player = self.entry, self.player
        if self.fresh or entry.void:
            return self.wording.spoken(entry, player)
        if player is None:
            return []
        if self.t - entry.claim.t < _STILL_SPEAKING:  # this cuts the verdict off, so say the rest of it too
            return self.wording.spoken(entry, player)[1:]
        if entry.points < 0:
            return [self.wording.fined(entry, player)]
        return [plus(player, entry.points)] if entry.points else []

    def keepsake(self) -> tuple[int, bytes] | None:
        pictures = self.portraits if self.moment is None else (self.moment, *self.portraits)
        return (self.entry.index, encode_jpeg(np.hstack(pictures), 85)) if self.portraits else None


@dataclass(frozen=True)
class Answered(Event):
    name = "answer"
    wording: Wording[Any]
    left: Literal["yes", "no", "unsure"]
    shown: list[str]

    def details(self) -> dict[str, Any]:
        return {"left": self.left, "shown": self.shown}

    def words(self) -> str:
        answers = {"yes": say("Yes"), "no": say("No"), "unsure": say("Unsure")}
        return " ".join([self.wording.asking(), f"{answers[self.left]}.", *self.shown])

    @property
    def sound(self) -> str:
        return "tick"

    def spoken(self) -> list[str]:
        lines = {"yes": say("There is one to find!"), "no": self.wording.nothing_left()}
        return [lines.get(self.left) or say("Unsure")]


@dataclass(frozen=True)
class Hinted(Event):
    """It has no sound and no voice, as it is for one player alone."""

    name = "hint"
    player: str
    left: Literal["yes", "no", "unsure"]
    shown: list[str]


@dataclass(frozen=True)
class Corrected(Event):
    name = "correct"
    card: str | None
    keep: bool


@dataclass(frozen=True)
class Included(Event):
    name = "include"
    central: bool

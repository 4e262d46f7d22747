"""What any game of cards announces. docs/commands.md lists the JSON."""

from dataclasses import dataclass
from typing import Any

from referee.play.events import Event
from referee.words.catalogue import say
from vision.cards.reading import SeenCard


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


def grabs(player: str | None) -> str:
    return say("{player} grabs!", player=player) if player else say("Grabbed!")


@dataclass(frozen=True)
class Grabbed(Event):
    name = "grab"
    player: str | None

    def words(self) -> str:
        return grabs(self.player)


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

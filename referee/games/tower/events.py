"""What a game of Kaartenhuis announces. docs/commands.md lists the JSON."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from referee.play.events import Event
from referee.words.catalogue import say

Question: TypeAlias = Literal["built", "fell"]


@dataclass(frozen=True)
class StoreyStood(Event):
    name = "storey"
    player: str
    number: int
    points: int

    def words(self) -> str:
        return say("{player} built storey {number}", player=self.player, number=self.number)

    @property
    def sound(self) -> str:
        return "valid"


@dataclass(frozen=True)
class Collapsed(Event):
    name = "collapse"
    player: str | None  # who is to blame
    number: int

    def words(self) -> str:
        player = self.player or say("nobody")
        return say(
            "The tower fell at storey {number}, with {player} to blame", number=self.number, player=player
        )

    @property
    def sound(self) -> str:
        return "collapse"


@dataclass(frozen=True)
class Asked(Event):
    name = "question"
    player: str
    number: int
    question: Question

    @property
    def sound(self) -> str:
        return "unsure"


@dataclass(frozen=True)
class RanOutOfCards(Event):
    name = "out-of-cards"


@dataclass(frozen=True)
class RoundReplayed(Event):
    name = "replay"

"""What a game of Kaartenhuis announces. docs/commands.md lists the JSON."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from referee.play.events import Event, plus
from referee.words.catalogue import later, say, say_counted
from referee.words.troubles import remedy
from vision.steady.trouble import Trouble
from vision.tower.watcher import Obstacle

Question: TypeAlias = Literal["built", "fell", "count"]

_OBSTACLES = {
    Obstacle.IN_THE_WAY: later("Someone or something is in the way of the tower."),
    Obstacle.NO_TOWER: later("I cannot find the tower. Aim the camera at the pile, from the side."),
}


def in_words(question: Question, storeys: int) -> list[str]:
    """The question, after what leads to it. `storeys` is how many were measured."""
    if question == "count":
        return [
            say_counted("I see {number} storey", "I see {number} storeys", storeys),
            say("Put the score right?"),
        ]
    return [say("Is the storey finished?") if question == "built" else say("Did it fall?")]


def trouble_text(trouble: Trouble | Obstacle) -> str:
    return say(_OBSTACLES[trouble]) if isinstance(trouble, Obstacle) else remedy(trouble)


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

    def spoken(self) -> list[str]:
        return [say("Storey {number} stands!", number=self.number), plus(self.player, self.points)]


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

    @property
    def blame(self) -> str:
        return say("No points for {who}", who=self.player) if self.player else say("Nobody is to blame")

    def spoken(self) -> list[str]:
        return [say("It fell!"), self.blame]


@dataclass(frozen=True)
class Asked(Event):
    name = "question"
    player: str
    number: int
    question: Question
    storeys: int  # as measured

    @property
    def sound(self) -> str:
        return "unsure"

    def spoken(self) -> list[str]:
        return in_words(self.question, self.storeys)


@dataclass(frozen=True)
class CannotSee(Event):
    name = "cannot-see"
    reason: Trouble | Obstacle

    def words(self) -> str:
        return trouble_text(self.reason)

    def spoken(self) -> list[str]:
        return [self.words(), say("The keys still work.")]


@dataclass(frozen=True)
class RanOutOfCards(Event):
    name = "out-of-cards"


@dataclass(frozen=True)
class RoundReplayed(Event):
    name = "replay"

"""What a session announces. Each event is one line of `referee replay`."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar

from referee.words.catalogue import listed, say, say_counted


@dataclass(frozen=True)
class Event:
    """A game adds events of its own. Their fields, unless they say otherwise, are their JSON."""

    name: ClassVar[str]
    t: float

    def details(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.name != "t"}

    def to_json(self) -> dict[str, Any]:
        return {"t": self.t, "event": self.name} | self.details()

    def words(self) -> str:
        """For the terminal."""
        details = ", ".join(f"{name} {value}" for name, value in self.details().items())
        return f"{self.name.capitalize()}: {details}".removesuffix(": ")

    @property
    def sound(self) -> str | None:
        return None

    def spoken(self) -> list[str]:
        """What the voice says, in lines. The later ones are dropped first."""
        return []

    def keepsake(self) -> tuple[int, bytes] | None:
        """A numbered JPEG to save with the game."""
        return None


@dataclass(frozen=True)
class RoundBegan(Event):
    name = "round"
    number: int

    def words(self) -> str:
        return say("Round {number}", number=self.number)

    @property
    def sound(self) -> str:
        return "round"


@dataclass(frozen=True)
class TotalSet(Event):
    name = "total"
    player: str
    total: int


@dataclass(frozen=True)
class Undone(Event):
    name = "undo"
    what: str  # the kind of step
    described: str  # the same in words

    def details(self) -> dict[str, Any]:
        return {"what": self.what}

    def words(self) -> str:
        return say("Undone: {step}", step=self.described)

    def spoken(self) -> list[str]:
        return [self.words()]


@dataclass(frozen=True)
class Redone(Undone):
    name = "redo"

    def words(self) -> str:
        return say("Done again: {step}", step=self.described)


@dataclass(frozen=True)
class GameEnded(Event):
    name = "end"
    scores: Mapping[str, int]
    winners: list[str]

    def words(self) -> str:
        totals = ", ".join(f"{player} {score}" for player, score in self.scores.items())
        return say("End: {totals}. Won by {winners}", totals=totals, winners=listed(self.winners))

    @property
    def sound(self) -> str:
        return "end"

    def spoken(self) -> list[str]:
        if len(self.scores) == 1:
            return [say("Your score: {score}", score=sum(self.scores.values()))]
        names = listed(self.winners)
        return [
            say_counted("The winner is {names}!", "The winners are {names}!", len(self.winners), names=names)
        ]


def plus(player: str, points: int) -> str:
    return say_counted("{number} point for {player}.", "{number} points for {player}.", points, player=player)

"""What only Hands Up! announces. docs/commands.md lists the JSON."""

from dataclasses import dataclass
from typing import Literal

from referee.play.events import Event
from referee.words.catalogue import say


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
class PilesGone(Event):
    name = "last-round"

    def words(self) -> str:
        return say("That was the last flip")

    def spoken(self) -> list[str]:
        return [self.words()]

"""Verdicts in words, for the window, the voice and the terminal alike."""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from referee.play.events import plus
from referee.play.keys import Key
from referee.words.catalogue import later, say
from rules.cards.game import Entry

E = TypeVar("E", bound=Entry)


class Wording(ABC, Generic[E]):
    """A game must say why a claim is right or wrong, and may put the rest in its own words."""

    ask = Key(("q",), "Q", later("Stuck? Each press helps a little more"))

    @abstractmethod
    def grounds(self, verdict: Any) -> str:
        """Why the rules give this verdict, as the middle of a sentence."""

    def asking(self) -> str:
        """What the players ask with the key `ask`."""
        return say("Anything left?")

    def nothing_left(self) -> str:
        return say("Nothing left")

    def claims(self, player: str) -> str:
        return say("{player} claims!", player=player)

    def title(self, entry: E) -> str:
        titles = {"valid": say("Right!"), "unsure": say("Unsure"), "false-alarm": say("False alarm!")}
        return titles[entry.claim.result]

    def reason(self, entry: E) -> str:
        if entry.claim.overruled:
            return say("The players decided")
        if not entry.claim.cards and entry.claim.result != "unsure":
            return say("Too late, or nothing to show")
        if entry.claim.reason == "unreadable" and not entry.claim.table:
            return say("The table was not clear enough")
        return as_sentence(self.grounds(entry.verdict))

    def fined(self, entry: E, player: str) -> str:
        return say("{player} loses {number}.", player=player, number=-entry.points)

    def remarks(self, entry: E) -> list[str]:
        """What the voice adds to the reason."""
        return []

    def spoken(self, entry: E, player: str | None) -> list[str]:
        """The verdict, why, and what to do now."""
        lines = [self.title(entry), self.reason(entry), *self.remarks(entry)]
        if player is None:
            return [*lines, say("Who was that?")] if entry.points else lines
        if entry.points > 0:
            lines.insert(1, plus(player, entry.points))
        return [*lines, self.fined(entry, player)] if entry.points < 0 else lines

    def changes(self, entry: E) -> dict[str, dict[str, object]]:
        """The actions with which the players can overrule this verdict, by their labels."""
        labels = {"valid": say("Make valid"), "false-alarm": say("Reject")}
        return {
            label: {"name": "overrule", "valid": result == "valid"}
            for result, label in labels.items()
            if entry.claim.result != result
        }


def points(entry: Entry) -> str:
    return f"{entry.points:+d}".replace("-", "\N{MINUS SIGN}") if entry.points else ""


def as_sentence(text: str) -> str:
    return text[0].upper() + text[1:]

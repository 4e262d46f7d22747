"""What the referee calls out in SET."""

from referee.games.cards.wording import Wording
from referee.games.set.wording import grounds
from referee.words.catalogue import say
from rules.cards.game import Entry
from rules.set.claims import Verdict


class SetWording(Wording[Entry]):
    def grounds(self, verdict: Verdict) -> str:
        return grounds(verdict)

    def asking(self) -> str:
        return say("Is there a set?")

    def nothing_left(self) -> str:
        return say("There is no set")

    def title(self, entry: Entry) -> str:
        titles = {"valid": say("Set!"), "false-alarm": say("Not a set!")}
        return titles.get(entry.claim.result) or super().title(entry)

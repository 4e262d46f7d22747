"""The verdicts of Hands Up! in words."""

from referee.games.cards.wording import Wording
from referee.words.cards import colour_name, kind_name
from referee.words.catalogue import later, say, say_counted
from rules.hands_up.claims import Verdict
from rules.hands_up.game import Entry

_NUMBERS = {1: later("one"), 2: later("two"), 3: later("three")}


class HandsUpWording(Wording[Entry]):
    def grounds(self, verdict: Verdict) -> str:
        return grounds(verdict)

    def claims(self, player: str) -> str:
        return say("{player} grabs!", player=player)

    def title(self, entry: Entry) -> str:
        if entry.void:
            return say("Locked out")
        if entry.claim.result == "valid":
            return say("Caught!") if entry.claim.type == "catch" else say("Theft!")
        return super().title(entry)

    def reason(self, entry: Entry) -> str:
        return say("No claims until the next flip") if entry.void else super().reason(entry)

    def fined(self, entry: Entry, player: str) -> str:
        return say_counted(
            "{player}, discard one card.", "{player}, discard two cards.", -entry.points, player=player
        )

    def remarks(self, entry: Entry) -> list[str]:
        bonus = entry.claim.bonus if entry.with_bonus else None
        return [say("Bonus card: {bonus}.", bonus=kind_name(bonus.kind))] if bonus else []

    def changes(self, entry: Entry) -> dict[str, dict[str, object]]:
        claim, changes = entry.claim, super().changes(entry)
        if claim.bonus and (claim.result, claim.type) == ("valid", "theft") and not entry.power:
            label = say("Drop bonus") if claim.bonus_taken else say("Add bonus")
            changes[label] = {"name": "bonus", "taken": not claim.bonus_taken}
        return changes


def grounds(verdict: Verdict) -> str:
    """Why the rules give this verdict."""
    return {
        "ok": _why_valid,
        "unreadable": _why_unsure,
        "not-on-table": _missing_card,
        "kinds": _wrong_kinds,
        "power-off": lambda _: say("cameras catch nobody with the power off"),
        "counts": _wrong_counts,
        "colours": _wrong_colours,
    }[verdict.reason](verdict)


def _why_valid(verdict: Verdict) -> str:
    if verdict.type != "catch":
        return say("the counts and the colours fit") if verdict.colours_count else say("the counts fit")
    if verdict.colours_count:
        return say("the camera catches the thief")
    return say("the camera catches the thief in the dark")


def _why_unsure(verdict: Verdict) -> str:
    if verdict.odd is None:
        return say("an unreadable card on the table could change the verdict")
    return say("check this card")


def _missing_card(verdict: Verdict) -> str:
    if verdict.odd is None:
        return say("that card is not in play")
    card = verdict.claim[verdict.odd]
    if card in verdict.claim[: verdict.odd]:
        return say("{card} is not on the table that many times", card=card)
    return say("{card} is not on the table", card=card)


def _wrong_kinds(verdict: Verdict) -> str:
    if not verdict.claim:
        return say("no cards were named")
    named = ", ".join(f"{_number(times)} {kind_name(kind, times)}" for kind, times in verdict.tally)
    return say("{named}: neither a theft nor a catch", named=named)


def _wrong_counts(verdict: Verdict) -> str:
    (usual, _), (other, _) = verdict.tally
    return say("two cards show {usual}, one shows {other}", usual=usual, other=other)


def _wrong_colours(verdict: Verdict) -> str:
    if verdict.type == "catch":
        cards = filter(None, verdict.claim)
        parts = [
            say("{colour} {kind}", colour=colour_name(c.colour or ""), kind=kind_name(c.kind)) for c in cards
        ]
    else:
        parts = [say("{number} {colour}", number=_number(n), colour=colour_name(c)) for c, n in verdict.tally]
    return ", ".join(parts)


def _number(number: int) -> str:
    return say(_NUMBERS[number]) if number in _NUMBERS else str(number)

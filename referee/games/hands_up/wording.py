"""Verdicts in words, for the window and the terminal alike."""

from referee.play.events import plus
from referee.words.cards import colour_name, kind_name
from referee.words.catalogue import later, say, say_counted
from rules.hands_up.claims import Verdict
from rules.hands_up.game import Entry

_NUMBERS = {1: later("one"), 2: later("two"), 3: later("three")}


def title(entry: Entry) -> str:
    if entry.void:
        return say("Locked out")
    if entry.claim.result == "valid":
        return say("Caught!") if entry.claim.type == "catch" else say("Theft!")
    return say("Unsure") if entry.claim.result == "unsure" else say("False alarm!")


def points(entry: Entry) -> str:
    return f"{entry.points:+d}".replace("-", "\N{MINUS SIGN}") if entry.points else ""


def spoken_verdict(entry: Entry, player: str | None) -> list[str]:
    """The verdict, why, and what to do now."""
    claim = entry.claim
    lines = [title(entry), reason(entry)]
    if entry.points > 0 and player:
        lines.insert(1, plus(player, entry.points))
    if entry.with_bonus and claim.bonus:
        lines.append(say("Bonus card: {bonus}.", bonus=kind_name(claim.bonus.kind)))
    if player is None and entry.points:
        lines.append(say("Who was that?"))
    elif entry.points < 0:
        lines.append(discard(entry, player or ""))
    return lines


def discard(entry: Entry, player: str) -> str:
    return say_counted(
        "{player}, discard one card.", "{player}, discard two cards.", -entry.points, player=player
    )


def reason(entry: Entry) -> str:
    if entry.void:
        return say("No claims until the next flip")
    if entry.claim.overruled:
        return say("The players decided")
    if not entry.claim.cards and entry.claim.result != "unsure":
        return say("Too late, or nothing to show")
    if entry.claim.reason == "unreadable" and not entry.claim.table:
        return say("The table was not clear enough")
    text = grounds(entry.verdict)
    return text[0].upper() + text[1:]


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

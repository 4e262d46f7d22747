"""Verdicts and doubts in words."""

from referee.window.toolkit import theme
from referee.window.toolkit.theme import Colour
from referee.words.catalogue import colour_name, kind_name, say
from rules.hands_up.claims import Verdict
from rules.hands_up.game import Entry
from vision.cards.reading import Doubt

_DUTCH_NUMBERS = {1: "één", 2: "twee", 3: "drie"}
_DOUBTS = {  # the cause and the cure, in English and then in Dutch
    Doubt.TOO_SMALL: ("too small", "bring the camera closer", "te klein", "zet de camera dichterbij"),
    Doubt.GLARE: ("glare", "move it out of the light", "schittering", "schuif hem uit het licht"),
    Doubt.COVERED: ("covered", "uncover it", "bedekt", "leg hem vrij"),
    Doubt.TOO_DARK: ("too dark", "switch on a lamp", "te donker", "doe een lamp aan"),
    Doubt.FOREIGN: ("unknown", "right-click to name it", "onbekend", "benoem hem met rechtsklik"),
}


def cause(doubt: Doubt) -> str:
    return say(*_DOUBTS[doubt][0::2])


def cause_and_cure(doubt: Doubt) -> str:
    return f"{cause(doubt).capitalize()}: {say(*_DOUBTS[doubt][1::2])}"


def look(entry: Entry) -> tuple[str, str, Colour]:
    """The headline, its symbol and its colour."""
    claim = entry.claim
    if entry.void:
        return say("Locked out", "Uitgesloten"), "lock", theme.MUTED
    if claim.result == "valid":
        title = say("Caught!", "Betrapt!") if claim.type == "catch" else say("Theft!", "Diefstal!")
        return title, "tick", theme.GOOD
    if claim.result == "unsure":
        return say("Unsure", "Twijfel"), "?", theme.UNSURE
    return say("False alarm!", "Vals alarm!"), "cross", theme.BAD


def odd_one(entry: Entry, verdict: Verdict) -> int | None:
    """Which of the named cards to mark, unless the verdict was set aside."""
    return None if entry.void or entry.claim.overruled else verdict.odd


def points(entry: Entry) -> str:
    return f"{entry.points:+d}".replace("-", "\N{MINUS SIGN}") if entry.points else ""


def reason(entry: Entry, verdict: Verdict | None) -> str:
    """`verdict` is None for an entry of a resumed game, which then gives its own."""
    claim = entry.claim
    if entry.void:
        return say("No claims until the next flip", "Pas weer na de volgende kaarten")
    if claim.overruled:
        return say("The players decided", "De spelers hebben beslist")
    if not claim.cards:
        return say("Too late, or nothing to show", "Te laat, of niets aan te wijzen")
    verdict = verdict or Verdict(
        claim.result, claim.type, claim.reason, claim.cards, colours_count=claim.type == "catch"
    )
    if verdict.reason == "unreadable" and verdict.odd is None:
        return say("The table was not clear enough", "De tafel was niet goed genoeg te zien")
    if verdict.reason == "not-on-table":
        return say("That card is not in play", "Die kaart doet niet mee")
    text = say(verdict.message, _in_dutch(verdict))
    return text[0].upper() + text[1:]


def _in_dutch(verdict: Verdict) -> str:
    match verdict.reason:
        case "ok" if verdict.type == "catch":
            return "de camera betrapt de dief" + ("" if verdict.colours_count else " in het donker")
        case "ok":
            return "de aantallen en de kleuren kloppen" if verdict.colours_count else "de aantallen kloppen"
        case "kinds":
            named = (
                f"{_DUTCH_NUMBERS.get(times, times)} {kind_name(kind, times)}"
                for kind, times in verdict.tally
            )
            return f"{', '.join(named)}: dat is geen diefstal"
        case "power-off":
            return "zonder stroom betrapt een camera niemand"
        case "counts":
            (usual, _), (other, _) = verdict.tally
            return f"twee kaarten met {usual}, één met {other}"
        case "colours" if verdict.type == "catch":
            cards = filter(None, verdict.claim)
            return ", ".join(
                f"de {kind_name(card.kind)} is {colour_name(card.colour or '')}" for card in cards
            )
        case "colours":
            return ", ".join(
                f"{_DUTCH_NUMBERS[times]} keer {colour_name(name)}" for name, times in verdict.tally
            )
    return "controleer deze kaart"

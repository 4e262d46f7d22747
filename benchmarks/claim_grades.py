"""Grades the events of a game against its truth. Both are plain JSON values."""

from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import permutations
from typing import Any, Literal, TypeAlias

from models.synthetic.cards.habits.truth import TrueTable, TrueVerdict, Truth
from rules.hands_up.cards import FACES

Line: TypeAlias = dict[str, Any]  # an event as `referee replay --json` prints it
Outcome: TypeAlias = Literal["right", "undecided", "wrong"]

_GRACE = 3.0  # seconds after a claim in which a verdict on its very cards still belongs to it
_ASKING = 6.0  # seconds after a claim without a verdict in which a question still belongs to it
_PROMPT = 1.5  # seconds from the last card named to the verdict; a later one is slow


@dataclass(frozen=True)
class GradedClaim:
    wanted: TrueVerdict
    verdicts: list[Line]
    question: Line | None  # the first about it

    @property
    def decided(self) -> list[Line]:
        return [verdict for verdict in self.verdicts if verdict["result"] != "unsure"]

    @property
    def outcome(self) -> Outcome:
        """Wrong if any decided verdict is, or if the claim ends up with another player."""
        wanted = self.wanted["result"], self.wanted["reason"], self.wanted["cards"]
        if not all(agrees(given, *wanted) for given in self.decided):
            return "wrong"
        if not self.decided or self.decided[-1]["player"] is None:
            return "undecided"
        return "right" if self.decided[-1]["player"] == self.wanted["player"] else "wrong"


def agrees(verdict: Line, result: str, reason: str, cards: list[str]) -> bool:
    """A verdict that does not depend on a colour may leave it open."""
    given = [str(card).replace(":unsure", ":*") for card in verdict["cards"]]
    same = len(given) == len(cards) and any(
        all(map(fnmatchcase, order, given)) for order in permutations(cards)
    )
    return same and (verdict["result"], verdict["reason"]) == (result, reason)


def match_claims(truth: Truth, events: list[Line]) -> tuple[list[GradedClaim], list[Line]]:
    """Each claim with its verdicts and its question, and the verdicts that belong to no claim."""
    verdicts, questions, claims = _only("verdict", events), _only("question", events), []
    for wanted in truth["verdicts"]:
        entries = {verdict["entry"] for verdict in verdicts if _is_about(wanted, verdict)}
        given = [verdict for verdict in verdicts if verdict["entry"] in entries]
        verdicts = [verdict for verdict in verdicts if verdict["entry"] not in entries]
        until = wanted["to"] + (0 if given else _ASKING)
        question = next((asked for asked in questions if wanted["from"] <= asked["t"] < until), None)
        questions = [asked for asked in questions if asked is not question]
        claims.append(GradedClaim(wanted, given, question))
    return claims, verdicts


def grade(truth: Truth, events: list[Line]) -> dict[str, int]:
    """Every claim is right, undecided or wrong. A silent one got neither a verdict nor a question.

    The question about an undecided claim is not held against the next claim too.
    """
    claims, uncalled_for = match_claims(truth, events)
    outcomes = Counter(claim.outcome for claim in claims)
    right = [claim for claim in claims if claim.outcome == "right"]
    questions = _only("question", events)
    answers = [claim.question for claim in claims if claim.outcome != "right"]
    others = [question for question in questions if not any(question is own for own in answers)]
    return {
        "claims": len(claims),
        "right": len(right),
        "right_without_question": sum(not _asked_meanwhile(claim, others) for claim in right),
        "undecided": outcomes["undecided"],
        "silent": sum(not claim.verdicts and not claim.question for claim in claims),
        "wrong": outcomes["wrong"],
        "uncalled_for": len(uncalled_for),
        "questions": len(questions),
        "empty_grabs": len(truth.get("empty_grabs", [])),
        "slow": sum(claim.decided[0]["t"] - claim.wanted["named"] > _PROMPT for claim in right),
        "tables": len(truth["tables"]),
        "tables_right": sum(_centre_at(table, events) == table["cards"] for table in truth["tables"]),
    }


def misses(truth: Truth, events: list[Line]) -> list[str]:
    """A line for each claim or table that is not right, and for each verdict that nobody called for."""
    claims, uncalled_for = match_claims(truth, events)
    lines = [_describe(claim) for claim in claims if claim.outcome != "right"]
    lines += [f"uncalled for: {_in_short(verdict)}" for verdict in uncalled_for]
    for table in truth["tables"]:
        wanted, got = Counter(table["cards"]), Counter(_centre_at(table, events))
        if wanted != got:
            lines.append(
                f"table at {table['t']:.1f} s: lacks {list(wanted - got)}, adds {list(got - wanted)}"
            )
    return lines


def _only(kind: str, events: list[Line]) -> list[Line]:
    return [event for event in events if event["event"] == kind]


def _is_about(wanted: TrueVerdict, verdict: Line) -> bool:
    grace = _GRACE if sorted(verdict["cards"]) == wanted["cards"] else 0
    return bool(wanted["from"] <= verdict["t"] < wanted["to"] + grace)


def _asked_meanwhile(claim: GradedClaim, questions: list[Line]) -> bool:
    until = max(claim.wanted["to"], claim.decided[0]["t"])
    return any(claim.wanted["from"] <= question["t"] < until for question in questions)


def _centre_at(table: TrueTable, events: list[Line]) -> list[str]:
    shown = [event["cards"] for event in _only("table", events) if event["t"] <= table["t"]]
    return sorted(
        ":".join(str(card[part]) for part in ("kind", "colour", "count") if card.get(part))
        for card in (shown[-1] if shown else [])
        if card["sure"] and FACES.kind(card["kind"]).playing
    )


def _describe(claim: GradedClaim) -> str:
    wanted = claim.wanted
    how = ", ".join(["pointed" if wanted["pointed"] else "taken", *wanted.get("habits", [])])
    got = [*map(_in_short, claim.verdicts), *(["a question"] if claim.question else [])]
    return (
        f"{claim.outcome} at {wanted['from']:.1f}-{wanted['to']:.1f} s ({how}): {wanted['result']} "
        f"{' '.join(wanted['cards'])} by {wanted['player']}; got {'; '.join(got) or 'nothing'}"
    )


def _in_short(verdict: Line) -> str:
    cards = " ".join(sorted(map(str, verdict["cards"])))
    return f"{verdict['result']} {cards} by {verdict['player']} at {verdict['t']:.1f} s"

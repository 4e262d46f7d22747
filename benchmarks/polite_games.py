"""Makes the game of polite players that belongs to a seed, and grades its events. The truth is plain JSON."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from math import inf
from typing import Any

from benchmarks import traces
from benchmarks.claim_grades import Line, agrees
from benchmarks.decks import unseen_deck
from calibration.decks.deck import Deck
from models.arrays import Image
from models.synthetic.cards.game import RandomGame
from vision.observation import Observation

RATE = 10  # frames a second
_PLAYERS = "ABCDEF"
_GRAB_SHOWS = 3.0  # seconds after the arm sets off


def drawn(
    seed: int, make: Callable[..., RandomGame], width: int, faults: list[str]
) -> tuple[RandomGame, Deck]:
    rng, art, deck = unseen_deck(seed)
    return make(rng, art, seats=2 + seed % 5, power=seed % 2 == 0, width=width, faults=faults), deck


def watched(
    game: RandomGame, deck: Deck, frames: Iterable[tuple[float, Image]]
) -> tuple[Any, list[Observation]]:
    """The truth, which is known once the frames are drawn, and what was seen."""
    observations = traces.observed(((t, partial(_itself, frame)) for t, frame in frames), deck)
    claims = [
        {
            "t": claim.t,
            "player": _PLAYERS[claim.seat],
            "verdict": [claim.verdict.result, claim.verdict.reason, sorted(map(str, claim.verdict.cards))],
        }
        for claim in game.claims
    ]
    keys = [{"t": claim.key_at, "key": str(claim.seat + 1)} for claim in game.claims if claim.key_at < inf]
    table = {"players": list(_PLAYERS[: game.seats]), "power": "on" if game.power else "off"}
    return table | {"rounds": game.rounds, "claims": claims, "keys": keys}, observations


def grade(truth: Any, events: list[Line], miss: Callable[[str], object] = print) -> Counter[str]:
    """A verdict belongs to the last grab before it was first given."""
    entries: dict[int, list[Line]] = {}
    for event in events:
        if event["event"] == "verdict":
            entries.setdefault(event["entry"], []).append(event)
    total: Counter[str] = Counter()
    starts = [claim["t"] + 1 for claim in truth["claims"]]
    total["wrong"] += sum(sent[0]["t"] < min(starts, default=inf) for sent in entries.values())
    for claim, start, end in zip(truth["claims"], starts, [*starts[1:], inf], strict=False):
        given = [event for sent in entries.values() if start <= sent[0]["t"] < end for event in sent]
        outcome = _outcome(claim, [event for event in given if event["result"] != "unsure"])
        total[outcome] += 1
        if outcome != "right":
            miss(f"  {outcome} at {claim['t']:.1f} s: {claim['verdict']} by {claim['player']}, got {given}")
    return total


def grade_the_rest(truth: Any, events: list[Line]) -> Counter[str]:
    grabs = [event for event in events if event["event"] == "grab"]
    kinds = Counter(event["event"] for event in events)
    total = Counter({"claims with a digit": len(truth["keys"]), "questions": kinds["question"]})
    for claim in truth["claims"]:
        if grab := next((grab for grab in grabs if 0 < grab["t"] - claim["t"] < _GRAB_SHOWS), None):
            grabs.remove(grab)
            total["grabs seen"] += 1
            total["grabs given to another"] += grab["player"] not in (None, claim["player"])
    total["grabs that were none"] = len(grabs)
    total["games with every round counted"] = int(kinds["round"] == truth["rounds"])
    return total


def _outcome(claim: Line, decided: list[Line]) -> str:
    """A second verdict on one claim is wrong, and so is one for another player."""
    if not all(agrees(event, *claim["verdict"]) for event in decided):
        return "wrong"
    if len({event["entry"] for event in decided}) > 1:
        return "wrong"
    if not decided or decided[-1]["player"] is None:
        return "undecided"
    return "right" if decided[-1]["player"] == claim["player"] else "wrong"


def _itself(frame: Image) -> Image:
    return frame

"""Referees whole simulated games in which the cards are taken and a digit is pressed for each claim.

With --family the players also race, point and fiddle, and only each player's first claim has a digit.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from math import inf
from pathlib import Path
from typing import Any, TypeAlias

from benchmarks import one_thread
from benchmarks.decks import unseen_deck
from benchmarks.seeds import parsed, seeded_parser
from calibration.decks.deck import Deck
from models.arrays import Image
from models.synthetic import room_faults
from models.synthetic.cards.family import FamilyGame
from models.synthetic.cards.game import RandomGame, TrueClaim
from models.synthetic.cutouts import NO_PHOTOGRAPHS, Photographs
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.play.events import Event
from referee.play.plan import Plan
from referee.storage.inputs import Input

Line: TypeAlias = dict[str, Any]  # an event as `referee replay --json` prints it

RATE = 10  # frames a second
_PLAYERS = "ABCDEF"
_GRAB_SHOWS = 3.0  # seconds after the arm sets off


def referee(game: RandomGame, deck: Deck, frames: Iterable[tuple[float, Image]]) -> list[Line]:
    session = HandsUpSession(Plan(NAME, tuple(_PLAYERS[: game.seats]), power=game.power), deck)
    events: list[Event] = []
    before = t = -inf
    for t, frame in frames:
        for claim in game.claims:
            if before < claim.key_at <= t:
                events += session.handle(Input(t, key=str(claim.seat + 1)))
        before = t
        events += session.see(t, frame)
    return [event.to_json() for event in events + session.finish(t)]


def grade(claims: list[TrueClaim], events: list[Line]) -> Counter[str]:
    """A verdict belongs to the last grab before it was first given."""
    entries: dict[int, list[Line]] = {}
    for event in events:
        if event["event"] == "verdict":
            entries.setdefault(event["entry"], []).append(event)
    total: Counter[str] = Counter()
    starts = [claim.t + 1 for claim in claims]
    total["wrong"] += sum(sent[0]["t"] < min(starts, default=inf) for sent in entries.values())
    for claim, start, end in zip(claims, starts, [*starts[1:], inf], strict=False):
        given = [event for sent in entries.values() if start <= sent[0]["t"] < end for event in sent]
        outcome = _outcome(claim, [event for event in given if event["result"] != "unsure"])
        total[outcome] += 1
        if outcome != "right":
            cards = " ".join(map(str, claim.verdict.cards))
            print(
                f"  {outcome} at {claim.t:.1f} s: {cards} by {_PLAYERS[claim.seat]}, got {given}",
                file=sys.stderr,
            )
    return total


def grade_grabs(claims: list[TrueClaim], events: list[Line]) -> Counter[str]:
    grabs = [event for event in events if event["event"] == "grab"]
    total = Counter({"claims with a digit": sum(claim.key_at < inf for claim in claims)})
    for claim in claims:
        if grab := next((grab for grab in grabs if 0 < grab["t"] - claim.t < _GRAB_SHOWS), None):
            grabs.remove(grab)
            total["grabs seen"] += 1
            total["grabs given to another"] += grab["player"] not in (None, _PLAYERS[claim.seat])
    total["grabs that were none"] = len(grabs)
    return total


def _outcome(claim: TrueClaim, decided: list[Line]) -> str:
    """A second verdict on one claim is wrong, and so is one for another player."""
    wanted = (claim.verdict.result, claim.verdict.reason, sorted(map(str, claim.verdict.cards)))
    if any((event["result"], event["reason"], sorted(event["cards"])) != wanted for event in decided):
        return "wrong"
    if len({event["entry"] for event in decided}) > 1:
        return "wrong"
    if not decided or decided[-1]["player"] is None:
        return "undecided"
    return "right" if decided[-1]["player"] == _PLAYERS[claim.seat] else "wrong"


def add_photographs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--photographs",
        type=lambda folder: Photographs.load(Path(folder, "hands"), Path(folder, "surfaces")),
        default=NO_PHOTOGRAPHS,
        metavar="FOLDER",
        help="with `hands` and `surfaces`",
    )


def drawn(
    seed: int, make: Callable[..., RandomGame], width: int, faults: list[str]
) -> tuple[RandomGame, Deck]:
    rng, art, deck = unseen_deck(seed)
    return make(rng, art, seats=2 + seed % 5, power=seed % 2 == 0, width=width, faults=faults), deck


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=99, help="the most that a game has")
    parser.add_argument(
        "--faults", action="store_true", help="give each game one of the room's faults, in turn"
    )
    parser.add_argument("--family", action="store_true")
    add_photographs(parser)
    parser.add_argument("--claims", type=int, default=99, help="no more flips after this many")
    parser.add_argument("--width", type=int, default=1280, help="of the picture")
    arguments = parsed(parser)
    make = partial(FamilyGame, photographs=arguments.photographs) if arguments.family else RandomGame
    one_thread()
    total: Counter[str] = Counter(right=0, undecided=0, wrong=0)
    for seed in range(arguments.seed, arguments.seed + arguments.games):
        faults = [list(room_faults.FAULTS)[seed // 2 % len(room_faults.FAULTS)]] if arguments.faults else []
        game, deck = drawn(seed, make, arguments.width, faults)
        events = referee(game, deck, game.frames(RATE, arguments.rounds, arguments.claims))
        result = grade(game.claims, events)
        result.update(grade_grabs(game.claims, events))
        counted = sum(event["event"] == "round" for event in events)
        result["games with every round counted"] = int(game.rounds == counted)
        print(seed, *faults, dict(result), file=sys.stderr)
        total.update(result)
    print(json.dumps(total))


if __name__ == "__main__":
    main()

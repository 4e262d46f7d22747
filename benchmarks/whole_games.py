"""Referees whole simulated games in which claims are made only by taking the cards and pressing a digit."""

import json
import sys
from collections import Counter
from collections.abc import Iterable
from math import inf
from typing import Any, TypeAlias

from benchmarks import one_thread
from benchmarks.decks import unseen_deck
from benchmarks.seeds import parsed, seeded_parser
from calibration.decks.deck import Deck
from models.arrays import Image
from models.synthetic import room_faults
from models.synthetic.cards.game import RandomGame, TrueClaim
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.play.events import Event
from referee.play.plan import Plan
from referee.storage.inputs import Input

Line: TypeAlias = dict[str, Any]  # an event as `referee replay --json` prints it

RATE = 10  # frames a second
_PLAYERS = "ABCDEF"


def referee(game: RandomGame, deck: Deck, frames: Iterable[tuple[float, Image]]) -> list[Line]:
    session = HandsUpSession(Plan(NAME, tuple(_PLAYERS[: game.seats]), power=game.power), deck)
    events: list[Event] = []
    pressed, t = 0, 0.0
    for t, frame in frames:
        for claim in game.claims[pressed:]:
            if claim.key_at <= t:
                events += session.handle(Input(t, key=str(claim.seat + 1)))
                pressed += 1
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


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=99, help="the most that a game has")
    parser.add_argument(
        "--faults", action="store_true", help="give each game one of the room's faults, in turn"
    )
    arguments = parsed(parser)
    one_thread()
    total: Counter[str] = Counter(right=0, undecided=0, wrong=0)
    for seed in range(arguments.seed, arguments.seed + arguments.games):
        rng, art, deck = unseen_deck(seed)
        faults = [list(room_faults.FAULTS)[seed // 2 % len(room_faults.FAULTS)]] if arguments.faults else []
        game = RandomGame(rng, art, seats=2 + seed % 5, power=seed % 2 == 0, faults=faults)
        events = referee(game, deck, game.frames(RATE, arguments.rounds))
        result = grade(game.claims, events)
        counted = sum(event["event"] == "round" for event in events)
        result["games with every round counted"] = int(game.rounds == counted)
        print(seed, *faults, dict(result), file=sys.stderr)
        total.update(result)
    print(json.dumps(total))


if __name__ == "__main__":
    main()

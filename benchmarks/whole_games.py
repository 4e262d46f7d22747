"""Referees whole simulated games in which claims are made only by taking the cards.

python -m benchmarks.whole_games [FIRST_SEED [GAMES]]
"""

import json
import sys
from collections import Counter
from math import inf

from benchmarks import one_thread
from benchmarks.decks import unseen_deck
from calibration.decks.deck import Deck
from models.synthetic.cards.game import RandomGame, TrueClaim
from referee.games.hands_up.session import HandsUpSession
from referee.play.session import Event, Input

RATE = 10  # frames a second


def referee(game: RandomGame, deck: Deck, seats: int, power: bool, most_rounds: int = 99) -> list[Event]:
    session = HandsUpSession(deck, list("ABCDEF"[:seats]), power)
    events: list[Event] = []
    pressed, t = 0, 0.0
    for t, frame in game.frames(RATE, most_rounds):
        for claim in game.claims[pressed:]:
            if claim.key_at <= t:
                events += session.handle(Input(t, key=str(claim.seat + 1)))
                pressed += 1
        events += session.see(t, frame)
    return events + session.finish(t)


def grade(claims: list[TrueClaim], events: list[Event]) -> Counter[str]:
    """A verdict belongs to the last grab before it was first given."""
    entries: dict[int, list[Event]] = {}
    for event in events:
        if event["event"] == "verdict":
            entries.setdefault(event["entry"], []).append(event)
    total: Counter[str] = Counter()
    starts = [claim.t + 1 for claim in claims]
    total["wrong"] += sum(sent[0]["t"] < min(starts, default=inf) for sent in entries.values())
    for claim, start, end in zip(claims, starts, [*starts[1:], inf], strict=False):
        given = [event for sent in entries.values() if start <= sent[0]["t"] < end for event in sent]
        decided = [event for event in given if event["result"] != "unsure"]
        wanted = (claim.verdict.result, claim.verdict.reason, sorted(map(str, claim.verdict.cards)))
        outcome = "right" if decided else "undecided"
        if (
            any((e["result"], e["reason"], sorted(e["cards"])) != wanted for e in decided)
            or len({e["entry"] for e in decided}) > 1
        ):
            outcome = "wrong"
        elif decided and decided[-1]["player"] != "ABCDEF"[claim.seat]:
            outcome = "undecided"
        total[outcome] += 1
        if outcome != "right":
            print(
                f"  {outcome} at {claim.t:.1f} s: wanted {wanted} by seat {claim.seat + 1}, got {given}",
                file=sys.stderr,
            )
    return total


def main(first: int = 120, games: int = 20) -> None:
    one_thread()
    total: Counter[str] = Counter(right=0, undecided=0, wrong=0)
    for seed in range(first, first + games):
        rng, art, deck = unseen_deck(seed)
        seats, power = 2 + seed % 5, seed % 2 == 0
        game = RandomGame(rng, art, seats, power)
        events = referee(game, deck, seats, power)
        result = grade(game.claims, events)
        result["games with every round counted"] = game.rounds == sum(
            event["event"] == "round" for event in events
        )
        print(seed, dict(result), file=sys.stderr)
        total.update(result)
    print(json.dumps(total))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

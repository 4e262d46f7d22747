"""Referees whole simulated games in which the cards are taken and a digit is pressed for each claim.

With --family the players also race, point and fiddle, and only each player's first claim has a digit.
With --habits they have real habits, and each game is graded twice: with space and a digit for
each claim, and with first digits only. Nobody answers the referee's questions.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import inf
from pathlib import Path

from benchmarks import claim_grades, habit_games, one_thread
from benchmarks.claim_grades import Line as Line
from benchmarks.decks import unseen_deck
from benchmarks.seeds import parsed, seeded_parser
from calibration.decks.deck import Deck
from models.arrays import Image
from models.synthetic import room_faults
from models.synthetic.cards.family import FamilyGame
from models.synthetic.cards.game import RandomGame, TrueClaim
from models.synthetic.cards.habits.kinds import HABITS
from models.synthetic.cutouts import NO_PHOTOGRAPHS, Photographs
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.play.events import Event
from referee.play.plan import Plan
from referee.storage.inputs import Input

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


def _seeds(arguments: argparse.Namespace) -> Iterator[tuple[int, list[str]]]:
    """Each with the faults of its room."""
    faults = list(room_faults.FAULTS)
    for seed in range(arguments.seed, arguments.seed + arguments.games):
        yield seed, [faults[seed // 2 % len(faults)]] if arguments.faults else []


def _polite_games(arguments: argparse.Namespace) -> Counter[str]:
    make = partial(FamilyGame, photographs=arguments.photographs) if arguments.family else RandomGame
    total: Counter[str] = Counter(right=0, undecided=0, wrong=0)
    for seed, faults in _seeds(arguments):
        game, deck = drawn(seed, make, arguments.width, faults)
        events = referee(game, deck, game.frames(arguments.rate or RATE, arguments.rounds, arguments.claims))
        result = grade(game.claims, events)
        result.update(grade_grabs(game.claims, events))
        counted = sum(event["event"] == "round" for event in events)
        result["games with every round counted"] = int(game.rounds == counted)
        print(seed, *faults, dict(result), file=sys.stderr)
        total.update(result)
    return total


def _habit_games(arguments: argparse.Namespace) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = {name: Counter() for name in habit_games.KEYS}
    for seed, faults in _seeds(arguments):
        truth, film, deck = habit_games.make_game(
            seed,
            arguments.habits or HABITS,
            faults,
            arguments.photographs,
            width=arguments.width,
            rate=arguments.rate,
            most_rounds=arguments.rounds,
            enough_claims=arguments.claims,
        )
        inputs = [keys(truth) for keys in habit_games.KEYS.values()]
        for name, events in zip(totals, habit_games.referee_film(truth, film, deck, inputs), strict=True):
            totals[name].update(result := claim_grades.grade(truth, events))
            print(seed, *faults, f"at {truth['rate']:g} frames a second, {name}:", result, file=sys.stderr)
            for miss in claim_grades.misses(truth, events):
                print(" ", miss, file=sys.stderr)
    return totals


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=99, help="the most that a game has")
    parser.add_argument(
        "--faults", action="store_true", help="give each game one of the room's faults, in turn"
    )
    players = parser.add_mutually_exclusive_group()
    players.add_argument("--family", action="store_true")
    players.add_argument(
        "--habits",
        nargs="*",
        choices=HABITS,
        metavar="NAME",
        help="(default: all of them) The players\n" + "\n".join(f"{n}: {does}" for n, does in HABITS.items()),
    )
    parser.add_argument(
        "--rate", type=float, help=f"frames a second (default: {RATE}, or with --habits any from 3 to 30)"
    )
    add_photographs(parser)
    parser.add_argument("--claims", type=int, default=99, help="no more flips after this many")
    parser.add_argument("--width", type=int, default=1280, help="of the picture")
    arguments = parsed(parser)
    one_thread()
    print(json.dumps(_polite_games(arguments) if arguments.habits is None else _habit_games(arguments)))


if __name__ == "__main__":
    main()

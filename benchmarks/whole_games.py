"""Referees whole simulated games in which the cards are taken and a digit is pressed for each claim.

With --family the players also race, point and fiddle, and only each player's first claim has a digit.
With --habits they have real habits, and each game is graded twice: with space and a digit for
each claim, and with first digits only. Nobody answers the referee's questions.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import claim_grades, habit_games, one_thread, polite_games, traces
from benchmarks.polite_games import RATE
from benchmarks.seeds import parsed, seeded_parser
from models.synthetic import room_faults
from models.synthetic.cards.family import FamilyGame
from models.synthetic.cards.game import RandomGame
from models.synthetic.cards.habits.kinds import HABITS
from models.synthetic.cutouts import NO_PHOTOGRAPHS, Photographs

_tell = partial(print, file=sys.stderr)


def add_photographs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--photographs",
        type=lambda folder: Photographs.load(Path(folder, "hands"), Path(folder, "surfaces")),
        default=NO_PHOTOGRAPHS,
        metavar="FOLDER",
        help="with `hands` and `surfaces`",
    )


def _seeds(arguments: argparse.Namespace) -> Iterator[tuple[int, list[str]]]:
    """Each with the faults of its room."""
    faults = list(room_faults.FAULTS)
    for seed in range(arguments.seed, arguments.seed + arguments.games):
        yield seed, [faults[seed // 2 % len(faults)]] if arguments.faults else []


def _polite_games(arguments: argparse.Namespace) -> Counter[str]:
    make = partial(FamilyGame, photographs=arguments.photographs) if arguments.family else RandomGame
    total: Counter[str] = Counter(right=0, undecided=0, wrong=0)
    for seed, faults in _seeds(arguments):
        game, deck = polite_games.drawn(seed, make, arguments.width, faults)
        frames = game.frames(arguments.rate or RATE, arguments.rounds, arguments.claims)
        truth, observations = polite_games.watched(game, deck, frames)
        if arguments.traces:
            traces.keep(arguments.traces / f"polite-{seed}.jsonl.xz", truth, observations)
        events = traces.ruled(truth, observations, truth["keys"], deck)
        result = polite_games.grade(truth, events, _tell)
        result.update(polite_games.grade_the_rest(truth, events))
        _tell(seed, *faults, dict(result))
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
        observations = habit_games.watched(film, deck)
        if arguments.traces:
            traces.keep(arguments.traces / f"habits-{seed}.jsonl.xz", truth, observations)
        for name, keys in habit_games.KEYS.items():
            events = traces.ruled(truth, observations, keys(truth), deck)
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
    parser.add_argument("--traces", type=Path, metavar="FOLDER", help="keep what was seen of each game there")
    arguments = parsed(parser)
    one_thread()
    print(json.dumps(_polite_games(arguments) if arguments.habits is None else _habit_games(arguments)))


if __name__ == "__main__":
    main()

"""Referees short simulated games of SET with hurried players, with the built-in deck.

Each game is graded twice: with space and a digit for each claim, and with first digits only. In the
second, a wrong claim rightly stays undecided, as nobody called it. Nobody answers the referee's questions.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import claim_grades, habit_games, one_thread, traces
from benchmarks.claim_grades import Line
from benchmarks.seeds import parsed, seeded_parser
from benchmarks.whole_games import add_photographs
from calibration.decks.deck import Deck
from calibration.decks.deck_file import read_deck
from calibration.decks.library import builtin_file
from models.synthetic.cards.habits.film import Film
from models.synthetic.cards.habits.truth import Truth
from models.synthetic.cards.stage import View
from models.synthetic.cutouts import NO_PHOTOGRAPHS, Photographs
from models.synthetic.set.game import HURRIED, SetGame
from models.synthetic.set_cards import PRINTINGS
from referee.games.set.game import GAME
from referee.play.plan import Plan
from referee.storage.inputs import Input
from vision.observation import Observation


def make_game(
    seed: int, claims: int, width: int, rate: float, photographs: Photographs = NO_PHOTOGRAPHS
) -> tuple[Truth, Film]:
    playing, filming = np.random.default_rng(seed).spawn(2)
    card_px, slant = width / 12.5 * playing.uniform(0.9, 1), playing.uniform(0, 30)
    view = View(width, width * 9 // 16, card_px, slant, playing.normal(0, 0.02), 16)
    game = SetGame(playing, PRINTINGS[seed % len(PRINTINGS)], view, 2 + seed % 5, HURRIED, rate, photographs)
    game.play(claims)
    return game.truth, Film(filming, game, (), photographs)


def ruled(truth: Any, observations: list[Observation], keys: list[Line], deck: Deck) -> list[Line]:
    session = GAME.session(Plan(GAME.name, tuple(truth["players"])), deck)
    steps: list[Observation | Input] = [*observations, *(Input(**line) for line in keys)]
    steps.sort(key=lambda step: step.t)
    events = [e for s in steps for e in (session.handle(s) if isinstance(s, Input) else session.observe(s))]
    return [event.to_json() for event in events + session.finish(observations[-1].t)]


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--claims", type=int, default=5, help="in each game")
    parser.add_argument("--width", type=int, default=960, help="of the picture")
    parser.add_argument("--rate", type=float, default=15, help="frames a second")
    parser.add_argument("--traces", type=Path, metavar="FOLDER", help="keep what was seen of each game there")
    add_photographs(parser)
    arguments = parsed(parser)
    one_thread()
    deck = read_deck(builtin_file(GAME.name))[0]
    totals: dict[str, Counter[str]] = {name: Counter() for name in habit_games.KEYS}
    for seed in range(arguments.seed, arguments.seed + arguments.games):
        truth, film = make_game(
            seed, arguments.claims, arguments.width, arguments.rate, arguments.photographs
        )
        observations = habit_games.watched(film, deck)
        if arguments.traces:
            traces.keep(arguments.traces / f"set-{seed}.jsonl.xz", truth, observations)
        for name, keys in habit_games.KEYS.items():
            events = ruled(truth, observations, keys(truth), deck)
            totals[name].update(result := claim_grades.grade(truth, events))
            print(
                f"{seed}, {name}:", result, *claim_grades.misses(truth, events), sep="\n  ", file=sys.stderr
            )
    print(json.dumps(totals))


if __name__ == "__main__":
    main()

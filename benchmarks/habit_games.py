"""Makes the game with habits that belongs to a seed, and gives its keys."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from benchmarks import traces
from benchmarks.claim_grades import Line
from benchmarks.decks import unseen_deck
from calibration.decks.deck import Deck
from models.synthetic.cards.habits.film import Film
from models.synthetic.cards.habits.game import HabitGame
from models.synthetic.cards.habits.truth import Truth
from models.synthetic.cutouts import NO_PHOTOGRAPHS, Photographs
from vision.observation import Observation


def make_game(
    seed: int,
    habits: Iterable[str],
    faults: Iterable[str] = (),
    photographs: Photographs = NO_PHOTOGRAPHS,
    **settings: Any,
) -> tuple[Truth, Film, Deck]:
    """`settings` are those of `HabitGame`."""
    rng, art, deck = unseen_deck(seed)
    playing, filming = rng.spawn(2)
    game = HabitGame(playing, art, 2 + seed % 5, seed % 2 == 0, habits, photographs=photographs, **settings)
    return game.truth, Film(filming, game, faults, photographs), deck


def space_and_digit(truth: Truth) -> list[Line]:
    """The lines of a file of inputs, in order of time."""
    return [
        {"t": t, "key": key}
        for claim in truth["verdicts"]
        for t, key in ((claim["space"], "space"), (claim["digit"], str(claim["seat"] + 1)))
    ]


def first_digits(truth: Truth) -> list[Line]:
    firsts = {claim["seat"]: claim["digit"] for claim in reversed(truth["verdicts"])}
    return [{"t": firsts[seat], "key": str(seat + 1)} for seat in sorted(firsts, key=firsts.__getitem__)]


KEYS: dict[str, Callable[[Truth], list[Line]]] = {
    "space and a digit": space_and_digit,
    "first digits only": first_digits,
}


def watched(film: Film, deck: Deck) -> list[Observation]:
    return traces.observed(((t, partial(film.frame, t)) for t in film.times), deck)

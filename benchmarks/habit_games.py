"""Makes the game with habits that belongs to a seed, gives its keys, and has its film refereed."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from benchmarks.claim_grades import Line
from benchmarks.decks import unseen_deck
from calibration.decks.deck import Deck
from models.synthetic.cards.habits.film import Film
from models.synthetic.cards.habits.game import HabitGame
from models.synthetic.cards.habits.truth import Truth
from models.synthetic.cutouts import NO_PHOTOGRAPHS, Photographs
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.play.events import Event
from referee.play.plan import Plan
from referee.storage.inputs import Input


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


def plan_for(truth: Truth) -> Plan:
    return Plan(NAME, tuple(truth["players"]), power=truth["power"] == "on")


def referee_film(truth: Truth, film: Film, deck: Deck, inputs: Sequence[list[Line]]) -> list[list[Line]]:
    """The events for each list of inputs. A frame is drawn once, and only if a referee wants it."""
    runs: list[tuple[HandsUpSession, deque[Line], list[Event]]] = [
        (HandsUpSession(plan_for(truth), deck), deque(keys), []) for keys in inputs
    ]
    frame = film.frame(0)
    for t in film.times:
        for session, keys, events in runs:
            while keys and keys[0]["t"] < t:
                events += session.handle(Input(**keys.popleft()))
        # As in a replay, the frame before comes again when the new one is not wanted.
        if any(session.wants_frame(t) for session, _, _ in runs):
            frame = film.frame(t)
        for session, _, events in runs:
            events += session.see(t, frame)
    return [
        [event.to_json() for event in events + session.finish(truth["seconds"])]
        for session, _, events in runs
    ]

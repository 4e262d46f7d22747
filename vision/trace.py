"""Observations as lines of JSON, so that a film is looked at once and can be ruled many times.

A trace serves tests and benchmarks. It is no released format, and changes with `Observation`.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from models.arrays import Floats
from rules.faces import Card
from vision.cards.reading import Doubt, SeenCard
from vision.flatten import Shape
from vision.hands.reaches import Arm
from vision.observation import Diamond, Hand, Observation, State, TableCard
from vision.steady.trouble import Trouble

_NO_CROP, _NO_FEATURES = np.zeros((1, 1, 3), np.uint8), np.zeros(0, np.float32)


def to_lines(observations: Iterable[Observation]) -> Iterator[str]:
    """A line leaves out the fields that are as in the line before."""
    before: dict[str, Any] = {}
    for seen in observations:
        fields = {
            "t": seen.t,
            "size": seen.size,
            "view": seen.view,
            "drift": _rounded(seen.drift, 5),
            "cards": [_card(card) for card in seen.cards],
            "hands": [[_rounded(h.tip, 1), round(h.pointing, 3), _arms(h.arms)] for h in seen.hands],
            "diamond": seen.diamond and _diamond(seen.diamond),
            "trouble": seen.trouble,
            "usable": seen.usable,
        }
        yield json.dumps({name: value for name, value in fields.items() if before.get(name, ...) != value})
        before = fields


def from_lines(lines: Iterable[str]) -> Iterator[Observation]:
    seen = Observation()
    for line in lines:
        seen = replace(seen, **{name: _READERS[name](value) for name, value in json.loads(line).items()})
        yield seen


def reading(shape: Shape, guess: Card | None, doubt: Doubt | None = None) -> SeenCard:
    """A reading without its pixels."""
    return SeenCard(shape, guess, float(doubt is None), doubt, _NO_CROP, _NO_FEATURES, 0.0)


def _rounded(values: Floats, digits: int) -> Any:
    return np.round(np.asarray(values, np.float64), digits).tolist()


def _arms(arms: tuple[Arm, ...]) -> list[Any]:
    return [[arm.side, arm.colours] for arm in arms]


def _card(card: TableCard) -> list[Any]:
    seen, matrix = card.seen, _rounded(card.shape.matrix / card.shape.matrix[2, 2], 4)
    read = [
        matrix,
        card.shape.square,
        seen.guess and [str(seen.guess), seen.guess.game],
        seen.doubt and seen.doubt.value,
    ]
    return [card.track, read, card.firm, card.state, card.born, card.hidden_at, card.since, _arms(card.arms)]


def _diamond(found: Diamond) -> list[Any]:
    place = [_rounded(found.at, 1), round(float(found.radius), 1)]
    return [*place, found.state, found.since, _arms(found.arms), found.foreseen]


def _read_arms(value: list[Any]) -> tuple[Arm, ...]:
    return tuple(Arm(side, tuple(map(tuple, colours))) for side, colours in value)


def _read_card(value: list[Any]) -> TableCard:
    track, (matrix, square, guess, doubt), firm, state, born, hidden_at, since, arms = value
    seen = reading(
        Shape(np.array(matrix), square),
        guess and Card.parse(*guess),
        doubt and Doubt(doubt),
    )
    return TableCard(track, seen, firm, State(state), born, hidden_at, since, _read_arms(arms))


def _read_diamond(value: list[Any]) -> Diamond:
    at, radius, state, since, arms, foreseen = value
    return Diamond(np.array(at), radius, State(state), since, _read_arms(arms), foreseen)


_READERS: dict[str, Any] = {
    "t": float,
    "size": tuple,
    "view": int,
    "drift": np.array,
    "cards": lambda cards: tuple(map(_read_card, cards)),
    "hands": lambda hands: tuple(Hand(np.array(tip), sure, _read_arms(arms)) for tip, sure, arms in hands),
    "diamond": lambda value: value and _read_diamond(value),
    "trouble": lambda value: value and Trouble(value),
    "usable": bool,
}

"""Teaching examples from labelled pictures."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from calibration.advice import off_edge
from calibration.decks.examples import Example
from calibration.teaching.finding import Found, look, look_at
from calibration.teaching.labels import Label, read_labels
from models.arrays import Image
from rules.errors import InputError
from rules.faces import FIRST_GAME
from vision.cards.reading import LONGEST_SIDE
from vision.pictures import read_picture

_RIM = 1.1  # a point just beside a card still means that card


def examples_from_labels(path: Path, warn: Callable[[str], object], game: str = FIRST_GAME) -> list[Example]:
    """A row with no card at its position is left out, with a warning."""
    by_picture: dict[Path, list[Label]] = defaultdict(list)
    for label in read_labels(path, game):
        if label.card:
            by_picture[label.path].append(label)
    examples = []
    for picture, labels in by_picture.items():
        frame = read_picture(picture, LONGEST_SIDE)
        named = labelled(frame, with_those_missed(frame, look(frame), labels), labels, path, warn)
        examples += [Example.of(label.card, card.close_up) for card, label in named.items() if label.card]
    if not any(example.card.playing for example in examples):
        raise InputError(f"{path}: no row points at a playing card that could be found")
    return examples


def with_those_missed(frame: Image, cards: list[Found], labels: Sequence[Label]) -> list[Found]:
    """A row says that a card lies there, which is worth a closer look."""
    points = [np.array([label.x, label.y]) * frame.shape[1::-1] for label in labels]
    for point in points:
        # What no row points at may be a piece of the missed card.
        known = [card.shape for card in cards if min(map(card.shape.reach, points)) <= _RIM]
        if all(shape.reach(point) > _RIM for shape in known) and (card := look_at(frame, point, known)):
            cards = [*cards, card]
    return cards


def labelled(
    frame: Image, cards: Sequence[Found], labels: Sequence[Label], path: Path, warn: Callable[[str], object]
) -> dict[Found, Label]:
    """The cards that the labels of one picture point at."""
    named: dict[Found, Label] = {}
    for label in labels:
        where = f"{label.x:g},{label.y:g} in {label.path.name}"
        reaches = [card.shape.reach(np.array([label.x, label.y]) * frame.shape[1::-1]) for card in cards]
        if min(reaches, default=9) > _RIM:
            warn(f"{path}, line {label.line}: no card was found at {where}")
            continue
        card = cards[int(np.argmin(reaches))]
        if (first := named.setdefault(card, label)).card != label.card:
            raise InputError(f"{path}: lines {first.line} and {label.line} give one card two names")
        if label.card and off_edge(frame, card.shape):
            warn(f"{path}, line {label.line}: the picture's edge cuts the card at {where}; show it whole")
    return named

"""Teaching examples from labelled pictures."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from calibration.decks.examples import Example
from calibration.teaching.labels import Label, read_labels
from rules.errors import InputError
from vision.cards.reading import LONGEST_SIDE, find_cards
from vision.flatten import CloseUp
from vision.pictures import read_picture


def examples_from_labels(path: Path, warn: Callable[[str], object]) -> list[Example]:
    """A row with no card at its position is left out, with a warning."""
    by_picture: dict[Path, list[Label]] = defaultdict(list)
    for label in read_labels(path):
        if label.card:
            by_picture[label.path].append(label)
    examples = []
    for picture, labels in by_picture.items():
        frame = read_picture(picture, LONGEST_SIDE)
        shapes = [shape for shape, _ in find_cards(frame)]
        named: dict[int, Label] = {}
        for label in labels:
            reaches = [shape.reach(np.array([label.x, label.y]) * frame.shape[1::-1]) for shape in shapes]
            if min(reaches, default=9) > 1.1:
                place = f"{label.x:g},{label.y:g} in {picture.name}"
                warn(f"{path}, line {label.line}: no card was found at {place}")
                continue
            first = named.setdefault(int(np.argmin(reaches)), label)
            if first.card != label.card:
                raise InputError(f"{path}: lines {first.line} and {label.line} give one card two names")
        examples += [
            Example.of(row.card, CloseUp.of(frame, shapes[i])) for i, row in named.items() if row.card
        ]
    if not any(example.card.playing for example in examples):
        raise InputError(f"{path}: no row points at a playing card that could be found")
    return examples

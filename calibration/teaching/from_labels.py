"""Teaching examples from labelled pictures."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from calibration.decks.examples import Example
from calibration.teaching.finding import look
from calibration.teaching.labels import Label, read_labels
from rules.errors import InputError
from vision.cards.reading import LONGEST_SIDE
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
        cards = look(frame)
        named: dict[int, Label] = {}
        for label in labels:
            reaches = [card.shape.reach(np.array([label.x, label.y]) * frame.shape[1::-1]) for card in cards]
            if min(reaches, default=9) > 1.1:
                place = f"{label.x:g},{label.y:g} in {picture.name}"
                warn(f"{path}, line {label.line}: no card was found at {place}")
                continue
            first = named.setdefault(int(np.argmin(reaches)), label)
            if first.card != label.card:
                raise InputError(f"{path}: lines {first.line} and {label.line} give one card two names")
        examples += [Example.of(row.card, cards[i].close_up) for i, row in named.items() if row.card]
    if not any(example.card.playing for example in examples):
        raise InputError(f"{path}: no row points at a playing card that could be found")
    return examples

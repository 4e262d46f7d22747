"""Labelled photo sets, as they are and made worse on purpose."""

import csv
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from benchmarks.grading import FOREIGN, UNJUDGED, Truth, tally
from calibration.decks.deck import Deck, learn
from calibration.teaching.from_labels import examples_from_labels
from models.arrays import Image
from rules.hands_up.cards import Card
from vision.cards.reading import read_table
from vision.pictures import decode_picture, encode_jpeg, read_picture

Shot = tuple[Image, list[Truth]]


@cache
def taught_from(folder: Path) -> Deck:
    return learn(examples_from_labels(folder / "labels.csv", print))


def _truth(row: dict[str, str]) -> Card | str:
    if row["kind"] in (FOREIGN, UNJUDGED):
        return row["kind"]
    return Card(row["kind"], row["colour"] or None, int(row["count"] or 0) or None)


def shots(folder: Path, truth: Callable[[dict[str, str]], Card | str] = _truth) -> Iterator[Shot]:
    rows = defaultdict(list)
    with (folder / "labels.csv").open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            rows[row["path"]].append(row)
    for name, labels in rows.items():
        image = read_picture(folder / name)
        places = [np.array([float(r["x"] or 0), float(r["y"] or 0)]) * image.shape[1::-1] for r in labels]
        yield image, [(truth(r), at) for r, at in zip(labels, places, strict=True) if r["kind"] != "none"]


def measure(samples: Path, teach: str, test: str, spoil: Callable[[Shot], Shot]) -> Counter[str]:
    recogniser = taught_from(samples / teach).recogniser
    spoilt = map(spoil, shots(samples / test))
    return sum((tally(truth, read_table(image, recogniser)) for image, truth in spoilt), Counter())


def unchanged(shot: Shot) -> Shot:
    return shot


def mirrored(shot: Shot) -> Shot:
    image, truths = shot
    return cv2.flip(image, 1), [(card, np.array([image.shape[1] - x, y])) for card, (x, y) in truths]


def dim_and_warm(shot: Shot) -> Shot:
    """Red, green and blue times 0.7, 0.56 and 0.35, at JPEG quality 60."""
    dimmed = cv2.transform(shot[0], np.diag([0.35, 0.56, 0.7]))
    return decode_picture(encode_jpeg(dimmed, 60), "dimmed"), shot[1]


def glaring(shot: Shot) -> Shot:
    """Adds a bell of light on a card: its peak is 300 of 255, its deviation 8% of the shorter side."""
    image, truths = shot
    height, width = image.shape[:2]
    spread = 0.08 * min(height, width)
    x, y = truths[len(truths) // 2][1] + spread / 2 if truths else (width / 2, height / 2)
    down, across = (np.exp(-(((np.arange(n) - at) / spread) ** 2) / 2) for n, at in ((height, y), (width, x)))
    return np.clip(image + 300 * np.outer(down, across)[..., None], 0, 255).astype(np.uint8), truths


_DECKS = {
    "animals": "Animal cards",
    "courts": "Court cards",
    "fruit": "Fruit cards",
    "pips": "Pip cards",
    "spanish": "Spanish cards",
    "tiles": "Mahjong tiles",
    "uno": "UNO",
}
# Name, the folder taught from, the folder read, and what is done to its photos.
SETS: list[tuple[str, str, str, Callable[[Shot], Shot]]] = [
    ("SET, plain", "photos/set/teach", "photos/set/plain", unchanged),
    ("SET, hard", "photos/set/teach", "photos/set/hard", unchanged),
    ("SET, other edition", "photos/set-eu/teach", "photos/set-eu/test", unchanged),
    ("SET, foil, sleeves, a mat and night mode", "photos/set/teach", "photos/set/spoilt", unchanged),
    ("Playing cards on busy tables (found, not named)", "photos/set/teach", "photos/busy", unchanged),
    ("Other games (found, not named)", "photos/set/teach", "photos/foreign", unchanged),
    ("SET, plain, mirrored", "photos/set/teach", "photos/set/plain", mirrored),
    ("SET, plain, dim and warm", "photos/set/teach", "photos/set/plain", dim_and_warm),
    ("SET, plain, with glare", "photos/set/teach", "photos/set/plain", glaring),
    *((name, f"decks/{folder}/teach", f"decks/{folder}/test", unchanged) for folder, name in _DECKS.items()),
    ("Round deck (rendered)", "rendered/poster/teach", "rendered/poster/test", unchanged),
]

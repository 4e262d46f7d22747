"""Prints how well the built-in SET deck reads photos of the published cards."""

import argparse
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks import grading, one_thread, photo_sets
from benchmarks.photo_sets import Shot
from calibration.decks.library import BUILTIN, load_deck
from rules.faces import Card
from rules.set.cards import FACES
from vision.cards.reading import read_table

_SHAPES = {"thief": "squiggle", "fingerprint": "oval"}  # the labels use the names of Hands Up!
_SETS: list[tuple[str, str, Callable[[Shot], Shot]]] = [
    ("Plain", "set/plain", photo_sets.unchanged),
    ("Hard", "set/hard", photo_sets.unchanged),
    ("The printing with rectangles", "set-eu/test", photo_sets.unchanged),
    ("Plain, mirrored", "set/plain", photo_sets.mirrored),
    ("Plain, dim and warm", "set/plain", photo_sets.dim_and_warm),
    ("Plain, with glare", "set/plain", photo_sets.glaring),
]


def measure(folder: Path, spoil: Callable[[Shot], Shot] = photo_sets.unchanged) -> Counter[str]:
    recogniser = load_deck(BUILTIN, game=FACES.game).recogniser
    shots = map(spoil, photo_sets.shots(folder, _truth))
    return sum((grading.tally(truth, read_table(image, recogniser)) for image, truth in shots), Counter())


def _truth(row: dict[str, str]) -> Card | str:
    if row["kind"] in (grading.FOREIGN, grading.UNJUDGED):
        return row["kind"]
    return FACES.parse(
        ":".join([_SHAPES.get(row["kind"], row["kind"]), *(row[a.name] for a in FACES.attributes)])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="the folder of labelled photos")
    photos = parser.parse_args().samples / "photos"
    one_thread()
    print(grading.HEADER)
    for name, folder, spoil in _SETS:
        print(grading.row(name, measure(photos / folder, spoil)), flush=True)


if __name__ == "__main__":
    main()

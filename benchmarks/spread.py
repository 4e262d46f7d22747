"""Prints how shuffled boxes of made-up decks are sorted from seven labels, and how long teaching takes."""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from benchmarks.decks import symbol_deck
from benchmarks.seeds import parsed, seeded_parser
from calibration.decks.examples import Example
from calibration.teaching.from_labels import examples_from_labels
from calibration.teaching.from_spread import examples_from_spread
from calibration.teaching.labels import columns_of
from models.synthetic.cards import photos
from models.synthetic.cards.builtin import BuiltinDeck, full_pack
from models.synthetic.cards.stage import View, scatter
from rules.errors import InputError
from rules.hands_up.cards import Card
from vision.pictures import write_picture

_STREAM = 8  # of random numbers; training and the other benchmarks have their own
_VIEW, _BATCH = View(1280, 720, 95, 15), 16


def photograph_box(seed: int, art: photos.DeckArt, folder: Path) -> dict[Path, photos.Photo]:
    """All batches lie on one table, under one lamp."""
    rng, box = np.random.default_rng(seed), [*full_pack(art.colours), Card("back"), Card("power-on")]
    box, batches = [box[i] for i in rng.permutation(len(box))], dict[Path, photos.Photo]()
    while box:
        spots = scatter(rng, _VIEW, _BATCH, photos.spacing(art) * 1.05, 1.0)
        laid = [(box.pop(), spot, rng.uniform(0, 7)) for spot in spots[: len(box)]]
        path = folder / f"{len(batches)}.jpg"
        batches[path] = photos.photograph(np.random.default_rng(seed), _VIEW, art, laid, 0.3)
        write_picture(path, batches[path].image)
    return batches


def write_labels(batches: dict[Path, photos.Photo], path: Path, every: bool) -> Path:
    """Of every card, or else of the first of each kind and colour."""
    rows, named = [",".join(columns_of())], set[str | None]()
    for picture, photo in batches.items():
        for card, (x, y) in photo.cards:
            if every or not {card.kind, card.colour} <= named:
                named |= {card.kind, card.colour}
                rows.append(
                    f"{picture.name},{x / _VIEW.width},{y / _VIEW.height},{str(card).replace(':', ',')}"
                )
    path.write_text("\n".join(rows))
    return path


def outcome(seed: int, folder: Path) -> str:
    batches = photograph_box(seed, symbol_deck(np.random.default_rng([_STREAM, seed])), folder)
    try:
        sorted_out = examples_from_spread(
            list(batches), write_labels(batches, folder / "few.csv", False), _ignore
        )
    except InputError:
        return "asked for more labels"
    truth = examples_from_labels(write_labels(batches, folder / "all.csv", True), _ignore)
    right = all(_same_sight(example, truth).card == example.card for example in set(sorted_out) - set(truth))
    return "sorted right" if right else "sorted wrongly"


def _same_sight(example: Example, among: list[Example]) -> Example:
    """A card that only its label finds is cut out a little differently when there are other labels."""
    picture = example.close_up().picture
    return min(among, key=lambda other: cv2.norm(picture, other.close_up().picture))


def seconds_to_teach(folder: Path) -> float:
    """By the clock, from the command's start to the saved deck, with imports compiled as in an install."""
    batches = photograph_box(0, BuiltinDeck(), folder)
    labels = write_labels(batches, folder / "few.csv", False)
    command = ["teach", folder / "box.deck", "--spread", *batches, "--labels", labels]
    caching = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    subprocess.run(
        [sys.executable, "-c", "import referee.cli, referee.commands.teach"], check=True, env=caching
    )
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "referee", *map(str, command)], check=True, capture_output=True)
    return time.perf_counter() - start


def _ignore(warning: str) -> None:
    pass


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--decks", type=int, default=30)
    arguments = parsed(parser)
    with tempfile.TemporaryDirectory() as folder:
        print(f"Teaching 62 spread cards: {seconds_to_teach(Path(folder)):.1f} s", flush=True)
        seeds = range(arguments.seed, arguments.seed + arguments.decks)
        for name, number in Counter(outcome(seed, Path(folder)) for seed in seeds).items():
            print(f"{name}: {number} of {arguments.decks} decks")


if __name__ == "__main__":
    main()

"""Prints the accuracy tables of docs/measurements.md."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import grading, one_thread, photo_sets
from benchmarks.decks import illustrated, unseen_deck
from benchmarks.seeds import parsed, seeded_parser
from calibration.decks.deck import Deck
from calibration.decks.library import BUILTIN, load_deck
from models.synthetic.cards import photos
from models.synthetic.cards.builtin import BuiltinDeck, full_pack
from models.synthetic.cards.stage import View
from models.synthetic.paint import Rng
from vision.cards.reading import read_table


def everyday_tables(rng: Rng, art: photos.DeckArt, number: int) -> Iterator[photos.Photo]:
    """720p tables of 12 cards, each 70 to 130 pixels across, at up to 45 degrees."""
    pack = full_pack(art.colours)
    for _ in range(number):
        view = View(1280, 720, rng.uniform(70, 130), rng.uniform(0, 45), rng.normal(0, 0.05), 16)
        yield photos.strewn(rng, view, art, [pack[i] for i in rng.permutation(len(pack))[:12]])


def read_all(tables: Iterator[photos.Photo], deck: Deck) -> Counter[str]:
    return sum(
        (grading.tally(photo.cards, read_table(photo.image, deck.recogniser)) for photo in tables), Counter()
    )


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("samples", type=Path, nargs="*", help="the folder of labelled photos, if you have it")
    parser.add_argument("--decks", type=int, default=200, help="how many unseen decks (default: 200)")
    arguments = parsed(parser)
    one_thread()
    print(grading.HEADER)
    for samples in arguments.samples:
        for name, teach, test, spoil in photo_sets.SETS:
            print(grading.row(name, photo_sets.measure(samples, teach, test, spoil)), flush=True)
    tables = everyday_tables(np.random.default_rng(arguments.seed), BuiltinDeck(), 170)
    print(grading.row("Built-in deck (rendered)", read_all(tables, load_deck(BUILTIN))), flush=True)
    totals: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
    for seed in range(arguments.seed, arguments.seed + arguments.decks):
        rng, art, deck = unseen_deck(seed)
        read = read_all(everyday_tables(rng, art, 4), deck)
        totals[illustrated(seed)] += read
        if read["wrong"] or read["phantom"]:
            print(f"deck {seed}: {dict(read)}", file=sys.stderr)
    for name, total in zip(("symbols", "a picture on each face"), totals.values(), strict=True):
        if total:
            print(grading.row(f"Unseen decks with {name} (rendered)", total))


if __name__ == "__main__":
    main()

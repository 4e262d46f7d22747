"""Prints accuracy by card size and camera slant: `python -m benchmarks.size_and_slant`."""

from collections import Counter

import numpy as np

from benchmarks import grading, one_thread
from benchmarks.accuracy import read_all
from benchmarks.decks import unseen_deck
from benchmarks.seeds import parsed, seeded_parser
from calibration.decks.deck import Deck
from calibration.decks.library import BUILTIN, load_deck
from models.synthetic.cards import photos
from models.synthetic.cards.builtin import BuiltinDeck, full_pack
from models.synthetic.cards.stage import View

SIZES, SLANTS = (40, 60, 80, 120, 200), (0, 30, 45, 55, 65)


def main() -> None:
    first = parsed(seeded_parser(__doc__)).seed
    one_thread()
    decks: list[tuple[photos.DeckArt, Deck]] = [
        (BuiltinDeck(), load_deck(BUILTIN)),
        *(unseen_deck(seed)[1:] for seed in range(first, first + 7)),
    ]
    rng = np.random.default_rng(first)
    print(
        "| Card size | "
        + " | ".join(f"{slant}°" for slant in SLANTS)
        + " |\n"
        + "|---" * (len(SLANTS) + 1)
        + "|"
    )
    for size in SIZES:
        cells = []
        for slant in SLANTS:
            total: Counter[str] = Counter()
            for art, deck in decks * 2:
                pack = full_pack(art.colours)
                cards = [pack[i] for i in rng.permutation(len(pack))[:12]]
                # The picture holds about the same stretch of table at every size.
                height = round(size * (1.5 + 4.5 * np.cos(np.radians(slant))))
                view = View(size * 9, height, size, slant, 0, 12)
                total += read_all(iter([photos.strewn(rng, view, art, cards)]), deck)
            errors = total["wrong"] + total["phantom"]
            cells.append(
                f"{total['right'] / grading.cards_in(total):.0%}" + (f" ({errors} wrong)" if errors else "")
            )
        print(f"| {size} px | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()

"""Prints the speed tables of docs/measurements.md, as ratios of CPU times within this run.

python -m benchmarks.speed [SAMPLES]    SAMPLES is the folder with the labelled photos, if you have it
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks import one_thread, photo_sets
from benchmarks.baseline import resnet18
from calibration.decks.library import BUILTIN, load_deck
from models import networks
from models.arrays import Image
from models.synthetic import paint
from models.synthetic.cards.builtin import COLOURS, BuiltinDeck, full_pack
from models.synthetic.cards.stage import Laid, View, draw_card
from referee.games.hands_up.demo import sample_table
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan
from vision import finder
from vision.cards.check import check
from vision.cards.drawing import Sighting
from vision.cards.reading import LONGEST_SIDE, read_table
from vision.flatten import flatten
from vision.pictures import read_picture, shrink, write_picture

_A_DOZEN = range(9, 16)  # cards


def cost(work: Callable[[], object], repeats: int = 15) -> float:
    """The median CPU seconds, after one run to warm up."""
    work()
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times)


def rows_of_cards(columns: int, rows: int, width: int) -> Image:
    view = View(width, width * 3 // 4, width / (max(columns, rows * 4 / 3) * 1.25 + 1))
    image, pack = paint.flat(view.height, view.width, (60.0, 110.0, 50.0)), full_pack(COLOURS)
    for number, (y, x) in enumerate(np.ndindex(rows, columns)):
        centre = np.array([x - (columns - 1) / 2, y - (rows - 1) / 2]) * 1.25
        draw_card(image, view, Laid(BuiltinDeck.face(pack[number * 7 % len(pack)]), centre, 0.05))
    return image


def stages(baseline: float) -> None:
    recogniser, frame = load_deck(BUILTIN).recogniser, sample_table(0)
    marks, scale = finder.find(frame, True)
    shapes = marks.shapes
    crops = [flatten(frame, shape, networks.CROP) for shape in shapes]
    features = networks.run_reader(crops)
    proposed = list(
        zip(
            zip(shapes, crops, strict=True),
            zip(features.rows, recogniser.match(features), strict=True),
            strict=True,
        )
    )
    work: dict[str, Callable[[], object]] = {
        "Reduce, and run the finder": partial(finder.mark, frame, scale, True),
        "Fit outlines": marks.cards,
        "Flatten": lambda: [flatten(frame, shape, networks.CROP) for shape in shapes],
        "Run the reader": partial(networks.run_reader, crops),
        "Propose": partial(recogniser.match, networks.run_reader(crops)),
        "Check": lambda: [
            check(Sighting(frame, *seen), *proposal, recogniser) for seen, proposal in proposed
        ],
        f"**The whole table of {len(shapes)} cards**": partial(read_table, frame, recogniser),
    }
    print("| Stage | Times the baseline |\n|---|---|")
    for name, step in work.items():
        print(f"| {name} | {cost(step) / baseline:.2f} |")


def growth(folder: Path) -> None:
    deck = load_deck(BUILTIN)

    def scan(image: Image) -> float:
        write_picture(folder / "photo.jpg", image)
        return cost(lambda: read_table(read_picture(folder / "photo.jpg", LONGEST_SIDE), deck.recogniser), 3)

    def watch(frame: Image) -> float:
        session, clock = HandsUpSession(Plan(NAME, ("A", "B")), deck), iter(np.arange(0, 99, 1 / 30).tolist())
        return cost(lambda: [session.see(next(clock), frame) for _ in range(60)], 5) / 60

    twelve, table = scan(rows_of_cards(4, 3, 1600)), sample_table(0)
    reading = cost(partial(read_table, table, deck.recogniser))
    large = cv2.resize(table, (3840, 2160))
    print("\n| Work | Compared with | Ratio |\n|---|---|---|")
    print(f"| A photo of 120 cards | 12 cards | {scan(rows_of_cards(12, 10, 1600)) / twelve:.1f} |")
    print(f"| A 48-megapixel photo | 1.9 megapixels | {scan(rows_of_cards(4, 3, 8000)) / twelve:.1f} |")
    print(
        f"| Reading a 4K table | 720p | {cost(partial(read_table, large, deck.recogniser)) / reading:.1f} |"
    )
    print(f"| A frame of a still table | reading the table | {watch(table) / reading:.3f} |")


def real_photos(samples: Path, baseline: float) -> None:
    """At 720p, as a camera would give them. They need more looks than a rendered table does."""
    recogniser = photo_sets.taught_from(samples / "photos/set/teach").recogniser
    for name in ("plain", "hard"):
        images = [
            image
            for image, cards in photo_sets.shots(samples / "photos/set" / name)
            if len(cards) in _A_DOZEN
        ]
        frames = [shrink(image, min(1, 1280 / max(image.shape))) for image in images]
        costs = [cost(partial(read_table, frame, recogniser), 3) / baseline for frame in frames]
        print(
            f"{len(costs)} real photos, {name}: median {statistics.median(costs):.1f} times the baseline, "
            f"worst {max(costs):.1f}"
        )


def main() -> None:
    one_thread()
    with tempfile.TemporaryDirectory() as folder:
        baseline = cost(resnet18())
        print(f"Baseline: {baseline * 1000:.1f} ms\n")
        for samples in sys.argv[1:]:
            real_photos(Path(samples), baseline)
        stages(baseline)
        growth(Path(folder))


if __name__ == "__main__":
    main()

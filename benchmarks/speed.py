"""Prints the speed tables of docs/measurements.md, as ratios of CPU times within this run.

python -m benchmarks.speed [SAMPLES]    SAMPLES is the folder with the labelled photos, if you have it
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from benchmarks import one_thread, photo_sets
from benchmarks.baseline import resnet18
from calibration.decks.library import BUILTIN, load_deck
from models.arrays import Image
from models.synthetic import paint
from models.synthetic.cards.builtin import COLOURS, BuiltinDeck, full_pack
from models.synthetic.cards.stage import Laid, View, draw_card
from referee.games.hands_up.demo import sample_table
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan
from vision import finder, pictures
from vision.cards import pool, reading
from vision.cards.reading import LONGEST_SIDE, read_table
from vision.cards.recogniser import Recogniser
from vision.outlines import Cores
from vision.pictures import write_picture

_REAL_SETS = {"Plain": "set/plain", "Hard": "set/hard", "Busy": "busy"}
_STAGES = {
    "Decoding": (pictures, "read_picture"),
    "Finder": (finder, "mark"),
    "Outlines": (Cores, "outlines"),
    "Snapping": (pool, "snap"),
    "Reader": (reading, "run_reader"),
    "Checking": (reading, "check"),
}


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


@contextmanager
def timed_stages() -> Iterator[dict[str, float]]:
    """Adds up the CPU seconds that are spent in each stage meanwhile."""
    spent = dict.fromkeys(_STAGES, 0.0)

    def timed(stage: str, step: Callable[..., object]) -> Callable[..., object]:
        def run(*given: object) -> object:
            start = time.process_time()
            result = step(*given)
            spent[stage] += time.process_time() - start
            return result

        return run

    with ExitStack() as patches:
        for stage, (module, name) in _STAGES.items():
            patches.enter_context(patch.object(module, name, timed(stage, getattr(module, name))))
        yield spent


def read_file(path: Path, recogniser: Recogniser) -> None:
    read_table(pictures.read_picture(path, LONGEST_SIDE), recogniser)


def speed_row(name: str, images: Iterable[Image], recogniser: Recogniser, folder: Path) -> str:
    """Each picture is read from a JPEG file of at most 720p, once the deck's faces have been prepared."""
    paths = []
    for number, image in enumerate(images):
        paths.append(folder / f"{number}.jpg")
        scale = min(1, 1280 / max(image.shape[:2]), 720 / min(image.shape[:2]))
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        paths[-1].write_bytes(pictures.encode_jpeg(small))
        read_file(paths[-1], recogniser)
    one_pass, passes, costs = resnet18(), [], []
    with timed_stages() as spent:
        for path in paths:  # in turn, so that other work on the machine slows both alike
            passes.append(cost(one_pass, 1))
            start = time.process_time()
            read_file(path, recogniser)
            costs.append(time.process_time() - start)
    means = [
        seconds / len(costs) for seconds in (sum(costs), *spent.values(), sum(costs) - sum(spent.values()))
    ]
    mean, *stages, worst = (f"{seconds / statistics.median(passes):.2f}" for seconds in (*means, max(costs)))
    return "| " + " | ".join([name, str(len(paths)), f"**{mean}**", worst, *stages]) + " |"


def reading_speed(samples: list[Path], folder: Path) -> None:
    columns = ["Set", "Photos", "Mean", "Worst", *_STAGES, "The rest"]
    print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    for root in samples:
        recogniser = photo_sets.taught_from(root / "photos/set/teach").recogniser
        for name, place in _REAL_SETS.items():
            images = (image for image, _ in photo_sets.shots(root / "photos" / place))
            print(speed_row(name, images, recogniser, folder), flush=True)
    print(speed_row("Rendered, 12 cards", map(sample_table, range(8)), load_deck(BUILTIN).recogniser, folder))


def growth(folder: Path) -> None:
    deck = load_deck(BUILTIN)

    def scan(image: Image) -> float:
        write_picture(folder / "photo.jpg", image)
        return cost(partial(read_file, folder / "photo.jpg", deck.recogniser), 3)

    def watch(frame: Image) -> float:
        session, clock = HandsUpSession(Plan(NAME, ("A", "B")), deck), iter(np.arange(0, 99, 1 / 30).tolist())
        return cost(lambda: [session.see(next(clock), frame) for _ in range(60)], 5) / 60

    twelve, table = scan(rows_of_cards(4, 3, 1600)), sample_table(0)
    at_720p = cost(partial(read_table, table, deck.recogniser))
    large = cv2.resize(table, (3840, 2160))
    print("\n| Work | Compared with | Ratio |\n|---|---|---|")
    print(f"| A photo of 120 cards | 12 cards | {scan(rows_of_cards(12, 10, 1600)) / twelve:.1f} |")
    print(f"| A 48-megapixel photo | 1.9 megapixels | {scan(rows_of_cards(4, 3, 8000)) / twelve:.1f} |")
    print(
        f"| Reading a 4K table | 720p | {cost(partial(read_table, large, deck.recogniser)) / at_720p:.1f} |"
    )
    print(f"| A frame of a still table | reading the table | {watch(table) / at_720p:.3f} |")


def main() -> None:
    one_thread()
    with tempfile.TemporaryDirectory() as folder:
        print(f"Baseline: {cost(resnet18()) * 1000:.1f} ms\n")
        reading_speed([Path(samples) for samples in sys.argv[1:]], Path(folder))
        growth(Path(folder))


if __name__ == "__main__":
    main()

"""What a replay costs in CPU time and memory, as ratios within this run. Linux.

python -m benchmarks.films SAMPLES    SAMPLES is the folder with the rendered games
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np

from benchmarks import photo_sets
from benchmarks.seeds import parsed, seeded_parser
from calibration.decks.deck_file import write_deck
from models.synthetic import room_faults
from referee.sources.video import video_frames

_DECODE = "import cv2, sys\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass"
_SPOILT_SECONDS = 60


def cost(*arguments: object) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of one run of Python."""
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def against_decoding(name: str, video: Path, replay: tuple[float, float]) -> None:
    (seconds, megabytes), (decoding, _) = replay, cost("-c", _DECODE, video)
    print(f"{name}: {seconds / decoding:.1f} times decoding it, in {megabytes:.0f} MB", flush=True)


def spoilt(video: Path, path: Path, spoil: room_faults.Spoiler) -> Path:
    capture = cv2.VideoCapture(str(video))
    size = (int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT)))
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), capture.get(cv2.CAP_PROP_FPS), size)
    for t, frame in itertools.takewhile(lambda shot: shot[0] < _SPOILT_SECONDS, video_frames(video)):
        writer.write(spoil(t, frame))
    writer.release()
    return path


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("samples", type=Path)
    arguments = parsed(parser)
    rng, poster = np.random.default_rng(arguments.seed), arguments.samples / "rendered/poster"
    with tempfile.TemporaryDirectory() as folder:
        deck = Path(folder, "round.deck")
        write_deck(deck, photo_sets.taught_from(poster / "teach"))

        def replay(video: Path, game: Path) -> tuple[float, float]:
            return cost("-m", "referee", "replay", video, "--inputs", game / "keys.jsonl", "--deck", deck)

        evening, game = poster / "evening", poster / "game"
        against_decoding("The evening", evening / "game.mp4", replay(evening / "game.mp4", evening))
        tower = arguments.samples / "rendered/tower/tower.mp4"
        spent = cost("-m", "referee", "replay", tower, "--game", "tower", "--players", "A,B,C")
        against_decoding("The tower", tower, spent)
        costs = {}
        for name in ("clean", *room_faults.FAULTS):
            spoil = room_faults.room(rng, [] if name == "clean" else [name])
            costs[name], megabytes = replay(spoilt(game / "game.mp4", Path(folder, "film.avi"), spoil), game)
            print(
                f"{name}: {costs[name] / costs['clean']:.2f} times the clean film, in {megabytes:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()

"""Plays a film as a live game that is recorded, saves a report at its end, and replays both.

python -m benchmarks.recording VIDEO NAME --game set --players A,B,C --inputs keys.jsonl

It leaves the recording NAME. Sizes are set against every frame as a JPEG of quality 85.
"""

import argparse
import contextlib
import io
import json
import os
import tempfile
import time
from collections import deque
from pathlib import Path
from typing import Any

from benchmarks import one_thread
from referee.cli import main as referee
from referee.games.registry import DEFAULT_GAME, game_named
from referee.play.events import Event
from referee.play.feeds import Feed
from referee.play.logbook import Logbook
from referee.play.match import Match
from referee.play.plan import Plan
from referee.play.terminal import open_deck
from referee.sources.camera import Camera
from referee.sources.frame import Frame
from referee.sources.video import video_frames
from referee.storage.inputs import Input, read_inputs
from referee.storage.recording import Recorder
from rules.players import parse_players
from vision.pictures import encode_jpeg


class Film(Feed):
    """A camera that loses no frame, with the keys of its players."""

    def __init__(self, video: Path, keys: list[Input]) -> None:
        self.camera, self.ended, self.t, self.all_frames = Camera(), False, 0.0, 0
        self._frames, self._keys = video_frames(video), deque(keys)

    def now(self) -> float:
        return self.t

    def poll(self) -> Frame | None:
        if (shot := next(self._frames, None)) is None:
            self.ended = True
            return None
        self.t = shot[0]
        self.all_frames += len(encode_jpeg(shot[1], 85))
        return Frame(*shot)

    def inputs(self, view: object) -> list[Input]:
        return [self._keys.popleft() for key in list(self._keys) if key.t <= self.t]


class TimedLogbook(Logbook):
    seconds = 0.0

    def frame(self, frame: Frame, events: list[Event]) -> None:
        """As in a game that is not recorded, where it has to compress the picture itself."""
        began = time.thread_time()
        super().frame(Frame(frame.t, frame.image), events)
        self.seconds += time.thread_time() - began


def replayed(path: Path) -> list[Any]:
    with contextlib.redirect_stdout(io.StringIO()) as lines:
        referee(["replay", str(path), "--json"])
    return [json.loads(line) for line in lines.getvalue().splitlines()]


def play(arguments: argparse.Namespace) -> None:
    game, plan = game_named(arguments.game), Plan(arguments.game, arguments.players)
    session = game.session(plan, open_deck(arguments.deck, game.name) if game.uses_deck else None)
    film = Film(arguments.video, read_inputs(arguments.inputs) if arguments.inputs else [])
    match = Match(plan, session, film, recorder=(recorder := Recorder(arguments.name)))
    match.logbook = logbook = TimedLogbook(plan, session)
    live: list[Any] = []
    match.listeners.append(lambda event: live.append(json.loads(json.dumps(event.to_json()))))
    while not film.ended:
        match.step()
    report = logbook.save()
    match.finish()
    match.close()
    size = recorder.video_path.stat().st_size + recorder.inputs_path.stat().st_size
    print(
        f"Recording: {size / film.t * 3600 / 1e9:.2f} GB an hour, {size / film.all_frames:.0%} of all frames"
    )
    print(f"Report: {report.stat().st_size / 1e6:.1f} MB, for {logbook.seconds / film.t:.1%} of one core")
    for name, path in (("recording", recorder.video_path), ("report", report)):
        same = replayed(path)[:-1] == live[:-1]  # the end comes at the last frame that was kept
        print(f"The {name} gives {'the same' if same else 'OTHER'} events; the game had {len(live)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("name", type=Path)
    parser.add_argument("--game", default=DEFAULT_GAME)
    parser.add_argument("--deck", default="builtin")
    parser.add_argument("--players", type=parse_players, default="A,B,C,D")
    parser.add_argument("--inputs", type=Path)
    one_thread()
    with tempfile.TemporaryDirectory() as home:
        os.environ["REFEREE_HOME"] = home
        play(parser.parse_args())


if __name__ == "__main__":
    main()

"""How quickly a phone's pictures reach a game, with Chromium as the phone, on loopback.

    python -m benchmarks.phone [--seconds N]

Uses the screen, or none with SDL_VIDEODRIVER=dummy. Prints the figures as JSON, and fails if one misses its
target. The browser shares the processor with the game, which a real phone does not.
"""

import argparse
import json
import os
import sys
import tempfile
import threading
import time
from pathlib import Path

import cv2
import numpy as np

from benchmarks import browser, one_thread
from calibration.decks.deck import Deck
from models.arrays import Image
from referee.cli import keep_freed_memory
from referee.games.hands_up.demo import DemoGame
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.lobby.launcher import Launcher
from referee.phone.network import Listen
from referee.phone.role import Role
from referee.play.events import Event
from referee.play.feeds import CameraFeed
from referee.play.match import Match
from referee.play.plan import Plan
from referee.play.terminal import open_deck
from referee.sources.names import PHONE
from referee.window.toolkit.app import App

import pygame  # isort: skip  (after referee.window, which silences its banner)

LEAST_RATE, MOST_DELAY_MS = 15, 150
_FILM_SECONDS, _RATE, _WARMING_UP = 8, 30, 4.0
_GRAIN = 7  # grey levels; a sensor's noise makes a JPEG larger
_BITS, _BLOCK = 16, 16
# Paints into each frame when the browser's camera took it, so that the product needs no stopwatch of its own.
_STAMP = f"""
let takenAt = 0;
const request = HTMLVideoElement.prototype.requestVideoFrameCallback;
HTMLVideoElement.prototype.requestVideoFrameCallback = function (then) {{
  return request.call(this, (now, frame) => {{
    takenAt = Math.round(Date.now() - performance.now() + frame.captureTime);
    then(now, frame);
  }});
}};
const draw = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...given) {{
  draw.apply(this, given);
  for (let bit = 0; bit < {_BITS}; bit++) {{
    this.fillStyle = Math.floor(takenAt / 2 ** bit) % 2 ? "white" : "black";
    this.fillRect(bit * {_BLOCK}, 0, {_BLOCK}, {_BLOCK});
  }}
}};
"""


class TimedSession(HandsUpSession):
    def __init__(self, plan: Plan, deck: Deck) -> None:
        super().__init__(plan, deck)
        self.arrivals: list[tuple[float, int, tuple[int, ...]]] = []  # when, after how many ms, what size

    def see(self, t: float, frame: Image) -> list[Event]:
        now, bits = time.time(), frame[_BLOCK // 2, _BLOCK // 2 :: _BLOCK, 1][:_BITS] > 127
        taken = sum(int(bit) << place for place, bit in enumerate(bits))
        self.arrivals.append((now, (round(1000 * now) - taken) % (1 << _BITS), frame.shape[1::-1]))
        frame[:_BLOCK, : _BITS * _BLOCK] = 0  # or the game would keep looking at it
        return super().see(t, frame)


def measure(folder: Path, seconds: float) -> dict[str, float]:
    demo, rng = DemoGame(0, eager=True), np.random.default_rng(0)
    frames = (demo.frame(index / _RATE) for index in range(_FILM_SECONDS * _RATE))
    grainy = (cv2.add(frame, rng.integers(0, _GRAIN, frame.shape, np.uint8)) for frame in frames)
    film = browser.write_film(folder / "game.y4m", grainy, _RATE)
    app, plan = App(PHONE, "en", listen=Listen("127.0.0.1", 0)), Plan(NAME, demo.players, power=False)
    session = TimedSession(plan, open_deck(plan.deck))
    screen = Launcher(app).show(Match(plan, session, CameraFeed(app.camera)))
    with browser.chromium(film) as phone:
        browser.resize(phone, 360, 640)
        phone.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": _STAMP})
        browser.visit(phone, app.phones.link.address(Role.CAMERA))
        began = time.time() + _WARMING_UP
        threading.Timer(_WARMING_UP + seconds, pygame.event.post, [pygame.Event(pygame.QUIT)]).start()
        app.run(screen)
    _, delays, sizes = zip(*(arrival for arrival in session.arrivals if arrival[0] >= began), strict=True)
    return {
        "width": min(sizes)[0],
        "height": min(sizes)[1],
        "frames_a_second": len(delays) / seconds,
        "delay_median_ms": float(np.median(delays)),
        "delay_95th_percentile_ms": float(np.percentile(delays, 95)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=30)
    seconds = parser.parse_args().seconds
    if browser.MISSING:
        print(f"benchmarks.phone {browser.MISSING}", file=sys.stderr)
        return
    one_thread()
    keep_freed_memory()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(REFEREE_HOME=folder, SDL_AUDIODRIVER="dummy")
        figures = measure(Path(folder), seconds)
    print(json.dumps({name: round(figure, 1) for name, figure in figures.items()}))
    if figures["frames_a_second"] < LEAST_RATE or figures["delay_median_ms"] >= MOST_DELAY_MS:
        sys.exit(f"the targets are {LEAST_RATE} frames a second and a median under {MOST_DELAY_MS} ms")


if __name__ == "__main__":
    main()

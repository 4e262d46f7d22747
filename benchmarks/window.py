"""How quick the real window is, with a video of the demo as its camera.

    python -m benchmarks.window [--seconds N]

Uses the screen, or none with SDL_VIDEODRIVER=dummy. Prints the figures as JSON.
On a busy computer only those of CPU time mean anything.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits

from referee.games.hands_up.demo import DemoGame, sample_table
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.games.hands_up.window.screen import HandsUpScreen
from referee.lobby.launcher import Launcher
from referee.play.plan import Plan
from referee.play.terminal import open_deck
from referee.window.toolkit.app import App

import pygame  # isort: skip  (after referee.window, which silences its banner)

FPS = 30
# The whole command, in a fresh process, up to the first camera frame on the screen.
_FIRST_FRAME = """
import sys, time
from referee import cli
from referee.window.toolkit.app import App
draw = App.draw
def report(app):
    draw(app)
    if app.camera.frame:
        print(time.time(), time.process_time())
        app.quit()
App.draw = report
cli.main(["--source", sys.argv[1]])
"""
# The same, up to the title with which the window opens.
_TITLE = """
import os, sys, time
from referee import cli
from referee.window.toolkit import display
show = display.show_title
def report(window):
    show(window)
    print(time.time(), time.process_time(), flush=True)
    os._exit(0)
display.show_title = report
cli.main(["--source", sys.argv[1]])
"""


class WatchedApp(App):
    def __init__(self, video: Path) -> None:
        super().__init__(video, "en")
        self.window.size = (1280, 720)
        screen = Launcher(self).play(Plan(NAME, DemoGame.players, power=False))
        assert isinstance(screen, HandsUpScreen)
        self.game = screen
        self.frames_at: list[float] = []  # when each camera frame was on the screen
        self.verdicts_at: dict[int, float] = {}  # when the screen first showed that many

    def draw(self) -> None:
        super().draw()
        if self.camera.fresh:
            self.frames_at.append(time.perf_counter())
        self.verdicts_at.setdefault(len(self.game.view.game.log), time.perf_counter())


def film(path: Path, seconds: float, played: bool) -> Path:
    """A game with arms at work, or a still table."""
    demo, still = DemoGame(0, eager=True), sample_table(0)
    view = HandsUpSession(Plan(NAME, demo.players), open_deck("builtin")).view()
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, (1280, 720))
    for index in range(round(seconds * FPS)):
        writer.write(demo.frame(index / FPS) if played else still)
        demo.inputs(index / FPS, view)
    writer.release()
    return path


def frame_rate(video: Path, seconds: float) -> dict[str, float]:
    app = WatchedApp(video)
    threading.Timer(seconds, pygame.event.post, [pygame.Event(pygame.QUIT)]).start()
    started, own = time.process_time(), time.thread_time()
    app.run(app.game)
    shown = app.frames_at
    return {
        "frames_a_second": (len(shown) - 1) / (shown[-1] - shown[0]),
        "window_cpu_ms_a_frame": 1000 * (time.thread_time() - own) / len(shown),
        "share_of_one_core": (time.process_time() - started) / seconds,
    }


def click_to_verdict(video: Path, claims: int = 10) -> dict[str, float]:
    app = WatchedApp(video)
    clicked_at = []

    def play() -> None:
        time.sleep(2)
        for _ in range(claims):
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_SPACE))
            # Three of one kind are never valid, so the cards stay for the next claim.
            cards = [piece for piece in app.game.view.open_cards if piece.card and not piece.card.special]
            kind = statistics.mode(piece.reading.guess.kind for piece in cards if piece.reading.guess)
            for piece in [piece for piece in cards if piece.card and piece.card.kind == kind][:3]:
                time.sleep(0.11)
                at = [side * app.canvas.scale for side in app.game.viewport.point(piece.shape.centre)]
                now = time.perf_counter()
                pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=at, button=pygame.BUTTON_LEFT))
            clicked_at.append(now)
            time.sleep(0.2)
        pygame.event.post(pygame.Event(pygame.QUIT))

    threading.Thread(target=play, daemon=True).start()
    app.run(app.game)
    waits = [1000 * (app.verdicts_at[number] - at) for number, at in enumerate(clicked_at, 1)]
    return {"click_to_verdict_median_ms": statistics.median(waits), "click_to_verdict_worst_ms": max(waits)}


def start_up(name: str, script: str, video: Path) -> dict[str, float]:
    waits, work = [], []
    for _ in range(3):
        started = time.time()
        shown_at, used = subprocess.check_output([sys.executable, "-c", script, video]).split()
        waits.append(float(shown_at) - started)
        work.append(float(used))
    return {f"{name}_s": statistics.median(waits), f"{name}_cpu_s": statistics.median(work)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=15, help="of play, for the frame rate")
    seconds = parser.parse_args().seconds
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        os.environ.update(REFEREE_HOME=folder, SDL_AUDIODRIVER="dummy")
        game, still = film(Path(folder, "game.avi"), seconds, True), film(Path(folder, "still.avi"), 8, False)
        figures = frame_rate(game, seconds) | click_to_verdict(still)
        figures |= start_up("title", _TITLE, still) | start_up("first_frame", _FIRST_FRAME, still)
    print(json.dumps({name: round(figure, 2) for name, figure in figures.items()}))


if __name__ == "__main__":
    main()

"""Makes the pictures of the docs from rendered tables, with no screen: `python docs/animation.py`."""

import os
import tempfile
import time
from collections.abc import Iterator
from itertools import count, pairwise
from pathlib import Path

import cv2
import PIL.Image

from models.arrays import Image
from referee.games.hands_up.first_minute import STEPS
from referee.games.hands_up.scorebook import NAME
from referee.games.registry import game_named
from referee.lobby.launcher import Launcher
from referee.lobby.start import StartScreen
from referee.play.feeds import DemoFeed
from referee.play.plan import Plan
from referee.sources.camera import Camera
from referee.sources.frame import Frame
from referee.sources.status import Status
from referee.window.toolkit.app import App
from rules.players import default_players
from vision.pictures import write_picture

_FPS, _SIZE, _SMALL = 8, (720, 405), (640, 360)
_BEFORE, _AFTER = 1.2, 2.5  # seconds before the arm sets off, and after the verdict
_SET_TABLE = 10  # a seed with plain light


class SteadyFeed(DemoFeed):
    def poll(self) -> Frame:
        return self.advance(1 / _FPS)


class StillCamera(Camera):
    status, fps = Status.LIVE, _FPS

    def __init__(self, image: Image) -> None:
        super().__init__()
        self._frames = (Frame(number / _FPS, image) for number in count())

    def now(self) -> float:
        return self.frame.t if self.frame else 0

    def start(self) -> None:
        self.live = self

    def poll(self) -> None:
        self.fresh = self.frame = next(self._frames)

    def stop(self) -> None:
        self.live = None


def new_app() -> App:
    app = App(language="en")
    app.window.size = (1280, 720)
    app.remember(muted=True)
    return app


def film_the_theft() -> list[Image]:
    app = new_app()
    screen = Launcher(app).demo(NAME)
    assert isinstance(screen.feed, DemoFeed)
    feed = screen.feed = screen.match.feed = SteadyFeed(screen.feed.table)
    app.push(screen)
    theft = next(number for number, step in enumerate(STEPS) if step.claimed)
    sets_off, frames = sum(step.seconds for step in STEPS[: theft + 1]), []
    while not (verdict := screen.view.game.log.last) or feed.now() < verdict.claim.t + _AFTER:
        app.step()
        if feed.now() > sets_off - _BEFORE:
            frames.append(app.canvas.image())
    app.close()
    return frames


def first_run() -> Iterator[tuple[str, Image]]:
    """Each step by its name, with SET."""

    def on_reading(*texts: str) -> Image:
        give_up = time.monotonic() + 60
        app.step()
        while not all(text in "\n".join(app.canvas.texts) for text in texts):
            assert time.monotonic() < give_up, f"{texts} never showed among {app.canvas.texts}"
            time.sleep(1 / _FPS)
            app.step()
        return app.canvas.image()

    def press(*keys: str) -> None:
        for key in keys:
            app.press(key)

    app = new_app()
    app.camera = StillCamera(game_named("set").sample_table(_SET_TABLE))
    app.push(start := StartScreen(Launcher(app), Plan(NAME, default_players(2, "Player"))))
    start.guide.begin(game_given=False, deck_given=False)
    yield "picture", on_reading("This view is good", "These are the cards of SET")
    next(spot for spot in app.canvas.spots if spot.label == "Other cards…").action()
    press("left")
    yield "cards", on_reading("Which cards do you have?")
    press("return", "3")
    for name in ("Zoë", "Sam", "Grandpa"):
        press("tab")
        field = app.screens[-1].form.focused
        assert field
        field.type(name)
    yield "players", on_reading("Grandpa")
    press("return")
    on_reading("See a set?")
    press("space", "1")
    on_reading("These cards?")
    press("return")
    yield "verdict", on_reading("Set!")
    app.close()


def write_small(path: Path, picture: Image) -> None:
    small = PIL.Image.fromarray(cv2.resize(picture, _SMALL, interpolation=cv2.INTER_AREA)[..., ::-1])
    small.save(path, optimize=True)


def write_gif(path: Path, frames: list[Image]) -> None:
    small = [cv2.resize(frame, _SIZE, interpolation=cv2.INTER_AREA) for frame in frames]
    for before, frame in pairwise(small):  # the camera's grain would triple the size
        same = cv2.absdiff(before, frame).max(axis=2) < 8
        frame[same] = before[same]
    palette = PIL.Image.fromarray(cv2.vconcat(small[::8])[..., ::-1]).quantize(
        255, PIL.Image.Quantize.MEDIANCUT, kmeans=2
    )
    first, *others = (
        PIL.Image.fromarray(frame[..., ::-1]).quantize(palette=palette, dither=PIL.Image.Dither.NONE)
        for frame in small
    )
    first.save(path, save_all=True, append_images=others, duration=1000 // _FPS, loop=0)


if __name__ == "__main__":
    docs = Path(__file__).parent
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", REFEREE_HOME=folder)
        for step, picture in first_run():
            write_small(docs / f"first-{step}.png", picture)
        film = film_the_theft()
    write_picture(docs / "screenshot.png", film[-round(_AFTER * _FPS) + 2])
    write_gif(docs / "claim.gif", film)

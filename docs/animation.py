"""Makes claim.gif and screenshot.png from the demo's lesson, with no screen: `python docs/animation.py`."""

import os
import tempfile
from itertools import pairwise
from pathlib import Path

import cv2
import PIL.Image

from models.arrays import Image
from referee.games.hands_up.first_minute import STEPS
from referee.games.hands_up.scorebook import NAME
from referee.lobby.launcher import Launcher
from referee.play.feeds import DemoFeed
from referee.sources.frame import Frame
from referee.window.toolkit.app import App
from vision.pictures import write_picture

_FPS, _SIZE = 8, (720, 405)
_BEFORE, _AFTER = 1.2, 2.5  # seconds before the arm sets off, and after the verdict


class SteadyFeed(DemoFeed):
    def poll(self) -> Frame:
        return self.advance(1 / _FPS)


def film_the_theft() -> list[Image]:
    app = App(language="en")
    app.window.size = (1280, 720)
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


def write_gif(path: Path, frames: list[Image]) -> None:
    small = [cv2.resize(frame, _SIZE, interpolation=cv2.INTER_AREA) for frame in frames]
    for before, frame in pairwise(small):  # the camera's grain would triple the size
        same = cv2.absdiff(before, frame).max(axis=2) < 8
        frame[same] = before[same]
    palette = PIL.Image.fromarray(cv2.vconcat(small[::8])[..., ::-1]).quantize(
        255, PIL.Image.Quantize.FASTOCTREE
    )
    first, *others = (
        PIL.Image.fromarray(frame[..., ::-1]).quantize(palette=palette, dither=PIL.Image.Dither.NONE)
        for frame in small
    )
    first.save(path, save_all=True, append_images=others, duration=1000 // _FPS, loop=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", REFEREE_HOME=folder)
        film = film_the_theft()
    write_picture(Path(__file__).with_name("screenshot.png"), film[-1])
    write_gif(Path(__file__).with_name("claim.gif"), film)

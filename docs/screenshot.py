"""Makes screenshot.png from the demo, with no screen: `python docs/screenshot.py [SEED]`."""

import os
import sys
import tempfile
from pathlib import Path

from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.window.screen import HandsUpScreen
from referee.lobby.launcher import Launcher
from referee.play.feeds import DemoFeed
from referee.sources.frame import Frame
from referee.window.toolkit.app import App
from vision.pictures import write_picture


class SteadyFeed(DemoFeed):
    def poll(self) -> Frame:
        return self.advance(0.125)


def _calm(screen: HandsUpScreen) -> bool:
    return (
        screen.view.claim is None
        and screen.view.still is screen.match.frame
        and not screen.view.table.fingers
    )


def main(seed: int | None) -> None:
    """Lets the others claim first, and then makes a valid claim for the user."""
    app = App(language="en")
    app.window.size = (1280, 720)
    screen = Launcher(app).demo(NAME, seed)
    assert isinstance(screen, HandsUpScreen) and isinstance(screen.feed, DemoFeed)
    screen.feed = screen.match.feed = SteadyFeed(screen.feed.table)
    app.push(screen)
    while not (
        screen.view.game.log and screen.view.hints and len(screen.view.open_cards) > 8 and _calm(screen)
    ):
        screen.match.step()
    theft = screen.view.hints[0]
    for key in ("tab", "space", "1", *(screen.view.letters[piece.number] for piece in theft)):
        screen.press(key)
    app.step()
    write_picture(Path(__file__).with_suffix(".png"), app.canvas.image())
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", REFEREE_HOME=folder)
        main(int(sys.argv[1]) if sys.argv[1:] else None)

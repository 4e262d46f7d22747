"""Makes screenshot.png from the demo, with no screen: `python docs/screenshot.py [SEED]`."""

import os
import sys
import tempfile
from pathlib import Path

from referee.games.hands_up.window.screen import HandsUpScreen
from referee.lobby.launcher import Launcher
from referee.play.feeds import DemoFeed
from referee.play.plan import HANDS_UP
from referee.sources.frame import Frame
from referee.window.toolkit.app import App
from vision.pictures import write_picture


class SteadyFeed(DemoFeed):
    def poll(self) -> Frame:
        return self.advance(0.125)


def main(seed: int | None) -> None:
    """Lets the others claim first, and then makes a valid claim for the user."""
    app = App(language="en")
    app.window.size = (1280, 720)
    screen = Launcher(app).demo(HANDS_UP, seed)
    assert isinstance(screen, HandsUpScreen) and isinstance(screen.feed, DemoFeed)
    screen.feed, session = SteadyFeed(screen.feed.table), screen.session
    app.push(screen)
    screen.press("tab")
    while app.screens[-1] is screen:
        screen.update()
        if (
            session.ledger.game.log
            and session.valid_claims
            and session.centre.quiet
            and len(session.centre.lying) > 8
        ):
            break
    screen.press("space")
    screen.press("1")
    for track in session.valid_claims[0][1]:
        screen.press(session.centre.letters[track])
    app.step()
    write_picture(Path(__file__).with_suffix(".png"), app.canvas.image())
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", REFEREE_HOME=folder)
        main(int(sys.argv[1]) if sys.argv[1:] else None)

"""A game that the rest of the program has never heard of."""

import json
import sys

import pytest

import referee.games
from referee.cli import main
from referee.lobby.launcher import Launcher
from referee.lobby.start import StartScreen
from referee.play.plan import Plan
from referee.storage.recording import Recordings

TALLY = """
from dataclasses import dataclass

from referee.games.interface import Game
from referee.play.events import Event
from referee.play.keys import Key
from referee.play.session import GameView, Session
from referee.window.screens.game import GameScreen


@dataclass(frozen=True)
class Scored(Event):
    name = "point"
    seat: int


class TallySession(Session):
    def __init__(self, plan):
        self.players, self.points = plan.players, plan.saved["points"] if plan.saved else []

    def commands(self):
        return {Key(("1", "2"), "1-2", "A point for that player", "point", False): self.score}

    def score(self, given):
        self.points = [*self.points, int(given.key) - 1]
        return [Scored(given.t, self.points[-1])]

    def view(self):
        scores = tuple(self.points.count(seat) for seat in range(len(self.players)))
        keys, begun = tuple(self.commands()), bool(self.points)
        winners = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
        return GameView(self.players, scores, winners, keys, keys, False, False, begun, self.finished)

    def snapshot(self):
        saved = {"players": list(self.players), "points": self.points}
        return lambda: saved


class Tally(Game):
    name, title, tagline, symbol = "tally", "Tally", "Count to anything", "plus"

    def session(self, plan, deck):
        return TallySession(plan)

    def screen(self, lobby, match):
        return GameScreen(lobby, match)


GAME = Tally()
"""


@pytest.fixture(autouse=True)
def _tally(tmp_path, monkeypatch):
    package = tmp_path / "games" / "tally"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "game.py").write_text(TALLY)
    monkeypatch.setattr(referee.games, "__path__", [*referee.games.__path__, str(package.parent)])
    yield
    for name in [name for name in sys.modules if name.startswith("referee.games.tally")]:
        del sys.modules[name]


def test_it_shows_on_the_start_screen_starts_saves_resumes_and_replays(driver, tmp_path, capsys):
    launcher = Launcher(driver.app, Recordings(tmp_path / "film"))
    driver.app.push(StartScreen(launcher, Plan("hands-up", ("Ann", "Bo"))))
    driver.wait(0.25)
    assert "Count to anything" in driver.text
    driver.choose("Tally")
    driver.press("return", "2", "1", "2", "h")
    assert driver.scores == [1, 2] and "A point for that player" in driver.text
    driver.press("escape", "escape")
    driver.choose("Leave")
    driver.choose("Carry on")
    driver.press("2", "e", "return")
    assert "Winner: Bo" in driver.text
    driver.app.quit()
    assert main(["replay", str(tmp_path / "film-2.mkv"), "--json"]) == 0
    point, end = map(json.loads, capsys.readouterr().out.splitlines())
    assert (point["event"], point["seat"], end["scores"]) == ("point", 1, {"Ann": 1, "Bo": 3})

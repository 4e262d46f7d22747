"""A game of cards that the rest of the program has never heard of, added as CONTRIBUTING.md says."""

import json
import re
import sys
from pathlib import Path

import pytest

import referee.games
import rules
from referee.cli import main
from referee.lobby.launcher import Launcher
from referee.lobby.start import StartScreen
from referee.play.plan import Plan
from referee.storage.recording import Recordings
from rules.faces import card_games
from tests.referee.games.set.table import TWELVE, picture, pixels
from vision.pictures import write_picture

GUIDE = (Path(__file__).resolve().parents[3] / "CONTRIBUTING.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def _pairs(tmp_path, monkeypatch):
    """The files are those that the guide shows."""
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", GUIDE, re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).with_name("__init__.py").touch()
        (tmp_path / name).write_text(code)
    for package, folder in ((rules, "rules"), (referee.games, "referee/games")):
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path / folder)])
    card_games.cache_clear()
    yield
    card_games.cache_clear()
    for name in [name for name in sys.modules if name.startswith(("rules.pairs", "referee.games.pairs"))]:
        del sys.modules[name]


def teach(folder):
    """The cards are SET's, of which this game heeds the shape and the count."""
    write_picture(folder / "table.png", picture())
    places = (pixels(name) / picture().shape[1::-1] for name in TWELVE)
    faces = (name.split(":") for name in TWELVE)
    rows = [f"table.png,{x},{y},{face[0]},{face[2]}" for (x, y), face in zip(places, faces, strict=True)]
    (folder / "labels.csv").write_text("\n".join(["path,x,y,kind,count", *rows]))
    assert main(["teach", "ours", "--game", "pairs", "--labels", str(folder / "labels.csv")]) == 0


def claim(driver, seat, *names):
    driver.press("space", seat)
    for name in names:
        driver.click(driver.screen.viewport.point(pixels(name)))


def test_it_is_taught_offered_refereed_resumed_and_replayed(driver, tmp_path, capsys):
    teach(tmp_path)
    driver.camera.image = picture()
    driver.app.push(
        StartScreen(Launcher(driver.app, Recordings(tmp_path / "film")), Plan("hands-up", ("Ann", "Bo")))
    )
    driver.wait(0.25)
    for label in ("Pairs", "Deck", "ours", "Play (Enter)"):
        driver.choose(label)
    driver.wait(1.5)
    claim(driver, "1", "oval:red:1:striped", "oval:green:2:striped")
    assert "False alarm!  Ann\nThe counts differ" in driver.text
    claim(driver, "2", "oval:purple:3:striped", "oval:purple:3:open")
    assert "Right!  Bo  +1" in driver.text
    driver.press("escape")
    driver.choose("Leave")
    assert "Ann: 0  ·  Bo: 1" in driver.text
    driver.choose("Carry on")
    driver.app.quit()
    capsys.readouterr()
    assert main(["replay", str(tmp_path / "film.mkv"), "--json"]) == 0
    events = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(e["type"], e["reason"]) for e in events if e["event"] == "verdict"] == [
        ("pairs", "counts"),
        ("pairs", "ok"),
    ]

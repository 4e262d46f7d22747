"""Saved games and a recording that commit 5fa8ed9 stored. Never make them anew."""

import json
import shutil
from pathlib import Path

import pytest

from referee.cli import main
from rules.helps import Help
from tests.released.test_a8bcb82 import resume

STORED = Path(__file__).with_name("version-4")


@pytest.mark.parametrize(("game", "scores"), [("hands-up", [3, 0]), ("tower", [1, 2])])
def test_a_game_opens_with_no_help_for_anyone_and_has_results(driver, home, game, scores):
    shutil.copytree(STORED / "home", home)
    resume(driver, game)
    assert (driver.scores, driver.view.helps) == (scores, (Help(), Help()))
    driver.press("e", "return")
    assert "Winner" in driver.text and "With help" not in driver.text


def test_the_recording_of_every_frame_replays_to_the_same_verdicts(capsys):
    assert main(["replay", str(STORED / "evening.mkv"), "--json"]) == 0
    now, then = (
        [event for event in map(json.loads, text.splitlines()) if event["event"] != "table"]
        for text in (capsys.readouterr().out, (STORED / "replayed.jsonl").read_text())
    )
    assert all(old.items() <= new.items() for old, new in zip(then, now, strict=True))

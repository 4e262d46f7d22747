"""Saved games and recordings that commits f2e6c58 and 7558b63 stored. Never make them anew."""

import json
import shutil
from pathlib import Path

import pytest

from referee.cli import main
from rules.hands_up.cards import Card
from tests.referee.games.hands_up.evening import names
from tests.released.test_a8bcb82 import resume


@pytest.fixture(params=["version-2", "version-3"])
def stored(request, home):
    folder = Path(__file__).with_name(request.param)
    shutil.copytree(folder / "home", home)
    return folder


def test_the_game_of_hands_up_with_its_won_cards_seats_pictures_and_redo(stored, driver):
    resume(driver, "hands-up")
    view = driver.view
    assert (driver.scores, view.game.locked_out, view.game.round) == ([3, 0], {1}, 1)
    assert names(view.open_cards) == ["diamond:red:2", "thief:blue:3"]  # the others are won or ignored
    assert view.sides == pytest.approx({0: 270, 1: 90} if stored.name == "version-3" else {}, abs=1)
    assert view.game.log.last.claim.cards[0] == Card.parse("thief:red:1")
    assert all(driver.screen.match.store.picture(entry) is not None for entry in (1, 2))
    driver.press("insert")
    assert driver.scores == [3, 5]


def test_the_game_of_kaartenhuis_with_its_redo(stored, driver):
    resume(driver, "tower")
    assert driver.scores == [1, 2]
    driver.press("insert")
    assert driver.scores == [4, 2]


def test_the_recording_replays_to_the_same_events(stored, capsys):
    assert main(["replay", str(stored / "evening.mkv"), "--json"]) == 0
    now = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    then = [json.loads(line) for line in (stored / "replayed.jsonl").read_text().splitlines()]
    assert [event["event"] for event in now] == [event["event"] for event in then]
    rulings = ((old, new) for old, new in zip(then, now, strict=True) if old["event"] != "table")
    assert all(old.items() <= new.items() for old, new in rulings)

"""Files that commit a8bcb82 stored. Never make them anew: they must open in every later release."""

import json
import shutil
from pathlib import Path

import pytest

from calibration.decks.library import list_decks, load_deck
from referee.cli import main
from referee.play.plan import Plan
from referee.storage.settings import Settings, load_settings
from tests.referee.games.hands_up.evening import Evening
from tests.referee.tabletop import CARDS, THEFT, table
from vision.cards.reading import read_table

STORED = Path(__file__).with_name("a8bcb82")


@pytest.fixture(autouse=True)
def _stored(home):
    shutil.copytree(STORED / "home", home)


def resume(window, game):
    (offer,) = (offer for offer in window.launcher.offers(Plan(game, ("A",))) if offer.plan.game == game)
    window.app.push(window.launcher.resume(offer))
    window.wait(1)


def test_the_settings():
    stored = Settings("Zoë", "1", (0.1, 0, 0.9, 1), "nl", True, False, ("Zoë", "Łukasz"), True)
    assert load_settings() == (stored, None)


def test_the_deck():
    deck = load_deck("Zoë")
    assert "Zoë" in list_decks() and len(deck.examples) == 10
    assert sorted(str(seen.card) for seen in read_table(table(), deck.recogniser)) == sorted(CARDS)


def test_the_game_of_hands_up_with_its_log_pictures_lock_out_and_redo(driver):
    resume(driver, "hands-up")
    assert (driver.scores, driver.view.game.locked_out, driver.view.game.round) == ([3, 0], {1}, 1)
    assert all(driver.screen.match.store.picture(entry) is not None for entry in (1, 2))
    driver.press("insert", "l")
    assert driver.scores == [3, 5]
    assert "The counts and the colours fit" in driver.text and "Two cards show 2, one shows 1" in driver.text


def test_collecting_the_last_theft_of_that_game_does_not_score_it_again(home):
    states = (json.loads(path.read_text())["state"] for path in home.glob("games/*/game.json"))
    evening = Evening(saved=next(state for state in states if state["game"] == "hands-up"))
    evening.take(THEFT)
    assert (evening.verdicts, evening.scores) == ([], (3, 0))


def test_the_game_of_kaartenhuis_with_its_redo(driver):
    resume(driver, "tower")
    assert driver.scores == [1, 3]
    driver.press("insert")
    assert driver.scores == [3, 3]


def test_the_recording_replays_to_the_same_events(capsys):
    assert main(["replay", str(STORED / "evening.mkv"), "--json"]) == 0
    now = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    then = [json.loads(line) for line in (STORED / "replayed.jsonl").read_text().splitlines()]
    assert [event["event"] for event in now] == [event["event"] for event in then]
    assert now[0]["cards"][0].keys() >= then[0]["cards"][0].keys()
    assert all(old.items() <= new.items() for old, new in zip(then[2:], now[2:], strict=True))

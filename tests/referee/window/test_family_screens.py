"""Choosing help, the results, and being remembered or forgotten, in the window."""

import json

import pytest

from referee.cli import main
from referee.games.registry import game_named
from referee.play.plan import Plan
from referee.storage.players import Players, load_players
from referee.window.screens.players import PlayersScreen
from rules.helps import Help
from tests.referee.tabletop import HANDS_UP, THEFT, TOWER, WRONG


def ask_players(driver, game=HANDS_UP):
    """Gives the list to which the screen adds its plan."""
    plans, plan = [], Plan(game, ("Zoë", "Sam"))
    helps = game_named(game).helps
    driver.app.push(
        PlayersScreen(driver.app, plan, lambda plan, wave: plans.append(plan), takes_seats=True, helps=helps)
    )
    driver.wait(0.25)
    return plans


def tower(driver, storeys, **choices):
    driver.play(("Zoë", "Sam"), TOWER, camera=False, **choices)
    driver.press(*["space"] * storeys, "e", "return")


def test_nobody_has_help_until_it_is_chosen_and_then_it_is_remembered(driver):
    plans = ask_players(driver)
    driver.press("return")
    for label in ("Give help", "No fine", "+", "+", "OK"):
        driver.choose(label)
    driver.press("return")
    assert [plan.helps for plan in plans] == [{}, {"Zoë": Help(easy=True, head_start=2)}]
    ask_players(driver)
    assert "no fine, 2 points ahead" in driver.text
    ask_players(driver, TOWER)
    assert "2 points ahead" in driver.text and "no fine" not in driver.text


def test_the_results_say_who_had_which_help_and_something_of_everyone(driver):
    driver.play(("Zoë", "Sam", "Kim"), helps={"Sam": Help(True, True, 1, True)})
    driver.claim(WRONG, seat="2")
    driver.claim(THEFT)
    driver.press("e", "return")
    for line in (
        "Winner: Zoë",
        "1 good claim, and no mistake",
        "Dared to call",
        "Not one false alarm",
        "The fastest claim",
    ):
        assert line in driver.text
    assert driver.text.count("With help") == 1
    assert "With help: no fine, more time, 1 point ahead, hints on a phone" in driver.text


def test_wins_and_bests_outlast_the_game_and_a_head_start_is_no_best(driver):
    tower(driver, 2)
    assert "Winner: Sam" in driver.text and "Personal best" not in driver.text
    driver.app.quit()
    tower(driver, 3, helps={"Sam": Help(head_start=1)})
    assert "Winner: Zoë" in driver.text and "A first win!" in driver.text
    assert driver.text.count("Personal best! Points") == 1 and "Personal best! Storey 3" in driver.text
    bests = [load_players()[0].bests(name, TOWER) for name in ("Zoë", "Sam")]
    assert [(own.played, own.won, own.points, own.highest) for own in bests] == [(2, 1, 4, 3), (2, 1, 2, 2)]


def test_going_back_to_a_game_takes_its_result_back(driver):
    tower(driver, 2)
    driver.press("backspace")
    assert load_players()[0] == Players()
    driver.press("space", "e", "return")
    assert [(outcome.player, outcome.won) for outcome in load_players()[0].outcomes] == [
        ("Zoë", True),
        ("Sam", False),
    ]


@pytest.mark.parametrize(("whom", "left"), [("Sam", ["Zoë"]), ("Everyone", [])])
def test_players_are_forgotten_after_a_question(driver, home, whom, left):
    tower(driver, 2)
    driver.app.remember(players=("Zoë", "Sam"))
    ask_players(driver)
    for label in ("Forget", whom, "No"):
        driver.choose(label)
    assert len(load_players()[0].names) == 2
    for label in ("Forget", whom, "Yes"):
        driver.choose(label)
    assert load_players()[0].names == list(driver.app.settings.players) == left
    assert "Sam" not in (home / "players.json").read_text() + (home / "settings.json").read_text()


def test_a_report_can_be_saved_from_the_results_and_deleted_again(driver, home):
    driver.play()
    driver.press("e", "return")
    driver.choose("That was wrong")
    (report,) = (home / "reports").iterdir()
    assert report.name in driver.text
    driver.choose("Delete it")
    assert not report.exists()


def test_easy_holds_in_play_in_a_resumed_game_and_in_replay(driver, monkeypatch, tmp_path, capsys):
    def fined(seat):
        driver.wait(1.5)
        driver.screen.act("set-total", seat=seat, total=5)
        driver.claim(WRONG, seat=str(seat + 1))
        scores.append(driver.scores)
        driver.app.quit()

    def points(*flags):
        assert main(["replay", str(tmp_path / "a.mkv"), "--json", *flags]) == 0
        events = map(json.loads, capsys.readouterr().out.splitlines())
        return [event["points"] for event in events if event["event"] == "verdict"]

    scores, seats = [], [0, 1, 2]
    with monkeypatch.context() as patch:
        patch.setattr("referee.lobby.entrance.App", lambda *_, **__: driver.app)
        patch.setattr(driver.app, "run", lambda: fined(seats.pop(0)))
        patch.setattr(driver.app, "close", lambda: None)
        assert main(["play", "--players", "Zoë,Sam,Kim", "--easy", "zoë"]) == 0
        assert main(["play", "--resume", "--easy", "Sam", "--record", str(tmp_path / "b")]) == 0
        assert main(["play", "--resume", "--record", str(tmp_path / "a")]) == 0
    assert scores == [[5, 0, 0], [5, 5, 0], [5, 5, 3]]
    assert (points(), points("--easy", "Kim")) == ([-2], [0])
    assert main(["replay", str(tmp_path / "b.mkv"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["scores"] == {"Zoë": 5, "Sam": 5, "Kim": 0}

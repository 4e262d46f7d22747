"""The question "these cards?" in the window, and on photos of real cards."""

import csv

import cv2
import pytest

from benchmarks import photo_sets
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan
from referee.storage.inputs import Input
from rules.hands_up.cards import Card
from rules.hands_up.claims import anything_left, judge
from tests.referee.games.hands_up.evening import names
from tests.referee.tabletop import THEFT, WRONG, table


def test_it_is_lit_pictured_and_spoken_and_one_button_accepts_it(driver):
    driver.play()
    driver.press("space", "2")
    driver.wait(6)
    bulletin = driver.screen.bulletin()
    assert "Łukasz: These cards?" in driver.text and driver.spoken[-1] == "These cards?"
    assert names(bulletin.hint) == names(portrait.piece for portrait in bulletin.portraits) == sorted(THEFT)
    board = driver.screen.board()
    assert len(board.cards) == 3 and board.news.buttons[0][0] == "Judge these (Enter)"
    driver.choose("Judge these")
    assert driver.scores == [0, 4] and "With a hint." in driver.text


def test_where_nothing_is_valid_the_button_says_that_it_fines(driver):
    driver.camera.image = table(WRONG)
    driver.play()
    driver.press("space", "1", "return")
    assert "I see no valid claim" in driver.text
    driver.choose("False alarm (Enter)")
    assert driver.view.game.locked_out == {0}


def test_it_can_be_answered_later_from_the_log(driver):
    driver.play()
    driver.press("space", "1", "return")
    driver.wait(16, 2)
    assert driver.view.claim is None and "1 to settle" in driver.text
    driver.choose("1 to settle")
    driver.choose("Judge these")
    assert driver.scores == [4, 0] and "These cards?" not in driver.text


def test_hints_are_lit_during_a_claim(driver):
    driver.play()
    driver.press("space", "tab")
    assert names(driver.screen.bulletin().hint) == sorted(THEFT)


@pytest.mark.parametrize("photos", [slice(0, None, 6), pytest.param(slice(None), marks=pytest.mark.long)])
def test_space_and_enter_judge_a_photo_of_real_cards_as_its_labels_say(samples, photos):
    folder, deck = samples / "photos/set/plain", photo_sets.taught_from(samples / "photos/set/teach")
    with (folder / "labels.csv").open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["colour"]]
    for path in sorted({row["path"] for row in rows})[photos]:
        lying = [Card(row["kind"], row["colour"], int(row["count"])) for row in rows if row["path"] == path]
        session, picture = (
            HandsUpSession(Plan("hands-up", ("A", "B"), power=True), deck),
            cv2.imread(str(folder / path)),
        )
        for step in range(10):
            session.see(step / 10, picture)
        session.handle(Input(1.0, key="space"))
        events = [event for step in range(10, 70) for event in session.see(step / 10, picture)]
        assert [event.name for event in events if event.name != "table"] == ["question"], path
        (verdict,) = (event.to_json() for event in session.handle(Input(7.0, key="return")))
        if anything_left(lying, power=True) == "yes":
            assert (
                verdict["result"]
                == judge(list(map(Card.parse, verdict["cards"])), lying, True).result
                == "valid"
            )
        else:
            assert verdict["cards"] == [] and verdict["result"] != "valid", path

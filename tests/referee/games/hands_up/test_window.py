"""Hands Up! through the window's own events, on a table that the real models read."""

import numpy as np
import pygame
import pytest

from calibration.decks.library import BUILTIN, load_deck
from models.synthetic import room_faults
from referee.sources.status import Status
from referee.storage.inputs import Input
from referee.window.screens.results import ResultsScreen
from tests.referee.games.hands_up.evening import Evening
from tests.referee.tabletop import THEFT, WRONG, place


@pytest.fixture
def game(driver):
    driver.play()
    return driver


def letters(game, cards):
    named = {str(piece.card): game.view.letters[piece.number] for piece in game.view.open_cards}
    return [named[card] for card in cards]


def test_three_clicks_give_a_verdict_and_the_points(game):
    game.claim(THEFT, seat="2")
    assert "Theft!  Łukasz  +4\nThe counts fit\nBonus card: camera." in game.text
    assert game.scores == [0, 4]


def test_a_false_alarm_gives_its_reason_in_both_languages(game):
    game.claim(WRONG)
    assert "False alarm!  Zoë\nTwo cards show 2, one shows 1\nLocked out" in game.text
    game.press("f9")
    assert "Vals alarm!  Zoë\nTwee kaarten met 2, één met 1" in game.text


def test_letters_name_cards_and_one_too_many_is_no_command(game):
    game.press("space", "1", *letters(game, THEFT), "o")
    assert "Theft!" in game.text
    assert game.app.popup is None


def test_the_table_freezes_while_the_clock_runs_and_the_clock_fines_nobody(game):
    game.press("space")
    assert "5" in game.app.canvas.texts
    game.wait(5.5)
    assert "Time is up" in game.text
    game.press("escape")
    assert "See a theft?" in game.text
    assert game.app.popup is None


def test_nothing_is_given_away_until_it_is_asked_for(game):
    assert "Valid claims" not in game.text
    game.press("q")
    assert "There is one to find!" in game.text
    game.press("q")
    assert "This card is part of it" in game.text
    game.wait(10)
    game.press("tab")
    assert "Valid claims: 1" in game.text


def test_a_claim_without_a_seat_is_assigned_by_clicking_the_player(game):
    game.claim(THEFT, seat="")
    assert "Theft!  Who was that?" in game.text
    game.choose("Łukasz")
    assert game.scores == [0, 4]


def test_the_log_assigns_overrules_and_drops_the_bonus(game):
    game.claim(THEFT, seat="")
    game.press("l")
    for label, scores in [
        ("Zoë", [4, 0]),
        ("Drop bonus", [3, 0]),
        ("Reject", [0, 0]),
        ("Make valid", [3, 0]),
    ]:
        game.choose(label)
        assert game.scores == scores


def test_the_rows_of_the_log_stay_under_the_mouse_while_play_goes_on(game):
    game.claim(THEFT, seat="")
    game.press("l")
    places = [(spot.label, spot.rect) for spot in game.app.canvas.spots]
    game.wait(1.5)
    for given in (
        Input(key="space"),
        *(Input(click=place(card)) for card in WRONG[::-1]),
        Input(key="return"),
    ):
        game.screen.give(given)
    game.wait(0.25)
    assert len(game.view.game.log) == 2
    assert [(spot.label, spot.rect) for spot in game.app.canvas.spots if spot.label != "Newer"] == places
    game.choose("Łukasz")
    assert [entry.claim.seat for entry in game.view.game.log] == [1, None]
    game.choose("Newer")
    assert "False alarm!" in game.text


def test_help_has_five_keys_and_the_menu_six_items_with_the_rest_behind_them(game):
    game.claim(THEFT)
    before = len(game.app.canvas.texts)
    game.press("h")
    assert game.app.canvas.texts[before:-2:2] == ["Space", "1\N{EN DASH}2", "Q", "Backspace", "Esc"]
    game.choose("All keys")
    assert "Overrule the last verdict" in game.text
    game.press("escape", "escape")
    assert len([spot for spot in game.app.canvas.spots if spot.label]) == 6
    for label in ("Settings", "Power"):
        game.choose(label)
    assert game.view.game.power


def test_a_verdict_has_a_button_that_saves_a_report(game, home):
    game.claim(WRONG)
    game.choose("That was wrong")
    assert len(list(home.glob("reports/*.zip"))) == 1


@pytest.mark.parametrize(
    ("keys", "dutch"),
    [(["e"], "Ja (Enter)"), (["escape"], "Instellingen…"), (["space", "return"], "Deze kaarten?")],
)
def test_an_open_question_changes_language(game, keys, dutch):
    game.press(*keys, "f9")
    assert dutch in game.text


def test_what_was_typed_outlasts_a_change_of_language(game):
    game.choose("Zoë")
    game.type("12")
    game.press("f9", "return")
    assert game.scores == [12, 0]


def test_a_total_is_edited_undone_and_redone(game):
    game.choose("Zoë")
    game.type("x")
    game.press("return")
    assert "Type a whole number." in game.text
    game.press("backspace")
    game.type("12")
    game.press("return")
    assert game.scores == [12, 0]
    game.press("backspace")
    assert game.scores == [0, 0]
    game.post(pygame.KEYDOWN, key=pygame.K_y, mod=pygame.KMOD_LCTRL)
    assert game.scores == [12, 0]


@pytest.mark.parametrize("taken_back", [False, True])
def test_a_kept_correction_judges_again_and_teaches_the_deck(game, taken_back):
    game.claim(WRONG)
    game.click_card(WRONG[2], pygame.BUTTON_RIGHT)
    for label in ("Correct this card", "3", "Correct and remember"):
        game.choose(label)
    assert "Theft!" in game.text
    if taken_back:
        game.click_card(WRONG[2], pygame.BUTTON_RIGHT)
        game.choose("Take the correction back")
        game.wait(1)  # a fine takes a second reading
        assert "False alarm!" in game.text
    game.app.quit()
    corrections = [str(example.card) for example in load_deck(BUILTIN).examples if example.correction]
    assert corrections == ([] if taken_back else ["diamond:red:3"])


def test_an_ignored_card_counts_again_once_it_is_included(game):
    game.press("tab")
    for label, claims in [("Ignore it", 0), ("Count it", 1)]:
        game.click_card(THEFT[0], pygame.BUTTON_RIGHT)
        game.choose(label)
        assert len(game.view.hints) == claims


def watch(game, scene, end):
    while game.camera.t < end:
        game.camera.image = scene.filter(game.camera.t, scene.table.frame(game.camera.t))
        game.wait(0.1, 0.1)


@pytest.fixture
def scene(driver):
    """A table with arms, as the window's camera."""
    evening = Evening()
    driver.camera.t, driver.camera.image = evening.t, evening.table.frame(evening.t)
    driver.play()
    return evening


def test_a_wrong_take_is_asked_back_until_it_is_overruled(driver, scene):
    watch(driver, scene, scene.table.take(driver.camera.t, 0, scene.placed(WRONG), won=False) + 1)
    assert "Put these back\nTwo cards show 2, one shows 1" in driver.text
    driver.press("1")
    assert "False alarm!" in driver.text and "Put the cards back" in driver.text
    driver.press("o", "return")
    assert "Theft!  Zoë  +3" in driver.text and "Put the cards back" not in driver.text


def test_trouble_that_cannot_be_removed_is_named_and_then_nothing_is_ruled_out(driver, scene):
    scene.filter = room_faults.flicker(np.random.default_rng(0), depth=0.8)
    watch(driver, scene, driver.camera.t + 4)
    assert "The lamp flickers." in driver.text
    driver.press("q")
    assert "Unsure" in driver.text


def test_undo_says_what_it_undid(game):
    game.claim(THEFT)
    game.screen.act("correct", at=list(place(WRONG[2])), card="diamond:red:1")
    game.press("backspace")
    assert "Undone: the correction of a card" in game.text and game.scores == [4, 0]
    game.press("backspace")
    assert 'Undone: the verdict "Theft!"' in game.text and game.scores == [0, 0]


def test_undoing_a_correction_brings_back_the_earlier_verdict_with_its_reason(game):
    game.claim(WRONG)
    game.screen.act("correct", at=list(place(WRONG[2])), card="diamond:red:3")
    game.press("backspace", "l")
    assert "False alarm!  Zoë\nTwo cards show 2, one shows 1" in game.text


def test_a_lost_camera_is_shown_without_its_password_and_fines_nobody(game):
    game.camera.source, game.camera.status = "rtsp://zoe:hunter2@phone.invalid/live", Status.LOST
    game.wait(0.5)
    game.claim(WRONG)
    assert "Connection lost" in game.text and "hunter2" not in game.text
    assert "Unsure" in game.text
    assert not game.view.game.locked_out


def test_a_tie_is_broken_by_counting_thieves(game):
    for seat in (0, 1):
        game.screen.act("set-total", seat=seat, total=6)
    game.press("e", "return")
    for name, thieves in (("Zoë", "3"), ("Łukasz", "5")):
        assert f"A tie! {name}" in game.text
        game.type(thieves)
        game.press("return")
    assert "Winner: Łukasz" in game.text
    assert "Missed claims: 1" in game.text


@pytest.mark.parametrize(("key", "scores"), [("backspace", [4, 0]), ("return", [0, 0])])
def test_the_results_lead_back_to_the_game_or_to_a_rematch(game, key, scores):
    game.claim(THEFT)
    game.press("e", "return")
    assert isinstance(game.screen, ResultsScreen)
    game.press(key)
    assert (game.scores, game.view.over, len(game.app.screens)) == (scores, False, 1)


def test_the_solo_trainer_shows_times(driver):
    driver.play(("Zoë",))
    driver.claim(THEFT, seat="")
    (seconds,) = driver.view.times
    assert f"Best\n{seconds:.1f} s" in driver.text

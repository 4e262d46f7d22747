"""Keys that are pressed in a hurry, by two people, or by mistake."""

import pygame
import pytest

from tests.referee.games.hands_up.evening import Evening
from tests.referee.tabletop import CARDS, THEFT, WRONG, crowded_table, foreign_table, table


@pytest.fixture
def game(driver):
    driver.play()
    return driver


@pytest.mark.parametrize("between", [(), ("1",)])
def test_two_people_who_hit_space_make_one_claim(between):
    evening = Evening()
    evening.press("space", *between)
    evening.wait(0.15)
    evening.press("space")
    assert evening.view.claim is not None and evening.sent("answer") == []


def test_a_digit_after_a_verdict_offers_to_move_it(game):
    game.claim(THEFT)
    game.press("2")
    assert "Łukasz claims next" in game.text and game.scores == [4, 0]
    game.choose("Move it")
    assert game.scores == [0, 4]
    game.press("space")
    assert game.view.claimant is None


def test_an_offer_to_move_a_verdict_lapses(game):
    game.claim(THEFT)
    game.press("2")
    game.wait(7, 1)
    game.press("return", "space")
    assert (game.scores, game.view.claimant) == ([4, 0], None)


def test_the_next_claimants_digit_straight_after_a_verdict_is_for_the_next_claim(game):
    game.claim(WRONG)
    game.press("2")
    game.claim(THEFT, seat="")
    assert [entry.claim.seat for entry in game.view.game.log] == [0, 1]


@pytest.mark.parametrize("letters", ["anpo", "opna", "nb", "f", "bo"])
def test_letters_without_space_change_nothing(game, letters):
    game.claim(WRONG)
    game.wait(1.5)
    before = game.view.game
    game.press(*letters)
    assert game.view.game is before
    game.press("space")  # a question does not stand in the way of a claim
    assert game.view.claim and game.app.popup is None


def test_in_a_replay_too_letters_without_space_change_nothing():
    evening = Evening()
    evening.claim("1", WRONG)
    before = evening.view.game
    evening.press(*"anpo")
    assert evening.view.game is before


def test_the_word_of_a_lock_out_goes_with_the_flip(driver):
    driver.camera.image = table(CARDS[:4])
    driver.play()
    driver.claim(WRONG)
    assert "Locked out until the next flip" in driver.text
    driver.camera.image = table()
    driver.wait(5)
    assert "Round 2" in driver.text and "Locked out" not in driver.text


def test_a_claim_on_unknown_cards_offers_to_teach_them(driver):
    driver.camera.image = foreign_table()
    driver.play()
    driver.press("space")
    for piece in driver.view.open_cards[:3]:
        assert "Teach this deck?" in driver.text
        driver.click(driver.screen.viewport.point(piece.shape.centre), pygame.BUTTON_LEFT)
    assert driver.view.game.log and "Teach this deck?" in driver.text


def test_a_poor_angle_is_named_during_the_game(driver):
    driver.camera.image = crowded_table(10, slant=62, card_px=110)
    driver.play()
    assert "Too slanted." in driver.text

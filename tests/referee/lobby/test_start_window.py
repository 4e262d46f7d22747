"""The start screen, the demos, and Kaartenhuis by the keys."""

import random

import pygame
import pytest

from calibration.decks.library import BUILTIN, load_deck, remove_deck, save_deck
from referee.lobby import start
from referee.lobby.entrance import play_taught_deck
from referee.lobby.start import StartScreen
from referee.play.plan import Plan
from referee.sources.status import Status
from referee.storage.settings import load_settings
from referee.window.screens.setup import SetupScreen
from referee.window.teach.screen import TeachScreen
from tests.referee.tabletop import HANDS_UP, THEFT, TOWER


@pytest.fixture
def window(driver):
    driver.app.push(start.StartScreen(driver.launcher, Plan(HANDS_UP, ("Player 1", "Player 2"))))
    return driver


def test_space_alone_starts_a_game(window):
    window.press("space")
    game = window.view.game
    assert (game.players, game.power) == (("Player 1", "Player 2"), False)


def test_names_and_power_are_used_and_remembered(window):
    window.wait(0.25)
    window.choose("Power")
    window.choose("On")
    window.press("3", "tab")
    window.type("Zoë")
    window.press("space", "tab")
    window.type("../Łukasz")
    window.press("return", "return")
    game, settings = window.view.game, load_settings()[0]
    assert game.players == settings.players == ("Zoë", "../Łukasz", "Player 3")
    assert game.power and settings.power


def test_two_equal_names_are_explained(window):
    window.press("tab")
    window.type("player 2")
    window.choose("Start")
    assert "two players are called" in window.text


def test_a_game_that_was_left_is_offered_again(window):
    window.press("return")
    window.wait(1.5)
    window.claim(THEFT)
    window.press("escape")
    window.choose("Leave")
    assert "Player 1: 4  ·  Player 2: 0" in window.text
    window.choose("Carry on")
    assert window.scores == [4, 0]


def test_the_oldest_of_twelve_unfinished_games_can_still_be_resumed(driver):
    for number in range(12):
        driver.app.push(driver.launcher.play(Plan(TOWER, (f"Ann {number}", "Bo"), camera=False)))
        driver.press("space")
        driver.app.pop()
    driver.app.push(start.StartScreen(driver.launcher, Plan(TOWER, ("A", "B"), camera=False)))
    driver.wait(0.25)
    driver.choose("Older")
    driver.choose("Older")
    driver.press("up", "return")
    assert driver.view.players == ("Ann 0", "Bo") and driver.view.can_undo


def test_without_a_camera_the_demo_runs(window, capsys):
    window.camera.status = Status.UNAVAILABLE
    window.wait(0.5)
    assert "No camera was found" in window.text and window.screen.is_demo
    assert "no camera" in capsys.readouterr().err


def test_no_game_starts_without_a_picture(window):
    window.camera.status = Status.BLOCKED_BY_WINDOWS
    window.press("return")
    assert "No picture yet" in window.text and not window.app.matches


def test_a_key_pressed_while_the_camera_opens_starts_the_game_once_it_has(window):
    window.camera.status = Status.OPENING
    window.press("return")
    assert "Waiting for the camera" in window.text and not window.app.matches
    window.camera.status = Status.LIVE
    window.wait(0.25)
    assert window.view.players == ("Player 1", "Player 2")


def test_a_forgotten_player_leaves_the_start_screen(window):
    window.press("tab")
    window.type("Zoë")
    window.press("return")
    window.app.pop()
    window.wait(0.25)
    for label in ("Settings", "Forget", "Everyone", "Yes"):
        window.choose(label)
    assert "Zoë" not in window.text


def test_players_can_be_asked_to_wave_before_the_game(window, monkeypatch):
    given = []
    monkeypatch.setattr("referee.play.match.Match.give", lambda _, each: given.append(each.action))
    window.wait(0.25)
    window.choose("Players")
    window.choose("Wave to take seats")
    assert given == [{"name": "wave"}] and window.view.players == ("Player 1", "Player 2")


@pytest.mark.parametrize(("source", "area"), [(0, (0, 0, 1, 0.5)), (1, None)])
def test_a_game_after_teaching_has_the_remembered_players_and_that_cameras_area(driver, source, area):
    driver.app.remember(players=("Ann", "Bo", "Cas"), area=(0, 0, 1, 0.5))
    driver.camera.source = source
    play_taught_deck(driver.app)
    assert (driver.view.players, driver.view.area) == (("Ann", "Bo", "Cas"), area)


def test_a_blocked_camera_names_the_setting_and_starts_no_demo(window):
    window.camera.status = Status.BLOCKED_BY_WINDOWS
    window.wait(0.5)
    assert "Privacy & security > Camera" in window.text and isinstance(window.screen, start.StartScreen)


@pytest.mark.parametrize("in_game", [False, True])
@pytest.mark.parametrize(("key", "screen"), [("t", TeachScreen), ("c", SetupScreen)])
def test_teaching_and_camera_set_up_are_a_key_away(window, in_game, key, screen):
    window.press(*["return"] * in_game)
    before = window.screen
    window.press(key)
    assert isinstance(window.screen, screen)
    window.app.pop()
    assert window.screen is before


def test_an_area_that_is_set_during_a_game_applies_at_once(window):
    window.press("return", "c")
    window.app.remember(area=(0.1, 0.1, 0.9, 0.5))
    window.press("return")
    assert window.view.area == (0.1, 0.1, 0.9, 0.5)


def test_a_whole_game_of_kaartenhuis_by_the_keys(window, monkeypatch):
    monkeypatch.setattr("referee.play.feeds.Feed.now", lambda _: window.camera.t)
    window.press("right")
    window.choose("Scoring")
    window.choose("By keys")
    window.press("return", "space", "space", "space", "backspace")
    assert window.scores == [1, 2] and "Player 1 builds\nStorey 3, for 3 points" in window.text
    assert window.camera.live is None
    window.press("f", "space", "f", "return")
    assert "Winner: Player 2" in window.text and "tallest tower: 2" in window.text
    window.press("backspace", "backspace", "space")
    assert window.scores == [3, 3]


def test_the_list_of_keys_leaves_out_those_that_need_a_camera(window):
    window.press("return", "h", "h")
    assert "Teach a deck" in window.text and "Set up the camera" in window.text
    window.app.pop()
    window.press("d", "h", "h")
    assert "Log of claims" in window.text
    assert "Teach a deck" not in window.text and "Set up the camera" not in window.text


def test_a_collapse_is_shown_in_slow_motion(driver):
    driver.play(game=TOWER)
    driver.press("space")
    driver.wait(1)
    driver.press("f")
    assert "It fell!\nNo points for Łukasz" in driver.text and "Slow motion" in driver.text
    driver.wait(12, step=1)
    assert "Slow motion" not in driver.text


@pytest.mark.parametrize("size", [(480, 270), (600, 900), (1900, 500)])
def test_clicks_find_their_cards_at_any_window_size(driver, size):
    driver.app.window.size = size
    driver.play()
    assert driver.app.canvas.surface.size == size
    driver.claim(THEFT)
    assert driver.scores == [4, 0]


def test_the_close_button_closes_every_screen(window):
    window.press("return")
    window.post(pygame.QUIT)
    assert window.app.screens == []


def test_a_deck_that_is_taught_during_a_game_takes_over_with_the_scores_kept(window):
    window.press("return")
    window.wait(1.5)
    window.claim(THEFT)
    window.press("t")
    save_deck("ours", load_deck(BUILTIN))
    window.app.remember(deck="ours")
    window.app.pop()
    assert (window.screen.match.plan.deck, window.scores) == ("ours", [4, 0])
    assert window.launcher.offers(window.screen.match.plan) == []  # its saved game is still locked


@pytest.mark.parametrize("game", ["left", "right"])
def test_a_toddler_at_the_keyboard_breaks_nothing(window, game):
    rng = random.Random(game)
    keys = [*"123abdefhlnoqrsy", "space", "space", "return", "escape", "backspace", "tab", "down", "f9"]
    window.press(game, "return")
    for _ in range(200):
        spots = [spot.rect.center for spot in window.app.canvas.spots]
        anywhere = (rng.uniform(250, 650), rng.uniform(130, 370))
        if rng.random() < 0.6:
            window.press(rng.choice(keys))
        else:
            window.click(rng.choice([anywhere, rng.choice(spots or [anywhere])]), rng.choice([1, 1, 3]))
        assert window.app.canvas.texts


def test_the_start_screen_brings_back_a_removed_deck(driver):
    save_deck("ours", load_deck(BUILTIN))
    remove_deck("ours")
    driver.app.push(StartScreen(driver.launcher, Plan(HANDS_UP, ("A", "B"))))
    driver.wait(0.25)
    for label in ("Deck", "Bring back", "ours, "):
        driver.choose(label)
    assert "Deck\nours" in driver.text

"""SET through the window's own events and its commands, on a table that the real models read."""

import json

import pygame
import pytest

from calibration.decks.library import BUILTIN, load_deck, save_deck
from referee.cli import main
from referee.games.set.demo import SetDemo
from referee.games.set.game import GAME
from referee.lobby.launcher import Launcher
from referee.lobby.start import StartScreen
from referee.play.plan import Plan
from referee.storage.recording import Recordings
from tests.referee.games.set.table import NEAR_MISS, SET, deck, picture, pixels
from tests.referee.tabletop import table


@pytest.fixture
def game(driver):
    driver.camera.image = picture()
    driver.play(game="set")
    return driver


def click(driver, name, button=pygame.BUTTON_LEFT):
    driver.click(driver.screen.viewport.point(pixels(name)), button)


def claim(driver, names, seat="1"):
    driver.press("space", seat)
    for name in names:
        click(driver, name)


def start_screen(driver, image, launcher=None, deck=BUILTIN):
    driver.camera.image = image
    driver.app.push(StartScreen(launcher or driver.launcher, Plan("hands-up", ("Ann", "Bo"), deck)))
    driver.wait(0.5)
    driver.screen._next.lookout._looking.result()
    driver.wait(0.25)


def test_the_reason_comes_in_pictures_words_and_both_languages(game):
    assert "See a set?" in game.text and "diamond" not in game.text and "Round" not in game.text
    claim(game, NEAR_MISS)
    assert "Not a set!  Zoë\nTwo are striped, one is open" in game.text
    shown = [([sign.value for sign in each.signs], each.mark) for each in game.screen.bulletin().portraits]
    assert shown == [(["striped"], ""), (["striped"], ""), (["open"], "cross")]
    game.press("f9")
    assert "Geen set!  Zoë" in game.text


def test_a_setting_writes_each_cards_colour_on_it(game):
    assert "purple" not in game.text
    for label in ("Menu", "Settings", "Name the colours", "Close"):
        game.choose(label)
    assert [game.app.canvas.texts.count(colour) for colour in ("red", "green", "purple")] == [5, 5, 2]


def test_a_correction_has_a_row_for_shading_and_changes_the_verdict(game):
    claim(game, SET, "2")
    assert game.scores == [0, 1]
    click(game, SET[0], pygame.BUTTON_RIGHT)
    for label in ("Correct this card", "solid", "Just this once"):
        game.choose(label)
    assert game.scores == [0, 0] and "Two are striped, one is solid" in game.text


def test_a_phone_can_ask_and_is_offered_the_end_when_no_set_is_left(game):
    claim(game, SET)
    label, ask = game.screen.board().more[0]
    assert label == "Is there a set?"
    ask()
    news = game.screen.board().news
    assert (news.headline, news.detail) == ("There is no set", "Lay three more cards, if there are any")
    news.buttons[0][1]()
    game.wait(0.25)
    assert "Winner: Zoë" in game.text


def test_the_solo_trainer_times_a_set(driver):
    driver.camera.image = picture()
    driver.play(("Zoë",), "set")
    driver.wait(2)
    for name in SET:
        click(driver, name)
    assert driver.scores == [1] and 2 < driver.view.times[0] < 4 and "Best" in driver.text


def test_the_start_screen_knows_the_cards_and_the_game_saves_resumes_and_replays(driver, tmp_path, capsys):
    start_screen(driver, picture(), Launcher(driver.app, Recordings(tmp_path / "film")))
    driver.choose("These cards are for SET")
    assert "These cards" not in driver.text
    driver.press("return")
    driver.wait(1.5)
    claim(driver, SET, "2")
    driver.press("escape")
    driver.choose("Leave")
    driver.choose("Carry on")
    driver.wait(1.5)
    assert driver.scores == [0, 1] and len(driver.view.open_cards) == 9
    driver.app.quit()
    assert main(["replay", str(tmp_path / "film.mkv"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["scores"] == {"Ann": 0, "Bo": 1}


def test_a_game_of_hands_up_offers_set_for_its_cards_and_no_teaching(driver):
    start_screen(driver, picture())
    driver.press("return")
    driver.wait(1.5)
    driver.screen._lookout._looking and driver.screen._lookout._looking.result()
    driver.wait(0.25)
    assert "These are the cards of SET" in driver.text and "Teach" not in driver.text
    driver.press("return")
    driver.wait(1.5)
    assert "Press space" in driver.text
    claim(driver, SET, "2")
    assert "Set!  Bo" in driver.text and driver.app.settings.game == "set"
    driver.app.pop()
    driver.wait(0.25)
    assert "Carry on" in driver.text


def test_a_notice_leaves_the_way_out_of_the_demo_in_view(driver):
    driver.app.push(driver.launcher.demo("set"))
    driver.wait(0.25)
    canvas = driver.app.canvas
    (leave,) = (spot.rect for spot in canvas.spots if spot.label == "Leave the demo")
    label = canvas.surface.subsurface([side * canvas.scale for side in leave.scale_by(0.7)])
    before = pygame.image.tobytes(label, "RGB")
    driver.app.notify("A long notice. " * 6)
    driver.app.draw()
    assert "A long notice" in driver.text and pygame.image.tobytes(label, "RGB") == before


def test_other_cards_are_not_taken_for_sets_and_each_game_keeps_its_deck(driver):
    save_deck("ours", load_deck(BUILTIN))
    driver.app.remember(deck="ours")
    start_screen(driver, table(), deck="ours")
    assert "These cards" not in driver.text
    driver.choose("SET")
    assert "Deck\nbuilt-in" in driver.text
    driver.press("return")
    assert driver.view.game.rules.faces.game == "set" and driver.app.settings.deck == "ours"


@pytest.mark.parametrize("command", [["play"], ["replay", "film.mp4"]])
def test_it_has_no_power(command, capsys):
    assert main([*command, "--game", "set", "--power", "on"]) == 2
    assert "SET has no power card" in capsys.readouterr().err


def test_the_demo_collects_the_users_set_and_replaces_its_cards():
    demo = SetDemo(GAME.demo_seed)
    session = GAME.session(Plan("set", demo.players, seats=demo.seats, hints=True), deck())
    for t in (step / 4 for step in range(60)):
        session.see(t, demo.frame(t))
        for piece in session.view().hints[0] if t == 2 else ():
            session.click(t, tuple(piece.shape.centre / session.view().table.size))
        for given in demo.inputs(t, session.view()):
            session.handle(given)
    view = session.view()
    assert view.scores == (1, 0, 0, 0) and len(view.game.log) == 1
    assert [piece.card is not None for piece in view.open_cards] == [True] * 12

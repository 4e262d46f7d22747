"""The set-up screen."""

import contextlib
import os
import threading
from types import SimpleNamespace

import pygame
import pytest

from models.synthetic.cards.stage import View
from models.synthetic.tower.simulator import TowerSimulator
from referee.sources.status import Status
from referee.storage.settings import load_settings
from referee.window.screens.setup import SetupScreen
from referee.window.toolkit.app import App
from tests.calibration.tables import layout, picture
from tests.referee.sources.test_devices import plug_in
from tests.referee.sources.test_live_source import eventually
from tests.referee.tabletop import TOWER


@pytest.fixture
def setup(driver, monkeypatch):
    plug_in(monkeypatch, ["Built-in", "Logitech C920", "Logitech C920"])
    driver.app.push(SetupScreen(driver.app))
    eventually(lambda: driver.wait(0.05, 0.05) or "Built-in" in driver.text)
    return driver


def drag(driver, area):
    box = driver.screen.viewport.from_fractions(area)
    driver.click(box.bottomright)
    driver.post(pygame.MOUSEBUTTONUP, pos=[side * driver.app.canvas.scale for side in box.topleft], button=1)


def test_the_advice_follows_the_view_and_the_play_area_is_remembered(setup):
    setup.camera.image = picture(layout(0), View(800, 560, 36))
    setup.wait(2, 0.5)
    assert "Too far." in setup.text
    setup.camera.image = picture(layout(0))
    setup.wait(3, 0.5)
    assert "This view is good." in setup.text

    drag(setup, (0.5, 0.5, 0.51, 0.51))
    assert setup.app.settings.area is None
    drag(setup, (-0.2, -0.2, 0.125, 0.5))
    assert load_settings()[0].area == pytest.approx((0, 0, 0.125, 0.5), abs=0.01)
    setup.wait(3, 1)
    assert "Lay a few cards" in setup.text
    setup.choose("Use the whole picture")
    assert load_settings()[0].area is None
    setup.choose("Done")
    assert setup.app.screens == []


def test_cameras_are_chosen_by_name_and_good_set_ups_are_drawn(setup):
    assert all(stand in setup.text for stand in ("A phone on boxes", "A webcam on a lamp", "A pocket mirror"))
    setup.choose("Logitech C920 (2)")
    assert (setup.camera.source, load_settings()[0].source) == (2, "2")
    setup.press("c")
    assert (setup.camera.source, load_settings()[0].source) == (0, "0")


def test_a_slow_listing_does_not_block_the_window(driver, monkeypatch):
    done = threading.Event()
    monkeypatch.setattr(
        "referee.window.screens.camera_setup.list_cameras", lambda: done.wait(30) and {0: "Built-in"}
    )
    driver.app.push(SetupScreen(driver.app))
    driver.wait(0.25)
    assert "Camera 0" in driver.text
    done.set()


def test_an_address_is_remembered_only_once_it_gives_a_picture(setup):
    setup.camera.status = Status.NO_ANSWER
    setup.choose("Network camera")
    setup.type("me:secret@127.0.0.1:8080")
    assert "secret" not in setup.text and "127.0.0.1:8080" in setup.text
    setup.press("return")
    setup.wait(0.5)
    assert "No answer" in setup.text and "secret" not in setup.text and load_settings()[0].source is None
    setup.camera.status = Status.LIVE
    setup.wait(0.25)
    assert load_settings()[0].source == "http://127.0.0.1:8080"


@pytest.mark.parametrize(("answer", "kept"), [("Yes", ""), ("No", "kitchen")])
def test_an_address_with_an_unknown_part_is_remembered_whole_only_on_the_users_word(setup, answer, kept):
    setup.choose("Network camera")
    setup.type("me:secret@127.0.0.1:8080/kitchen")
    assert "kitchen" not in setup.text
    setup.press("return")
    setup.wait(0.25)
    assert "kitchen" not in setup.text and load_settings()[0].source == "http://127.0.0.1:8080/"
    setup.choose(answer)
    assert load_settings()[0].source == f"http://127.0.0.1:8080/{kept}" and "kitchen" not in setup.text
    setup.app.remember(source="http://127.0.0.1/video?k=secret")
    assert load_settings()[0].source == "http://127.0.0.1/video"


def test_an_address_can_be_pasted(setup):
    setup.choose("Network camera")
    setup.type("typo")
    pygame.scrap.put_text(" 127.0.0.1:8080/video\r\n")
    for key in (pygame.K_a, pygame.K_v):
        setup.post(pygame.KEYDOWN, key=key, mod=pygame.KMOD_LCTRL)
    setup.press("return")
    assert setup.camera.source == "http://127.0.0.1:8080/video"


def test_the_tower_gets_advice_for_a_view_from_the_side(driver):
    driver.play(game=TOWER)
    driver.press("c")
    driver.wait(3, 0.5)
    assert "Put the pile" in driver.text and "Play area" not in driver.text
    for framed, advice in ((7, "of 13 storeys fit"), (14, "This view is good")):
        game = TowerSimulator(15, heights=(2, 0), disturbed=False, framed=framed)
        driver.camera.image = game.frame(game.turns[0].end - 0.1)
        driver.wait(3, 0.5)
        assert advice in driver.text


def test_a_scaled_screen_gets_all_its_pixels_and_clicks_still_land(no_devices, monkeypatch):
    class Retina(pygame.Window):
        """Two pixels a point, for a window that asks for them."""

        def __init__(self, *given, allow_high_dpi=False, **options):
            super().__init__(*given, **options)
            self.pixels = pygame.Surface([side * (1 + allow_high_dpi) for side in self.size])
            super().get_surface()

        def get_surface(self):
            return self.pixels

    monkeypatch.setattr(pygame, "Window", Retina)
    with contextlib.closing(App()) as app:
        app.camera.live = SimpleNamespace(status=Status.OPENING, poll=lambda: None, close=lambda: None)
        app.push(SetupScreen(app))
        app.step()
        assert app.canvas.surface.width == 2 * app.window.size[0]
        done = next(spot.rect.center for spot in app.canvas.spots if spot.label == "Done")
        pygame.event.post(
            pygame.Event(pygame.MOUSEBUTTONDOWN, pos=[v * app.canvas.scale / 2 for v in done], button=1)
        )
        app.step()
        assert app.screens == [] and os.environ["SDL_WINDOWS_DPI_AWARENESS"] == "permonitorv2"

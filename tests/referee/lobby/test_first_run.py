"""The guide from an empty home folder, and the starts after it. test_real_window.py counts its inputs."""

import pypdfium2
import pytest

from referee.cli import main
from referee.lobby.start import StartScreen
from referee.sources.status import Status
from referee.window.screens.players import PlayersScreen
from tests.referee.games.set.table import picture
from tests.referee.tabletop import Driver, table


@pytest.fixture
def run(no_devices, monkeypatch):
    """Runs the command, with `user` in front of its window."""

    def run(user, *arguments):
        driver = Driver()
        driver.camera.image = table(())

        def loop():
            driver.wait(0.5)
            user(driver)

        monkeypatch.setattr("referee.lobby.entrance.App", lambda *_, **__: driver.app)
        monkeypatch.setattr(driver.app, "run", loop)
        assert main(list(arguments)) == 0

    return run


def test_it_asks_for_a_picture_cards_and_names_and_the_next_start_is_one_key(run):
    def first(window):
        window.wait(1)
        assert "Point the camera" in window.text and "Lay a few cards" in window.text
        window.press("return")
        window.choose("SET")
        window.press("tab")
        window.type("Zoë")
        window.choose("Give help")
        window.choose("No fine")
        window.press("escape", "return")
        assert window.screen.match.plan.game == "set" and len(window.app.screens) == 2

    def later(window):
        assert "Zoë (with help) and Player 2" in window.text
        window.press("return")
        plan = window.screen.match.plan
        assert (plan.game, plan.players, list(plan.helps)) == ("set", ("Zoë", "Player 2"), ["Zoë"])

    run(first)
    run(later)


def test_names_are_typed_without_a_click_and_enter_goes_to_the_next(run):
    def user(window):
        window.press("return", "3")
        for name in ("Wim", "Noor"):
            window.press(name[0].lower())
            window.type(name)
            window.press("return")
        window.press("return")
        assert window.screen.match.plan.players == ("Wim", "Noor", "Player 3")

    run(user, "--game", "set")


@pytest.mark.parametrize(("keys", "heading"), [([], "Who is playing?"), (["right"], "Print")])
def test_cards_that_are_recognised_late_are_selected_unless_the_user_has_chosen(run, keys, heading):
    def user(window):
        window.press("return", *keys)
        lookout, window.camera.image = window.screen._preparation.lookout, picture()
        for _ in range(20):
            lookout._looking and lookout._looking.result()
            window.wait(0.25)
        assert lookout.game == "set"
        window.press("return")
        assert heading in window.text

    run(user)


def test_escape_goes_a_step_back_as_far_as_the_start_screen(run):
    def user(window):
        window.press("return", "left", "return", "escape")
        assert "Which cards do you have?" in window.text
        window.press("escape", "escape")
        assert isinstance(window.screen, StartScreen)

    run(user)


@pytest.mark.parametrize(
    ("arguments", "keys"),
    [(["--game", "set"], ["return"]), (["--deck", "builtin"], ["return"]), (["tower", "--no-camera"], [])],
)
def test_it_asks_nothing_that_a_flag_has_answered(run, arguments, keys):
    def user(window):
        window.press(*keys)
        assert isinstance(window.screen, PlayersScreen)

    run(user, *arguments)


def test_with_no_picture_it_offers_a_phone(run):
    def user(window):
        window.camera.status = Status.BLOCKED_BY_WINDOWS
        window.wait(0.25)
        assert "Privacy & security > Camera" in window.text
        window.press("return")
        assert "A phone as the camera" in window.text

    run(user)


def test_a_family_with_no_box_gets_the_pdf_and_then_plays_with_those_cards(run, monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: tmp_path)
    monkeypatch.setattr("webbrowser.open", opened.append)

    def user(window):
        window.press("return")
        window.choose("No box")
        window.press("return")
        window.screen._making and window.screen._making.result()
        window.wait(0.25)
        (pdf,) = tmp_path.glob("*.pdf")
        assert opened == [pdf.as_uri()] and len(pypdfium2.PdfDocument(pdf)) > 1
        window.press("return", "return")
        assert (window.screen.match.plan.game, window.screen.match.plan.deck) == ("hands-up", "builtin")

    run(user)

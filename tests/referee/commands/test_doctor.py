"""`doctor` finds what cannot be played, saved or opened."""

import re
import sys

import pytest

from calibration.decks.library import deck_path
from calibration.files import write_atomically
from referee.cli import main
from referee.commands import doctor as command
from tests.referee.sources.test_streams import camera_app

pytestmark = pytest.mark.usefixtures("no_devices")


def doctor(capsys):
    """The findings by their heading. No camera of this computer is switched on, and no model is run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(command, "_models", str)
        patch.setattr("referee.sources.live.open_camera", lambda _: None)
        assert main(["doctor", "--listen", "127.0.0.1:0"]) == 0
    return dict(re.findall(r"^(\w+) +(.*(?:\n .*)*)", capsys.readouterr().out, re.M))


def test_it_names_each_file_that_cannot_be_opened(home, capsys):
    write_atomically(deck_path("ours"), b"no deck")
    write_atomically(home / "settings.json", b"{")
    write_atomically(home / "games/new/game.json", b'{"version": 99}')
    found = doctor(capsys)
    assert re.search("builtin: [0-9]+ examples\n(.*\n)* +PROBLEM: ours", found["Decks"])
    assert re.search("PROBLEM: .*settings.json: is not valid.*\n +PROBLEM: .*newer version", found["Saved"])
    assert "settings.json.damaged: was damaged" in doctor(capsys)["Saved"]


def test_it_tries_the_remembered_stream(home, capsys):
    with camera_app() as app:
        write_atomically(
            home / "settings.json", b'{"version": 1, "source": "http://%b/digest"}' % app.at.encode()
        )
        assert re.search(f"PROBLEM: http://{app.at}/.*name and password", doctor(capsys)["Cameras"])


def test_it_says_why_there_is_no_sound_and_no_list_of_cameras(monkeypatch, capsys):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", None)
    found = doctor(capsys)
    assert re.match("PROBLEM: no device.*none-such", found["Sound"])
    assert found["Cameras"].startswith("PROBLEM: the cameras cannot be listed")


def test_a_check_that_breaks_does_not_end_the_others(monkeypatch, capsys):
    monkeypatch.setattr(command, "open_display", lambda: 1 / 0)
    found = doctor(capsys)
    assert found["Display"].startswith("PROBLEM: ZeroDivisionError") and "kept in" in found["Files"]

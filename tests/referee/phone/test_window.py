"""The codes in the window, and phones without a browser."""

import contextlib
import json
import re
import signal
import subprocess
import sys
import time

import cv2
import pytest

from referee.cli import main
from referee.lobby.launcher import Launcher
from referee.lobby.start import StartScreen
from referee.phone import network
from referee.phone.role import Role
from referee.play.plan import Plan
from referee.sources.names import PHONE
from referee.sources.video import video_frames
from referee.storage.settings import Settings, load_settings, save_settings
from referee.window.phones import codes
from referee.window.teach.screen import TeachScreen
from referee.window.toolkit.app import App
from tests.referee.phone.client import LOOPBACK, Client, jpeg
from tests.referee.phone.test_network import adapters
from tests.referee.sources.test_devices import plug_in
from tests.referee.sources.test_live_source import eventually
from tests.referee.tabletop import HANDS_UP, TOWER, Driver, table, write_video
from vision.pictures import encode_jpeg


class Laptop(Driver):
    """With the app's own camera, on the real clock."""

    def __init__(self, source=None, listen=LOOPBACK):
        self.app = App(source, "en", listen=listen)
        self.app.remember(voice=False)
        self.camera, self.launcher = self.app.camera, Launcher(self.app)

    def wait(self, seconds=0, step=0):
        self.app.step()

    def press(self, *names):
        for name in names:
            self.app.press(name)
            self.wait()

    def start_screen(self):
        self.app.push(StartScreen(self.launcher, Plan(HANDS_UP, ("Zoë", "Łukasz"))))
        self.wait()
        self.wait()

    def scan(self):
        """Reads the code off the screen, as a phone does."""
        return cv2.QRCodeDetectorAruco().detectAndDecode(self.app.canvas.image())[0]


@pytest.fixture
def laptop(no_devices, monkeypatch):
    plug_in(monkeypatch, [])
    with contextlib.ExitStack() as stack:

        def laptop(*given, **options):
            made = Laptop(*given, **options)
            stack.callback(made.app.close)
            return made

        yield laptop


def test_choosing_phone_shows_a_code_until_it_sends_and_is_then_remembered(laptop, tmp_path, capsys):
    window = laptop(write_video(tmp_path / "a.avi", seconds=1))
    window.start_screen()
    assert not window.app.phones.link.serves(Role.CAMERA)
    window.choose("Phone")
    address = window.scan()
    assert address in capsys.readouterr().err
    assert all(words in window.text for words in ("not private", "Proceed to 127.0.0.1", "Show Details"))

    phone = Client(address)
    phone.ask("")
    window.wait()
    assert "Go past the warning" in window.text
    phone.ask("feedback")
    window.wait()
    assert "Allow its camera" in window.text and load_settings()[0].source is None
    phone.ask("frame", jpeg())
    window.wait()
    assert (window.app.popup, window.camera.frame.jpeg, load_settings()[0].source) == (None, jpeg(), PHONE)


def test_if_no_phone_arrives_the_causes_are_named_and_escape_brings_the_old_camera_back(
    laptop, tmp_path, monkeypatch
):
    video = write_video(tmp_path / "a.avi", seconds=1)
    window = laptop(video)
    window.start_screen()
    window.press("p")
    assert "firewall" not in window.text
    monkeypatch.setattr(codes, "PATIENCE", 0)
    window.wait()
    assert "Another network" in window.text and "A firewall" in window.text
    window.press("escape")
    assert (window.app.popup, window.camera.source, load_settings()[0].source) == (None, video, None)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_a_laptop_on_two_networks_offers_the_other_and_follows_a_change(laptop, monkeypatch):
    monkeypatch.setattr(network, "_LOCAL", [network.ipaddress.ip_network("127.0.0.0/8")])
    monkeypatch.setattr("referee.phone.phones.USUAL_PORT", 0)
    monkeypatch.setattr(codes, "PATIENCE", 0)
    adapters(monkeypatch, {"cable": "127.0.0.1", "wifi": "127.0.0.2"})
    window = laptop(PHONE, listen=None)
    window.start_screen()
    first = Client(window.scan())
    window.choose("Try 127.0.0.2")
    second = Client(window.scan())
    assert (second.at[0], second.path, second.ask("/")) == ("127.0.0.2", first.path, 404)
    adapters(monkeypatch, {"hotspot": "127.0.0.3"})
    window.press("escape", "f7")
    assert Client(window.scan()).at[0] == "127.0.0.3"


def test_a_remembered_phone_with_no_network_is_explained_and_gives_way(laptop, monkeypatch):
    save_settings(Settings(source=PHONE))
    adapters(monkeypatch, {})
    window = laptop(listen=None)
    window.start_screen()
    assert "no home network" in window.text and window.camera.source == 0


def test_teaching_shows_the_code_and_then_takes_the_phones_picture(laptop):
    window = laptop(PHONE)
    window.app.push(TeachScreen(window.app))
    window.wait()
    phone = Client(window.scan())
    phone.ask("frame", encode_jpeg(table()))
    window.wait()
    assert window.app.popup is None and window.camera.frame.image.shape == table().shape


def test_the_phone_is_shown_the_games_own_area_and_the_cards_inside_it(laptop):
    window = laptop(PHONE)
    window.play(area=(0, 0, 1, 0.5))
    phone = Client(window.scan())

    def outlined():
        phone.ask("frame", encode_jpeg(table()))
        window.wait()
        time.sleep(0.05)
        return phone.read("feedback").get("cards")

    assert [max(y for _, y in card["outline"]) < 0.5 for card in eventually(outlined)] == [True] * 3
    assert phone.read("feedback")["area"] == [0, 0, 1, 0.5]


def test_the_scoreboards_code_shows_no_step_of_the_phone_that_is_the_camera(laptop):
    window = laptop(PHONE)
    window.play(game=TOWER)
    address = window.scan()
    assert "at the side of the table" in window.text
    Client(address).ask("frame", jpeg())
    window.wait()
    window.app.phones.add_scoreboard()
    window.wait()
    Client(address).ask("frame", jpeg())  # its browser opens another connection
    window.wait()
    assert "A phone as a scoreboard" in window.text and "Waiting for a phone" in window.text
    Client(window.scan()).ask("state")
    window.wait()
    assert "1 scoreboard is on" in window.text


@contextlib.contextmanager
def command(*arguments):
    """The process, and a client for the first address that it prints."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    line = [sys.executable, "-m", "referee", *arguments, "--source", "phone", "--listen", str(LOOPBACK)]
    with subprocess.Popen(line, **pipes) as process:
        try:
            yield process, Client(re.search(r"https://\S+", process.stderr.readline())[0])
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_the_command_prints_both_addresses_and_records_the_phone(no_devices, tmp_path, capsys):
    film = tmp_path / "evening.mkv"
    with command("tower", "--players", "A,B", "--scoreboard", "--record", str(film)) as (process, phone):
        board = Client(re.search(r"scoreboard.*(https://\S+)", process.stderr.readline())[1])
        eventually(lambda: time.sleep(0.05) or (phone.ask("frame", jpeg(90)) and film.stat().st_size))
        state = board.read("state?after=0")
        assert board.press(state["news"]["choices"][0]["token"]) == 204
        eventually(lambda: time.sleep(0.05) or board.read("state")["players"][0]["score"])
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60), process.returncode) == (("", ""), 130)
    assert next(video_frames(film))[1][0, 0, 0] == 90
    assert main(["replay", str(film), "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["scores"] == {"A": 1, "B": 0}


def test_the_doctor_measures_a_phone(no_devices):
    with command("doctor") as (process, phone):
        with contextlib.suppress(OSError):  # it closes when it has measured
            while True:
                phone.ask("frame", jpeg())
                time.sleep(0.05)
        report = next(line for line in process.stdout if line.startswith("Cameras"))
    assert re.search(r"phone: 320 x 240, [1-9]\d* frames a second", report)

"""The installed command in a real X window, with a video as its camera."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import cv2
import pytest
from PIL import ImageGrab
from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.layout import Layout
from tests.calibration.tables import box_in_batches
from tests.referee.games.set import table as set_table
from tests.referee.tabletop import THEFT, place, table, write_video

TOOLS = ("Xvfb", "xdotool", "openbox", "wmctrl", "setxkbmap")
pytestmark = pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason=f"needs {', '.join(TOOLS)}")
LAYOUT = Layout.of(Rect(0, 0, 1280, 720))


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **({"stderr": subprocess.DEVNULL} | options)) as process:
        try:
            yield process
        finally:
            process.terminate()


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def tool(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True).stdout.strip()


@pytest.fixture
def display(monkeypatch):
    server = ("Xvfb", "-displayfd", "1", "-screen", "0", "1500x900x24", "-nolisten", "tcp", "-noreset")
    with running(*server, stdout=subprocess.PIPE, text=True) as xvfb:
        monkeypatch.setenv("DISPLAY", f":{xvfb.stdout.readline().strip()}")
        monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
        monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
        with running("openbox"):
            until(lambda: tool("wmctrl", "-m"))
            yield


@contextlib.contextmanager
def referee(*arguments):
    """The process, and the id of its window."""
    command = (sys.executable, "-m", "referee", *map(str, arguments), "--players", "Zoë,Łukasz")
    with running(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        yield process, until(lambda: tool("xdotool", "getactivewindow"))


def saved_steps(home):
    paths = list(home.glob("games/*/game.json"))
    return (
        [event for _, event, *_ in json.loads(paths[0].read_text())["state"]["history"]["steps"]]
        if paths
        else []
    )


def screenshot():
    return ImageGrab.grab(xdisplay=os.environ["DISPLAY"])


def band_colour(window):
    return colour_at(window, int(LAYOUT.band.centerx), int(LAYOUT.band.y + 4))


def colour_at(window, x, y):
    tool("xdotool", "mousemove", "--window", window, x, y)
    at = dict(line.split("=") for line in tool("xdotool", "getmouselocation", "--shell").split())
    return screenshot().getpixel((int(at["X"]), int(at["Y"])))


def test_space_an_azerty_digit_and_three_clicks_give_a_verdict(display, tmp_path, home):
    tool("setxkbmap", "fr")
    with referee("--source", write_video(tmp_path / "camera.avi")) as (process, window):
        picture = Rect(0, 0, 1280, 720).fit(LAYOUT.picture)
        cards = [
            (round(picture.x + x * picture.w), round(picture.y + y * picture.h)) for x, y in map(place, THEFT)
        ]
        until(
            lambda: any(max(colour_at(window, *at)) > 120 for at in cards)
        )  # they show, so they have been read
        tool("xdotool", "key", "space", "11")  # the key under é and 2, without Shift
        for at in cards:
            tool("xdotool", "mousemove", "--window", window, *at, "click", 1)
        until(lambda: band_colour(window) == theme.GOOD)
        tool("wmctrl", "-i", "-c", window)
        assert (process.communicate(timeout=60)[0], process.returncode) == (b"", 0)
    claim = saved_steps(home)[-1]
    assert (claim["result"], claim["seat"], claim["cards"]) == ("valid", 1, list(THEFT))


def test_a_held_backspace_empties_a_name_and_a_held_letter_repeats(display, home):
    def names():
        return json.loads((home / "settings.json").read_text())["players"]

    home.mkdir()
    (home / "settings.json").write_text('{"version": 1, "players": ["A", "B"]}')
    with running(sys.executable, "-m", "referee", "tower", "--no-camera"):
        until(lambda: tool("xdotool", "getactivewindow"))
        until(lambda: theme.RAISED in dict(map(reversed, screenshot().getcolors(1 << 24))))
        tool("xdotool", "key", "Tab", "type", "mistyped")
        tool("xdotool", "keydown", "BackSpace", "sleep", 3, "keyup", "BackSpace")
        tool("xdotool", "keydown", "z", "sleep", 1, "keyup", "z", "key", "Return")
        until(lambda: names() != ["A", "B"])
    assert set(names()[0]) == {"z"} and len(names()[0]) > 1


def test_a_held_key_counts_once_and_ctrl_c_loses_nothing(display, home):
    with referee("tower", "--no-camera") as (process, window):
        until(lambda: band_colour(window) == theme.PANEL)
        tool("xdotool", "keydown", "space", "sleep", 1.2, "keyup", "space", "key", "f")
        until(lambda: band_colour(window) == theme.BAD)
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[0], process.returncode) == (b"", 130)
    assert saved_steps(home) == [{"type": "built"}, {"type": "collapse"}]


class Family:
    """They read the window, and count their keys and clicks."""

    def __init__(self, window, screen):
        self._window, self._screen, self.inputs = window, screen, 0

    def read(self, text):
        until(lambda: self._screen.exists() and text in json.loads(self._screen.read_text())["text"])
        return json.loads(self._screen.read_text())

    def press(self, key, on_reading):
        self.read(on_reading)
        self.inputs += 1
        tool("xdotool", "key", key)

    def click(self, label, on_reading):
        at = next(at for name, at in self.read(on_reading)["buttons"] if name.startswith(label))
        self.inputs += 1
        tool("xdotool", "mousemove", "--window", self._window, *at, "click", 1)

    def type_names(self):
        self.read("Who is playing?")
        tool("xdotool", "type", "Ann\rBo")
        self.read("Bo")


@contextlib.contextmanager
def first_run(picture, folder):
    """`referee` with no flag, in front of a webcam."""
    show(picture, folder)
    files = (folder / "webcam.png", folder / "screen.json")
    with running(
        sys.executable, "-m", "tests.referee.window.with_webcam", *files, cwd=Path(__file__).parents[3]
    ):
        yield Family(until(lambda: tool("xdotool", "getactivewindow")), files[1])


def show(picture, folder):
    cv2.imwrite(str(folder / "next.png"), picture)
    (folder / "next.png").replace(folder / "webcam.png")


def test_from_an_empty_home_folder_to_a_verdict_on_set_in_five_inputs(display, tmp_path, home):
    with first_run(set_table.picture(), tmp_path) as family:
        assert not (home / "settings.json").exists()
        family.press("Return", "These are the cards of SET")
        family.type_names()
        family.press("Return", "Who is playing?")
        family.press("space", "See a set?")
        family.press("Return", "These cards?")
        family.click("Bo", "Set!  Who was that?")
        family.read("Set!  Bo  +1")
    assert family.inputs <= 5


def test_with_a_shuffled_box_to_teach_it_takes_ten(display, tmp_path, home):
    with first_run(table(()), tmp_path) as family:
        family.press("Return", "Lay a few cards")
        family.press("Return", "Which cards do you have?")
        for batch, seen in zip(box_in_batches(), (31, 62), strict=True):
            show(batch, tmp_path)
            family.read(f"{seen} cards seen")
        family.press("Return", "62 cards seen")
        family.click("thief", "Which is a thief?")
        family.click("fingerprint", "Which is a fingerprint?")
        family.click("back", "Which is the back")
        family.press("Return", "Is every card in its place?")
        family.type_names()
        show(table(), tmp_path)
        family.press("Return", "Who is playing?")
        family.press("space", "See a theft?")
        family.press("Return", "These cards?")
        family.read("Theft!")
    assert family.inputs <= 10
    assert json.loads((home / "settings.json").read_text())["deck"] == "My deck"

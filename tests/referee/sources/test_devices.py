"""Finding cameras, on a made-up computer of each kind. No real camera, Windows or macOS takes part."""

import sys
import time
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from referee.sources.camera import Camera
from referee.sources.capture import open_camera
from referee.sources.devices import list_cameras
from referee.sources.frame import Frame
from referee.sources.status import OpeningError, Status

BLANK = np.zeros((48, 64, 3), np.uint8)
TABLE = np.random.default_rng(0).integers(0, 256, BLANK.shape, np.uint8)


def plug_in(monkeypatch, names, by_backend=None):
    def enumerate_cameras(backend):
        found = (by_backend or {}).get(backend, names)
        return [SimpleNamespace(index=number, name=name) for number, name in enumerate(found)]

    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", enumerate_cameras)


def refuse_all(monkeypatch, platform):
    """Gives the openings that were tried."""
    tried, closed = [], cv2.VideoCapture()
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *which: tried.append(which) or closed)
    return tried


@pytest.mark.parametrize("platform", ["win32", "darwin", "linux"])
def test_cameras_are_listed_by_name_without_opening_any(monkeypatch, platform):
    plug_in(monkeypatch, ["OBS Virtual Camera", "Integrated Camera: Integrated C", "Cam: Infrared"])
    tried = refuse_all(monkeypatch, platform)
    names = [(1, "Integrated Camera"), (2, "Cam: Infrared"), (0, "OBS Virtual Camera")]
    assert (list(list_cameras().items()), tried) == (names, [])


def test_the_real_listing_prints_nothing(capfd):
    assert all(isinstance(name, str) for name in list_cameras().values())
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("platform", "setting"),
    [("win32", "Settings > Privacy & security > Camera"), ("darwin", "System Settings > Privacy & Security")],
)
def test_a_camera_that_exists_and_does_not_open_names_the_privacy_setting(monkeypatch, platform, setting):
    plug_in(monkeypatch, ["Built-in"])
    refuse_all(monkeypatch, platform)
    with pytest.raises(OpeningError, match=setting):
        open_camera(0)


def test_a_mac_with_no_camera_has_none_and_is_not_asked(monkeypatch):
    plug_in(monkeypatch, [])
    tried = refuse_all(monkeypatch, "darwin")
    assert (open_camera(0), tried) == (None, [])


def test_windows_second_backend_gets_the_same_camera_by_its_own_number(monkeypatch):
    plug_in(monkeypatch, ["OBS", "Built-in"], {cv2.CAP_MSMF: ["Built-in"]})
    tried = refuse_all(monkeypatch, "win32")
    with pytest.raises(OpeningError):
        open_camera(1)
    assert tried == [(1, cv2.CAP_DSHOW), (0, cv2.CAP_MSMF)]


class Webcam:
    """Gives 30 frames a second, but only 10 of raw 720p. It is driven as OpenCV's backends do it."""

    def __init__(self, _number, backend):
        self.backend, self.height, self.jpeg, self.fps = backend, 480, False, 30

    def isOpened(self):
        return True

    def set(self, setting, value):
        if setting == cv2.CAP_PROP_FOURCC:
            self.jpeg = value == cv2.VideoWriter.fourcc(*"MJPG")
        elif self.backend == cv2.CAP_DSHOW:
            self.jpeg = False  # it sets the device up afresh
        if setting == cv2.CAP_PROP_FRAME_HEIGHT:
            self.height = value
        # V4L2 asks each new format for the rate that it was last granted; DirectShow for the one we wanted.
        asked = value if setting == cv2.CAP_PROP_FPS else self.fps if self.backend == cv2.CAP_V4L2 else 30
        self.fps = min(asked, 30 if self.jpeg or self.height < 720 else 10)


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_a_720p_webcam_gives_30_frames_a_second(monkeypatch, platform):
    plug_in(monkeypatch, ["Webcam"])
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr("os.access", lambda *_: True)
    monkeypatch.setattr(cv2, "VideoCapture", Webcam)
    webcam = open_camera(0)
    assert (webcam.height, webcam.fps) == (720, 30)


def test_a_mac_that_cannot_list_its_cameras_still_tries_one(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", None)
    tried = refuse_all(monkeypatch, "darwin")
    assert (open_camera(0), tried) == (None, [(0, cv2.CAP_AVFOUNDATION)])


class Fixed:
    """Shows one picture, a second further at each poll, or has one fault."""

    def __init__(self, shows):
        self.image, self.t = shows, time.monotonic()
        self.status = shows if isinstance(shows, Status) else Status.LIVE

    def poll(self):
        self.t += 1
        return Frame(self.t, self.image) if self.status.usable else None

    def close(self):
        pass


@pytest.mark.parametrize(
    ("shown", "choice", "settled", "openings"),
    [
        ([TABLE, TABLE], {}, 0, 1),
        ([BLANK, TABLE], {}, 1, 2),
        ([Status.UNAVAILABLE, BLANK + 30, TABLE], {}, 2, 3),
        ([Status.UNAVAILABLE, BLANK, BLANK], {}, 1, 4),
        ([Status.BLOCKED_BY_WINDOWS] * 2, {}, 0, 3),
        ([Status.BLOCKED_BY_WINDOWS], {"remembered": "5"}, 0, 2),
        ([TABLE], {"remembered": "5"}, 0, 2),
        ([TABLE, BLANK], {"remembered": "1"}, 1, 1),
        ([BLANK, TABLE], {"source": 0}, 0, 1),
        ([], {"remembered": "99"}, 0, 1),
    ],
)
def test_with_no_camera_named_one_that_shows_something_is_taken(
    monkeypatch, shown, choice, settled, openings
):
    plug_in(monkeypatch, ["Webcam"] * len(shown))
    opened = []

    def connect(number, **_):
        opened.append(number)
        return Fixed(shown[number] if number < len(shown) else Status.UNAVAILABLE)

    camera = Camera(**{"source": None} | choice, connect=connect)
    camera.start()
    for _ in range(20):
        camera.poll()
    assert (camera.source, len(opened), camera.searching) == (settled, openings, False)

"""Camera faults, through a scripted camera on a clock that the test sets."""

import contextlib
import errno
import queue
import sys
import threading
import time

import cv2
import numpy as np
import pytest

from referee.sources import matroska
from referee.sources.frame import Frame
from referee.sources.live import LiveSource, Patience
from referee.sources.status import OpeningError, Status
from tests.referee.sources.test_video_files import write_video
from vision.pictures import decode_picture, encode_jpeg

QUICK = Patience(first_retry=0.001, last_retry=0.004)


def eventually(condition):
    """The first true value. The limit only keeps a failure from hanging."""
    for _ in range(15_000):
        if value := condition():
            return value
        time.sleep(0.002)
    pytest.fail("it never happened")


def picture(shade, width=64):
    return np.full((48, width, 3), shade % 256, np.uint8)


class Camera:
    """Each read waits for the test to supply its outcome."""

    def __init__(self):
        self.time, self.reads, self.releases = 0.0, 0, 0
        self.outcomes, self.openings = queue.SimpleQueue(), queue.SimpleQueue()
        self.opened_on = []

    def open(self, _source):
        self.opened_on.append(threading.current_thread())
        return self._next(self.openings)

    def read(self):
        self.reads += 1
        image = self._next(self.outcomes)
        return image is not None, image

    def release(self):
        self.releases += 1

    def show(self, image, after=0.1):
        """Returns once the reader has dealt with the image."""
        eventually(lambda: self.reads > self.releases)
        before = (self.reads, self.releases)
        self.time += after
        self.outcomes.put(image)
        eventually(lambda: (self.reads, self.releases) != before)

    @staticmethod
    def _next(waiting):
        if isinstance(outcome := waiting.get(), Exception):
            raise outcome
        return outcome


@pytest.fixture
def camera():
    return Camera()


@pytest.fixture
def start(camera, monkeypatch):
    sources = []

    def start(source=0, platform="linux", **options):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", platform)
            sources.append(
                LiveSource(source, opener=camera.open, clock=lambda: camera.time, patience=QUICK, **options)
            )
        return sources[-1]

    yield start
    for _ in range(100):  # enough failures to get any reader to see that it was closed
        camera.outcomes.put(None)
        camera.openings.put(None)
    for source in sources:
        source.close()


@pytest.fixture
def live(camera, start):
    camera.openings.put(camera)
    source = start()
    camera.show(picture(1))
    return source


def reconnects(camera, source):
    reads = camera.reads
    camera.openings.put(camera)
    eventually(lambda: camera.reads > reads)
    camera.show(picture(99))
    return source.status is Status.LIVE and source.poll().image[0, 0, 0] == 99


def test_a_slow_opening_blocks_nobody(camera, start):
    source = start()
    camera.time += 60
    assert (source.status, source.poll(), source.fps) == (Status.OPENING, None, 0)
    assert reconnects(camera, source)


@pytest.mark.parametrize(
    ("opening", "status"),
    [
        (None, Status.UNAVAILABLE),
        (cv2.error(), Status.UNAVAILABLE),
        (OpeningError(Status.NEEDS_PERMISSION), Status.NEEDS_PERMISSION),
    ],
)
def test_a_camera_that_does_not_open_is_tried_again(camera, start, opening, status):
    source = start()
    camera.openings.put(opening)
    eventually(lambda: source.status is status)
    assert reconnects(camera, source)


def test_macos_is_asked_on_the_main_thread(camera, start):
    camera.openings.put(OpeningError(Status.BLOCKED_BY_MACOS))
    source = start(platform="darwin")
    assert (camera.opened_on[0], source.status) == (threading.current_thread(), Status.BLOCKED_BY_MACOS)
    assert reconnects(camera, source)


def test_only_the_newest_frame_is_kept_and_the_rate_is_measured(camera, live):
    for shade in (2, 3, 4):
        camera.show(picture(shade), after=0.25)
    frame = live.poll()
    assert (frame.image[0, 0, 0], frame.t, live.poll()) == (4, camera.time, None)
    assert live.fps == pytest.approx(4)


def test_a_change_of_size_and_a_failed_read_pass(camera, live):
    camera.show(None)
    camera.show(picture(1, width=32)[..., 0])
    assert (live.poll().image.shape, live.status, camera.releases) == ((48, 32, 3), Status.LIVE, 0)


def test_a_late_frame_is_not_handed_out(camera, live):
    camera.time += 2
    assert (live.status, live.poll(), live.fps) == (Status.STALLED, None, 0)
    camera.show(picture(2))
    assert live.status is Status.LIVE


def test_a_still_table_through_a_codec_is_live_for_as_long_as_key_frames_come(camera, live):
    for shade in (1, 2, 3):
        for _ in range(5):
            camera.show(picture(shade), after=1)
            assert live.status is Status.LIVE
    camera.show(picture(3), after=9)
    assert camera.releases == 1
    assert live.status is Status.STALLED


def test_a_windows_camera_that_opens_and_gives_nothing_names_the_privacy_setting(camera, start, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    camera.openings.put(camera)
    source = start(platform="win32")
    camera.show(None, after=2)
    assert source.status is Status.BLOCKED_BY_WINDOWS


def test_a_sensor_that_repeats_itself_is_frozen_also_after_reopening(camera, live):
    for shade in range(12, 0, -1):
        camera.show(picture(shade))
    camera.show(picture(1), after=1.2)
    assert live.status is Status.LIVE
    camera.show(picture(1), after=1.2)
    assert (live.status, live.poll(), camera.releases) == (Status.STALLED, None, 1)
    camera.outcomes.put(picture(1))
    camera.openings.put(camera)
    eventually(lambda: camera.releases == 2)
    assert live.status is Status.STALLED
    assert reconnects(camera, live)


@pytest.mark.parametrize("failure", [None, cv2.error()])
def test_an_unplugged_camera_is_reopened(camera, live, failure):
    while not camera.releases:
        camera.show(failure, after=0)
    assert (live.status, live.poll()) == (Status.LOST, None)
    assert reconnects(camera, live)


def test_a_hung_driver_is_left_behind(camera, live):
    camera.time += 20
    assert (live.poll(), live.status) == (None, Status.LOST)
    second = Camera()
    camera.openings.put(second)
    second.show(picture(7))
    camera.show(picture(8))  # the old read returns after all
    assert (live.poll().image[0, 0, 0], camera.releases) == (7, 1)
    second.outcomes.put(picture(9))


def test_closing_releases_the_camera(camera, live):
    live.close()
    camera.show(picture(2))
    assert camera.releases == 1


def test_frames_for_a_recording_come_compressed(camera, start):
    camera.openings.put(camera)
    source = start(recordable=True)
    camera.show(np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8))
    frame = eventually(source.poll)
    assert np.array_equal(frame.image, decode_picture(frame.jpeg, "frame"))


def test_a_quick_cameras_frames_are_recorded_more_finely():
    frame = Frame(0, np.random.default_rng(0).integers(0, 256, (48, 64, 1), np.uint8).repeat(3, axis=2))
    slow, quick = (np.abs(frame.recordable(fps).image - frame.image.astype(int)).mean() for fps in (15, 30))
    assert quick < 0.7 * slow


def test_a_file_plays_by_the_clock_and_then_holds(camera, start, tmp_path):
    source = start(write_video(tmp_path / "a.mp4", frames=2))
    assert eventually(source.poll).image[5, 50, 1] < 10
    assert (source.status, source.poll()) == (Status.LIVE, None)
    camera.time = 1
    eventually(lambda: source.status is Status.ENDED)
    camera.time = 50
    held = eventually(lambda: (frame := source.poll()) and frame.t == 50 and frame)
    assert held.image[5, 50, 1] > 30 and source.status.usable


def test_a_recording_whose_disk_fails_halfway_says_so(tmp_path, monkeypatch):
    def clusters(_file):
        yield 0.0, encode_jpeg(picture(0))
        raise OSError(errno.EIO, "Input/output error")

    (tmp_path / "game.mkv").write_bytes(matroska.header(64, 48))
    monkeypatch.setattr(matroska, "read_clusters", clusters)
    with contextlib.closing(LiveSource(tmp_path / "game.mkv")) as source:
        assert eventually(lambda: "cannot be read" in source.status.value)

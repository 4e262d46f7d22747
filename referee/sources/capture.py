"""Opening a webcam, a stream or a file with OpenCV, with the settings that each platform needs."""

import os
import sys
from pathlib import Path
from typing import Protocol

import cv2

from models.arrays import Image
from referee.sources.devices import backends, list_cameras, listing_problem
from referee.sources.status import OpeningError, Status
from rules.errors import InputError

# FFmpeg's messages quote the URL, password included. OpenCV reads these when it first uses FFmpeg.
os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
os.environ.pop("OPENCV_FFMPEG_DEBUG", None)
# OpenCV would warn at every retry, where we show a status. The function moved between versions.
getattr(cv2.utils, "logging", cv2).setLogLevel(0)

CAMERA_SIZE = (1280, 720)
_CAMERA_RATE = 30
_ONE_THREAD_DECODES = 1920 * 1088  # pixels; up to here one thread keeps up, for less CPU than several
# Ignored unless given at the opening; a stalled stream then blocks for 30 s.
_STREAM_TIMEOUTS = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 5000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 3000)


class Capture(Protocol):
    def read(self) -> tuple[bool, Image | None]: ...

    def release(self) -> None: ...


def open_camera(number: int) -> cv2.VideoCapture | None:
    """None if it is absent or busy. Raises OpeningError if we may not use it."""
    name = list_cameras().get(number)
    if sys.platform == "linux" and not os.access(device := Path(f"/dev/video{number}"), os.R_OK | os.W_OK):
        if device.exists():
            raise OpeningError(Status.NEEDS_PERMISSION)
        return None
    if sys.platform == "darwin" and name is None and not listing_problem():
        return None  # OpenCV would print two lines about it
    for backend in backends():
        if capture := _if_open(cv2.VideoCapture(_number_in(backend, number, name), backend)):
            _ask_for_720p(capture, backend)
            return capture
    if name is not None:
        raise OpeningError(unwilling_camera())
    return None


def _ask_for_720p(capture: cv2.VideoCapture, backend: int) -> None:
    """Raw frames of this size fit through USB only about ten times a second, so they must be JPEG."""
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, CAMERA_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, CAMERA_SIZE[1])
    capture.set(cv2.CAP_PROP_FPS, _CAMERA_RATE)
    # DirectShow goes back to raw frames at any later setting.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    if backend == cv2.CAP_V4L2:  # it keeps the rate that it got for raw frames until it is asked again
        capture.set(cv2.CAP_PROP_FPS, _CAMERA_RATE)


def unwilling_camera() -> Status:
    """The likely cause when a camera exists but gives no picture. Neither Windows nor macOS tells it."""
    causes = {"win32": Status.BLOCKED_BY_WINDOWS, "darwin": Status.BLOCKED_BY_MACOS}
    return causes.get(sys.platform, Status.UNAVAILABLE)


def open_video_stream(url: str) -> cv2.VideoCapture | None:
    """Raises OpeningError."""
    if cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG):
        # Named outright, because other backends print the URL when they fail.
        return _if_open(cv2.VideoCapture(url, cv2.CAP_FFMPEG, _STREAM_TIMEOUTS))
    # OpenCV for Windows on Arm has no FFmpeg. Windows itself plays some streams.
    if capture := _if_open(cv2.VideoCapture(url, cv2.CAP_MSMF)):
        return capture
    raise OpeningError(Status.NEEDS_FFMPEG)


def open_file(path: Path) -> cv2.VideoCapture | None:
    backend = cv2.CAP_FFMPEG if cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG) else cv2.CAP_ANY
    name = str(path.absolute())  # absolute, or FFmpeg takes a name such as "game:1.mp4" for a protocol
    if name.encode(errors="replace").decode() != name:  # OpenCV would crash
        raise InputError(f"{path}: its name or its folder's is not valid text; rename it")
    alone = [cv2.CAP_PROP_N_THREADS, 1] if backend == cv2.CAP_FFMPEG else []
    capture = _if_open(cv2.VideoCapture(name, backend, alone))
    if capture and frame_pixels(capture) > _ONE_THREAD_DECODES:
        capture.release()
        capture = _if_open(cv2.VideoCapture(name, backend))
    if capture:
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


def frame_pixels(capture: cv2.VideoCapture) -> float:
    return capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)


def _number_in(backend: int, number: int, name: str | None) -> int:
    """Our numbers are the first backend's. In another, the same camera is found by its name."""
    if backend == backends()[0] or name is None:
        return number
    namesakes = [other for other, its_name in list_cameras(backend).items() if its_name == name]
    return namesakes[0] if len(namesakes) == 1 else number


def _if_open(capture: cv2.VideoCapture) -> cv2.VideoCapture | None:
    if capture.isOpened():
        return capture
    capture.release()
    return None

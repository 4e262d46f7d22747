"""Opening a webcam, a stream or a file with OpenCV, with the settings that each platform needs."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Protocol, TypeAlias

import cv2

from models.arrays import Image
from rules.errors import InputError

# FFmpeg's messages quote the URL, password included. OpenCV reads these when it first uses FFmpeg.
os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
os.environ.pop("OPENCV_FFMPEG_DEBUG", None)
# OpenCV would warn at every retry, where we show a status. The function moved between versions.
getattr(cv2.utils, "logging", cv2).setLogLevel(0)

CAMERA_SIZE = (1280, 720)
_CAMERAS_TO_TRY = 10  # Linux gives each camera two numbers or more
# Ignored unless given at the opening; a stalled stream then blocks for 30 s.
_STREAM_TIMEOUTS = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 5000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 3000)


class Capture(Protocol):
    def read(self) -> tuple[bool, Image | None]: ...

    def release(self) -> None: ...


# Gives None for a camera that is absent or busy; raises PermissionError for one that we may not use.
Opener: TypeAlias = Callable[[int | str], Capture | None]


def open_capture(source: int | str) -> Capture | None:
    if isinstance(source, int):
        return _open_camera(source)
    # Named outright, because other backends print the URL when they fail.
    return _if_open(cv2.VideoCapture(source, cv2.CAP_FFMPEG, _STREAM_TIMEOUTS))


def open_file(path: Path) -> cv2.VideoCapture | None:
    backend = cv2.CAP_FFMPEG if cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG) else cv2.CAP_ANY
    name = str(path.absolute())  # absolute, or FFmpeg takes a name such as "game:1.mp4" for a protocol
    if name.encode(errors="replace").decode() != name:  # OpenCV would crash
        raise InputError(f"{path}: its name or its folder's is not valid text; rename it")
    capture = _if_open(cv2.VideoCapture(name, backend))
    if capture:
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


def list_cameras(opener: Opener = open_capture) -> list[int]:
    """The cameras that open now; one in use may be missing. Slow, and on macOS for the main thread."""
    found = []
    for number in range(_CAMERAS_TO_TRY):
        try:
            capture = opener(number)
        except (OSError, cv2.error):
            continue
        if capture:
            capture.release()
            found.append(number)
    return found


def _open_camera(number: int) -> cv2.VideoCapture | None:
    device = Path(f"/dev/video{number}")
    if sys.platform == "linux" and not os.access(device, os.R_OK | os.W_OK):
        if device.exists():
            raise PermissionError(device)
        return None
    # DirectShow first: Media Foundation takes seconds to open, and again for each setting.
    backends = {"win32": [cv2.CAP_DSHOW, cv2.CAP_MSMF], "linux": [cv2.CAP_V4L2]}
    for backend in backends.get(sys.platform, [cv2.CAP_ANY]):
        if capture := _if_open(cv2.VideoCapture(number, backend)):
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, CAMERA_SIZE[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, CAMERA_SIZE[1])
            capture.set(cv2.CAP_PROP_FPS, 30)
            # Last, or DirectShow falls back to raw frames at a few a second.
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            return capture
    if sys.platform == "darwin" and number == 0:
        raise PermissionError(number)  # macOS gives no cause, but nearly every Mac has a first camera
    return None


def _if_open(capture: cv2.VideoCapture) -> cv2.VideoCapture | None:
    if capture.isOpened():
        return capture
    capture.release()
    return None

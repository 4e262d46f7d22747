"""A camera on the network.

JPEG over HTTP, which phone apps send, is read here. FFmpeg would hide why it fails, miss a change of size,
and is absent on Windows for Arm. Other streams still go to FFmpeg.
"""

import contextlib
import socket
import ssl
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from functools import partial
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import cv2
import numpy as np

from models.arrays import Image
from referee.sources import jpegs
from referee.sources.capture import Capture, open_video_stream
from referee.sources.names import split_login
from referee.sources.status import OpeningError, Status
from referee.sources.video import MAX_FRAME_PIXELS
from rules.errors import InputError
from vision.pictures import decode_picture

MAX_PICTURE_BYTES = 20_000_000
_USUAL_PATH = "/video"  # IP Webcam and DroidCam show host:port, which is a web page
_TIMEOUT = 4.0  # seconds
_SNAPSHOT_PAUSE = 1 / 15
_CHUNK = 1 << 22  # more than can be waiting, so that old pictures are skipped
_FAILURES = (OSError, HTTPException, ValueError, OverflowError)  # the last two for a mistyped address
_KEY_FRAME = ord("I")
_RTSP_PORT = 554
_URL_SIGNS = "%/:=&?~#+!$,;'@()*[]"
_UPHEAVAL = 20  # grey levels, on average


def open_stream(url: str) -> Capture:
    """Raises OpeningError."""
    if not url.startswith(("http://", "https://")):
        return VideoStream(url, partial(_why_no_video, url))
    try:
        return _open_http(url)
    except OpeningError as error:
        has_path = split_login(url)[0].rstrip("/").count("/") > 2
        if has_path or error.status is not Status.NO_PICTURE:
            raise
    return _open_http(url.rstrip("/") + _USUAL_PATH)


def _open_http(url: str) -> Capture:
    answer = _request(url)
    kind = answer.headers.get_content_type()
    if kind.startswith(("multipart/", "image/")) or kind.endswith(("mjpeg", "motion-jpeg")):
        return PictureStream(url, answer)
    answer.close()
    if kind == "text/html":
        raise OpeningError(Status.NO_PICTURE)
    return VideoStream(url, lambda: Status.NO_PICTURE)


def _why_no_video(url: str) -> Status:
    """An RTSP camera is asked what it has, without a login, only to hear how it refuses."""
    address = split_login(url)[0]
    try:
        parts = urlsplit(address)
        if parts.scheme != "rtsp" or not parts.hostname:
            return Status.NO_ANSWER
        with socket.create_connection((parts.hostname, parts.port or _RTSP_PORT), _TIMEOUT) as camera:
            camera.sendall(f"DESCRIBE {quote(address, _URL_SIGNS)} RTSP/1.0\r\nCSeq: 1\r\n\r\n".encode())
            answer = camera.recv(64).split()
    except _FAILURES:
        return Status.NO_ANSWER
    return Status.NEEDS_PASSWORD if answer[1:2] == [b"401"] else Status.NO_PICTURE


def _request(url: str) -> HTTPResponse:
    """Raises OpeningError."""
    address, name, password = split_login(url)
    try:
        # With no proxy, pictures stay on the local network.
        handlers: list[urllib.request.BaseHandler] = [urllib.request.ProxyHandler({})]
        if name or password:
            logins = urllib.request.HTTPPasswordMgrWithDefaultRealm()
            logins.add_password(None, urlsplit(address).netloc, unquote(name), unquote(password))
            handlers += [urllib.request.HTTPBasicAuthHandler(logins), _DigestLogin(logins)]
        opener = urllib.request.build_opener(*handlers)
        answer: HTTPResponse = opener.open(quote(address, _URL_SIGNS), timeout=_TIMEOUT)
    except urllib.error.HTTPError as error:
        error.close()
        raise OpeningError(Status.NEEDS_PASSWORD if error.code == 401 else Status.NO_PICTURE) from None
    except _FAILURES as error:
        untrusted = isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError)
        raise OpeningError(Status.UNTRUSTED if untrusted else Status.NO_ANSWER) from None
    return answer


class _DigestLogin(urllib.request.HTTPDigestAuthHandler):
    def http_error_401(self, *answer: Any) -> Any:
        """urllib tries this handler first, and it raises ValueError for a kind of login that it lacks."""
        try:
            return super().http_error_401(*answer)
        except ValueError:
            raise OpeningError(Status.UNKNOWN_LOGIN) from None


class PictureStream:
    """MJPEG, or an address that gives one snapshot each time it is asked."""

    def __init__(self, url: str, answer: HTTPResponse) -> None:
        self._url, self._answer = url, answer
        self._snapshots = answer.headers.get_content_maintype() == "image"
        self._received = bytearray()
        self._asked_at = time.monotonic()

    def read(self) -> tuple[bool, Image | None]:
        with contextlib.suppress(InputError, OpeningError, *_FAILURES):
            picture = self._next_picture()
            if picture is None and self._snapshots:
                self._ask_again()
                picture = self._next_picture()
            if picture:
                return True, decode_picture(picture, "a frame", MAX_FRAME_PIXELS)
        return False, None

    def release(self) -> None:
        self._answer.close()

    def _next_picture(self) -> bytes | None:
        """None at the end of the answer."""
        is_jpeg = not self._snapshots or self._answer.headers.get_content_subtype() in ("jpeg", "jpg")
        while len(self._received) <= MAX_PICTURE_BYTES and (more := self._answer.read1(_CHUNK)):
            self._received += more
            if is_jpeg and (picture := jpegs.take_newest(self._received)):
                return picture
        self._answer.close()
        rest, self._received = self._received, bytearray()
        return bytes(rest) if rest and not is_jpeg else None

    def _ask_again(self) -> None:
        time.sleep(max(0.0, self._asked_at + _SNAPSHOT_PAUSE - time.monotonic()))
        self._asked_at = time.monotonic()
        self._answer = _request(self._url)


class VideoStream:
    """H.264 and the like. OpenCV keeps a stream's first size, so it is reopened if that may have changed.

    A size changes at a key frame. OpenCV 5 then squeezes the new picture into the old size, and 4.12 leaves
    the bottom of the old one standing.
    """

    def __init__(self, url: str, cause: Callable[[], Status]) -> None:
        """Raises OpeningError. FFmpeg does not tell why it fails, so `cause` is asked."""
        if not (capture := open_video_stream(url)):
            raise OpeningError(cause())
        self._url, self._capture = url, capture
        self._previous: Image | None = None
        self._bottom_changes = False  # not in a stream with black bars, or of a drawing

    def read(self) -> tuple[bool, Image | None]:
        ok, image = self._capture.read()
        if ok and self._may_be_resized(image):
            self._capture.release()
            self._capture = open_video_stream(self._url) or self._capture
            self._bottom_changes = False
            ok, image = self._capture.read()
        self._previous = image if ok else None
        return ok, self._previous

    def release(self) -> None:
        self._capture.release()

    def _may_be_resized(self, image: Image) -> bool:
        before = self._previous
        if before is None or before.shape != image.shape:
            return False
        same_bottom = np.array_equal(image[-8:], before[-8:])
        self._bottom_changes |= not same_bottom
        if self._capture.get(cv2.CAP_PROP_FRAME_TYPE) != _KEY_FRAME:
            return False
        upheaval = cv2.absdiff(image[::16, ::16], before[::16, ::16]).mean() > _UPHEAVAL
        return bool(upheaval or (same_bottom and self._bottom_changes))

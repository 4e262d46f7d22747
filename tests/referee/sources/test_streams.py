"""Camera apps as they behave, played by a server on loopback."""

import base64
import contextlib
import hashlib
import itertools
import socketserver
import subprocess
import sys
import threading
import time
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.phone.certificate import tls_context
from referee.sources import jpegs, streams
from referee.sources.live import LiveSource, Patience
from referee.sources.names import parse_source
from referee.sources.status import OpeningError, Status
from tests.referee.sources.test_live_source import eventually, picture
from vision.pictures import encode_jpeg

LOGIN = "anna:hun/ter@2"
QUICK = Patience(late=0.3, first_retry=0.01, last_retry=0.05)


def md5(*parts):
    return hashlib.md5(":".join(parts).encode()).hexdigest()


class CameraApp(BaseHTTPRequestHandler):
    """Its stream follows `server.mode` (run, stall or drop) and `server.width`."""

    def do_GET(self):
        if self.path in ("/basic", "/digest", "/bearer") and not self.logged_in():
            challenge = f'{self.path[1:].title()} realm="app"' + ', nonce="n"' * (self.path == "/digest")
            self.answer(401, "text/html", b"", {"WWW-Authenticate": challenge})
        elif self.path in ("/video", "/basic", "/digest"):
            self.stream()
        elif self.path in ("/shot.jpg", "/shot.png"):
            encoded = cv2.imencode(self.path[-4:], picture(next(self.server.shades)))[1].tobytes()
            self.answer(200, "image/jpeg" if "jpg" in self.path else "image/png", encoded)
        elif self.path == "/film.ts":
            self.answer(200, "video/mp2t", self.server.films.pop(0))
        else:
            self.answer(200 if self.path in ("/", "/busy") else 404, "text/html", b"<p>A camera app</p>")

    def logged_in(self):
        scheme, _, proof = self.headers.get("Authorization", "").partition(" ")
        if scheme != "Digest":
            return self.path == "/basic" and proof == base64.b64encode(LOGIN.encode()).decode()
        fields = urllib.request.parse_keqv_list(urllib.request.parse_http_list(proof))
        return fields["response"] == md5(md5(LOGIN.replace(":", ":app:")), "n", md5("GET", self.path))

    def answer(self, status, kind, body, headers=()):
        self.send_response(status)
        for header in {"Content-Type": kind, **dict(headers)}.items():
            self.send_header(*header)
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(body)

    def stream(self):
        self.answer(200, "multipart/x-mixed-replace; boundary=frame", b"")
        with contextlib.suppress(OSError):
            while self.server.mode != "drop":
                if self.server.mode == "run":
                    jpeg = encode_jpeg(picture(next(self.server.shades), self.server.width))
                    self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg + b"\r\n")
                time.sleep(0.005)

    def log_message(self, *_):
        """Keeps the test's output clean."""


@contextlib.contextmanager
def camera_app(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), CameraApp) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True) if tls else server.socket
        server.mode, server.width, server.shades = "run", 64, itertools.count(0, 5)
        server.at = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.mode = "drop"
        server.shutdown()


@pytest.fixture
def app():
    with camera_app() as server:
        yield server


@pytest.fixture
def _no_ffmpeg(monkeypatch):
    """As in OpenCV for Windows on Arm."""
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda backend: backend != cv2.CAP_FFMPEG)


def watching(typed):
    return contextlib.closing(LiveSource(parse_source(typed), patience=QUICK))


@pytest.mark.usefixtures("_no_ffmpeg")
@pytest.mark.parametrize(
    "typed",
    [
        "{at}",
        " {at}/video ",
        "Http://{at}",
        "http://{at}/",
        "http://{at}/shot.jpg",
        "http://{at}/shot.png",
        "{login}@{at}/basic",
        "http://{login}@{at}/digest",
        "http://anna:hun%2Fter%402@{at}/basic",
    ],
)
def test_what_a_camera_app_shows_gives_a_moving_picture_even_without_ffmpeg(app, typed):
    with watching(typed.format(at=app.at, login=LOGIN)) as source:
        first = eventually(source.poll).image
        assert first.shape == (48, 64, 3) and "ter" not in source.name
        assert eventually(lambda: (frame := source.poll()) and not np.array_equal(frame.image, first))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("{at}/basic", Status.NEEDS_PASSWORD),
        ("{at}/digest", Status.NEEDS_PASSWORD),
        ("{at}/bearer", Status.NEEDS_PASSWORD),
        ("anna:wrong@{at}/basic", Status.NEEDS_PASSWORD),
        ("anna:wrong@{at}/digest", Status.NEEDS_PASSWORD),
        ("{at}/busy", Status.NO_PICTURE),
        ("{at}/elsewhere", Status.NO_PICTURE),
        ("http://127.0.0.1:99999999999999999999/video", Status.NO_ANSWER),
        ("http://[/", Status.NO_ANSWER),
    ],
)
def test_a_stream_that_fails_names_its_cause(app, typed, cause):
    with watching(typed.format(at=app.at)) as source:
        eventually(lambda: source.status is not Status.OPENING)
        assert source.status is cause


def test_a_kind_of_login_that_we_lack_is_named(app):
    with pytest.raises(OpeningError, match="unknown kind of login"):
        streams.open_stream(f"http://anna:right@{app.at}/bearer")


@pytest.mark.parametrize(("code", "cause"), [(401, Status.NEEDS_PASSWORD), (404, Status.NO_PICTURE)])
def test_an_rtsp_camera_that_refuses_names_its_cause(code, cause):
    class Refusing(socketserver.StreamRequestHandler):
        def handle(self):
            for line in self.rfile:
                if line.startswith(b"CSeq"):
                    challenge = b'WWW-Authenticate: Digest realm="cam", nonce="n"'
                    self.wfile.write(b"RTSP/1.0 %d No\r\n%b%b\r\n\r\n" % (code, line, challenge))

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Refusing) as camera:
        threading.Thread(target=camera.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(OpeningError) as refusal:
            streams.open_stream(f"rtsp://127.0.0.1:{camera.server_address[1]}/live")
        camera.shutdown()
    assert refusal.value.status is cause


def test_a_self_signed_certificate_is_named_and_so_is_an_app_that_is_off():
    with camera_app(tls_context("127.0.0.1")) as app, pytest.raises(OpeningError, match="self-signed"):
        streams.open_stream(f"https://{app.at}/video")
    for scheme in ("http", "rtsp"):
        with pytest.raises(OpeningError, match="no answer"):
            streams.open_stream(f"{scheme}://{app.at}/video")


@pytest.mark.usefixtures("_no_ffmpeg")
def test_a_stream_that_needs_ffmpeg_says_so_where_there_is_none(app):
    app.films = [b"video"]
    with pytest.raises(OpeningError, match="use its MJPEG address"):
        streams.open_stream(f"http://{app.at}/film.ts")


def test_a_stream_that_turns_stalls_and_drops_comes_back(app):
    with watching(app.at) as source:
        for mode, status, width in (("stall", Status.STALLED, 32), ("drop", Status.LOST, 96)):
            app.width = width
            eventually(lambda: (frame := source.poll()) and frame.image.shape == (48, app.width, 3))
            app.mode = mode
            eventually(lambda status=status: source.status is status)
            assert source.poll() is None
            app.mode = "run"
        assert eventually(source.poll)


def film(path, size, shade):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 25, size)
    for number in range(30):
        writer.write(np.full((*size[::-1], 3), shade + 3 * (number % 4), np.uint8))
    writer.release()
    return path.read_bytes()


@pytest.mark.parametrize("size", [(240, 320), (160, 120)])
def test_a_video_stream_that_changes_size_gives_the_new_picture_whole(app, tmp_path, size):
    before, after = film(tmp_path / "a.ts", (320, 240), 60), film(tmp_path / "b.ts", size, 180)
    app.films = [b"", before + after, after]  # the first request only asks what it is
    stream = streams.open_stream(f"http://{app.at}/film.ts")
    images = [stream.read()[1] for _ in range(40)]
    stream.release()
    assert {(image.shape[1::-1], image.min() > 120) for image in images} == {
        ((320, 240), False),
        (size, True),
    }


def test_a_picture_past_the_limit_ends_the_connection(app, monkeypatch):
    monkeypatch.setattr(streams, "MAX_PICTURE_BYTES", 100)
    monkeypatch.setattr(streams, "_CHUNK", 50)
    assert streams.open_stream(f"http://{app.at}/video").read() == (False, None)


def test_ffmpeg_prints_nothing_about_a_failing_stream(app):
    url = f"http://anna:wrong@{app.at}/basic"
    code = f"from referee.sources.capture import open_video_stream; print(open_video_stream({url!r}))"
    done = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3], capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"None", b"")


def with_thumbnail(jpeg):
    thumbnail = b"Exif\0\0" + encode_jpeg(picture(0, 8))
    return jpeg[:2] + b"\xff\xe1" + (len(thumbnail) + 2).to_bytes(2) + thumbnail + jpeg[2:]


@given(st.integers(1, 500), st.sampled_from([b"", b"\r\n--x\r\nContent-Length: 1\r\n\r\n", b"\xff\xd9\0"]))
def test_pictures_are_cut_out_however_they_arrive(step, between):
    pictures = [encode_jpeg(picture(1)), with_thumbnail(encode_jpeg(picture(2))), encode_jpeg(picture(3))]
    sent, received, found = between.join([pictures[2][:-9], *pictures]), bytearray(), []
    for at in range(0, len(sent), step):
        received += sent[at : at + step]
        found.append(jpegs.take_newest(received))
    assert list(filter(None, found))[-3:] == pictures
    assert jpegs.take_newest(bytearray(sent)) == pictures[-1]

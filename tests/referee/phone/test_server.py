"""The real server on loopback: secrets, frames, and each limit."""

import contextlib
import re
import socket
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from referee.phone.camera import PhoneCamera
from referee.phone.limits import Limits, Rate
from referee.phone.phones import Phones
from referee.phone.role import Role
from referee.phone.scoreboard import Sheet
from referee.sources.status import Status
from referee.words.catalogue import set_language
from tests.referee.phone.client import LOOPBACK, Client, jpeg
from tests.referee.sources.test_live_source import eventually
from vision.pictures import decode_picture, encode_jpeg

ROOMY = Limits(new_connections=1000, requests=1000, frames=1000, presses=1000)
SHEET = Sheet({"heading": "Round 1"}, {"card.jpg": jpeg()})


@pytest.fixture
def serve():
    """Gives the phones, and a client for the camera and one for the scoreboard."""
    with contextlib.ExitStack() as stack:

        def serve(**limits):
            phones = stack.enter_context(contextlib.closing(Phones(LOOPBACK, replace(ROOMY, **limits))))
            phones.open_camera(0.0)
            phones.scoreboard.show(SHEET)
            clients = [Client(phones.open(role)) for role in Role]
            for client in clients:
                stack.callback(client.connection.close)
            return phones, *clients

        yield serve


def shade(phones):
    frame = phones.camera.poll()
    return frame and frame.image[0, 0, 0]


def is_hung_up(connection):
    with connection, contextlib.suppress(ConnectionError):
        return connection.recv(100) == b""
    return True


def test_the_address_is_printed_and_holds_a_secret_that_is_new_and_never_saved(serve, home, capsys):
    paths = [client.path for _ in range(2) for client in serve()[1:]]
    printed = re.findall(r"https://127\.0\.0\.1:[1-9]\d*(/[a-z2-9]{16,}/)$", capsys.readouterr().err, re.M)
    assert printed == paths and len(set(paths)) == 4
    saved = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert saved and not any(path.strip("/").encode() in saved for path in paths)


def test_without_the_secret_nothing_is_seen_or_changed(serve):
    phones, camera, board = serve()
    nearly = [f"{client.path[:-2]}{end}/" for client in (camera, board) for end in ("", "0", "%C3%A9", "%ff")]
    requests = [("GET", ""), ("POST", "frame"), ("GET", "state"), ("HEAD", "page.css"), ("OPTIONS", "press")]
    for start in ("/", "//", *nearly):
        for method, name in requests:
            assert camera.ask(start + name, jpeg() if method == "POST" else None, method) == 404
    assert phones.camera.status is Status.NO_PHONE


def test_each_secret_serves_only_its_own_page(serve):
    phones, camera, board = serve()
    assert (board.ask("frame", jpeg()), camera.press("now")) == (403, 403)
    assert {board.ask("feedback"), camera.ask("state"), camera.ask("card.jpg")} == {404}
    assert {camera.ask(name) for name in ("../site.py", "..%2Fsite.py", "scoreboard.js")} == {404}
    assert (shade(phones), list(phones.scoreboard.presses())) == (None, [])
    assert (board.ask("card.jpg"), board.body) == (200, jpeg())


def test_no_scoreboard_exists_until_its_code_is_asked_for():
    with contextlib.closing(Phones(LOOPBACK)) as phones:
        camera = Client(phones.open(Role.CAMERA))
        assert {camera.ask(path) for path in ("/", "//", "//state")} == {404}


def test_an_address_that_is_typed_in_capitals_or_without_its_last_slash_works(serve):
    _, _, board = serve()
    assert (board.ask(board.path.upper()[:-1]), board.headers["Location"]) == (307, board.path)


def test_the_pages_need_nothing_from_outside_and_may_load_nothing(serve):
    for client in serve()[1:]:
        wanted, loaded = {""}, set()
        while name := sorted(wanted - loaded)[:1]:
            assert client.ask(name[0]) == 200
            assert "default-src 'self'" in client.headers["Content-Security-Policy"]
            loaded |= set(name)
            if not name[0].endswith(".ttf"):
                assert b"://" not in client.body
                wanted |= set(re.findall(r"[\w-]+\.(?:css|js|ttf)(?=\")", client.body.decode()))
        assert len(loaded) == 7 + ("presses.js" in loaded) and {"page.js", "page.css"} <= loaded


def test_the_newest_frame_wins_and_one_that_was_overtaken_is_dropped(serve):
    phones, camera, _ = serve()
    for number in (1, 2, 4, 3):
        assert camera.ask(f"frame?number={number}", jpeg(10 * number)) == 200
    assert (shade(phones), shade(phones), phones.camera.status) == (40, None, Status.LIVE)


def test_a_frame_keeps_its_bytes_for_a_recording_and_may_turn(serve):
    phones, camera, _ = serve()
    for size in ((1280, 720), (720, 1280)):
        sent = encode_jpeg(np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8), 85)
        camera.ask("frame", sent)
        frame = phones.camera.poll().recordable()
        assert frame.jpeg == sent and np.array_equal(frame.image, decode_picture(frame.jpeg, ""))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "must be a JPEG"),
        (b"GIF89a", "must be a JPEG"),
        (jpeg()[:-300], "cut off"),
        (jpeg(size=(1921, 200)), "120 to 1920 pixels"),
        (jpeg(size=(200, 119)), "120 to 1920 pixels"),
        (jpeg(size=(2000, 2000)), "120 to 1920 pixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_a_bad_frame_is_refused_by_its_cause_and_the_next_is_taken(serve, body, cause):
    phones, camera, _ = serve()
    assert camera.ask("frame?page=bad", body) == 400 and cause in camera.body.decode()
    assert (camera.ask("frame", jpeg(70)), shade(phones)) == (200, 70)


def test_a_body_that_is_too_large_or_of_unknown_length_is_refused_before_it_is_sent(serve):
    _, camera, board = serve()
    camera.begin_upload("frame", Limits.frame_bytes + 1)
    board.begin_upload("press", Limits.press_bytes + 1)
    assert (camera.answer(), board.answer()) == (413, 413)
    assert camera.ask("frame", iter([jpeg()])) == 411


def test_a_slow_or_broken_upload_holds_up_no_other(serve):
    phones, camera, _ = serve(upload_seconds=0.5)
    slow, broken = Client(phones.address(Role.CAMERA)), Client(phones.address(Role.CAMERA))
    for client in (slow, broken):
        client.begin_upload("frame", 5000, jpeg()[:100])
    broken.connection.close()
    assert (camera.ask("frame", jpeg(70)), shade(phones)) == (200, 70)
    assert (slow.answer(), shade(phones)) == (408, None)


def test_a_second_camera_is_refused_unless_it_insists(serve):
    phones, camera, _ = serve()
    names = [
        "page=a&number=9",
        "page=b&number=1",
        "page=b&number=2&insist",
        "page=a&number=10",
        "page=b&number=3",
    ]
    answers = [(camera.ask(f"frame?{name}", jpeg(10 * n)), shade(phones)) for n, name in enumerate(names, 1)]
    assert answers == [(200, 10), (409, None), (200, 30), (409, None), (200, 50)]


def test_a_silent_phone_is_lost_and_then_gives_way_to_another():
    now = [100.0]
    camera = PhoneCamera(Limits(), lambda: now[0]).open(90.0)
    camera.receive("a", 1, jpeg())
    now[0] += 2
    assert (camera.status, camera.poll(), camera.is_free_for("b")) == (Status.PHONE_LOST, None, False)
    now[0] += 2
    assert camera.is_free_for("b")
    camera.receive("b", 1, jpeg())
    assert (camera.status, camera.poll().t) == (Status.LIVE, 14)


def test_a_page_is_told_when_no_frames_are_wanted_and_needs_no_new_code_afterwards(serve):
    phones, camera, _ = serve()
    phones.camera.close()
    camera.ask("frame", jpeg())
    assert (camera.read("feedback")["wanted"], shade(phones)) == (False, None)
    phones.open_camera(0.0)
    assert (phones.camera.status, camera.read("feedback")["wanted"]) == (Status.OPENING, True)


@pytest.mark.parametrize(
    "body",
    [
        "",
        "[]",
        "{}",
        '{"token": []}',
        '{"token": "a", "number": -1}',
        '{"token": "a", "number": "1"}',
        b"\xff",
        "[" * 200,
    ],
)
def test_a_press_that_makes_no_sense_is_refused(serve, body):
    assert serve()[2].ask("press", body) == 400


@pytest.mark.parametrize(("taken", "status"), [(True, 204), (False, 409)])
def test_a_press_is_answered_with_what_the_game_made_of_it(serve, taken, status):
    phones, _, board = serve()
    board.begin_press("now", number=7)
    press = eventually(lambda: next(phones.scoreboard.presses(), None))
    press.taken.set_result(taken)
    assert (press.token, press.number, board.answer()) == ("now", 7, status)


def test_a_press_that_a_busy_game_does_not_take_in_time_is_never_carried_out(serve):
    phones, _, board = serve(press_seconds=0.05)
    assert (board.press("now"), list(phones.scoreboard.presses())) == (504, [])


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_no_number_of_scoreboards_keeps_the_camera_out(serve):
    phones, camera, _ = serve()
    boards = [Client(phones.address(Role.SCOREBOARD), device=f"127.0.0.{2 + n % 8}") for n in range(65)]
    with contextlib.ExitStack() as stack:
        answers = [
            stack.enter_context(contextlib.closing(b.connection)) and b.ask("state") for b in boards[:64]
        ]
        assert answers == [200] * 64
        assert (camera.ask("frame", jpeg(70)), shade(phones)) == (200, 70)
        assert boards[64].ask() == 503 and b"Too many pages are open" in boards[64].body


def test_an_old_code_gets_a_page_in_the_windows_language(serve):
    _, _, board = serve()
    set_language(["nl"])
    assert (board.ask("/ofanearlierrun/"), board.headers.get_content_type()) == (404, "text/html")
    assert b'lang="nl"' in board.body and b"Deze code" in board.body


# What came after Chromium 76: one such token in a script leaves a television's page blank.
_TOO_NEW = {
    ".js": r"\?\.|\?\?|\|\|=|&&=|\.(at|replaceAll|replaceChildren|findLast)\(|(?m:^await )",
    ".css": r"\binset:|[ :](min|max|clamp)\(|[^-]aspect-ratio:|:(is|has|where)\(|flex;[^}]*\bgap:",
}


def test_the_pages_use_nothing_that_an_older_television_lacks():
    pages = Path(__file__).parents[3] / "referee" / "phone" / "pages"
    files = [path for path in pages.iterdir() if path.suffix in _TOO_NEW]
    found = {path.name: re.search(_TOO_NEW[path.suffix], path.read_text("utf-8")) for path in files}
    assert len(found) >= 6 and {name: token[0] for name, token in found.items() if token} == {}


def test_a_scoreboard_waits_for_news(serve):
    phones, _, board = serve()
    version = board.read("state")["version"]
    board.connection.request("GET", f"{board.path}state?after={version}&page=other")
    eventually(lambda: phones.scoreboard.pages == 2)
    phones.scoreboard.show(Sheet({"heading": "Round 2"}))
    assert board.answer() == 200 and b"Round 2" in board.body


@pytest.mark.parametrize(
    ("limit", "send"),
    [
        ("frames", lambda camera, board: camera.ask("frame", jpeg())),
        ("presses", lambda camera, board: board.press("now")),
        ("requests", lambda camera, board: board.ask("state")),
    ],
)
def test_too_many_a_second_are_refused_and_the_other_page_is_still_served(serve, limit, send):
    _, camera, board = serve(**{limit: 2}, press_seconds=0)
    answers = [send(camera, board) for _ in range(12)]
    assert set(answers[:2]) <= {200, 504} and 429 in answers
    assert camera.ask("feedback") == 200


def test_a_rate_recovers_and_keeps_accounts_apart(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("referee.phone.limits.monotonic", lambda: now[0])
    rate = Rate(2)
    assert [rate.allows(account) for account in "aaab"] == [True, True, False, True]
    now[0] = 0.6
    assert [rate.allows("a"), rate.allows("a")] == [True, False]


@pytest.mark.parametrize("limit", ["connections", "connections_a_device"])
def test_one_connection_too_many_is_hung_up_and_those_inside_go_on(serve, limit):
    phones, camera, board = serve(**{limit: 3}, stranger_seconds=60)
    camera.ask("feedback")
    with camera.plain_socket(), camera.plain_socket(), camera.plain_socket():
        assert is_hung_up(camera.plain_socket())
        assert (camera.ask("frame", jpeg(70)), shade(phones)) == (200, 70)

    def let_in():
        with contextlib.suppress(OSError):
            return board.ask("state") == 200
        board.connection.close()
        return False

    assert eventually(let_in)


def test_too_many_new_connections_a_second_are_hung_up(serve):
    _, camera, _ = serve(new_connections=2, stranger_seconds=60)
    with camera.plain_socket(), camera.plain_socket():
        assert is_hung_up(camera.plain_socket())


def test_a_connection_that_shows_no_secret_in_time_is_hung_up(serve):
    _, camera, board = serve(stranger_seconds=0.5)
    camera.ask("feedback")
    silent = camera.plain_socket()
    board.connection.connect()
    board.connection.sock.sendall(b"GET /slow")
    assert is_hung_up(silent) and is_hung_up(board.connection.sock)
    assert camera.ask("feedback") == 200


def test_an_idle_connection_is_hung_up(serve):
    _, camera, _ = serve(idle_seconds=0.1)
    camera.ask("feedback")
    assert is_hung_up(camera.connection.sock)


def test_what_is_not_https_is_turned_away_in_silence(serve, capfd):
    _, camera, board = serve()
    capfd.readouterr()
    plain = camera.plain_socket()
    plain.sendall(b"GET / HTTP/1.1\r\n\r\n")
    assert is_hung_up(plain)
    assert board.ask("state", Cookie="x" * 10_000) == 400
    assert (camera.ask("feedback"), capfd.readouterr().err) == (200, "")


def test_closing_ends_every_connection_and_frees_the_port(serve):
    phones, camera, _ = serve()
    camera.ask("feedback")
    phones.close()
    assert is_hung_up(camera.connection.sock)
    socket.create_server(camera.at).close()


def test_the_manual_states_the_limits_as_they_are():
    manual = (Path(__file__).parents[3] / "docs" / "phone.md").read_text("utf-8").partition("## Limits")[2]
    stated = {float(figure.replace(",", "")) for figure in re.findall(r"\d[\d,]*", manual)}
    assert set(vars(Limits()).values()) <= stated

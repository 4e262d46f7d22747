from pathlib import Path

import pytest

from referee.sources.names import PHONE, parse_source, source_name
from rules.errors import InputError


def test_a_source_is_a_number_a_url_or_a_file():
    texts = ["1", "/dev/video2", "rtsp://phone/live", "1.mp4"]
    assert list(map(parse_source, texts)) == [1, 2, "rtsp://phone/live", Path("1.mp4")]
    with pytest.raises(InputError, match="no camera -1"):
        parse_source("-1")


@pytest.mark.parametrize(
    ("typed", "source"),
    [
        (" Phone ", PHONE),
        ("./phone", Path("phone")),
        ("192.168.1.5:8080", "http://192.168.1.5:8080"),
        ("anna:p/w@pixel.local:4747/video", "http://anna:p/w@pixel.local:4747/video"),
        ("RTSP://Phone/Live", "rtsp://Phone/Live"),
        ("game:1.mp4", Path("game:1.mp4")),
        ("C:2024/game.mp4", Path("C:2024/game.mp4")),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, source):
    assert parse_source(typed) == source


@pytest.mark.parametrize(
    "typed",
    ["192.168.1.20", "192.168.1.20/video", "[fe80::1]", "Pixel.local", "me:pw@10.0.0.7", "me:pw@cam/live"],
)
def test_a_host_without_a_port_is_a_network_camera(typed):
    assert parse_source(typed) == f"http://{typed}"


def test_a_file_that_is_called_like_a_host_is_still_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("10.0.0.7", "watch=1.mp4"):
        Path(name).touch()
        assert source_name(parse_source(name)) == name
    assert parse_source("31.12.2026.mp4") == Path("31.12.2026.mp4")


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("http://anna:secret@phone:8080/video", "http://phone:8080/video"),
        ("rtsp://anna:a&key=b@phone/live", "rtsp://phone/live"),
        ("rtsp://secret@phone/live", "rtsp://phone/live"),
        ("rtsp://anna:p@ss/w#rd?@10.0.0.7/live", "rtsp://10.0.0.7/live"),
        ("rtsp://anna:p@ss/w#rd?@phone/live", "rtsp://…"),
        ("rtsp://anna:secret/live", "rtsp://…"),
        ("http://phone/video?l=admin&k=secret", "http://phone/video…"),
        ("http://10.0.0.7:81/video?user=anna&PWD=p@ss&size=2", "http://10.0.0.7:81/video?size=2…"),
        ("http://phone/video?id=123&pin=123&secret", "http://phone/video…"),
        ("http://phone/video?action=secret#secret", "http://phone/video…"),
        ("rtsp://a:b@phone/user=anna_password=secret_channel=1", "rtsp://phone/…"),
        ("rtsps://phone:7441/live/aB3dE5fG7h?size=2", "rtsps://phone:7441/live/…"),
        ("http://phone/1234/video", "http://phone/…"),
        (Path("http://anna:secret@phone/video"), "http:/phone/video"),
        (Path("phone/video?k=secret"), "phone/video…"),
        (Path("C:\\films\\game@home.mp4"), "C:\\films\\game@home.mp4"),
    ],
)
def test_only_what_is_known_to_be_harmless_is_shown(url, name):
    assert source_name(url) == name

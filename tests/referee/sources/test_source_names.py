from pathlib import Path

import pytest

from referee.sources.names import PHONE, masked, parse_source, without_password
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


@pytest.mark.parametrize("address", ["192.168.1.5:8080", "Http://pixel.local:4747/video"])
def test_a_port_is_shown_while_it_is_typed(address):
    assert all(masked(address[:length]) == address[:length] for length in range(len(address) + 1))


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("http://anna:secret@phone:8080/video", "http://phone:8080/video"),
        ("rtsp://anna:p@ss/w#rd?@phone/live", "rtsp://phone/live"),
        ("rtsp://anna:a&key=b@phone/live", "rtsp://phone/live"),
        ("rtsp://secret@phone/live", "rtsp://phone/live"),
        ("anna:secret@phone/live", "phone/live"),
        ("http://phone:81/v?user=anna&PWD=p@ss&size=2", "http://phone:81/v?user=anna&PWD=&size=2"),
        ("rtsp://a:b@phone/user=anna_password=secret_channel=1", "rtsp://phone/user=anna_password="),
        ("http://phone:8080/video?size=2", "http://phone:8080/video?size=2"),
        ("C:\\films\\game@home.mp4", "C:\\films\\game@home.mp4"),
    ],
)
def test_passwords_are_removed(url, shown):
    assert without_password(url) == shown


@pytest.mark.parametrize("address", ["rtsp://me:77Q/x@phone:554/live", "http://phone:8080/video?pwd=77Q"])
def test_a_password_is_not_shown_while_it_is_typed(address):
    for length in range(len(address) + 1):
        assert not {"7", "Q"} & set(masked(address[:length]))
    assert "phone:" in masked(address)
    assert masked("http://phone:8080/video") == "http://phone:8080/video"

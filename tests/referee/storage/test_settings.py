import json
import re
from dataclasses import asdict, replace

import pytest
from hypothesis import HealthCheck, given, settings

from calibration.files import write_atomically
from referee.storage.settings import Settings, load_settings, save_settings, settings_path
from rules.errors import InputError
from tests.fuzzing import damaged_json

CHOSEN = Settings("ours", "1", (0.1, 0, 0.9, 1), "nl", True, True, ("Zoë", "../Łukasz"), True)


def test_settings_are_remembered(home):
    assert load_settings() == (Settings(), None)
    assert not home.exists()
    save_settings(CHOSEN)
    assert load_settings() == (CHOSEN, None)


def test_a_password_is_never_saved():
    save_settings(Settings(source="rtsp://anna:hunter2@127.0.0.1/live"))
    assert json.loads(settings_path().read_text())["source"] == "rtsp://127.0.0.1/live"


@pytest.mark.parametrize("rest", ["/video?l=admin&k=hunter2", "/hunter2/video", "/video;hunter2", "#hunter2"])
def test_nor_is_a_secret_anywhere_else_in_an_address(rest):
    save_settings(Settings(source=f"http://127.0.0.1{rest}"))
    assert "127.0.0.1" in (text := settings_path().read_text()) and not {"admin", "hunter"} & set(
        re.findall("[a-z]+", text)
    )


@pytest.mark.parametrize(
    "rest",
    [
        "",
        ":4747/mjpegfeed?640x480",
        ":8080/?action=stream",
        ":8080/h264_ulaw.sdp",
        "/axis-cgi/mjpg/video.cgi?resolution=1280x720&fps=15",
        "/cam/realmonitor?channel=1&subtype=0",
        "/ISAPI/Streaming/Channels/101",
        "/h264Preview_01_main",
        "/hls/stream1/index.m3u8",
    ],
)
def test_the_usual_addresses_of_cameras_are_remembered_whole(rest):
    save_settings(Settings(source=f"http://127.0.0.1{rest}"))
    assert load_settings()[0].source == f"http://127.0.0.1{rest}"


def test_an_address_that_an_earlier_release_stored_goes_on_working():
    write_atomically(settings_path(), b'{"version": 1, "source": "rtsp://127.0.0.1/kitchen"}')
    save_settings(replace(load_settings()[0], muted=True))
    assert load_settings()[0].source == "rtsp://127.0.0.1/kitchen"


def test_a_window_keeps_what_another_copy_has_saved_meanwhile(driver):
    save_settings(CHOSEN)
    driver.app.remember(voice=False)
    assert load_settings()[0] == replace(CHOSEN, voice=False)


@pytest.mark.parametrize("data", [b"", b'{"version": 1, "de', b"[]", b'{"version": 1, "area": [1, 1, 0, 0]}'])
@pytest.mark.parametrize("use", [lambda: load_settings()[1], lambda: save_settings(CHOSEN)])
def test_damaged_settings_are_reported_and_set_aside(home, data, use):
    write_atomically(settings_path(), data)
    assert "set aside as settings.json.damaged" in use()
    assert (home / "settings.json.damaged").read_bytes() == data


def test_a_language_may_be_typed_in_capitals():
    write_atomically(settings_path(), b'{"version": 1, "language": " NL"}')
    assert load_settings() == (Settings(language="nl"), None)


def test_newer_settings_are_left_alone():
    write_atomically(settings_path(), b'{"version": 2}')
    loaded, warning = load_settings()
    assert loaded == Settings() and "settings.json: was written by a newer version" in warning
    with pytest.raises(InputError, match="newer"):
        save_settings(CHOSEN)
    assert settings_path().read_bytes() == b'{"version": 2}'


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(damaged_json(json.loads(json.dumps({"version": 1} | asdict(CHOSEN)))))
def test_any_file_gives_usable_settings(home, value):
    home.mkdir(exist_ok=True)
    settings_path().write_text(json.dumps(value))
    loaded, warning = load_settings()
    assert loaded == (Settings() if warning else Settings(**asdict(loaded)))

"""The voice, through the system's real engine."""

import io
import re
import sys
import time
import wave
from contextlib import closing

import numpy as np
import pygame
import pytest

from referee.voice.engine import Engine, plain
from referee.voice.lines import Line, Lines
from referee.window.toolkit.speech import Speech
from rules.errors import InputError
from tests.referee.commands.test_doctor import doctor
from tests.referee.tabletop import THEFT


@pytest.fixture(scope="module")
def engine():
    with closing(Engine()) as engine:
        try:
            languages = engine.voices()
        except InputError as error:
            pytest.skip(str(error))
        if not {"en", "nl"} <= languages.keys() or sys.platform == "darwin":
            pytest.skip("needs an English and a Dutch voice that write WAV files")
        yield engine


@pytest.fixture
def no_engine(tmp_path, monkeypatch):
    """The library fails as it does where espeak-ng is not installed."""
    if sys.platform != "linux":
        pytest.skip("other systems always have an engine")
    (tmp_path / "pyttsx3.py").write_text("raise RuntimeError('no eSpeak')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def heard(sound):
    """Its seconds and its loudness."""
    with wave.open(io.BytesIO(sound)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
        return len(samples) / file.getframerate(), samples.std()


def soon(wanted):
    deadline = time.monotonic() + 20
    while not (found := wanted()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def test_both_languages_are_spoken_each_by_its_own_voice(engine):
    (english, loud), (dutch, also_loud) = (heard(engine.render("999 999", code)) for code in ("en", "nl"))
    assert min(loud, also_loud) > 500
    assert abs(english - dutch) > 0.1
    assert heard(engine.render("5", "en"))[0] < english / 2
    assert engine.render("<>", "en") == b""
    with pytest.raises(InputError, match="no voice for this language"):
        engine.render("Hello", "xx")


@pytest.mark.parametrize(
    "name", ["\x010A Bo", '<volume level="0"/>Bo', "[[volm 0]] Bo", "$(rm x); Bo", "-w x Bo", "Łukasz 李\n"]
)
def test_a_name_is_only_text(engine, name):
    assert not set(plain(name)) & set('\x01<>[]$;/"\n')
    assert heard(engine.render(name, "en"))[1] > 500


def test_a_stale_line_is_dropped_and_the_next_one_spoken(engine):
    with closing(Lines()) as lines:
        for text, stale_at in (("too late", 1), ("in time", 9)):
            lines.add(Line(text, "en", stale_at))
        assert soon(lambda: lines.take(2)).text == "in time"
        assert lines.take(2) is None


def test_a_verdict_is_played_and_cuts_off_what_was_being_said(engine, driver):
    speech = driver.app.speech = Speech()
    driver.play()

    def playing(text):
        driver.app.step()
        return speech.last and speech.last.text == text and pygame.mixer.music.get_busy()

    endless = "and so on " * 60
    driver.app.speak(endless, "never said", patience=20)
    soon(lambda: playing(endless))
    driver.claim(THEFT)
    soon(lambda: playing("Theft!"))


def test_without_an_engine_lines_are_dropped_and_doctor_says_how_to_get_one(no_engine, no_devices, capsys):
    with closing(Lines()) as lines:
        lines.add(Line("Hello", "en", 9))
        soon(lambda: not lines.working)
        assert lines.take(0) is None
    assert re.search(r"PROBLEM: .*sounds only; install espeak-ng.*no eSpeak", doctor(capsys)["Voice"])


def test_without_an_engine_the_window_says_so_once(no_engine, driver):
    driver.app.speech = Speech()
    driver.play()
    soon(lambda: driver.wait(0.05, 0.05) or "No voice works" in driver.text)
    driver.app.notices.clear()
    driver.claim(THEFT)
    assert "No voice works" not in driver.text

"""The voice on stand-ins for macOS and Windows. No real Mac or Windows machine takes part."""

import re
from contextlib import closing
from pathlib import Path

import pygame
import pytest

from referee.voice.engine import Engine
from referee.window.toolkit.speech import Speech
from tests.referee.commands.test_doctor import doctor
from tests.referee.voice.test_voice import soon


@pytest.fixture
def pretend(tmp_path, monkeypatch):
    def install(system, **facts):
        code = Path(__file__).with_name("stand_ins").joinpath(f"{system}.py").read_text("utf-8")
        (tmp_path / "sitecustomize.py").write_text(f"{code}\nglobals().update({facts!r})", "utf-8")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    return install


def test_a_macs_voice_is_heard(pretend, driver):
    pretend("macos", COMPRESSION=b"twos")
    speech = driver.app.speech = Speech()
    driver.play()
    driver.app.speak("Theft!", patience=20)
    soon(lambda: driver.app.step() or speech.last)
    assert pygame.mixer.music.get_busy() and speech.last.sound.endswith(b"twos" * 11025)


def test_a_line_that_cannot_be_played_is_told_once_and_doctor_finds_it(pretend, driver, capsys):
    pretend("macos", COMPRESSION=b"ima4")
    driver.app.speech = Speech()
    driver.play()
    driver.app.speak("Theft!", "Four points", patience=20)
    soon(lambda: driver.app.step() or "The voice cannot be played" in driver.text)
    driver.app.notices.clear()
    driver.wait(1)
    assert "cannot be played" not in driver.text
    driver.app.close()
    assert re.match(r"PROBLEM: en: the voice cannot be played.* \(.+\)", doctor(capsys)["Voice"])


def test_a_dutch_voice_that_was_added_in_windows_settings_is_used(pretend):
    pretend("windows", INSTALLED=["Zira", "Frank"])
    with closing(Engine()) as engine:
        assert engine.voices() == {"en": "Zira", "nl": "Frank"}
        assert b"FrankFrank" in engine.render("Diefstal!", "nl")


@pytest.mark.parametrize(
    ("other", "speaker"), [("Several", b"Several"), ("Nameless", b"Zira"), ("Expired", b"Zira")]
)
def test_another_makers_voice_on_windows_leaves_the_others_working(pretend, other, speaker):
    pretend("windows", INSTALLED=[other, "Zira"])
    with closing(Engine()) as engine:
        assert all(speaker * 2 in engine.render(text, "en") for text in ("Theft!", "Four points"))


def test_a_voice_that_fails_is_named_and_the_other_language_still_works(pretend, no_devices, capsys):
    pretend("windows", INSTALLED=["Expired", "Frank"])
    assert re.match(r"PROBLEM: en: .*the trial has ended\)\n +nl: Frank", doctor(capsys)["Voice"])


def test_a_language_without_a_voice_is_told_in_the_window(pretend, driver):
    pretend("windows", INSTALLED=["Frank"])
    driver.app.speech = Speech()
    driver.play()
    driver.app.speak("Theft!", patience=20)
    soon(lambda: driver.app.step() or "There is no voice for this language" in driver.text)

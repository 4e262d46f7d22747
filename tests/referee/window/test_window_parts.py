"""Keys, languages and lettering."""

import contextlib

import cv2
import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.window.language import speak
from referee.window.toolkit import lettering, theme
from referee.window.toolkit.app import App
from referee.window.toolkit.keys import key_name
from referee.window.toolkit.names import short_names
from referee.window.toolkit.widgets import TextField
from referee.words.catalogue import language


@pytest.mark.parametrize(
    ("key", "scancode", "mod", "name"),
    [
        (ord("&"), pygame.KSCAN_1, 0, "1"),  # AZERTY
        (ord("é"), pygame.KSCAN_2, 0, "2"),
        (pygame.K_a, pygame.KSCAN_Q, 0, "a"),  # the letter on the key, not its place
        (ord("ф"), pygame.KSCAN_A, 0, "a"),
        (pygame.K_KP_3, pygame.KSCAN_KP_3, 0, "3"),
        (pygame.K_KP_ENTER, pygame.KSCAN_KP_ENTER, 0, "return"),
        (pygame.K_b, pygame.KSCAN_B, pygame.KMOD_CAPS, "b"),
        (pygame.K_z, pygame.KSCAN_Z, pygame.KMOD_LGUI, "ctrl+z"),
        (pygame.K_TAB, pygame.KSCAN_TAB, pygame.KMOD_LALT, "alt+tab"),
        (pygame.K_LSHIFT, pygame.KSCAN_LSHIFT, pygame.KMOD_LSHIFT, ""),
    ],
)
def test_key_names(driver, key, scancode, mod, name):
    assert key_name(pygame.Event(pygame.KEYDOWN, key=key, scancode=scancode, mod=mod)) == name


@pytest.mark.parametrize(("system", "chosen"), [("nl_BE.UTF-8", "nl"), ("fy:nl:en", "nl"), ("fr_FR", "en")])
def test_the_language_follows_the_system(monkeypatch, system, chosen):
    monkeypatch.setenv("LANGUAGE", system)
    speak(None)
    assert language() == chosen


def test_accented_letters_have_their_own_shapes():
    drawn = {
        pygame.image.tobytes(lettering.render(letter, 30, theme.TEXT, False), "RGBA")
        for letter in "ŁLëeЖ\uffff"
    }
    assert len(drawn) == 6


def test_a_name_with_bytes_that_are_no_text_is_still_drawn():
    assert lettering.render("caf\udce9.deck", 30, theme.TEXT, False).get_width() > 100


def test_a_long_name_is_made_to_fit():
    text, size = lettering.fitted("W" * 40, 30, False, 200)
    assert text.endswith("…") and lettering.width(text, size, False) <= 200


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (("Zoë", "Anna-Sophie van der Meulen"), ("Zoë", "Anna-Sophie")),
        (("Anna-Sophie van der Heijden", "Anna-Sophie van der Meulen"), ("Anna…Heijden", "Anna…Meulen")),
        (("Maximiliaan Oranje-Nassau", "Maximiliaan Oranje-Nassau jr"), ("Maxi…Nassau", "Maxi…jr")),
        (("Grootmoeder", "Grootmoeder Wilhelmina"), ("Grootmoeder", "Groo…Wilhelm…")),
    ],
)
def test_long_names_that_begin_alike_are_told_apart(names, short):
    assert short_names(names) == short


@given(
    st.lists(st.from_regex(r"a{0,20}[ab -]{0,19}[ab]", fullmatch=True), min_size=1, max_size=6, unique=True)
)
def test_no_two_players_get_the_same_short_name(names):
    short = short_names(tuple(names))
    assert len(set(short)) == len(names) and max(map(len, short)) <= 15


def ink(text):
    """For each column of the drawn text, whether it has any."""
    if not pygame.font.match_font(["dejavusans", "segoeui", "arialunicodems"]):
        pytest.skip("needs a font with Arabic and Hebrew")
    return pygame.surfarray.array_alpha(lettering.render(text, 60, theme.TEXT, False)) > 127


def test_an_arabic_name_is_joined_and_runs_from_right_to_left():
    assert cv2.connectedComponents(ink("محمد").astype("uint8"))[0] - 1 == 1
    ahmed = ink("\u0627\u062d\u0645\u062f")
    tops = np.where(ahmed.any(axis=1), ahmed.argmax(axis=1), 999)
    assert tops.argmin() > 0.8 * len(tops)  # the first letter is the tall one
    assert "\ufdf2" not in lettering._drawable("عبد الله")  # a ligature that DejaVu draws as a box


@pytest.mark.parametrize(
    ("text", "drawn"),
    [
        ("שרה לוי", "יול הרש"),
        ("Theft for שרה: +4", "Theft for הרש: +4"),
        ("שרה 4, Ann 2, דן 0", "הרש 4, Ann 2, ןד 0"),
    ],
)
def test_a_right_to_left_name_keeps_its_place_in_a_sentence(text, drawn):
    assert lettering._drawable(text) == drawn


def test_a_text_field_keeps_joiners():
    field = TextField()
    field.type("👨\u200d👧 a\u200cb\n")
    assert field.text == "👨\u200d👧 a\u200cb"


def test_no_sound_device_is_told_once(no_devices, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    with contextlib.closing(App(language="en")) as app:
        app.sound("valid")
        assert "No sound device" in app.notices.popitem()[0]
        app.sound("valid")
        assert not app.notices

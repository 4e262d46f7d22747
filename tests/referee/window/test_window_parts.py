"""Keys, languages, lettering and wording."""

from itertools import combinations

import pygame
import pytest

from referee.games.hands_up.wording import reason
from referee.window.toolkit import lettering, theme
from referee.window.toolkit.keys import key_name
from referee.window.toolkit.sounds import Sounds
from referee.words import catalogue as words
from rules.hands_up.cards import Card
from rules.hands_up.claims import judge
from rules.hands_up.game import Claim, play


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
    assert words.system_language() == chosen


def test_accented_letters_have_their_own_shapes():
    drawn = {
        pygame.image.tobytes(lettering.render(letter, 30, theme.TEXT, False), "RGBA")
        for letter in "ŁLëeЖ\uffff"
    }
    assert len(drawn) == 6


def test_a_long_name_is_made_to_fit():
    text, size = lettering.fitted("W" * 40, 30, False, 200)
    assert text.endswith("…") and lettering.width(text, size, False) <= 200


def test_no_sound_device_is_no_fault(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    sounds = Sounds()
    sounds.play("valid")
    assert not sounds.available


@pytest.mark.parametrize("power", [False, True])
def test_every_reason_has_words_in_both_languages(power):
    texts = [
        "thief:red:1",
        "thief:blue:2",
        "fingerprint:red:2",
        "diamond:red:3",
        "diamond:blue:2",
        "camera:red",
    ]
    cards = list(map(Card.parse, texts))
    for claim in (*combinations(cards, 2), *combinations([*cards, None], 3)):
        verdict = judge(claim, cards, power)
        entry = play(["A"], power, [Claim.judged(verdict)]).log[0]
        words.set_language("nl")
        dutch = reason(entry, verdict)
        words.set_language("en")
        assert reason(entry, verdict).lower() == verdict.message.lower() != dutch.lower()

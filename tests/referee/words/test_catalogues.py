"""CONTRIBUTING.md says how to bring a catalogue up to date."""

import string
from itertools import combinations
from pathlib import Path

import polib
import pytest
from babel.messages.extract import extract_from_dir

import referee
from referee.games.hands_up.wording import grounds
from referee.words.catalogue import CATALOGUES, ENGLISH, LANGUAGES, say, set_language
from rules.hands_up.cards import Card
from rules.hands_up.claims import judge

KEYWORDS = {"say": None, "later": None, "say_counted": (1, 2)}


@pytest.fixture(scope="module")
def used():
    found = (found[2] for found in extract_from_dir(Path(referee.__file__).parent, keywords=KEYWORDS))
    return {text if isinstance(text, str) else text[0] for text in found}


def fields(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_catalogue_holds_every_text_in_use_and_no_other(code, used):
    assert {entry.msgid for entry in polib.pofile(str(CATALOGUES / f"{code}.po"))} == used


@pytest.mark.parametrize("code", sorted(set(LANGUAGES) - {ENGLISH}))
def test_every_text_is_translated_with_the_same_fields(code):
    for entry in polib.pofile(str(CATALOGUES / f"{code}.po")):
        assert entry.translated(), entry.msgid
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert fields(text) == fields(entry.msgid), entry.msgid


def test_a_name_with_braces_stays_text():
    assert say("{name} builds", name="{0.__class__}") == "{0.__class__} builds"


@pytest.mark.parametrize("power", [False, True])
def test_every_reason_has_words_in_both_languages(power):
    texts = "thief:red:1 thief:blue:2 fingerprint:red:2 diamond:red:3 diamond:blue:2 camera:red"
    cards = list(map(Card.parse, texts.split()))
    for claim in (*combinations(cards, 2), *combinations([*cards, None], 3)):
        words = set()
        for code in LANGUAGES:
            set_language([code])
            words.add(grounds(judge(claim, cards, power)))
        assert len(words) == len(LANGUAGES)

from dataclasses import replace

import numpy as np
import pytest

from calibration.decks.deck import MAX_COLOURS, MAX_EXAMPLES, learn
from models.networks import CROP, run_reader
from rules.errors import InputError
from rules.hands_up.cards import Card


def test_the_same_examples_give_the_same_deck_with_progress(small_deck):
    reports = []
    first = learn(small_deck.examples, lambda *report: reports.append(report))
    assert reports == [(1, 2), (2, 2)]
    assert np.array_equal(np.vstack(first.views), np.vstack(learn(small_deck.examples).views))


def test_a_deck_names_its_own_examples(small_deck):
    seen = run_reader([example.close_up().card(CROP) for example in small_deck.examples])
    assert [str(m.card) for m in small_deck.recogniser.match(seen)] == ["thief:red:1", "diamond:blue:2"]


def test_a_correction_can_be_added_and_taken_back(small_deck):
    correction = replace(small_deck.examples[0], card=Card("camera", "green"), correction=True)
    larger = small_deck.plus(correction)
    assert (larger.colours, len(larger.views)) == (("red", "blue", "green"), 3)
    assert larger.without([correction]).examples == small_deck.examples


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ([], "no playing card"),
        ([Card("back")], "no playing card"),
        ([Card("lights-out")] * (MAX_EXAMPLES + 1), "at most 1000 examples"),
        ([Card("camera", f"colour {n}") for n in range(MAX_COLOURS + 1)], "at most 12 colours"),
    ],
)
def test_examples_that_make_no_deck_are_refused(small_deck, cards, cause):
    with pytest.raises(InputError, match=cause):
        learn([replace(small_deck.examples[0], card=card) for card in cards])

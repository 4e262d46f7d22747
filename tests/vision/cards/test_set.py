"""The built-in SET deck, and the witness of shading."""

import cv2
import numpy as np
import pytest

from benchmarks.set_photos import measure
from calibration.decks.deck_file import read_deck
from calibration.decks.examples import Example
from calibration.decks.library import builtin_file
from models.synthetic import paint
from models.synthetic.set_cards import PRINTINGS
from rules.set.cards import FACES
from tests.vision.cards.set_tables import at, dealt, set_deck, set_table
from vision.cards.reading import Doubt, read_table, rename
from vision.flatten import CloseUp
from vision.pictures import read_picture


def read(image, spots, deck=None):
    return at(read_table(image, (deck or set_deck()).recogniser), spots)


def veiled(image, share):
    """As under a glare that lies evenly over the table."""
    return cv2.addWeighted(image, 1 - share, paint.flat(*image.shape[:2], (245, 245, 245)), share, 0)


def test_the_built_in_deck_has_every_face_and_was_taught_by_this_reader():
    deck, relearnt = read_deck(builtin_file("set"))
    assert not relearnt and {example.card for example in deck.examples} == set(FACES.every_card())


@pytest.mark.parametrize("art", PRINTINGS, ids=("striped", "speckled"))
def test_a_table_of_either_printing_is_read(art):
    cards = dealt(18)
    assert [seen.card for seen in read(*set_table(cards, art))] == cards


def test_two_cards_that_read_alike_are_both_unsure():
    first, second = dealt(2)
    assert [seen.doubt for seen in read(*set_table([first, second, first]))] == [Doubt.TWIN, None, Doubt.TWIN]


def test_a_solid_card_that_glare_has_paled_is_unsure_until_it_is_corrected():
    card = FACES.parse("oval:red:2:solid")
    image, spots = set_table([card])
    image = veiled(image, 0.65)
    (seen,) = read(image, spots)
    assert seen.doubt is Doubt.FILL and seen.guess.drawing == card.drawing and seen.checked
    close_up = CloseUp.of(image, seen.shape)
    corrected = set_deck().plus(Example.of(card, close_up, correction=True))
    assert rename(seen, close_up, corrected.recogniser).card == read(image, spots, corrected)[0].card == card


def test_stripes_that_overexposure_has_erased_do_not_make_an_open_card():
    image, spots = set_table([FACES.parse(f"diamond:red:{count}:striped") for count in (1, 2, 3)])
    seen = read(cv2.convertScaleAbs(cv2.GaussianBlur(image, (0, 0), 1), alpha=1.35), spots)
    assert [card.doubt for card in seen] == [Doubt.FILL] * 3


def test_one_symbol_is_no_close_call_with_three():
    singles = [face for face in set_deck().recogniser.faces.all[:81:4] if face.card.count == 1]
    assert singles and all(
        r.difference > 0.07 for face in singles for r in face.rivals if r.face.card.count > 1
    )


@pytest.mark.parametrize(("folder", "least"), [("set/plain", 160), ("set/hard", 116), ("set-eu/test", 36)])
def test_published_cards_are_read_with_nothing_taught(samples, folder, least):
    tally = measure(samples / "photos" / folder)
    assert tally["right"] >= least and tally["wrong"] == tally["phantom"] == 0


def test_full_symbols_that_glare_has_paled_are_not_taken_for_striped(samples):
    frame = read_picture(samples / "photos/set-eu/test/danielmast-table8.jpg")
    at = np.array([0.433, 0.307]) * frame.shape[1::-1]
    [seen] = [s for s in read_table(frame, set_deck().recogniser) if s.shape.reach(at) < 1]
    assert not seen.sure or seen.card.values["shading"] == "solid"

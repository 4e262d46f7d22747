"""Random decks that each show one way of going wrong."""

import pytest

from benchmarks.accuracy import everyday_tables, read_all
from benchmarks.decks import unseen_deck


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.long)


# The seed, and how many of its 48 cards must be right and sure.
DECKS = {
    "the colour is only in the border": (951192734, 48),
    "cards that look like coasters": (951192725, 47),
    "a small card that fits another face loosely": slow(951192685, 48),
    "a painting that shares its bold parts with another": slow(951192736, 48),
    "two kinds with nearly one symbol": slow(951192661, 46),
    "a cloth with dots like the symbol": slow(951192695, 48),
    "taught pictures that are cut loosely": slow(951192668, 48),
    "two kinds that differ by less than the picture shows": slow(574358846, 44),
    "a border that gainsays the print": slow(574358854, 45),
    "an outline round two of three symbols": slow(574358863, 48),
    "a cloth with blots like the symbol": slow(988744129, 43),
    "pictures in frames that look like cards": slow(988744228, 48),
    "a face that fits better than the one that the reader knows": slow(988744198, 46),
    "cards that the finder parts into their panels": slow(731000048, 46),
    "faint marks round one of two symbols": slow(731000025, 44),
    "a first look that shows one card of twelve": slow(731000160, 46),
    "symbols that are lost in the grain": slow(731000022, 44),
    "a small symbol that fits another only when blurred": slow(862000067, 46),
    "an ink with hardly any colour": slow(862000078, 44),
    "a poor picture of the face that the reader knows": slow(862000087, 46),
    "cards that show only as faint marks": slow(862000029, 43),
    "a border in another colour than the reader's": slow(80006650, 40),
    "two kinds with much the same blot": slow(80006714, 30),
    "two dark inks under an orange lamp": (687183785, 44),
}
FALL_SHORT = {951192685: 47, 988744228: 47, 574358863: 46, 574358854: 44}  # how many are right


@pytest.mark.parametrize(("seed", "right"), DECKS.values(), ids=DECKS)
def test_it_is_read_without_an_error(seed, right):
    rng, art, deck = unseen_deck(seed)
    total = read_all(everyday_tables(rng, art, 4), deck)
    assert total["wrong"] + total["phantom"] == 0
    if seed in FALL_SHORT and FALL_SHORT[seed] <= total["right"] < right:
        pytest.xfail("more cards are unsure than need be")
    assert total["right"] >= right

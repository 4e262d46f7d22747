import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import InputError
from rules.hands_up.cards import Card


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        (" Thief : RED : 2 ", "thief:red:2"),
        ("Lights Out", "lights-out"),
        ("POWER_ON", "power-on"),
        ("camera:Light  Blue", "camera:light blue"),
        ("diamond:ble\u0301:3", "diamond:blé:3"),
    ],
)
def test_any_spelling_gives_the_same_card(text, clean):
    assert str(Card.parse(text)) == clean
    assert {Card.parse(text)} == {Card.parse(clean)}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "joker",
        "thief:red",
        "thief::2",
        "thief:red:4",
        "thief:red:2:2",
        "camera",
        "camera:red:1",
        "back:red",
        7,
    ],
)
def test_a_bad_card_is_named(text):
    with pytest.raises(InputError, match=f"{text!r} is not a card"):
        Card.parse(text)


@pytest.mark.parametrize("fields", [("thief", "a:b", 1), ("thief", "red", True), ("camera", "x" * 41)])
def test_a_card_that_could_not_be_read_back_is_refused(fields):
    with pytest.raises(InputError):
        Card(*fields)


@given(st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=12))
def test_any_colour_name_survives_being_written(colour):
    card = Card("thief", colour, 1)
    assert Card.parse(str(card)) == card


def test_which_cards_play():
    cards = map(Card.parse, ["thief:red:1", "camera:red", "lights-out", "back", "power-off"])
    assert [card.playing + card.special for card in cards] == [1, 2, 2, 0, 0]

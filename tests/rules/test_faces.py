import pytest

from rules.errors import InputError
from rules.faces import Card, card_games, faces_of


@pytest.mark.parametrize("game", card_games())
def test_every_face_of_every_game_survives_being_written(game):
    cards = list(faces_of(game).every_card(["red", "light blue"]))
    assert [Card.parse(str(card).upper(), game) for card in cards] == cards
    assert len(set(cards)) == len(cards) > 1


def test_a_kind_that_two_games_share_makes_different_cards():
    ours, theirs = Card.parse("diamond:red:2"), Card.parse("diamond:red:2:open", "set")
    assert ours != theirs and theirs.values == {"colour": "red", "count": 2, "shading": "open"}
    assert theirs.changed("shading", "solid").drawing == theirs.drawing != theirs.changed("count", 1).drawing


@pytest.mark.parametrize(
    ("text", "game", "cause"),
    [
        ("oval:red:2", "set", "needs a shading of solid, striped or open"),
        ("oval:blue:2:open", "set", "needs a colour of red, green or purple"),
        ("thief:red:2", "set", "the kinds are squiggle, oval, diamond"),
        ("diamond:red:2:open", "hands-up", "write it like thief:red:2"),
        ("back", "tower", "no game of cards called 'tower'"),
    ],
)
def test_a_card_that_the_game_lacks_is_refused_with_the_cause(text, game, cause):
    with pytest.raises(InputError, match=cause):
        Card.parse(text, game)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import InputError
from rules.hands_up.events import Claim, Sit, event_from_json, event_to_json
from rules.hands_up.game import HandsUpGame
from rules.seats import Seats, apart


@pytest.mark.parametrize(
    ("players", "known", "side", "seat"),
    [
        (3, [], 90, None),
        (3, [(0, 355)], 5, 0),
        (3, [(0, 90)], 115, None),  # may be a neighbour who has not claimed yet
        (2, [(0, 90), (1, 270)], 115, 0),  # but with everyone seated it is the other arm
        (2, [(0, 90), (1, 270)], 180, None),
        (2, [(0, 90), (1, 120)], 104, None),
        (2, [(0, 90), (1, 120)], 116, 1),
        (3, [(0, 90), (1, 91)], 90, None),  # a parent reached for a child, or they changed places
        (3, [(0, 90), (1, 91), (0, 89)], 90, None),
        (3, [(0, 90), (1, 91), (1, 89)], 90, 1),
    ],
)
def test_a_side_names_a_seat_only_beyond_doubt(players, known, side, seat):
    assert Seats.of(players, known).at(side) == seat


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(0, 360)), max_size=30), st.floats(0, 360))
def test_a_seat_that_is_named_has_been_seen_near_that_side(known, side):
    seats = Seats.of(4, known)
    assert Seats.of(4, seats.known) == seats and len(seats.known) <= 16
    if (seat := seats.at(side)) is not None:
        assert any(own == seat and apart(side, other) < 35 for own, other in known)


def test_only_the_players_teach_a_side_and_a_wave_replaces_it():
    game = HandsUpGame.new("AB", False)
    assert game.after(Claim("false-alarm", 0, side=90, seen=True)).seats.known == ()
    game = game.after(Claim("false-alarm", 0, side=90))
    assert game.seats.at(92) == 0
    assert game.after(event_from_json(event_to_json(Sit(1, 88)))).seats.known == ((1, 88),)


@pytest.mark.parametrize(
    "known", [None, "ab", [[2, 90]], [[0, 361]], [[0, "90"]], [[0, float("nan")]], [[0]]]
)
def test_damaged_seats_are_refused(known):
    with pytest.raises(InputError, match="not a seat with its side"):
        Seats.of(2, known)

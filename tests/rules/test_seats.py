from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.cards.events import Sit
from rules.errors import InputError
from rules.hands_up.events import Claim, event_from_json, event_to_json
from rules.hands_up.game import HandsUpGame
from rules.seats import Seats


def test_of_two_players_at_one_side_a_second_digit_tells_who_sits_there():
    seats = Seats(3).taught(0, 90).taught(1, 91)
    assert (seats.side_of(0), seats.side_of(1)) == (90, 91)
    assert seats.taught(0, 89).side_of(1) == 91
    assert seats.taught(1, 89).side_of(0) is None


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(0, 360)), max_size=30))
def test_seats_stay_few_and_are_read_back_as_they_were(digits):
    seats = reduce(lambda seats, digit: seats.taught(*digit), digits, Seats(4))
    assert Seats.of(4, seats.known) == seats and len(seats.known) <= 16


def test_only_the_players_teach_a_side_and_a_wave_replaces_it():
    game = HandsUpGame.new("AB", False)
    assert game.after(Claim("false-alarm", 0, side=90, seen=True)).seats.known == ()
    game = game.after(Claim("false-alarm", 0, side=90))
    assert game.seats.side_of(0) == 90
    assert game.after(event_from_json(event_to_json(Sit(1, 88)))).seats.known == ((1, 88),)


@pytest.mark.parametrize(
    "known", [None, "ab", [[2, 90]], [[0, 361]], [[0, "90"]], [[0, float("nan")]], [[0]]]
)
def test_damaged_seats_are_refused(known):
    with pytest.raises(InputError, match="not a seat with its side"):
        Seats.of(2, known)

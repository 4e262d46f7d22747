import json
from dataclasses import replace
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.cards.events import Flip, SetTotal
from rules.errors import InputError
from rules.hands_up.events import (
    Claim,
    CountThieves,
    SetPower,
    event_from_json,
    event_to_json,
)
from rules.hands_up.game import HandsUpGame
from rules.history import History
from tests.fuzzing import damaged_json
from tests.rules.hands_up.test_claims import CLASH, GOOD, cards


def numbered(seat, named=GOOD, others="", power=True):
    table = dict(enumerate(cards(f"{named} {others}")))
    return replace(Claim.judged(range(len(cards(named))), table, power), seat=seat)


def claim(*arguments, **options):
    """Of cards that no other claim has."""
    return replace(numbered(*arguments, **options), numbers=(), bonus_number=None, table=())


def alarm(seat):
    return Claim("false-alarm", seat)


def game(*events, power=True):
    return reduce(HandsUpGame.after, events, HandsUpGame.new("ABC", power))


seats = st.integers(0, 2)
claims = st.builds(
    numbered,
    seats | st.none(),
    st.sampled_from([GOOD, CLASH, "cr tr2", "tr1 ?", ""]),
    st.sampled_from(["", "L"]),
)
events = st.lists(
    claims
    | st.builds(Claim.overrule, claims, st.booleans())
    | st.just(Flip())
    | st.builds(SetPower, st.booleans())
    | st.builds(SetTotal, seats, st.integers(0, 9))
    | st.builds(CountThieves, seats, st.integers(0, 9)),
    max_size=15,
)


def test_what_a_claim_is_worth():
    assert game(claim(0), claim(1, others="L L"), claim(2, "cr tb1", "L")).scores == (3, 4, 2)
    assert game(claim(0, "tr1 ? dr1")).scores == (0, 0, 0)


def test_the_bonus_is_a_choice_only_with_the_power_off():
    taken = claim(0, f"{GOOD} L", "cr", power=False)
    left = replace(taken, bonus_taken=False)
    assert [taken.bonus] == cards("L")
    assert [game(event, power=False).scores[0] for event in (taken, left)] == [4, 3]
    assert game(left, power=True).scores[0] == 4


@pytest.mark.parametrize(("before", "after"), [(5, 3), (1, 0), (0, 0)])
def test_a_fine_leaves_no_debt_but_always_locks_out(before, after):
    state = game(SetTotal(0, before), alarm(0))
    assert (state.scores[0], state.log.last.points, state.locked_out) == (after, after - before, {0})


def test_a_lock_out_voids_grabs_until_the_next_flip():
    state = game(Flip(), claim(0), alarm(0), claim(1), alarm(0), claim(0, "cr tr1"), Flip(), claim(0))
    assert [entry.void for entry in state.log] == [False, False, False, True, True, False]
    assert (state.scores, state.round, state.log.last.index) == ((4, 3, 0), 2, 7)


def test_the_round_ends_only_when_all_are_locked_out():
    assert game(alarm(0), alarm(1), claim(2)).scores == (0, 0, 3)
    state = game(alarm(0), alarm(1), alarm(2), claim(None))
    assert state.all_locked_out and state.log.last.void and not state.unassigned


def test_a_seat_assigned_later_counts_from_the_moment_of_the_claim():
    history = History(game()).add(alarm(None)).add(claim(0))
    assert [entry.index for entry in game(*history.events).unassigned] == [0]
    history = history.replace(0, alarm(0))
    assert game(*history.events).scores[0] == 0
    assert game(*history.undo().events).scores[0] == 3


def test_players_overrule_any_verdict():
    assert game(claim(0, "tr1 ? dr1", "L").overrule(True), claim(1, "cr ?").overrule(True)).scores == (
        4,
        2,
        0,
    )
    assert game(claim(0), claim(0).overrule(False)).scores[0] == 1


def test_correcting_the_power_leaves_earlier_verdicts():
    state = game(claim(0, "cr tr1"), SetPower(False))
    assert (state.power, state.scores[0]) == (False, 2)


def test_a_tie_goes_to_the_most_thief_figures():
    assert game(claim(0), claim(1, "tr3 fr3 dr3"), claim(2, "cr tr3")).winners == (1,)
    assert game(claim(0, "cr tr2"), claim(2, "cb tb2")).winners == (0, 2)
    assert game(alarm(0)).winners == (0, 1, 2)


def test_a_tied_player_who_was_fined_must_count():
    tied = [claim(0, "cr tr3"), claim(0), alarm(0), claim(1, "tr2 fr2 dr2")]
    assert (game(*tied).must_count, game(*tied).winners) == ((0,), (0, 1))
    assert game(*tied, claim(2, others="L")).must_count == ()
    assert [game(*tied, CountThieves(0, n)).winners for n in (1, 2, 3)] == [(1,), (0, 1), (0,)]


def test_a_card_is_won_only_once():
    assert game(numbered(0, others="L"), numbered(1, others="L")).scores == (4, 0, 0)


def test_a_seat_must_exist():
    with pytest.raises(InputError, match="no seat 4"):
        game(alarm(3))


@given(events)
def test_any_game_has_a_winner_and_survives_saving(played):
    state = game(*played)
    assert min(state.scores) >= 0
    assert {state.scores[seat] for seat in state.winners} == {max(state.scores)}
    assert [event_from_json(json.loads(json.dumps(event_to_json(event)))) for event in played] == played


@given(damaged_json(event_to_json(numbered(0, others="L"))) | damaged_json(event_to_json(SetTotal(0, 1))))
def test_a_damaged_event_is_refused_or_playable(value):
    try:
        state = game(event_from_json(value))
    except InputError:
        return
    assert state.winners

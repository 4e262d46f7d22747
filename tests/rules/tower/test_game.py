import json
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import InputError
from rules.history import History
from rules.tower.game import (
    Built,
    Ended,
    Ending,
    SetTotal,
    TowerGame,
    event_from_json,
    event_to_json,
)

SHORT_ENDINGS = [Ending.COLLAPSE, Ending.ACCIDENT, Ending.OUT_OF_CARDS]
# For each player one round: how high its tower got, and why it stopped if that is under 13.
games = st.lists(st.tuples(st.integers(0, 13), st.sampled_from(SHORT_ENDINGS)), min_size=1, max_size=6)


def play(players, events):
    return reduce(TowerGame.after, events, TowerGame.new(players))


def events_of(rounds):
    return [e for height, ending in rounds for e in [Built()] * height + [Ended(ending)] * (height < 13)]


def played(rounds):
    return play("ABCDEF"[: len(rounds)], events_of(rounds))


@given(games)
def test_totals_match_a_count_on_paper(rounds):
    totals = [0] * len(rounds)
    for starter, (height, _) in enumerate(rounds):
        for storey in range(1, height + 1):
            totals[(starter + storey - 1) % len(rounds)] += 18 if storey == 13 else storey
    game = played(rounds)
    assert game.totals == tuple(totals)
    assert [totals[seat] for seat in game.leaders] == [max(totals)] * totals.count(max(totals))


@given(games)
def test_everyone_starts_once_and_then_it_is_over(rounds):
    game = played(rounds)
    assert [line.starter for line in game.rounds] == list(range(len(rounds)))
    assert game.over and game.turn is None and game.stake == 0
    assert not play(game.players, events_of(rounds)[:-1]).over
    with pytest.raises(InputError, match="over"):
        game.after(Built())


@given(games)
def test_only_a_collapse_is_someones_fault(rounds):
    for line, (height, ending) in zip(played(rounds).rounds, rounds, strict=True):
        builder = (line.starter + height) % len(rounds)
        assert line.blamed == (builder if height < 13 and ending is Ending.COLLAPSE else None)
        assert line.ending is (ending if height < 13 else Ending.COMPLETE)


@pytest.mark.parametrize("count", range(1, 7))
def test_if_no_tower_falls_everyone_has_96(count):
    game = played([(13, Ending.COLLAPSE)] * count)
    assert game.totals == (96,) * count
    assert len(game.leaders) == count


def test_a_replayed_round_is_void_and_keeps_its_starter():
    before = play("ABC", [Built(), Ended()])
    after = before.after(Built()).after(Built()).after(Ended(Ending.REPLAY))
    assert (after.rounds, after.turn) == (before.rounds, 1)
    assert after.towers_ended == before.towers_ended + 1


@given(games, st.integers(0, 999))
def test_a_total_can_be_edited_even_after_the_end(rounds, total):
    game = played(rounds)
    assert game.after(SetTotal(0, total)).totals == (total, *game.totals[1:])


def test_points_add_to_an_edited_total():
    assert play("AB", [Built(), SetTotal(1, 10), Built()]).totals == (1, 12)


@pytest.mark.parametrize("event", [SetTotal(2, 1), SetTotal(-1, 1), SetTotal(0, -1), Ended(Ending.COMPLETE)])
def test_impossible_events_are_refused(event):
    with pytest.raises(InputError):
        TowerGame.new("AB").after(event)


@given(games)
def test_events_read_back_equal(rounds):
    events = [*events_of(rounds), SetTotal(0, 7), Ended(Ending.REPLAY)]
    assert [event_from_json(json.loads(json.dumps(event_to_json(e)))) for e in events] == events


@pytest.mark.parametrize("value", [None, {}, {"type": []}, {"type": "set-total", "seat": True, "total": 1}])
def test_damaged_events_are_refused(value):
    with pytest.raises(InputError):
        event_from_json(value)


def test_a_history_that_could_be_redone_past_the_end_is_refused():
    history = History(TowerGame.new("AB")).add(Ended()).add(Built()).undo()
    saved = history.to_json(event_to_json)
    assert (
        History(TowerGame.new("AB")).with_saved(saved, event_from_json).redo().state == history.redo().state
    )
    with pytest.raises(InputError, match="over"):
        History(TowerGame.new("A")).with_saved(saved, event_from_json)

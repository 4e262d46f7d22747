import itertools
import json

import pytest

from referee.storage.inputs import Input
from rules.errors import InputError
from tests.referee.games.tower.builders import TowerAsJson

CLOCK = itertools.count()


def press(session, *keys):
    return [event for key in keys for event in session.handle(Input(next(CLOCK), key=key))]


@pytest.mark.parametrize(("apart", "height"), [(0.15, 1), (0.39, 1), (0.5, 2)])
def test_two_people_who_hit_space_together_build_one_storey(apart, height):
    session = TowerAsJson("AB")
    for t in (1, 1 + apart):
        session.handle(Input(t, key="space"))
    assert session.view.game.height == height


def test_two_people_who_hit_f_together_end_one_round():
    session = TowerAsJson("ABC")
    for t in (1, 1.2):
        session.handle(Input(t, key="f"))
    assert session.view.game.round_number == 2


def test_a_whole_game_by_key():
    session = TowerAsJson("AB")
    events = press(session, "space", "space", "f", "space", "a")
    assert [(e["event"], e.get("player"), e["number"]) for e in events] == [
        ("storey", "A", 1),
        ("storey", "B", 2),
        ("collapse", "A", 3),
        ("round", None, 2),
        ("storey", "B", 1),
        ("collapse", None, 2),
    ]
    assert session.view.over and session.view.winners == (1,)
    assert press(session, "space") == []
    assert session.finish(9.0) == [{"t": 9.0, "event": "end", "scores": {"A": 1, "B": 3}, "winners": ["B"]}]
    assert (session.view.tallest, session.view.collapse_clip, session.view.tower_box) == (None, (), None)


def test_undo_and_redo_cross_the_end_of_the_game():
    session = TowerAsJson("AB")
    press(session, "f", "space", "o", "backspace")
    assert (session.view.over, session.view.game.turn, session.view.game.stake) == (False, 0, 2)
    press(session, "insert")
    assert session.view.over and not session.view.can_redo


def test_the_last_call_can_be_overruled_and_that_undone():
    session = TowerAsJson("AB")
    press(session, "space", "f")
    session.handle(Input(2.0, action={"name": "set-total", "seat": 0, "total": 5}))
    session.handle(Input(3.0, action={"name": "overrule", "call": "built"}))
    assert (session.view.game.round_number, session.view.game.totals) == (1, (5, 2))
    press(session, "backspace")
    assert (session.view.game.round_number, session.view.game.totals) == (2, (5, 0))


@pytest.mark.parametrize(
    "given",
    [
        *(Input(0, key=key) for key in ("y", "n", "q", "backspace", "insert")),
        Input(0, click=(0.5, 0.5)),
        Input(0, action={"name": "set-total", "seat": 7, "total": 1}),
        Input(0, action={"name": "set-total", "seat": 0, "total": "1"}),
        Input(0, action={"name": "call", "call": "complete"}),
        Input(0, action={"name": "overrule", "call": "built"}),
    ],
)
def test_inputs_that_mean_nothing_do_nothing(given):
    session = TowerAsJson("AB")
    assert session.handle(given) == []
    assert not session.view.can_undo


def test_a_saved_game_resumes_with_its_redo():
    session = TowerAsJson(["Zoë", "Łukasz"])
    press(session, "space", "space", "backspace")
    resumed = TowerAsJson("A", json.loads(json.dumps(session.saved())))
    assert resumed.view.game == session.view.game
    press(resumed, "insert")
    assert resumed.view.game.totals == (1, 2)


@pytest.mark.parametrize(
    "damage", [{"game": "hands-up"}, {"players": "AB"}, {"players": ["A", "a"]}, {"history": {"steps": [1]}}]
)
def test_a_damaged_save_is_refused(damage):
    with pytest.raises(InputError):
        TowerAsJson("A", TowerAsJson("AB").saved() | damage)

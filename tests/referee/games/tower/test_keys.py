import json

import pytest

from referee.games.tower.session import TowerSession
from referee.play.session import Input
from rules.errors import InputError


def press(session, *keys):
    return [event for key in keys for event in session.handle(Input(1.0, key=key))]


def test_a_whole_game_by_key():
    session = TowerSession("AB")
    events = press(session, "space", "space", "f", "space", "a")
    assert [(e["event"], e.get("player"), e["number"]) for e in events] == [
        ("storey", "A", 1),
        ("storey", "B", 2),
        ("collapse", "A", 3),
        ("round", None, 2),
        ("storey", "B", 1),
        ("collapse", None, 2),
    ]
    assert session.over and session.winners == ("B",)
    assert press(session, "space") == []
    assert session.finish(9.0) == [{"t": 9.0, "event": "end", "scores": {"A": 1, "B": 3}, "winners": ["B"]}]
    assert (session.tallest, session.collapse_clip, session.tower_box) == (None, (), None)


def test_undo_and_redo_cross_the_end_of_the_game():
    session = TowerSession("AB")
    press(session, "f", "space", "o", "backspace")
    assert (session.over, session.game.turn, session.game.stake) == (False, 0, 2)
    press(session, "insert")
    assert session.over and not session.can_redo


def test_the_last_call_can_be_overruled_and_that_undone():
    session = TowerSession("AB")
    press(session, "space", "f")
    session.handle(Input(2.0, action={"name": "set-total", "seat": 0, "total": 5}))
    session.handle(Input(3.0, action={"name": "overrule", "call": "built"}))
    assert (session.game.round_number, session.game.totals) == (1, (5, 2))
    press(session, "backspace")
    assert (session.game.round_number, session.game.totals) == (2, (5, 0))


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
    session = TowerSession("AB")
    assert session.handle(given) == []
    assert not session.can_undo


def test_a_saved_game_resumes_with_its_redo():
    session = TowerSession(["Zoë", "Łukasz"])
    press(session, "space", "space", "backspace")
    resumed = TowerSession.resume(json.loads(json.dumps(session.saved())))
    assert resumed.game == session.game
    press(resumed, "insert")
    assert resumed.game.totals == (1, 2)


@pytest.mark.parametrize(
    "damage", [{"game": "hands-up"}, {"players": "AB"}, {"players": ["A", "a"]}, {"history": {"steps": [1]}}]
)
def test_a_damaged_save_is_refused(damage):
    with pytest.raises(InputError):
        TowerSession.resume(TowerSession("AB").saved() | damage)

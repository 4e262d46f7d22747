import pytest

from benchmarks.claim_grades import agrees, grade, misses
from benchmarks.habit_games import first_digits, space_and_digit

CARDS = ["camera:red", "thief:red:1"]


def claim(start, seat=0):
    times = {"from": start, "space": start + 1, "digit": start + 1.5, "named": start + 2, "to": start + 5}
    who = {"seat": seat, "player": "AB"[seat]}
    return times | who | {"result": "valid", "reason": "ok", "cards": CARDS, "pointed": True}


def verdict(t, **changes):
    event = {"t": t, "event": "verdict", "entry": 1, "result": "valid", "reason": "ok", "player": "A"}
    return event | {"cards": CARDS[::-1]} | changes


def question(t):
    return {"t": t, "event": "question", "question": "cards", "player": None, "offered": CARDS}


def counts(claims, events, tables=()):
    graded = grade({"verdicts": claims, "tables": list(tables)}, events)
    assert graded.pop("claims") == len(claims)
    return {name: count for name, count in graded.items() if count}


RIGHT = {"right": 1, "right_without_question": 1}


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([verdict(13)], RIGHT),
        ([verdict(14)], RIGHT | {"slow": 1}),
        ([verdict(17)], RIGHT | {"slow": 1}),
        ([verdict(13, player=None), verdict(30)], RIGHT),
        ([verdict(12, result="unsure", cards=[None]), verdict(13)], RIGHT),
        ([question(12), verdict(13)], {"right": 1, "questions": 1}),
        ([question(16), verdict(17)], {"right": 1, "questions": 1, "slow": 1}),
        ([verdict(13), question(16)], RIGHT | {"questions": 1}),
        ([], {"undecided": 1, "silent": 1}),
        ([question(20)], {"undecided": 1, "questions": 1}),
        ([question(22)], {"undecided": 1, "silent": 1, "questions": 1}),
        ([verdict(13, player=None)], {"undecided": 1}),
        ([verdict(13, result="unsure")], {"undecided": 1}),
        ([verdict(13, player="B")], {"wrong": 1}),
        ([verdict(13, result="false-alarm"), verdict(14)], {"wrong": 1}),
        ([verdict(13, cards=["camera:red", "thief:red:2"])], {"wrong": 1}),
        ([verdict(5, entry=0), verdict(13)], RIGHT | {"uncalled_for": 1}),
        ([verdict(16, cards=[])], {"undecided": 1, "silent": 1, "uncalled_for": 1}),
    ],
)
def test_one_claim(events, expected):
    assert counts([claim(10)], events) == expected


def test_one_question_answers_one_claim():
    assert counts([claim(10), claim(16)], [question(17)]) == {"undecided": 2, "silent": 1, "questions": 1}
    late = counts([claim(10), claim(16)], [question(17), verdict(19, cards=CARDS)])
    assert late == RIGHT | {"undecided": 1, "questions": 1}


def test_a_table_is_its_sure_playing_cards_at_that_moment():
    camera = {"kind": "camera", "colour": "red", "count": None, "sure": True}
    others = [camera | {"sure": False}, {"kind": "back", "sure": True}]
    events = [{"t": 2, "event": "table", "cards": [camera, *others]}]
    tables = [{"t": t, "cards": ["camera:red"]} for t in (1, 3)]
    assert counts([], events, tables) == {"tables": 2, "tables_right": 1}
    assert misses({"verdicts": [], "tables": tables}, events) == [
        "table at 1.0 s: lacks ['camera:red'], adds []"
    ]


def test_the_keys_of_a_game():
    truth = {"verdicts": [claim(10, seat=1), claim(20), claim(30, seat=1)]}
    assert [line["key"] for line in space_and_digit(truth)] == ["space", "2", "space", "1", "space", "2"]
    assert first_digits(truth) == [{"t": 11.5, "key": "2"}, {"t": 21.5, "key": "1"}]


def test_a_colour_that_is_left_open_agrees_with_any_but_a_count_must_match():
    given = {"result": "valid", "reason": "ok", "cards": ["thief:unsure:2", "camera:red"]}
    assert agrees(given, "valid", "ok", ["camera:red", "thief:blue:2"])
    assert not agrees(given, "valid", "ok", ["camera:red", "thief:blue:1"])

"""Each kind of help, and what is said of each player afterwards."""

import pytest

from referee.play.plan import Plan
from rules.errors import InputError
from rules.helps import Help, helps_from_json
from tests.referee.games.cards.script import SEATS, SECOND, Script
from tests.referee.games.hands_up.evening import OTHERS, THEFT, WRONG_COUNTS
from tests.referee.games.set.table import NEAR_MISS, NO_SET, SET, SetScript


def test_an_easy_player_pays_no_fine_but_is_locked_out():
    script = Script(helps={"A": Help(easy=True)})
    for seat in (0, 1):
        script.act("set-total", seat=seat, total=5)
        script.claim(str(seat + 1), WRONG_COUNTS)
        script.wait(4)
    assert [(verdict["result"], verdict["points"]) for verdict in script.sent("verdict")] == [
        ("false-alarm", 0),
        ("false-alarm", -2),
    ]
    assert (script.scores, script.view.game.locked_out) == ((5, 3, 0), {0, 1})


def test_a_fine_is_given_back_when_the_claim_was_an_easy_players():
    script = SetScript(helps={"A": Help(easy=True)})
    script.act("set-total", seat=0, total=2)
    script.act("set-total", seat=1, total=2)
    script.claim("2", NEAR_MISS)
    assert script.scores == (2, 1, 0)
    script.act("assign", entry=script.sent("verdict")[0]["entry"], seat=0)
    assert (script.scores, script.sent("verdict")[-1]["points"]) == ((2, 2, 0), 0)
    assert not any("loses" in line for line in script.events[-1].spoken())


def test_no_fine_takes_a_head_start_away_as_it_is_no_pile_of_cards():
    script = SetScript(helps={"B": Help(head_start=3)})
    assert (script.scores, script.view.begun) == ((0, 3, 0), False)
    for cards, score in ((SET, 4), (NO_SET[:3], 3), (NO_SET[3:6], 3)):
        script.claim("2", cards)
        script.wait(4)
        assert script.scores == (0, score, 0)


@pytest.mark.parametrize("start", [Script, SetScript])
@pytest.mark.parametrize(("seat", "in_time"), [(0, True), (1, False)])
def test_with_more_time_a_slow_finger_is_neither_asked_nor_fined(start, seat, in_time):
    script = start(seats=SEATS, helps={"A": Help(more_time=True)})
    cards = SET if start is SetScript else THEFT
    script.press("space", str(seat + 1))
    script.wait(1)
    assert script.view.claim.seconds_left(script.t) == pytest.approx(9 if in_time else 4, abs=0.1)
    for card in cards:
        script.wait(4.5)
        script.point([card], seat)
    script.wait(1)
    assert (script.offers == []) == in_time
    assert not in_time or script.verdicts == [("valid", "ok", "A")]


def test_a_player_with_more_time_still_gets_a_question():
    script = Script(players="A", helps={"A": Help(more_time=True)})
    script.press("space")
    script.wait(11)
    assert script.offers == []
    script.wait(1)
    assert script.offers == [sorted(THEFT)]


def test_a_private_hint_grows_but_keeps_the_last_card_and_marks_only_its_players_claim():
    for digit, assisted in (("1", True), ("2", False)):
        script = Script(helps={"A": Help(phone_hints=True)})
        for seat in (1, 7, 0, 0, 0):
            script.act("hint", seat=seat)
        hints = script.sent("hint")
        assert [(hint["player"], len(hint["shown"])) for hint in hints] == [("A", 1), ("A", 2), ("A", 2)]
        assert set(hints[-1]["shown"]) < set(THEFT) and script.view.private_hints.keys() == {0}
        assert (script.view.answer, script.view.hints, script.events[-1].spoken()) == (None, None, [])
        script.claim(digit, THEFT)
        assert script.sent("verdict")[0]["assisted"] == assisted
        assert not script.view.private_hints


def test_a_private_hint_says_when_there_is_nothing_or_no_picture():
    script = Script(OTHERS, helps={"A": Help(phone_hints=True)})
    script.act("hint", seat=0)
    assert script.view.private_hints[0].left == "no"
    script.flip(*THEFT)
    assert not script.view.private_hints
    script.session.lose_picture(script.t)
    script.act("hint", seat=0)
    assert (script.view.private_hints[0].left, script.view.private_hints[0].pictures) == ("unsure", ())


@pytest.mark.parametrize("start", [Script, SetScript])
def test_a_resumed_game_keeps_its_help_and_its_times(start):
    own = Help(easy=True, more_time=True, head_start=2, phone_hints=True)
    script = start(helps={"C": own})
    script.wait(2)
    script.claim("3", SET if start is SetScript else THEFT)
    scores, feats = script.scores, script.session.feats()
    script.resume()
    assert (script.view.helps, script.scores) == ((Help(), Help(), own), scores)
    assert script.session.feats() == feats and 2 < feats[2].fastest < 3.5


def test_the_praise_is_true_and_follows_a_correction():
    script = Script(power=False, cards=THEFT)
    script.wait(4)
    script.claim("1", THEFT)
    script.take(THEFT)
    script.flip(*SECOND)
    script.claim("2", SECOND)
    a, b, c = (feats.praise for feats in script.session.feats())
    assert a == ("Scored first", "1 good claim, and no mistake")
    assert b[0].startswith("The fastest claim of the game: ") and b[1] == "Made the last find"
    assert c == ("Not one false alarm",)
    script.act("overrule", entry=script.sent("verdict")[-1]["entry"], valid=False)
    a, b, _ = script.session.feats()
    assert a.praise[0].startswith("The fastest") and (b.praise, b.fastest) == (("Dared to call",), None)


def test_easy_names_are_taken_in_any_case_and_a_stranger_is_refused():
    plan = Plan("set", ("Zoë", "Sam"), helps={"Zoë": Help(head_start=1)})
    assert plan.with_easy(["ZOË"]).helps == {"Zoë": Help(easy=True, head_start=1)}
    with pytest.raises(InputError, match="--easy names 'Kim', but the players are Zoë, Sam"):
        plan.with_easy(["Kim"])


@pytest.mark.parametrize(
    "stored", [[], {"A": 1}, {"A": {"easy": "no"}}, {"A": {"head_start": -1}}, {"A": {"head_start": True}}]
)
def test_damaged_help_is_refused(stored):
    with pytest.raises(InputError):
        helps_from_json(stored)

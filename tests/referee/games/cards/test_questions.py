"""A claim whose cards were not seen ends in a question."""

import pytest

from tests.referee.games.cards.script import SEATS, SECOND, Script
from tests.referee.games.hands_up.evening import OTHERS, THEFT, WRONG_COLOURS, WRONG_COUNTS
from vision.cards.reading import Doubt
from vision.observation import State

NOTHING_VALID = [*WRONG_COUNTS, "thief:yellow:3"]


@pytest.mark.parametrize("keys", [["space"], ["2"], ["space", "2"]])
@pytest.mark.parametrize("rate", [3, 30])
def test_with_no_card_touched_a_valid_claim_is_offered_within_six_seconds(keys, rate):
    script = Script(rate=rate)
    script.press(*keys)
    script.wait(5)
    assert script.offers == []
    script.wait(1)
    (question,) = script.sent("question")
    assert (question["question"], question["player"]) == ("cards", "B" if "2" in keys else None)
    assert script.offers == [sorted(THEFT)] and script.verdicts == []
    script.press("return")
    assert script.verdicts == [("valid", "ok", question["player"])]
    assert script.sent("verdict")[0]["assisted"]


@pytest.mark.parametrize("key", ["space", "return"])
def test_a_second_space_or_enter_asks_at_once(key):
    script = Script()
    script.press("space")
    script.wait(0.5)
    script.press(key)
    assert script.offers == [sorted(THEFT)] and script.sent("answer") == []


@pytest.mark.parametrize(
    ("unsure", "verdict"), [(False, ("false-alarm", "overruled", "A")), (True, ("unsure", "unreadable", "A"))]
)
def test_accepting_that_nothing_is_there_fines_only_if_no_unsure_card_could_help(unsure, verdict):
    script = Script(NOTHING_VALID)
    if unsure:
        script.lay("diamond:red:1", doubt=Doubt.GLARE)
        script.wait(1)
    script.press("space", "1", "return")
    assert script.offers == [[]] and script.view.without_offer == verdict[0]
    script.press("return")
    assert script.verdicts == [verdict] and script.sent("verdict")[0]["cards"] == []


def test_tab_goes_through_the_offers_and_they_keep_the_clicked_card():
    script = Script([*THEFT, "fingerprint:red:1", "diamond:red:1", *SECOND])
    script.press("space")
    script.click(THEFT[:1])
    script.wait(6)
    script.press("tab", "tab", "tab")
    assert len({tuple(offer) for offer in script.offers}) > 1 and all(
        THEFT[0] in offer for offer in script.offers
    )
    assert script.view.hints is None
    script.press("return")
    assert sorted(script.sent("verdict")[0]["cards"]) == script.offers[-1]


@pytest.mark.parametrize(("key", "verdicts"), [("f", ["false-alarm"]), ("escape", []), ("y", []), ("n", [])])
def test_the_other_answers(key, verdicts):
    script = Script()
    script.press("space", "1", "return", key)
    assert [result for result, *_ in script.verdicts] == verdicts and script.rounds == 1
    assert (script.view.claim is None) == (key in ("f", "escape"))


@pytest.mark.parametrize("name", [Script.point, Script.take, Script.click])
def test_naming_cards_answers_it_too(name):
    script = Script([*THEFT, *SECOND])
    script.press("space", "1", "return")
    script.wait(0.2)
    name(script, SECOND)
    assert script.verdicts == [("valid", "ok", "A")] and script.view.claim is None


def test_a_second_try_at_pointing_does_not_mix_with_the_first():
    script = Script()
    script.press("space", "1")
    script.point(OTHERS[::2])
    script.wait(6)
    script.point(THEFT)
    assert script.verdicts == [("valid", "ok", "A")]


def test_the_question_waits_for_a_slow_finger():
    script = Script()
    script.press("space", "1")
    script.wait(2)
    script.point(THEFT, rest=2.5)
    assert script.offers == [] and script.verdicts == [("valid", "ok", "A")]


def test_the_touched_cards_are_offered_although_a_valid_claim_lies_there():
    script = Script()
    script.press("space", "1")
    script.point([*WRONG_COLOURS, OTHERS[2]])
    script.wait(6)
    assert script.offers == [sorted(WRONG_COLOURS)] and script.verdicts == []


@pytest.mark.parametrize("touched", [[], THEFT[:2]])
@pytest.mark.parametrize("ending", [Script.put_diamond_back, lambda script: script.wait(6)])
def test_a_grab_alone_gives_no_answer_away(touched, ending):
    script = Script()
    script.grab(0)
    script.point(touched)
    script.wait(1.5)
    ending(script)
    script.press("tab")
    assert script.offers == [sorted(touched)] * 2


@pytest.mark.parametrize(
    "ending",
    [lambda s: s.wait(15.2), lambda s: s.flip(*SECOND), lambda s: s.grab(1), lambda s: s.press("space")],
)
def test_an_unanswered_question_costs_nothing_and_waits_in_the_log(ending):
    script = Script()
    script.press("space", "1")
    script.wait(6)
    ending(script)
    assert script.view.claim is None or script.view.claim.question is None
    assert script.verdicts == [] and script.scores == (0, 0, 0)
    script.press("escape")
    script.resume()
    (question,) = script.view.unanswered
    script.act("answer", question=question.number, answer="accept")
    assert (script.scores, script.view.unanswered) == ((3, 0, 0), ())
    script.press("backspace")
    assert (script.scores, len(script.view.unanswered)) == ((0, 0, 0), 1)
    script.act("answer", question=question.number, answer="no-claim")
    assert script.view.unanswered == ()


def test_a_false_alarm_from_an_earlier_round_locks_nobody_out_now():
    script = Script(NOTHING_VALID)
    script.act("set-total", seat=0, total=3)
    script.press("space", "1")
    script.wait(6)
    script.flip(*SECOND)
    script.act("answer", question=0, answer="false-alarm")
    assert (script.scores, script.view.game.locked_out) == ((1, 0, 0), set())


def test_a_claim_that_is_open_when_the_camera_fails_or_the_game_ends_is_asked_about():
    for end in ("lose_picture", "finish"):
        script = Script()
        script.press("space")
        assert "question" in [event.name for event in getattr(script.session, end)(script.t)]


def test_a_slow_camera_is_named():
    script = Script(rate=3, seats=SEATS)
    script.grab(0)
    script.point(THEFT[:2], rest=2)
    script.put_diamond_back()
    assert [question["few_frames"] for question in script.sent("question")] == [True]


def test_a_grab_that_may_be_a_shadow_keeps_undo_from_nobody():
    script = Script()
    script.claim("1", THEFT)
    script.grab(1)
    script.press("backspace")
    assert script.scores == (0, 0, 0)


def test_cards_that_are_put_back_keep_their_firm_names():
    script = Script()
    script.press("space", "1")
    script.become(OTHERS[-1], State.HIDDEN)
    script.take(WRONG_COUNTS, to_pile=False)
    script.wait(1)
    for name in WRONG_COUNTS:
        script.lay(name, firm=False)
    script.wait(8)
    assert (script.verdicts, script.offers) == ([("false-alarm", "counts", "A")], [])


def test_setting_the_diamond_straight_asks_nothing():
    script = Script()
    script.grab(0)
    script.put_diamond_back()
    script.wait(8)
    assert (script.offers, script.view.claim, len(script.sent("grab"))) == ([], None, 1)


def test_the_arms_of_a_flip_that_brush_the_diamond_bring_no_question():
    script = Script()
    script.wait(7)
    script.grab(0, 1)
    script.flip(*SECOND)
    script.wait(1)
    script.put_diamond_back()
    assert (script.rounds, script.offers) == (2, [])

"""SET's rulings, on a table that exists only as observations."""

from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks import claim_grades, habit_games, set_games, traces
from referee.games.cards.window.news import Controls
from referee.games.set.game import GAME
from referee.games.set.window.announcer import SetAnnouncer
from referee.play.plan import Plan
from rules.errors import InputError
from tests.referee.games.cards.script import SEATS
from tests.referee.games.set.table import NEAR_MISS, NO_SET, SET, TWELVE, SetScript
from vision.observation import State


@pytest.fixture
def script():
    return SetScript(seats=SEATS)


@pytest.mark.parametrize("keys", [(), ("space",)])
@pytest.mark.parametrize("naming", ["take", "point"])
def test_a_set_is_a_point_with_or_without_space(script, keys, naming):
    script.press(*keys)
    getattr(script, naming)(SET, seat=1)
    script.wait(1)
    assert script.verdicts == [("valid", "ok", "B")]
    assert script.scores == (0, 1, 0) and script.sent("verdict")[0]["type"] == "set"


def test_three_clicks_need_no_space(script):
    script.click(SET)
    script.press("3")
    assert script.verdicts == [("valid", "ok", "C")]


def test_a_wrong_claim_costs_a_point_if_there_is_one_and_locks_nobody_out(script):
    script.claim("1", NEAR_MISS)
    script.wait(3)
    assert script.verdicts == [("false-alarm", "shadings", "A")] and script.scores == (0, 0, 0)
    script.claim("1", SET)
    assert script.scores == (1, 0, 0)
    script.wait(3)
    script.claim("1", NO_SET[:3])
    assert script.scores == (0, 0, 0)
    assert script.events[-1].spoken()[-1] == "A loses 1."
    script.press("backspace")
    assert script.scores == (1, 0, 0)


def test_the_voice_gives_the_reason(script):
    script.claim("2", NEAR_MISS)
    assert script.events[-1].spoken() == ["Not a set!", "Two are striped, one is open"]


def test_pointing_at_no_set_without_a_call_costs_nothing(script):
    script.point(NEAR_MISS)
    script.wait(8)
    assert (script.verdicts, script.offers) == ([], [])


def test_musing_before_a_call_is_not_the_claim(script):
    script.point(NEAR_MISS, seat=0)
    script.wait(1.2)
    script.press("space")
    script.wait(1.5)
    script.take(SET, seat=1)
    assert script.verdicts == [("valid", "ok", "B")]


def test_a_space_long_after_the_pointing_asks_about_those_cards(script):
    script.point(NEAR_MISS)
    script.wait(1.2)
    script.press("space", "1")
    script.wait(6)
    assert script.offers == [sorted(NEAR_MISS)]
    script.press("return")
    assert script.verdicts == [("false-alarm", "shadings", "A")]


def test_a_wrong_take_without_a_call_only_has_to_go_back(script):
    script.take(NEAR_MISS, to_pile=False)
    script.wait(1)
    assert script.verdicts == [] and len(script.sent("put-back")) == 1


def test_the_digit_of_the_next_claim_does_not_own_up_to_a_wrong_take(script):
    script.take(NO_SET[:3], seat=0, to_pile=False)
    script.wait(2)
    script.take(SET[:1], seat=1, to_pile=False)
    script.press("2")
    script.take(SET[1:], seat=1)
    assert script.verdicts == [("valid", "ok", "B")]


def test_taps_too_light_for_a_fine_are_asked_about_before_the_next_claim_begins(script):
    script.press("space", "1")
    script.point(NEAR_MISS, rest=0.13, pointing=0.65)
    script.wait(1.5)
    assert script.offers == [sorted(NEAR_MISS)]


def test_something_small_that_is_picked_up_is_no_grab():
    script = SetScript(diamond=True)
    script.grab(0)
    script.wait(7)
    assert {event.name for event in script.events} == {"table"}


def test_the_cards_that_replace_a_set_are_in_play_and_begin_no_round(script):
    spots = [script.spots[script.track(name)] for name in SET]
    script.take(SET)
    for name, spot in zip(NO_SET[8:11], spots, strict=True):
        script.lay(name, spot)
        script.wait(0.8)
    assert script.in_play == sorted([NEAR_MISS[2], *NO_SET[:11]])
    assert script.sent("round") == []


@pytest.mark.parametrize("keys", [(), ("space", "2")])
def test_a_card_that_is_replaced_before_its_place_showed_empty_was_taken(script, keys):
    script.press(*keys)
    third = script.become(SET[2], State.HIDDEN)
    script.take(SET[:2], seat=1, to_pile=False)
    script.lay(NO_SET[8], script.spots[script.become(third, State.BURIED)])
    script.wait(1)
    assert script.verdicts == [("valid", "ok", "B")] and script.offers == []


def test_a_won_card_is_not_in_play_again_on_a_pile_close_to_the_rows(script):
    script.take(SET, to_pile=False)
    script.wait(5)
    script.lay(SET[0], (0, 3.8))
    script.flip(*NO_SET[8:10])
    assert script.in_play == sorted([NEAR_MISS[2], *NO_SET[:10]])


@pytest.mark.parametrize("cards", [15, 18])
def test_more_cards_are_laid_until_there_is_a_set(cards):
    script = SetScript(NO_SET[:12], seats=SEATS)
    script.press("q")
    assert script.events[-1].spoken() == ["There is no set"]
    for name in [*NO_SET[12 : cards - 3], *SET]:
        script.lay(name)
        script.wait(0.8)
    assert len(script.in_play) == cards
    script.take(SET, seat=2)
    assert script.scores == (0, 0, 1) and len(script.in_play) == cards - 3


def test_asking_gives_yes_then_one_card_then_all_three(script):
    script.press("q", "q", "q")
    answers = script.sent("answer")
    assert [(answer["left"], len(answer["shown"])) for answer in answers] == [
        ("yes", 0),
        ("yes", 1),
        ("yes", 3),
    ]
    script.claim("1", answers[-1]["shown"])
    assert script.sent("verdict")[-1]["assisted"] and script.scores == (1, 0, 0)


def test_an_unanswered_question_waits_in_the_log_through_a_resume(script):
    script.press("space", "2")
    script.wait(25)
    assert script.offers == [sorted(SET)] and script.scores == (0, 0, 0)
    script.resume()
    script.act("answer", question=script.view.unanswered[0].number, answer="accept")
    assert script.scores == (0, 1, 0)


def test_a_resumed_game_knows_its_scores_its_won_cards_and_its_undo(script):
    script.claim("2", SET)
    script.resume()
    assert script.scores == (0, 1, 0) and script.in_play == sorted(TWELVE[3:])
    script.press("backspace")
    assert script.scores == (0, 0, 0) and script.in_play == sorted(TWELVE)


@pytest.mark.parametrize(("won", "headline"), [(66, "See a set?"), (69, "The deck is used up")])
def test_the_end_is_offered_once_all_81_cards_are_won_or_laid(script, won, headline):
    view = replace(script.view, game=replace(script.view.game, won=2**won - 1))
    news = SetAnnouncer(Controls(print, print, print, None, False, list)).bulletin(view, script.t).news
    assert (news.headline, bool(news.buttons)) == (headline, won == 69)


def test_a_tie_is_shared(script):
    script.act("set-total", seat=0, total=1)
    script.claim("3", SET)
    assert script.session.finish(script.t)[-1].winners == ["A", "C"]


@pytest.mark.parametrize(
    "change",
    [
        {"game": "hands-up"},
        {"history": {"steps": [[0, {"event": "set-power", "power": True}]], "done": 1}},
        {"history": {"steps": [[0, {"event": "correct", "number": 1, "card": "thief:red:1"}]], "done": 1}},
    ],
)
def test_a_saved_game_with_parts_of_another_is_refused(script, change):
    with pytest.raises(InputError):
        GAME.scores_so_far(Plan("set", ("A",), saved=script.session.snapshot()() | change))


@pytest.mark.parametrize("naming", ["take", "point", "click"])
def test_two_cards_that_read_alike_fine_nobody(naming):
    script = SetScript([*TWELVE[:-1], NEAR_MISS[2]])
    script.press("space", "1")
    getattr(script, naming)(NEAR_MISS)
    script.wait(2)
    assert script.verdicts == [("unsure", "unreadable", "A")]


def test_a_digit_is_no_longer_about_a_wrong_take_that_was_put_back(script):
    spots = [script.spots[script.track(name)] for name in NO_SET[:3]]
    script.take(NO_SET[:3], seat=0, to_pile=False)
    script.wait(1)
    for name, spot in zip(NO_SET, spots, strict=False):
        script.lay(name, spot)
    script.wait(2)
    script.press("2")
    script.take(SET, seat=1)
    assert script.verdicts == [("valid", "ok", "B")]


def test_another_digit_long_after_the_first_calls_the_next_claim(script):
    script.press("1")
    script.point(NO_SET[:1], seat=0)
    script.wait(4)
    script.press("2")
    assert [event["player"] for event in script.sent("question")] == ["A"]
    script.take(SET, seat=1)
    assert script.verdicts == [("valid", "ok", "B")]


def test_a_claimant_who_was_asked_is_not_fined_for_the_musing_of_another(script):
    truth, observations = traces.kept(Path(__file__).with_name("muser-after-a-question.jsonl.xz"))
    keys = habit_games.KEYS["first digits only"](truth)
    grades = claim_grades.grade(truth, set_games.ruled(truth, observations, keys, script.session.deck))
    assert grades["wrong"] == grades["uncalled_for"] == 0 and grades["right"] >= 2

"""Naming cards in all three ways, through the real models."""

import cv2
import pytest

from referee.games.cards.centre.pieces import Place
from rules.hands_up.cards import Card
from tests.referee.games.hands_up.evening import OTHERS, THEFT, WRONG_COLOURS, WRONG_COUNTS, Evening, names


def test_clicked_cards_are_judged_and_scored():
    evening = Evening()
    evening.claim("1", WRONG_COUNTS)
    evening.claim("2", WRONG_COLOURS)
    evening.claim("3", [THEFT[0], *THEFT])
    assert evening.verdicts == [
        ("false-alarm", "counts", "A"),
        ("false-alarm", "colours", "B"),
        ("valid", "ok", "C"),
    ]
    assert evening.scores == (0, 0, 3)
    assert evening.view.game.locked_out == {0, 1}


def test_letters_name_cards_and_escape_cancels():
    evening = Evening()
    letters = {str(piece.card): evening.view.letters[piece.number] for piece in evening.view.open_cards}
    evening.press("space", letters[OTHERS[0]], "escape", "space", *(letters[name] for name in THEFT))
    assert evening.verdicts == [("valid", "ok", None)]


def test_a_verdict_is_sent_again_when_its_player_becomes_known():
    evening = Evening()
    evening.press("space")
    evening.click(THEFT)
    evening.wait(3)
    evening.press("2")
    assert evening.verdicts == [("valid", "ok", None), ("valid", "ok", "B")]
    assert evening.scores == (0, 3, 0)


def test_pointing_counts_even_before_a_late_space_and_taking_then_starts_nothing():
    evening = Evening()
    end = evening.table.point(evening.t, 0, evening.placed(THEFT))
    evening.wait(2)
    evening.press("space", "1")
    evening.until(end)
    assert evening.verdicts == [("valid", "ok", "A")]
    evening.click(THEFT)
    evening.take(THEFT)
    assert len(evening.verdicts) == 1
    assert evening.view.claim is None
    assert evening.in_play == sorted(OTHERS)


def test_pointing_without_a_grab_earns_nothing_and_costs_nothing():
    evening = Evening()
    evening.point(WRONG_COUNTS)
    assert evening.verdicts == []


def test_a_resting_hand_names_nothing_and_takes_nothing():
    evening = Evening()
    evening.press("space")
    evening.until(evening.table.rest_hand(evening.t, 1, evening.placed(THEFT), 4) + 1)
    assert evening.view.claim.named == ()
    assert evening.in_play == sorted(THEFT + OTHERS)
    assert evening.verdicts == []


def test_the_three_ways_mix():
    evening = Evening()
    evening.press("space", "3")
    evening.click(THEFT[:1])
    evening.point(THEFT[1:2])
    evening.take(THEFT[2:])
    assert evening.verdicts == [("valid", "ok", "C")]


def test_a_take_with_no_key_is_judged_and_a_late_space_belongs_to_it():
    evening = Evening()
    evening.take(THEFT)
    evening.press("space", "1")
    assert evening.verdicts == [("valid", "ok", None), ("valid", "ok", "A")]
    assert evening.view.claim is None
    assert evening.in_play == sorted(OTHERS)  # the win pile is in view, and does not count
    assert THEFT[2] in names(evening.view.at(Place.ASIDE))


@pytest.mark.parametrize(("keys", "verdicts"), [("", []), ("2", [("false-alarm", "counts", "B")])])
def test_a_wrong_take_is_asked_back_and_fined_only_if_a_digit_confirms_it(keys, verdicts):
    evening = Evening()
    cards = evening.take(WRONG_COUNTS, won=False)
    assert [sorted(event["cards"]) for event in evening.sent("put-back")] == [sorted(WRONG_COUNTS)]
    evening.press(*keys)
    assert names(evening.view.go_back) == sorted(WRONG_COUNTS)
    evening.until(evening.table.put_back(evening.t, 0, cards) + 1)
    assert evening.view.go_back == ()
    assert evening.in_play == sorted(THEFT + OTHERS)
    assert (len(evening.sent("round")), evening.verdicts) == (1, verdicts)


def test_a_wrong_claim_that_is_only_pointed_at_is_fined():
    evening = Evening()
    evening.press("space", "2")
    evening.point(WRONG_COUNTS)
    evening.wait(2)
    assert evening.verdicts == [("false-alarm", "counts", "B")]


def test_a_finger_on_another_card_does_not_spoil_the_clicked_ones():
    evening = Evening()
    evening.claim("1", THEFT[:2])
    evening.point([OTHERS[0]])
    evening.wait(2)
    evening.click(THEFT[2:])
    assert evening.verdicts == [("valid", "ok", "A")]


@pytest.mark.parametrize("cards", [THEFT, WRONG_COUNTS])
@pytest.mark.parametrize("swapped", [False, True])
def test_cards_that_vanish_or_are_swapped_give_no_verdict(cards, swapped):
    evening = Evening()
    evening.press("space", "1")
    evening.until(
        evening.table.vanish(evening.t, evening.placed(cards), [Card("camera", "red")] * 3 if swapped else [])
        + 4
    )
    assert not set(cards) & set(evening.in_play)
    assert evening.verdicts == evening.sent("put-back") == []


def test_a_lights_out_that_was_moved_and_not_found_again_fines_nobody():
    evening = Evening([*THEFT, *OTHERS, "lights-out"])
    evening.take(["lights-out"], won=False)
    evening.wait(7)
    evening.claim("1", WRONG_COLOURS)
    assert evening.verdicts == [("unsure", "unreadable", "A")]


def test_the_lights_out_goes_with_a_theft_and_colour_counts_again():
    evening = Evening([*THEFT, *OTHERS, "lights-out"])
    evening.take(["lights-out", *WRONG_COLOURS])
    evening.press("1")
    assert evening.verdicts[-1] == ("valid", "ok", "A")
    assert evening.scores == (4, 0, 0)
    assert "lights-out" not in evening.in_play


@pytest.mark.parametrize(("bonus", "score"), [(["camera:red"], 4), ([], 3)])
def test_with_the_power_off_a_bonus_counts_only_if_it_is_taken(bonus, score):
    evening = Evening([*THEFT, "camera:red"], power=False)
    evening.claim("1", THEFT)
    evening.take(THEFT + bonus)
    evening.wait(1)
    evening.flip(*OTHERS)
    assert evening.scores == (score, 0, 0)
    assert len(evening.verdicts) == 1


def test_the_clock_only_advises_and_one_key_calls_a_false_alarm():
    evening = Evening()
    evening.press("space", "2")
    evening.wait(8)
    assert evening.verdicts == []
    evening.press("f")
    assert evening.verdicts == [("false-alarm", "kinds", "B")]


def test_nothing_is_judged_from_a_stale_picture():
    evening = Evening()
    evening.session.lose_picture(evening.t)
    evening.claim("1", WRONG_COUNTS)
    evening.press("q")
    assert evening.verdicts == [("unsure", "unreadable", "A")]
    assert evening.sent("answer")[-1]["left"] == "unsure"
    evening.wait(1)
    evening.claim("2", THEFT)
    assert evening.verdicts[-1] == ("valid", "ok", "B")


@pytest.mark.parametrize(("power", "verdict"), [(False, "valid"), (True, "unsure")])
def test_a_picture_without_colour_serves_while_the_power_is_off(power, verdict):
    evening = Evening(cards=(), power=power)
    evening.filter = lambda t, frame: cv2.cvtColor(
        cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR
    )
    evening.flip(*THEFT, *OTHERS)
    evening.press("q")
    evening.claim("1", THEFT)
    assert evening.sent("answer")[0]["left"] == ("unsure" if power else "yes")
    assert [result for result, *_ in evening.verdicts] == [verdict]

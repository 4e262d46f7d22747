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


def test_a_take_with_no_key_is_judged_and_a_late_space_belongs_to_it():
    evening = Evening()
    evening.take(THEFT)
    evening.press("space", "1")
    assert evening.verdicts == [("valid", "ok", None), ("valid", "ok", "A")]
    assert evening.view.claim is None
    assert evening.in_play == sorted(OTHERS)  # the win pile is in view, and does not count
    assert THEFT[2] in names(evening.view.at(Place.ASIDE))


def test_a_wrong_claim_that_is_only_pointed_at_is_fined():
    evening = Evening()
    evening.press("space", "2")
    evening.point(WRONG_COUNTS)
    evening.wait(2)
    assert evening.verdicts == [("false-alarm", "counts", "B")]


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


def test_the_lights_out_goes_with_a_theft_and_colour_counts_again():
    evening = Evening([*THEFT, *OTHERS, "lights-out"])
    evening.take(["lights-out", *WRONG_COLOURS])
    evening.press("1")
    assert evening.verdicts[-1] == ("valid", "ok", "A")
    assert evening.scores == (4, 0, 0)
    assert "lights-out" not in evening.in_play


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

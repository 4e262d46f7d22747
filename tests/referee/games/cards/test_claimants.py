"""Whose claim it is."""

import pytest

from tests.referee.games.cards.script import PILES, SEATS, SECOND, Script
from tests.referee.games.hands_up.evening import OTHERS, THEFT, WRONG_COUNTS
from vision.hands.reaches import Arm
from vision.observation import Hand

BOTH = (*THEFT, *SECOND)


def players(script):
    return [player for *_, player in script.verdicts]


def test_the_first_digit_teaches_a_side_which_a_resumed_game_still_knows_and_undo_forgets():
    script = Script(BOTH)
    script.grab(2)
    script.take(THEFT, seat=2)
    script.press("3")
    script.put_diamond_back()
    script.resume()
    script.grab(2)
    script.point(SECOND, seat=2)
    assert [event["player"] for event in script.sent("grab")] == [None, "C"] and players(script) == ["C", "C"]
    script.press("backspace", "backspace")
    assert script.view.sides == {}


def test_a_first_digit_teaches_a_side_although_the_claim_gets_no_verdict():
    script = Script()
    script.grab(2)
    script.press("3")
    script.point(WRONG_COUNTS[:2], seat=2)
    script.put_diamond_back()
    script.grab(2)
    assert [event["player"] for event in script.sent("grab")] == [None, "C"] and script.verdicts == []


@pytest.mark.parametrize(
    ("known", "side", "player"),
    [
        ([], 90, None),
        ([(0, 355)], 5, "A"),
        ([(0, 90)], 120, None),  # may be a neighbour who has not claimed yet
        ([(0, 90), (1, 200), (2, 300)], 115, "A"),  # but with everyone seated it is the other arm
        ([(0, 90), (1, 270), (2, 0)], 180, None),
        ([(0, 90), (1, 120), (2, 300)], 105, None),
        ([(0, 90), (1, 120), (2, 300)], 122, "B"),
        ([(0, 90), (1, 91)], 90, None),  # a parent reached for a child, or they changed places
        ([(0, 90), (1, 0)], 225, "C"),  # nobody else is left
    ],
)
def test_a_side_names_a_seat_only_by_a_margin(known, side, player):
    script = Script(seats=tuple(known))
    script.arm = lambda seat, off=0: Arm(side)
    script.take(THEFT, to_pile=False)
    assert players(script) == [player]


def test_the_other_arm_is_known_by_its_sleeve():
    script = Script(BOTH)
    script.take(THEFT, seat=2)
    script.press("3")
    script.grab()
    script.point(SECOND, seat=2, off=25)
    assert players(script) == ["C", "C"]


def test_in_a_race_the_one_who_names_the_cards_has_it():
    script = Script(seats=SEATS)
    script.grab(0, 1)
    script.take(THEFT, seat=1)
    assert script.sent("grab")[0]["player"] is None and players(script) == ["B"]


def test_space_joins_a_seen_grab_and_a_digit_outranks_the_arm():
    script = Script(BOTH, seats=SEATS)
    script.grab(0)
    script.claim("2", THEFT)
    script.put_diamond_back()
    script.grab(2)
    script.take(SECOND, seat=2)
    script.press("space", "1")
    assert players(script) == ["B", "A"]
    assert script.view.claim is None and script.offers == []


def test_a_late_space_belongs_to_a_take_that_is_under_way():
    script = Script()
    script.take(THEFT[:2], to_pile=False)
    script.press("space", "2")
    script.take(THEFT[2:])
    script.wait(8)
    assert players(script) == ["B"] and script.offers == []


def test_a_digit_goes_to_its_own_claim_and_not_to_an_older_verdict_without_a_player():
    script = Script(BOTH)
    script.take(THEFT, seat=0)
    script.wait(4)
    script.press("3")  # the grab was not seen
    script.wait(0.5)
    script.take(SECOND, seat=2)
    assert players(script) == [None, "C"] and list(script.view.sides) == [2]


def test_a_digit_just_after_a_verdict_stays_with_it():
    script = Script(BOTH)
    script.take(THEFT, seat=0)
    script.press("1")
    script.take(SECOND, seat=2)
    assert players(script) == ["A", None]


def test_a_digit_whose_claim_came_to_nothing_does_not_get_anothers_theft():
    script = Script(seats=SEATS, diamond=False)
    script.point(OTHERS[:1])
    script.press("1")
    script.wait(6)
    script.take(THEFT, seat=2)
    assert players(script) == ["C"] and len(script.offers) == 1


@pytest.mark.parametrize("diamond", [False, True])
def test_a_digit_in_the_middle_of_pointing_makes_a_claim(diamond):
    script = Script(diamond=diamond)
    script.point(WRONG_COUNTS[:2])
    script.press("2")
    script.point(WRONG_COUNTS[2:])
    script.wait(1)
    assert script.verdicts == [("false-alarm", "counts", "B")]


def test_the_arm_that_collects_clicked_cards_says_whose_they_are():
    script = Script(seats=SEATS)
    script.click(THEFT)
    script.take(THEFT, seat=2)
    assert [event["player"] for event in script.sent("verdict")] == [None, "C"]


@pytest.mark.parametrize(("arm", "player"), [(Arm(300), "C"), (Arm(270), None)])
def test_the_win_pile_names_the_player_or_contradicts_the_arm(arm, player):
    script = Script(BOTH, seats=SEATS[:1])
    script.claim("3", THEFT)
    script.take(THEFT, seat=2)
    script.wait(3)
    script.arm = lambda seat, off=0: arm
    script.take(SECOND, to_pile=False)
    script.lay(SECOND[-1], PILES[2])
    script.wait(1)
    assert players(script) == ["C", player]


def test_each_player_waves_in_turn_and_a_resting_hand_does_not():
    script = Script(())
    script.act("wave")
    resting = Hand(script.pixels((1, 1)), 0.1, (script.arm(2),))
    for seat in (0, 1):
        for swing in range(12):
            script.hands = (Hand(script.pixels((0, swing % 2)), 0.1, (script.arm(seat),)), resting)
            script.wait(0.06)
    assert script.view.sides == pytest.approx(dict(SEATS[:2])) and script.view.waving == 2


def test_a_digit_long_after_a_question_goes_to_the_next_claimant_and_teaches_no_wrong_seat():
    script = Script(seats=SEATS[:1], diamond=True)
    script.grab(0)
    script.point(OTHERS[:2])
    script.wait(10)
    script.press("3")
    script.point(THEFT, seat=2)
    script.wait(1)
    assert players(script) == ["C"] and script.view.sides == pytest.approx({0: 270, 2: 90})


def test_a_digit_during_a_question_belongs_to_whoever_has_begun_to_point_since():
    script = Script(seats=SEATS[:1])
    script.grab(0)
    script.point(OTHERS[:2])
    while not script.offers:
        script.wait(0.1)
    script.point(THEFT[:1], seat=2)
    script.press("3")
    script.point(THEFT[1:], seat=2)
    script.wait(1)
    assert players(script) == ["C"] and script.view.sides == pytest.approx({0: 270, 2: 90})


def test_the_next_claimants_digit_fines_nobody_for_idle_pointing_that_was_asked_about():
    script = Script([*THEFT, *OTHERS, *SECOND])
    script.grab(0, foreseen=False)
    script.point(WRONG_COUNTS)
    script.put_diamond_back()
    assert script.offers == [sorted(WRONG_COUNTS)]
    script.wait(2.5)
    script.press("3")
    script.take(SECOND, seat=2)
    assert script.verdicts == [("valid", "ok", "C")] and script.view.sides == pytest.approx({2: 90})


def test_a_slow_claim_by_space_can_still_be_given_another_digit():
    script = Script()
    script.press("space", "1")
    script.click(THEFT[:2])
    script.wait(3.5)
    script.press("2")
    script.click(THEFT[2:])
    assert script.verdicts == [("valid", "ok", "B")] and script.offers == []


@pytest.mark.parametrize(
    ("players", "seats", "player"),
    [("AB", [(1, 90.0)], None), ("ABCD", [(1, 90.0), (2, 270.0), (3, 330.0)], "A")],
)
def test_the_last_player_is_known_by_elimination_unless_it_may_be_a_neighbours_other_arm(
    players, seats, player
):
    script = Script(players=players, seats=seats)
    script.arm = lambda seat, off=0.0: Arm(163.0, ())
    script.take(THEFT)
    assert script.verdicts == [("valid", "ok", player)]

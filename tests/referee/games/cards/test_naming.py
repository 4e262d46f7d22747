"""Which cards a claim is of."""

from dataclasses import replace

import pytest

from tests.referee.games.cards.script import SEATS, SECOND, Script
from tests.referee.games.hands_up.evening import OTHERS, THEFT, WRONG_COLOURS, WRONG_COUNTS, names
from vision.cards.reading import Doubt
from vision.observation import Hand, State

VALID, WRONG = ("valid", "ok", "A"), ("false-alarm", "counts", "A")


@pytest.mark.parametrize(("cards", "verdict"), [(THEFT, VALID), (WRONG_COUNTS, WRONG)])
@pytest.mark.parametrize(("rate", "rest"), [(15, 0.13), (30, 0.13), (10, 0.8), (3, 0.66)])
def test_taps_and_rests_are_judged_promptly(cards, verdict, rate, rest):
    script = Script(seats=SEATS, rate=rate)
    script.grab(0)
    script.point(cards, rest=rest)
    script.wait(1)
    assert (script.verdicts, script.offers) == ([verdict], [])


def test_validity_never_chooses_among_the_touched_cards():
    script = Script()
    script.press("space", "1")
    script.point([*WRONG_COUNTS, THEFT[2]])
    script.wait(7)
    assert VALID not in script.verdicts and script.offers == [sorted(WRONG_COUNTS)]


def test_a_card_that_the_finger_only_hesitates_at_is_not_named():
    script = Script()
    script.press("space", "1")
    script.point(WRONG_COUNTS[:1], rest=0.8)
    script.point(THEFT[2:], rest=0.06)
    script.point(WRONG_COUNTS[1:], rest=0.8)
    script.wait(1)
    assert script.verdicts == [WRONG]


@pytest.mark.parametrize("pointing", [0.05, 0.55])
def test_the_hand_that_holds_the_diamond_names_nothing(pointing):
    script = Script(seats=SEATS)
    script.grab(0)
    fist = Hand(script.pixels(script.spots[script.track(OTHERS[2])]), pointing, (script.arm(0),))
    script.point(WRONG_COUNTS, off=28, beside=[fist])
    script.wait(1)
    assert script.verdicts == [WRONG]


def test_only_the_player_with_the_diamond_names_cards():
    script = Script(seats=SEATS)
    script.grab(0)
    script.point(THEFT, seat=2)
    script.point(WRONG_COUNTS, seat=0)
    script.wait(1)
    assert script.verdicts == [WRONG]


def test_pointing_without_the_diamond_earns_nothing_and_costs_nothing():
    script = Script(seats=SEATS)
    script.point(THEFT)
    script.point(WRONG_COUNTS)
    script.wait(7)
    script.grab(0)
    script.wait(1.5)
    script.put_diamond_back()
    assert (script.verdicts, script.offers) == ([], [[]])


def test_checking_anothers_claim_starts_nothing_but_a_whole_new_one_is_asked_about():
    script = Script([*THEFT, *OTHERS, *SECOND], seats=SEATS)
    script.grab(0)
    script.point(WRONG_COUNTS)
    script.wait(1)
    script.point(WRONG_COUNTS, seat=1)
    script.wait(7)
    assert (script.verdicts, script.offers) == ([WRONG], [])
    script.point([*SECOND[:2], THEFT[2]], seat=2)  # the diamond changed hands between two looks
    script.put_diamond_back()
    script.wait(6)
    assert (script.verdicts, script.offers) == ([WRONG], [sorted([*SECOND[:2], THEFT[2]])])


def test_a_grab_that_was_only_guessed_fines_nobody():
    script = Script(seats=SEATS)
    script.grab(0, foreseen=False)
    script.point(WRONG_COUNTS)
    script.put_diamond_back()
    assert (script.verdicts, script.offers) == ([], [sorted(WRONG_COUNTS)])


def test_short_touches_fine_nobody_if_the_picture_failed_meanwhile():
    script = Script()
    script.press("space", "1")
    script.point(WRONG_COUNTS[:1], rest=0.13)
    script.usable = False
    script.wait(1)
    script.usable = True
    script.point(WRONG_COUNTS[1:], rest=0.13)
    script.wait(6)
    assert (script.verdicts, script.offers) == ([], [sorted(WRONG_COUNTS)])


@pytest.mark.parametrize(("cards", "verdict"), [(THEFT, VALID), (WRONG_COUNTS, WRONG)])
def test_two_that_are_pointed_at_and_one_that_is_clicked_are_judged_together(cards, verdict):
    script = Script()
    script.press("space", "1")
    script.point(cards[:2])
    script.click(cards[2:])
    script.press("return")
    assert script.verdicts == [verdict] and sorted(script.sent("verdict")[0]["cards"]) == sorted(cards)


def test_the_three_ways_mix():
    script = Script()
    script.press("space", "1")
    script.click(THEFT[:1])
    script.point(THEFT[1:2])
    script.take(THEFT[2:])
    assert script.verdicts == [VALID]


def test_a_finger_on_another_card_does_not_spoil_the_clicked_ones():
    script = Script()
    script.claim("1", THEFT[:2])
    script.point([OTHERS[0]])
    script.wait(2)
    script.click(THEFT[2:])
    assert script.verdicts == [VALID]


def test_backspace_drops_a_card_for_good():
    script = Script()
    script.press("space", "1")
    script.point([OTHERS[2]])
    script.press("backspace")
    script.point(THEFT)
    assert script.verdicts == [VALID]


@pytest.mark.parametrize(("keys", "verdicts"), [([], []), (["1"], [WRONG])])
def test_a_wrong_take_is_asked_back_and_fined_only_if_a_digit_confirms_it(keys, verdicts):
    script = Script()
    script.take(WRONG_COUNTS, to_pile=False)
    assert [sorted(event["cards"]) for event in script.sent("put-back")] == [sorted(WRONG_COUNTS)]
    script.press(*keys)
    assert names(script.view.go_back) == sorted(WRONG_COUNTS)
    script.flip(*WRONG_COUNTS)
    assert (script.view.go_back, script.in_play) == ((), sorted(THEFT + OTHERS))
    assert (script.rounds, script.verdicts) == (1, verdicts)


@pytest.mark.parametrize(("cards", "verdicts"), [(THEFT, [VALID]), (WRONG_COUNTS, [])])
def test_a_card_that_vanishes_completes_a_valid_take_but_never_a_wrong_one(cards, verdicts):
    script = Script()
    script.press("space", "1")
    script.become(cards[0], State.MISSING)
    script.take(cards[1:], to_pile=False)
    script.wait(6)
    assert script.verdicts == verdicts and script.offers == ([] if verdicts else [sorted(cards)])


def test_a_wrong_take_fines_nobody_if_another_card_vanished_with_it():
    script = Script()
    script.press("space", "1")
    script.become(OTHERS[2], State.MISSING)
    script.take(WRONG_COUNTS, to_pile=False)
    script.wait(6)
    assert (script.verdicts, script.offers) == ([], [sorted(WRONG_COUNTS)])


def test_an_old_part_of_a_take_is_not_completed_by_the_next_claim():
    script = Script()
    script.become(THEFT[0], State.MISSING)
    script.wait(4)
    script.take(THEFT[1:])
    script.wait(3)
    script.press("space", "2")
    script.wait(1)
    assert script.verdicts == []


def test_a_card_that_vanishes_while_two_are_taken_can_complete_a_valid_take():
    script = Script()
    script.become(THEFT[0], State.MISSING)
    script.take(THEFT[1:])
    script.wait(3)
    assert [event.to_json()["result"] for event in script.events if event.name == "verdict"] == ["valid"]


def test_clearing_the_table_is_no_claim():
    script = Script()
    for name in (*THEFT, *OTHERS):
        script.become(name, State.TAKEN)
    script.wait(8)
    assert [event.name for event in script.events if event.name not in ("table", "round")] == []


def test_a_lights_out_that_was_moved_and_not_found_again_fines_nobody():
    script = Script([*THEFT, *OTHERS, "lights-out"])
    script.take(["lights-out"], to_pile=False)
    script.wait(7)
    script.claim("1", WRONG_COLOURS)
    assert script.verdicts == [("unsure", "unreadable", "A")]


@pytest.mark.parametrize(("bonus", "score"), [(["camera:red"], 4), ([], 3)])
def test_with_the_power_off_a_bonus_counts_only_if_it_is_taken(bonus, score):
    script = Script([*THEFT, "camera:red"], power=False)
    script.claim("1", THEFT)
    script.take(THEFT + bonus)
    script.wait(1)
    script.flip(*OTHERS)
    assert (script.scores, len(script.verdicts)) == ((score, 0, 0), 1)


def test_the_special_card_that_is_taken_is_the_bonus():
    script = Script([*THEFT, "camera:red", "camera:blue"], power=False)
    script.claim("1", THEFT)
    (other,) = script.in_play
    script.take([*THEFT, other])
    assert (str(script.view.game.log.last.claim.bonus), script.scores) == (other, (4, 0, 0))
    assert len(script.in_play) == 1


def test_a_saved_bonus_without_a_number_is_not_card_zero():
    script = Script([*THEFT, "camera:red", "camera:blue"], power=False)
    script.claim("1", THEFT)
    entry = script.view.game.log.last
    script.session._book.amend(0, entry.index, replace(entry.claim, bonus_number=None))
    script.take(["camera:blue"], to_pile=False)
    assert script.sent("bonus") == []


@pytest.mark.parametrize(("firm", "verdict"), [(True, WRONG), (False, ("unsure", "unreadable", "A"))])
def test_a_colour_in_doubt_is_not_named_and_fines_only_when_read_twice(firm, verdict):
    script = Script(WRONG_COUNTS[:2], power=False)
    script.lay(WRONG_COUNTS[2], doubt=Doubt.COLOUR, firm=firm)
    script.wait(1)
    script.claim("1", WRONG_COUNTS)
    assert script.verdicts == [verdict]
    assert script.sent("verdict")[0]["cards"][2] == ("diamond:unsure:2" if firm else "unsure")


def test_taking_a_valid_theft_settles_an_unsure_verdict_only_for_the_same_arm():
    for seat, verdicts in ((0, [VALID]), (2, [("unsure", "unreadable", "A"), ("valid", "ok", "C")])):
        script = Script(THEFT, seats=SEATS)
        glaring = script.lay(OTHERS[0], doubt=Doubt.GLARE)
        script.wait(1)
        script.grab(0)
        script.point([*THEFT[:2], glaring])
        script.put_diamond_back()
        script.take(THEFT, seat)
        assert script.verdicts == verdicts


def test_the_clock_only_advises_and_one_key_calls_a_false_alarm():
    script = Script()
    script.press("space", "2")
    script.wait(8)
    assert script.verdicts == []
    script.press("f")
    assert script.verdicts == [("false-alarm", "kinds", "B")]


def test_a_finger_that_rests_just_off_a_card_fines_nobody():
    script = Script()
    script.press("space", "1")
    script.point(WRONG_COUNTS[:2])
    script.hands = (
        Hand(script.pixels(script.spots[script.track(WRONG_COUNTS[2])]) + 27, 0.97, (script.arm(0),)),
    )
    script.wait(7)
    assert (script.verdicts, script.offers) == ([], [sorted(WRONG_COUNTS)])


def test_a_tip_without_an_arm_names_nothing_while_the_finger_is_elsewhere():
    script = Script()
    script.press("space", "1")
    ear = Hand(script.pixels(script.spots[script.track(THEFT[2])]), 0.95, ())
    script.point(THEFT[:2], beside=[ear])
    script.wait(7)
    assert script.verdicts == [] and len(script.offers) == 1


def test_musing_before_a_late_key_is_no_part_of_the_claim():
    script = Script(diamond=False)
    script.point(OTHERS[-1:], rest=0.3)
    script.wait(1.2)
    script.point(THEFT, rest=0.2)
    script.press("space", "1")
    script.wait(1)
    assert (script.verdicts, script.offers) == ([VALID], [])


def test_a_finger_that_follows_a_race_at_once_is_the_claimants():
    script = Script(seats=SEATS)
    script.grab(1, 2)
    script.point(WRONG_COUNTS, seat=0)
    script.press("1")
    script.wait(1)
    assert (script.verdicts, script.offers) == ([WRONG], [])


def test_wrong_cards_that_are_taken_and_put_back_are_judged_although_an_arm_hid_another():
    script = Script([*WRONG_COUNTS, "thief:blue:1"], seats=SEATS)
    spots = [script.spots[script.track(name)] for name in WRONG_COUNTS]
    script.grab(0)
    script.become("thief:blue:1", State.HIDDEN)
    script.take(WRONG_COUNTS, to_pile=False)
    script.wait(2)
    assert script.verdicts == []
    for name, spot in zip(WRONG_COUNTS, spots, strict=True):
        script.lay(name, spot)
    script.wait(1)
    script.put_diamond_back()
    assert (script.verdicts, script.offers) == ([WRONG], [])


def test_a_digit_long_after_a_grab_frees_the_cards_for_the_next_holder_of_the_diamond():
    script = Script()
    script.grab(0)
    script.wait(3)
    script.point(THEFT[:2], seat=2)
    script.press("3")
    script.point(THEFT[2:], seat=2)
    script.wait(1)
    assert (script.verdicts, script.offers) == ([("valid", "ok", "C")], [])


@pytest.mark.parametrize("checked", [False, True])
def test_a_light_tap_counts_once_another_player_checks_that_card(checked):
    script = Script(seats=SEATS)
    script.grab(0)
    for name, rest in zip(THEFT, (0.9, 0.1, 0.9), strict=True):
        script.point([name], rest=rest, pointing=0.97 if rest > 0.5 else 0.7)
    script.point(THEFT[:2] if checked else [], seat=2)
    script.wait(1)
    assert script.verdicts == [VALID] * checked


def test_a_stop_on_the_card_that_would_make_it_valid_stops_a_fine():
    script = Script(seats=SEATS)
    script.grab(0)
    script.point(THEFT[2:], rest=0.4, pointing=0.1)
    script.point(WRONG_COUNTS, rest=0.3)
    script.put_diamond_back()
    assert script.verdicts == [] and len(script.offers) == 1


def test_a_doubtful_wrong_claim_is_judged_once_a_rival_has_checked_just_its_cards():
    script = Script(seats=SEATS)
    script.grab(0)
    script.point(THEFT[2:], rest=0.4, pointing=0.1)
    script.point(WRONG_COUNTS, rest=0.3)
    script.point(WRONG_COUNTS, seat=2)
    assert (script.verdicts, script.offers) == ([WRONG], [])


def test_pointing_that_is_parted_by_a_long_rest_fines_nobody():
    script = Script(seats=SEATS)
    script.grab(0)
    script.point(WRONG_COUNTS[:2])
    script.wait(4)
    script.point(WRONG_COUNTS[2:])
    script.put_diamond_back()
    assert (script.verdicts, script.offers) == ([], [sorted(WRONG_COUNTS)])


def test_a_finger_that_parks_on_a_card_after_a_missed_tap_fines_nobody():
    script = Script(seats=SEATS)
    script.grab(0)
    script.point(WRONG_COUNTS[:2], rest=0.25)
    script.point(WRONG_COUNTS[2:], rest=2.5)
    script.put_diamond_back()
    assert script.verdicts == [] and len(script.offers) == 1


def test_a_card_that_is_laid_where_an_unread_one_was_taken_does_not_settle_its_verdict():
    script = Script(THEFT[:2], seats=SEATS)
    glaring = script.lay(THEFT[2], doubt=Doubt.GLARE)
    script.wait(1)
    script.claim("1", [*THEFT[:2], glaring])
    script.take([glaring], to_pile=False)
    script.lay(WRONG_COUNTS[2], script.spots[glaring])
    script.wait(1)
    assert script.verdicts == [("unsure", "unreadable", "A")]


def test_a_rival_who_brushes_a_card_in_the_race_does_not_become_the_claimant():
    script = Script(seats=SEATS)
    script.grab(0, 2)
    script.point(OTHERS[2:3], seat=2, pointing=0.5)
    script.point(THEFT)
    script.wait(1)
    assert script.verdicts == [VALID]


@pytest.mark.parametrize(("before", "named"), [(0.05, False), (0.97, True)])
def test_a_tip_that_was_lost_has_rested_only_if_it_was_a_finger_before(before, named):
    script = Script(seats=SEATS, rate=8)
    script.grab(0)
    script.point(THEFT[:1], rest=0.1, pointing=before)
    script.wait(0.35)
    script.point(THEFT[:1], rest=0.1)
    assert bool(script.view.claim.named) == named

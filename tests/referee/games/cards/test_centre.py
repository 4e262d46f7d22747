"""Which card is which, what is in play, and when a round begins."""

import pytest

from tests.referee.games.cards.script import PILES, SEATS, SECOND, Script
from tests.referee.games.hands_up.evening import OTHERS, THEFT, WRONG_COLOURS, WRONG_COUNTS
from vision.cards.reading import Doubt
from vision.observation import State


def test_twins_of_cards_just_won_are_a_flip_and_end_a_lock_out():
    script = Script([*THEFT, THEFT[0], OTHERS[0]])
    script.claim("1", WRONG_COUNTS)
    script.claim("2", THEFT)
    script.take(THEFT, seat=1)
    assert script.in_play == sorted([THEFT[0], OTHERS[0]])
    script.flip(*THEFT)
    assert (len(script.in_play), script.rounds, script.view.game.locked_out) == (5, 2, set())


def test_won_cards_stay_won_however_they_are_fanned_out_or_paid():
    script = Script([*THEFT, *OTHERS, "lights-out"])
    script.take([*THEFT, "lights-out"], to_pile=False)
    for step, name in enumerate([*THEFT, "lights-out"]):
        script.lay(name, (-3.6 - 0.5 * step, 0.3 * step), Doubt.COVERED if step == 1 else None)
        script.wait(2)
    script.wait(50)
    script.move("lights-out", (-4, 4))
    script.lay(THEFT[1], (-4.3, 4))
    script.wait(1)
    assert (script.in_play, script.rounds) == (sorted(OTHERS), 1)
    script.flip(*WRONG_COLOURS[:2], "camera:red")
    script.claim("2", WRONG_COLOURS)
    assert script.verdicts[-1] == ("false-alarm", "colours", "B")


def test_a_card_that_is_moved_beside_a_pile_stays_in_play():
    script = Script()
    script.take(THEFT, to_pile=False)
    script.lay(THEFT[2], (-3.2, 0))
    script.wait(5)
    script.move(OTHERS[0], (-2.1, 0))
    assert script.in_play == sorted(OTHERS)


def test_moving_cards_is_no_claim_and_no_flip():
    script = Script()
    for row, name in enumerate(WRONG_COUNTS):
        script.move(name, (3, 1.2 * row))
    script.wait(7)
    assert (script.verdicts, script.in_play, script.rounds) == ([], sorted(THEFT + OTHERS), 1)


def test_a_card_that_shows_elsewhere_before_its_place_does_is_the_same_card():
    script = Script()
    number = next(piece.number for piece in script.view.open_cards if str(piece.card) == THEFT[0])
    old = script.become(THEFT[0], State.HIDDEN)
    script.wait(1)
    script.lay(THEFT[0], (2.6, 0))
    script.wait(5)
    script.become(old, State.TAKEN, 0)
    script.wait(1)
    assert script.in_play == sorted(THEFT + OTHERS) and script.view.pieces[number].sighting.track != old


def test_a_theft_that_a_cat_hid_does_not_bring_its_pile_into_play():
    script = Script()
    tracks = [script.become(name, State.HIDDEN) for name in (*THEFT, *OTHERS)]
    script.wait(3)
    script.lay(THEFT[2], PILES[0])
    script.wait(6)
    for track in tracks:
        script.become(track, State.TAKEN if track in tracks[:3] else State.THERE)
    script.wait(8)
    assert (script.in_play, script.rounds) == (sorted(OTHERS), 1)


def test_collecting_the_twin_of_a_named_card_leaves_the_named_one_in_play():
    script = Script([*THEFT, OTHERS[0]])
    twin = script.lay(THEFT[0])
    script.wait(1)
    script.claim("1", THEFT)
    script.take([twin, *THEFT[1:]])
    assert script.in_play == sorted([THEFT[0], OTHERS[0]])


def test_a_card_that_is_moved_is_not_taken_for_its_twin_that_was_won():
    script = Script([*THEFT, THEFT[0], OTHERS[0]])
    script.claim("1", THEFT)
    script.take(THEFT)
    script.move(THEFT[0], (3, 1))
    assert script.in_play == sorted([THEFT[0], OTHERS[0]])


@pytest.mark.parametrize("late", [0, 1, 3])
def test_late_flippers_make_one_round(late):
    script = Script(OTHERS[:2], players="ABCD")
    script.wait(late)
    script.flip(*THEFT[:2])
    assert script.rounds == 1
    script.wait(1)
    script.flip(*SECOND, THEFT[2])
    assert script.rounds == 2


DETOURS = {
    "undo and redo": lambda script: script.press("backspace", "insert"),
    "a flip": lambda script: script.flip("camera:red", "camera:blue"),
    "a resume": Script.resume,
    "a turned picture": lambda script: script.new_picture(180),
}


@pytest.mark.parametrize("detour", DETOURS.values(), ids=DETOURS)
def test_collecting_a_theft_that_was_judged_starts_nothing(detour):
    script = Script()
    script.claim("1", THEFT)
    script.wait(1)
    detour(script)
    script.take(THEFT)
    script.wait(2)
    assert (len(script.view.game.log), script.scores) == (1, (3, 0, 0))
    assert not set(THEFT) & set(script.in_play)


@pytest.mark.parametrize("turn", [0, 90])
def test_a_resumed_game_knows_its_piles_and_plays_the_twin_of_a_won_card(turn):
    script = Script([*THEFT, *OTHERS])
    script.take(THEFT)
    script.wait(2)
    script.flip(*THEFT)
    script.resume(turn)
    assert (script.in_play, script.rounds) == (sorted(THEFT + OTHERS), 2)
    script.press("q")
    assert script.sent("answer")[0]["left"] == "yes"


@pytest.mark.parametrize(("turn", "size"), [(180, (1280, 720)), (90, (720, 1280)), (-35, (1920, 1080))])
def test_a_picture_that_turns_keeps_the_game_the_seats_and_the_lock_outs(turn, size):
    script = Script(seats=SEATS)
    script.claim("3", WRONG_COUNTS)
    numbers = set(script.view.pieces)
    script.new_picture(turn, size)
    assert (set(script.view.pieces), script.rounds, script.view.game.locked_out) == (numbers, 1, {2})
    assert script.view.sides[0] == pytest.approx((270 + turn) % 360, abs=1)
    script.take(THEFT, seat=0)
    assert script.verdicts[-1] == ("valid", "ok", "A") and script.sent("seats-lost") == []


def test_where_no_cards_tell_how_it_has_turned_the_seats_are_lost_and_it_says_so():
    script = Script(["back", "back"], seats=SEATS)
    script.new_picture(180)
    assert len(script.sent("seats-lost")) == 1
    script.flip(*THEFT)
    script.take(THEFT, seat=0)
    assert script.verdicts == [("valid", "ok", None)]


def test_a_card_that_is_hidden_as_the_picture_turns_is_no_flip_when_it_shows():
    script = Script(seats=SEATS)
    spots = {name: script.spots[script.track(name)] for name in THEFT[:2]}
    script.new_picture(180, keep=lambda name: name not in spots)
    for name, spot in spots.items():
        script.lay(name, spot)
    script.wait(1)
    assert (script.in_play, script.rounds) == (sorted(THEFT + OTHERS), 1)


def test_undo_and_redo_pass_over_a_flip_that_the_camera_saw():
    script = Script()
    script.claim("1", WRONG_COUNTS)
    script.claim("2", THEFT)
    script.flip(*SECOND)
    script.press("backspace", "backspace", "backspace")
    assert (script.scores, script.rounds, len(script.view.game.log)) == ((0, 0, 0), 2, 0)
    script.wait(2)
    script.flip("camera:red", "camera:blue")
    script.resume()
    script.press("insert", "insert")
    assert (script.scores, script.rounds, script.view.game.locked_out) == ((0, 3, 0), 3, set())
    script.press("n")
    script.wait(1.5)
    script.press("backspace")
    assert (script.scores, script.rounds) == ((0, 3, 0), 3)


def test_a_card_that_is_read_late_on_a_pile_makes_no_flip_of_fanned_winnings():
    script = Script([*THEFT, *OTHERS, *SECOND], seats=SEATS)
    script.take(SECOND, seat=0)
    script.wait(4)
    script.take(THEFT, seat=1, to_pile=False)
    script.lay(THEFT[0], (1.2, -3.2))
    script.wait(0.8)
    script.lay(THEFT[1], (1.9, -3.6))
    script.wait(0.3)
    script.lay("camera:yellow", (-7, 0.2))
    script.wait(2)
    assert (script.rounds, script.in_play) == (1, sorted(OTHERS))


@pytest.mark.parametrize(("lifted", "sure"), [(THEFT[:1], True), (THEFT[:2], False)])
def test_a_moved_card_that_is_hard_to_read_keeps_its_name_only_if_it_left_alone(lifted, sure):
    script = Script()
    script.take(lifted, to_pile=False)
    script.lay(THEFT[0], (2.6, 0), Doubt.COLOUR)
    for name in lifted[1:]:
        script.lay(name, (2.6, 1.3))
    script.wait(1)
    assert (THEFT[0] in script.in_play) == sure


def test_of_two_cards_that_may_be_the_moved_one_the_unsure_one_does_not_get_its_name():
    script = Script()
    script.take(THEFT[:1], to_pile=False)
    script.lay(THEFT[0], (-1.3, -1.3), Doubt.COLOUR)
    script.lay(THEFT[0], (1.3, 0.65))
    script.wait(1)
    assert script.in_play.count(THEFT[0]) == 1


@pytest.mark.parametrize(("flipped", "result"), [(2, "unsure"), (3, "false-alarm")])
def test_a_card_that_the_flip_lacks_may_be_a_lights_out(flipped, result):
    script = Script()
    script.wait(7)
    script.flip(*SECOND[:flipped])
    script.wait(7)
    script.claim("1", WRONG_COLOURS)
    assert script.verdicts[-1][0] == result

"""The diamond and the arms, through the real models. A and B sit at the left, and C at the right."""

from functools import cache

import numpy as np
import pytest

from benchmarks import whole_games
from models.synthetic.cards.builtin import BuiltinDeck
from models.synthetic.cards.diamonds import DiamondLook
from models.synthetic.cards.family import FamilyGame
from referee.play.plan import Plan
from referee.storage.inputs import Input
from tests.referee.games.hands_up.evening import OTHERS, THEFT, WRONG_COUNTS, Evening, builtin

SECOND = ["thief:blue:2", "fingerprint:blue:1", "diamond:blue:3"]
BOTH = (*THEFT, *SECOND)


class Knot(DiamondLook):
    """In the colours of the table."""

    def draw(self, image, centre, card_px, angle):
        x, y = centre.astype(int)
        part = image[y - 18 : y + 18, x - 18 : x + 18]
        part[:, :18], part[:, 18:] = part[:, :18] * 0.84, part[:, 18:] * 1.15


@cache
def seats():
    """As the three players wave them."""
    evening = Evening(cards=())
    evening.act("wave")
    for seat in range(3):
        assert evening.view.waving == seat
        evening.until(evening.table.wave(evening.t, seat))
    assert [event["player"] for event in evening.sent("seat")] == ["A", "B", "C"]
    assert evening.view.waving is None and evening.grabs == []
    return evening.session.choices(Plan("hands-up", ("A", "B", "C"))).seats


def test_a_short_game_with_only_each_players_first_digit():
    game = FamilyGame(np.random.default_rng(3), BuiltinDeck(), seats=2, power=False, width=800)
    events = whole_games.referee(game, builtin(), game.frames(whole_games.RATE, enough_claims=4))
    assert +whole_games.grade(game.claims, events) == {"right": len(game.claims)}
    grabs = +whole_games.grade_grabs(game.claims, events)
    assert grabs.pop("claims with a digit") <= len(game.claims) - 2
    assert grabs == {"grabs seen": len(game.claims)}


def test_the_first_digit_teaches_a_side_which_a_resumed_game_still_knows():
    evening = Evening(BOTH)
    evening.grab(2)
    assert evening.grabs == [None] and evening.view.claim.seconds_left(evening.t) > 4
    evening.take(THEFT, seat=2)
    evening.press("3")
    evening.put_diamond_back(2)
    evening.resume()
    evening.grab(2)
    evening.point(SECOND, seat=2)
    assert evening.grabs == [None, "C"]
    assert evening.verdicts == [("valid", "ok", None), ("valid", "ok", "C"), ("valid", "ok", "C")]


def test_a_first_digit_teaches_a_side_although_the_claim_gets_no_verdict():
    evening = Evening()
    evening.grab(2)
    evening.press("3")
    evening.point(WRONG_COUNTS[:2], seat=2)
    evening.put_diamond_back(2)
    evening.grab(2)
    assert (evening.grabs, evening.verdicts) == ([None, "C"], [])


def test_a_neighbour_who_has_not_claimed_yet_is_asked_for_and_undo_forgets_the_side():
    evening = Evening(seats=seats()[:1])
    evening.grab(1)
    evening.point(THEFT, seat=1)
    assert (evening.grabs, evening.verdicts) == ([None], [("valid", "ok", None)])
    assert list(evening.view.grabs) == [evening.view.game.log.last.index]
    evening.press("2")
    assert evening.view.game.seats.side_of(1) == pytest.approx(seats()[1][1], abs=6)
    evening.press("backspace")
    assert evening.view.game.seats.side_of(1) is None


@pytest.mark.parametrize(("late", "short"), [(0.05, 1.2), (-0.15, 0)])
def test_in_a_race_the_arm_that_carries_it_off_has_it(late, short):
    evening = Evening(seats=seats())
    table, start = evening.table, evening.t + 0.3
    table.reach_for_diamond(start + table.travel(table.sitters[1].home, np.zeros(2)) + late, 0, short)
    evening.until(table.grab(start, 1) + 0.2)
    evening.take(THEFT, seat=1)
    assert evening.grabs in ([None], ["B"])
    assert evening.verdicts == [("valid", "ok", "B")]


def test_a_winner_who_names_the_cards_with_the_arm_nearest_the_rival_is_known_by_the_sleeve():
    evening = Evening(seats=seats())
    table, start = evening.table, evening.t + 0.3
    table.reach_for_diamond(start + table.travel(table.sitters[1].home, np.zeros(2)) + 0.1, 0)
    evening.until(table.grab(start, 1) + 0.2)
    table.sitters[1].shoulder = 0.45 * table.sitters[1].shoulder + 0.55 * table.sitters[0].shoulder
    evening.point(THEFT, seat=1)
    assert (evening.grabs, evening.verdicts) == ([None], [("valid", "ok", "B")])


def test_covering_nudging_and_pointing_are_no_grab():
    evening = Evening(seats=seats())
    evening.until(evening.table.reach_for_diamond(evening.t + 0.6, 0, seconds=2.5) + 0.5)
    evening.until(evening.table.nudge_diamond(evening.t, 2, np.array([0.2, -0.15])) + 0.5)
    evening.point(WRONG_COUNTS)
    assert evening.grabs == [] and evening.view.claim is None
    evening.grab(0)  # straight after pointing, which still costs nothing
    evening.put_diamond_back(0)
    evening.wait(2)
    assert (evening.grabs, evening.verdicts, evening.view.claim) == (["A"], [], None)


def test_only_the_player_with_the_diamond_names_cards():
    evening = Evening(seats=seats())
    evening.grab(0)
    evening.point(OTHERS[:1], seat=2)
    evening.point(WRONG_COUNTS, seat=0)
    evening.put_diamond_back(0)
    assert evening.verdicts == [("false-alarm", "counts", "A")]


def test_space_joins_a_seen_grab_and_a_digit_outranks_the_arm():
    evening = Evening(BOTH, seats=seats())
    evening.grab(0)
    evening.press("space", "2")
    evening.click(THEFT)
    evening.put_diamond_back(0)
    evening.grab(2)
    evening.take(SECOND, seat=2)
    evening.press("space", "1")
    assert [player for *_, player in evening.verdicts] == ["B", "C", "A"]
    assert evening.view.claim is None and evening.sent("answer") == []


def test_a_digit_that_no_card_follows_does_not_get_a_later_theft():
    evening = Evening(seats=seats())
    evening.grab(0)
    evening.press("3")
    evening.wait(8.5)
    evening.take(THEFT, seat=0)
    assert evening.verdicts == [("valid", "ok", "A")]


def test_the_arm_that_collects_clicked_cards_says_whose_they_are():
    evening = Evening(seats=seats())
    evening.click_at((0, 0))
    assert evening.view.claim.named == ()
    evening.click(THEFT)
    evening.take(THEFT, seat=2)
    assert evening.verdicts == [("valid", "ok", None), ("valid", "ok", "C")]


@pytest.mark.parametrize(("arm", "player"), [(None, "C"), (0, None)])
def test_the_win_pile_names_the_player_or_contradicts_the_arm(arm, player):
    evening = Evening(BOTH, seats=seats()[:1])
    evening.claim("3", THEFT)
    evening.table.sitters[1].draw_pile = evening.table.sitters[2].draw_pile  # B passes C the cards
    evening.table._won[1] = evening.table._won[2]
    evening.take(THEFT, seat=2)
    evening.wait(1)
    if arm is not None:
        evening.grab(arm)
    evening.click(SECOND)
    evening.take(SECOND, seat=1)
    evening.wait(1)
    assert evening.verdicts[-1] == ("valid", "ok", player)


def test_a_diamond_in_the_colours_of_the_table_is_found_at_its_first_grab_or_by_a_click():
    for clicked in (False, True):
        evening = Evening(diamond=Knot(0))
        if clicked:
            evening.session.handle(Input(evening.t, action={"name": "set-diamond", "at": [0.5, 0.5]}))
        evening.wait(1)
        assert evening.view.diamond_unseen is not clicked
        evening.grab(1)
        evening.wait(0.3)
        assert evening.grabs == [None]


def test_a_digit_and_a_pointing_finger_are_a_claim_where_no_diamond_is_seen():
    evening = Evening(diamond=DiamondLook(0, radius=0))
    evening.press("2")
    evening.point(WRONG_COUNTS, seat=1)
    evening.wait(2)
    assert evening.verdicts == [("false-alarm", "counts", "B")]


def test_a_faint_diamond_that_comes_back_after_a_verdict_is_no_grab():
    class Faint(DiamondLook):
        shows = False

        def draw(self, image, centre, card_px, angle):
            if Faint.shows:
                Knot.draw(self, image, centre, card_px, angle)

    evening = Evening(BOTH, seats=seats(), diamond=Faint(0))
    evening.grab(0)
    evening.take(THEFT, seat=0)
    Faint.shows = True
    evening.put_diamond_back(0)
    evening.wait(1)
    assert evening.grabs == []
    evening.grab(2)
    evening.wait(0.3)
    assert evening.grabs == ["C"]


def test_without_a_diamond_space_does_the_job():
    evening = Evening(diamond=DiamondLook(0, radius=0))
    assert evening.view.diamond_unseen
    evening.press("space", "2")
    evening.point(THEFT)
    assert evening.verdicts == [("valid", "ok", "B")]


def test_a_glass_diamond_is_found_and_sliding_it_is_no_grab():
    evening = Evening(BOTH, seats=seats(), diamond=DiamondLook(3, "clear"))
    evening.grab(0)
    evening.take(THEFT, seat=0)
    evening.put_diamond_back(0)
    for to in ([0.17, -0.1], [0.0, 0.15], [-0.2, 0.0]):
        evening.until(evening.table.nudge_diamond(evening.t + 0.5, 2, np.array(to)) + 1)
    evening.grab(1)
    assert evening.grabs == ["A", "B"]


def test_a_digit_for_pointing_that_got_no_verdict_does_not_get_anothers_theft():
    evening = Evening(diamond=DiamondLook(0, radius=0), seats=seats())
    evening.until(evening.table.point(evening.t, 0, evening.placed(OTHERS[:1])) - 0.5)
    evening.press("1")
    evening.wait(6)
    evening.take(THEFT, seat=2)
    assert evening.verdicts == [("valid", "ok", "C")]


def test_a_flip_ends_a_claim_that_was_only_a_lifted_diamond():
    evening = Evening(seats=seats())
    evening.grab(0)
    evening.wait(2)
    evening.flip("thief:blue:1", "thief:blue:2", "thief:blue:3")
    evening.point(WRONG_COUNTS)
    evening.wait(2)
    assert evening.verdicts == []


def test_a_player_who_grabs_with_the_other_arm_is_known_by_the_sleeve():
    evening = Evening(BOTH)
    evening.grab(2)
    evening.press("3")
    evening.take(THEFT, seat=2)
    evening.put_diamond_back(2)
    evening.table.other_arm = 5
    evening.grab(2)
    evening.wait(0.3)
    assert evening.grabs == [None, "C"]


def test_a_digit_in_the_middle_of_pointing_is_a_claim_although_the_diamond_seems_to_lie_there():
    evening = Evening(seats=seats())
    done = evening.table.point(evening.t, 0, evening.placed(WRONG_COUNTS))
    evening.wait(1.5)
    evening.press("1")
    evening.until(done + 2)
    assert evening.verdicts == [("false-alarm", "counts", "A")]

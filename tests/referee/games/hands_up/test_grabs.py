"""The diamond and the arms, through the real models. A and B sit at the left, and C at the right."""

from functools import cache

import numpy as np
import pytest

from benchmarks import polite_games
from models.synthetic.cards.builtin import BuiltinDeck
from models.synthetic.cards.diamonds import DiamondLook
from models.synthetic.cards.family import FamilyGame
from referee.play.plan import Plan
from referee.storage.inputs import Input
from tests.referee.games.hands_up.evening import THEFT, WRONG_COUNTS, Evening, builtin, played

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


@pytest.mark.long
def test_a_short_game_with_only_each_players_first_digit():
    game = FamilyGame(np.random.default_rng(3), BuiltinDeck(), seats=2, power=False, width=800)
    truth, events = played(game, builtin(), enough_claims=4)
    assert +polite_games.grade(truth, events) == {"right": len(game.claims)}
    grabs = +polite_games.grade_the_rest(truth, events)
    assert grabs.pop("claims with a digit") <= len(game.claims) - 2
    assert grabs.pop("grabs that were none", 0) <= 1  # a player sets the diamond straight
    assert grabs == {"grabs seen": len(game.claims), "games with every round counted": 1}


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


def test_covering_nudging_and_pointing_are_no_grab():
    evening = Evening(seats=seats())
    evening.until(evening.table.reach_for_diamond(evening.t + 0.6, 0, seconds=2.5) + 0.5)
    evening.until(evening.table.nudge_diamond(evening.t, 2, np.array([0.2, -0.15])) + 0.5)
    evening.point(WRONG_COUNTS)
    assert evening.grabs == [] and evening.view.claim is None
    evening.grab(0)  # straight after pointing, which still costs nothing
    evening.put_diamond_back(0)
    evening.wait(2)
    assert (evening.grabs, evening.verdicts, [asked["offered"] for asked in evening.sent("question")]) == (
        ["A"],
        [],
        [[]],
    )


def test_a_diamond_in_the_colours_of_the_table_is_found_at_its_first_grab_or_by_a_click():
    for clicked in (False, True):
        evening = Evening(diamond=Knot(0))
        if clicked:
            evening.session.handle(Input(evening.t, action={"name": "set-diamond", "at": [0.5, 0.5]}))
        evening.wait(1)
        assert evening.view.diamond_unseen is not clicked
        evening.grab(1)
        evening.wait(0.3)
        assert evening.grabs == [None] * clicked  # a change that nobody foresaw may be a shadow
        evening.point(THEFT, seat=1)
        assert evening.verdicts == [("valid", "ok", None)]
        evening.put_diamond_back(1)
        evening.grab(2)
        evening.wait(0.3)
        assert evening.grabs == [None] * (clicked + 1)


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


def test_a_glass_diamond_is_found_and_sliding_it_is_no_grab():
    evening = Evening(BOTH, seats=seats(), diamond=DiamondLook(3, "clear"))
    evening.grab(0)
    evening.take(THEFT, seat=0)
    evening.put_diamond_back(0)
    for to in ([0.17, -0.1], [0.0, 0.15], [-0.2, 0.0]):
        evening.until(evening.table.nudge_diamond(evening.t + 0.5, 2, np.array(to)) + 1)
    evening.grab(1)
    assert evening.grabs == ["A", "B"]


def test_a_player_who_grabs_with_the_other_arm_is_known_by_the_sleeve():
    evening = Evening(BOTH)
    evening.grab(2)
    evening.press("3")
    evening.take(THEFT, seat=2)
    evening.put_diamond_back(2)
    evening.table.other_arm = 5
    evening.grab(2)
    evening.point(SECOND, seat=2)
    assert evening.verdicts[-1] == ("valid", "ok", "C")


@pytest.mark.parametrize("where", ["far from the cards", "where a card has just left"])
def test_a_diamond_that_is_dropped_anywhere_is_found_again(where):
    evening = Evening(BOTH, seats=seats())
    evening.grab(0)
    to = np.array([3.4, 1.6]) if where == "far from the cards" else evening.placed(THEFT)[2].laid.centre
    evening.take(THEFT, seat=0)
    evening.until(evening.table.return_diamond(evening.t, 0, to) + 1.5)
    evening.grab(2)
    evening.wait(0.5)
    assert evening.grabs == ["A", "C"]

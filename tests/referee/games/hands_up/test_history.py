"""The history is the only owner of the score, whatever the players press and do."""

from tests.referee.games.hands_up.evening import OTHERS, THEFT, Evening


def test_a_resumed_game_knows_its_win_piles():
    evening = Evening()
    evening.take(THEFT)
    evening.wait(2)
    evening.resume()
    assert evening.in_play == sorted(OTHERS)


def test_f_after_a_theft_that_came_too_late_makes_it_a_false_alarm():
    evening = Evening()
    evening.claim("1", THEFT)
    evening.press("f")
    assert [entry.claim.result for entry in evening.view.game.log] == ["false-alarm"]
    assert (evening.scores, evening.view.game.locked_out) == ((0, 0, 0), {0})


def test_undoing_a_take_asks_its_cards_back_and_does_not_judge_it_again():
    evening = Evening()
    evening.take(THEFT)
    evening.press("backspace")
    evening.wait(2)
    assert (len(evening.view.game.log), len(evening.view.go_back)) == (0, 3)

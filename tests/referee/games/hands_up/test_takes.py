from tests.referee.games.hands_up.evening import OTHERS, THEFT, WRONG_COUNTS, Evening


def test_a_card_that_vanishes_during_a_claim_completes_it_at_once():
    evening = Evening()
    evening.press("space", "1")
    evening.until(evening.table.vanish(evening.t, evening.placed(THEFT[:1]), []))
    evening.take(THEFT[1:])
    assert evening.verdicts == [("valid", "ok", "A")]


def test_a_wrong_take_fines_nobody_if_another_card_vanished_with_it():
    evening = Evening()
    evening.press("space", "1")
    evening.until(evening.table.vanish(evening.t, evening.placed(OTHERS[2:]), []))
    evening.take(WRONG_COUNTS, won=False)
    evening.wait(1)
    assert [result for result, _, _ in evening.verdicts] == ["unsure"]


def test_an_old_part_of_a_take_is_not_completed_by_the_next_claim():
    evening = Evening()
    evening.until(evening.table.vanish(evening.t, evening.placed(THEFT[:1]), []))
    evening.take(THEFT[1:])
    evening.wait(3)
    evening.press("space", "2")
    evening.wait(0.5)
    assert evening.verdicts == []


def test_two_fingers_at_once_fine_nobody():
    evening = Evening()
    evening.press("space", "1")
    evening.table.point(evening.t, 1, evening.placed(OTHERS[2:] * 2))
    evening.point(WRONG_COUNTS)
    evening.wait(7)
    assert [result for result, _, _ in evening.verdicts] == ["unsure"]

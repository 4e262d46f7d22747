"""The history is the only owner of the score, whatever the players press and do."""

import random
from collections import Counter

import pytest

from rules.hands_up.cards import Card
from rules.hands_up.claims import valid_claims
from tests.referee.games.hands_up.evening import OTHERS, THEFT, Evening, names

DETOURS = {
    "undo and redo": lambda evening: evening.press("backspace", "insert"),
    "a flip": lambda evening: evening.flip("camera:red", "camera:blue"),
    "a resume": Evening.resume,
}


@pytest.mark.parametrize("detour", DETOURS.values(), ids=DETOURS)
def test_collecting_a_theft_that_was_judged_starts_nothing(detour):
    evening = Evening()
    evening.claim("1", THEFT)
    detour(evening)
    evening.take(THEFT)
    evening.wait(2)
    evening.press("1")
    assert (len(evening.view.game.log), evening.scores) == (1, (3, 0, 0))
    assert not set(THEFT) & set(evening.in_play)


def test_collecting_the_twin_of_a_named_card_leaves_the_named_one_in_play():
    evening = Evening([*THEFT, THEFT[0], OTHERS[0]])
    evening.claim("1", THEFT)
    evening.table.centre.reverse()  # the other twin now comes first
    evening.take(THEFT)
    assert names(evening.view.open_cards) == evening.in_play == sorted([THEFT[0], OTHERS[0]])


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


def test_the_special_card_that_is_taken_is_the_bonus():
    evening = Evening([*THEFT, "camera:red", "camera:blue"], power=False)
    evening.claim("1", THEFT)
    (other,) = (str(piece.card) for piece in evening.view.open_cards)
    evening.take([*THEFT, other])
    evening.wait(1)
    assert (str(evening.view.game.log.last.claim.bonus), evening.scores) == (other, (4, 0, 0))
    assert len(evening.view.open_cards) == 1


def some_cards(rng, evening):
    """Mostly a valid claim, also of cards that were won and still lie there."""
    cards = [placed.card for placed in evening.table.centre]
    found = valid_claims(cards, power=True)
    positions = rng.choice(found).positions if found and rng.random() < 0.8 else range(min(3, len(cards)))
    return [str(cards[position]) for position in positions]


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.long) for seed in (2, 3))])
def test_no_card_is_ever_won_twice_and_the_scores_equal_the_log(seed):
    rng, evening = random.Random(seed), Evening()
    pack = [
        f"{k}:{c}:{n}"
        for k in ("thief", "fingerprint", "diamond")
        for c in ("red", "blue", "yellow")
        for n in "123"
    ]
    pack = rng.sample(sorted(set(pack) - {*THEFT, *OTHERS}), 21)  # no twins, so a face is a physical card
    moves = [
        lambda: evening.claim(rng.choice("123"), some_cards(rng, evening)),
        lambda: evening.claim(rng.choice("123"), some_cards(rng, evening)),
        lambda: evening.take(some_cards(rng, evening), seat=rng.randrange(3)),
        lambda: evening.press(*rng.choices(["1", "2", "3", "space", "escape", "f", "o", "n", "return"], k=2)),
        lambda: evening.press(*rng.choices(["backspace", "insert"], k=rng.randint(1, 3))),
        evening.resume,
    ]
    most_won = 0
    for _ in range(22):
        if len(evening.table.centre) < 5 and pack:
            evening.flip(pack.pop(), pack.pop(), pack.pop())
        rng.choice(moves)()
        evening.wait(0.3)
        game = evening.view.game
        won = Counter(
            Card.parse(str(dict(zip(entry.claim.numbers, entry.claim.cards, strict=True))[number]))
            for entry in game.log
            for number in entry.won
        )
        assert set(won.values()) <= {1}
        assert game.scores == tuple(
            sum(e.points for e in game.log if e.claim.seat == seat) for seat in range(3)
        )
        most_won = max(most_won, len(won))
    assert most_won >= 3


def test_a_card_that_is_moved_is_not_taken_for_its_twin_that_was_won():
    evening = Evening([*THEFT, THEFT[0], OTHERS[0]])
    won, twin = (placed for placed in evening.table.centre if str(placed.card) == THEFT[0])
    evening.claim("1", THEFT)
    evening.take(THEFT)
    evening.table._free_spot = lambda new: won.laid.centre * 2.2
    evening.until(evening.table.nudge(evening.t, 0, twin) + 1)
    assert names(evening.view.open_cards) == sorted([THEFT[0], OTHERS[0]])

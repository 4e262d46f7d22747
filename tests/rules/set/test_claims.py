from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.set.cards import FACES
from rules.set.claims import anything_left, judge, valid_claims

DECK = list(FACES.every_card())
A, B, C = "oval:red:1:open", "oval:red:2:open", "oval:red:3:open"


def cards(texts):
    return [text and FACES.parse(text) for text in texts]


def test_the_deck_holds_1080_sets_and_each_card_is_in_40():
    judged = [three for three in combinations(DECK, 3) if judge(three, three).result == "valid"]
    assert (len(set(DECK)), len(judged)) == (81, 1080)
    assert Counter(card for three in judged for card in three) == dict.fromkeys(DECK, 40)
    assert len({pair for three in judged for pair in combinations(three, 2)}) == 81 * 80 // 2
    assert [tuple(DECK[i] for i in claim.positions) for claim in valid_claims(DECK)] == judged


@pytest.mark.parametrize(
    ("claim", "table", "result", "reason", "odd"),
    [
        ([A, B, C], None, "valid", "ok", None),
        ([A, B, C], [A, B, C, None], "valid", "ok", None),
        ([A, B, "diamond:green:2:solid"], None, "false-alarm", "kinds", 2),
        ([A, B, "oval:green:2:solid"], None, "false-alarm", "counts", 0),
        ([A, "oval:green:2:solid", C], None, "false-alarm", "colours", 1),
        ([A, B, "oval:red:3:solid"], None, "false-alarm", "shadings", 2),
        ([A, B], None, "false-alarm", "kinds", None),
        ([], None, "false-alarm", "kinds", None),
        ([A, A, A], None, "false-alarm", "not-on-table", 1),
        ([A, B, C], [A, C], "false-alarm", "not-on-table", 1),
        ([A, B, C], [A, C, None], "unsure", "unreadable", None),
        ([A, None, C], None, "unsure", "unreadable", 1),
    ],
)
def test_the_first_fault_is_reported_with_the_card_at_fault(claim, table, result, reason, odd):
    verdict = judge(cards(claim), cards(table or claim))
    assert (verdict.result, verdict.reason, verdict.odd) == (result, reason, odd)


def test_a_fault_comes_with_its_tally():
    claim = cards([A, B, "oval:red:3:solid"])
    assert judge(claim, claim).tally == (("open", 2), ("solid", 1))


@given(st.permutations(DECK))
def test_21_cards_always_hold_a_set(shuffled):
    assert anything_left(shuffled[:21]) == "yes"


def test_no_set_is_said_only_if_every_card_is_known():
    assert [anything_left(cards([A, B, last])) for last in (C, None, "oval:red:3:solid")] == [
        "yes",
        "unsure",
        "no",
    ]

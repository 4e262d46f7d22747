from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.games.hands_up.wording import grounds
from rules.hands_up.cards import THEFT_KINDS, Card
from rules.hands_up.claims import LIGHTS_OUT, anything_left, is_complete, judge, valid_claims

COLOURS = ("red", "green", "blue")
FACES = [Card(*face) for face in product(THEFT_KINDS, COLOURS, (1, 2, 3))]
CAMERAS = [Card("camera", colour) for colour in COLOURS]
PLAYING = [*FACES, *CAMERAS, LIGHTS_OUT]
ON, OFF = True, False
GOOD = "tr1 fr2 dr3"
CLASH = "tr1 fr2 db3"  # fails on colour alone

tables = st.lists(st.sampled_from(PLAYING), max_size=9)


def cards(text):
    """`tr1` is thief:red:1, `cb` camera:blue, `L` Lights Out, `B` a back and `?` an unsure card."""
    short = {card.kind[0] + card.colour[0] + str(card.count or ""): card for card in FACES + CAMERAS}
    return [(short | {"L": LIGHTS_OUT, "B": Card("back"), "?": None})[word] for word in text.split()]


@pytest.mark.parametrize(
    ("power", "others", "expected"),
    [
        (ON, [], {"ok": 81, "colours": 162}),
        (ON, [LIGHTS_OUT], {"ok": 243}),
        (OFF, [], {"ok": 243}),
    ],
)
def test_every_triple_of_faces(power, others, expected):
    # 9 of 27 ways to choose three counts pass, and likewise for colours; 31 choose 3 is 4495.
    reasons = Counter(judge(three, [*three, *others], power).reason for three in combinations(PLAYING, 3))
    assert reasons == expected | {"counts": 486, "kinds": 4495 - 729}


@pytest.mark.parametrize(
    ("power", "others", "expected"),
    [(ON, [], {"ok": 9, "colours": 18}), (ON, [LIGHTS_OUT], {"ok": 27}), (OFF, [], {"power-off": 27})],
)
def test_every_pair_of_faces(power, others, expected):
    reasons = Counter(judge(two, [*two, *others], power).reason for two in combinations(PLAYING, 2))
    assert reasons == expected | {"kinds": 465 - 27}


@pytest.mark.parametrize(
    ("claim", "others", "power", "kind", "reason", "bonus", "odd"),
    [
        (GOOD, "cr L L", OFF, "theft", "ok", "cr L L", None),  # H15
        (GOOD, "cr L", ON, "theft", "ok", "L", None),  # H16
        (GOOD, "cr", ON, "theft", "ok", "", None),
        ("cr tb2", "L", ON, "catch", "ok", "", None),  # H17
        (f"cb {GOOD}", "", OFF, "theft", "ok", "cb", None),  # H18
        (f"{CLASH} L", "", ON, "theft", "ok", "L", None),
        ("L tr1 fr1 dr3", "", ON, "theft", "counts", "", 3),
        (f"{GOOD} cr", "", ON, None, "kinds", "", 3),
        (f"{GOOD} L L", "", ON, None, "kinds", "", 3),
        (f"{GOOD} cr L", "", OFF, None, "kinds", "", 3),
        (f"{GOOD} tr1", "", OFF, None, "kinds", "", 3),
        ("cr tr1 L", "", ON, None, "kinds", "", 2),
        ("cr tr1 tr2", "", ON, None, "kinds", "", 2),
        ("cr tb1", "L", OFF, "catch", "power-off", "", 0),  # H14
        ("tr1 fr1 db2", "", ON, "theft", "counts", "", 2),
        ("tb1 fr2 dr3", "tr1", ON, "theft", "colours", "", 0),
        ("", GOOD, ON, None, "kinds", "", None),
        (f"{GOOD} B", "", OFF, None, "not-on-table", "", 3),  # H5
    ],
)
def test_rulings(claim, others, power, kind, reason, bonus, odd):
    verdict = judge(cards(claim), cards(f"{claim} {others}"), power)
    assert (verdict.type, verdict.reason, list(verdict.bonus), verdict.odd) == (
        kind,
        reason,
        cards(bonus),
        odd,
    )
    assert verdict.result == ("valid" if reason == "ok" else "false-alarm")


def test_the_bonus_card_is_no_part_of_the_claim():
    named = cards("tr1 L fr2 dr3")
    assert list(judge(named, named, ON).cards) == cards(GOOD)


@pytest.mark.parametrize(
    ("claim", "table", "power", "message"),
    [
        (CLASH, CLASH, ON, "two red, one blue"),
        ("tr1 fr3 dr3", "tr1 fr3 dr3", ON, "two cards show 3, one shows 1"),
        ("cr tb1", "cr tb1", ON, "red camera, blue thief"),
        ("cr tb1", "cr tb1 L", ON, "the camera catches the thief in the dark"),
        ("dr1 tr1 tb1", "dr1 tr1 tb1", ON, "two thieves, one diamond: neither a theft nor a catch"),
        ("tr1 tr1 dr1", "tr1 dr1", ON, "thief:red:1 is not on the table that many times"),
        (f"{GOOD} L", GOOD, OFF, "lights-out is not on the table"),
    ],
)
def test_messages(claim, table, power, message):
    assert grounds(judge(cards(claim), cards(table), power)) == message


@pytest.mark.parametrize(
    ("claim", "table", "power", "result"),
    [
        ("tr1 tr1 ?", "tr1 tr1 ?", OFF, "unsure"),
        (CLASH, f"{CLASH} ?", ON, "unsure"),
        ("cr tb1", "cr tb1 ?", ON, "unsure"),
        (GOOD, "tr1 fr2 ?", ON, "unsure"),
        (GOOD, "tr1 ?", ON, "false-alarm"),
        (CLASH, "tr1 fr2 ?", ON, "false-alarm"),  # the unsure card cannot be the diamond and a Lights Out
        ("tr1 fr1 db2", "tr1 fr1 db2 ?", ON, "false-alarm"),
        (CLASH, f"{CLASH} ?", OFF, "valid"),
        (CLASH, f"{CLASH} ? L", ON, "valid"),
    ],
)
def test_unsure_cards(claim, table, power, result):
    assert judge(cards(claim), cards(table), power).result == result


@given(st.tuples(*(st.sampled_from(FACES[i : i + 9]) for i in (0, 9, 18))), st.integers(2, 3), st.booleans())
def test_a_verdict_is_unsure_exactly_when_the_unknown_card_matters(claim, seen, power):
    table = list(claim[:seen])
    results = {judge(claim, [*table, card], power).result for card in PLAYING}
    assert judge(claim, [*table, None], power).result == (results.pop() if len(results) == 1 else "unsure")


@given(tables, tables, st.booleans(), st.randoms())
def test_order_never_matters(claim, others, power, random):
    table = claim + others
    first = judge(claim, table, power)
    second = judge(random.sample(claim, len(claim)), random.sample(table, len(table)), power)
    assert (first.reason, first.type, Counter(first.bonus)) == (
        second.reason,
        second.type,
        Counter(second.bonus),
    )
    assert grounds(first)


@given(tables, st.booleans())
def test_the_search_finds_what_the_judge_accepts(table, power):
    choices = [chosen for size in (3, 2) for chosen in combinations(range(len(table)), size)]
    verdicts = [(judge([table[i] for i in chosen], table, power), chosen) for chosen in choices]
    expected = [(verdict.type, chosen) for verdict, chosen in verdicts if verdict.result == "valid"]
    assert valid_claims(table, power) == expected
    assert anything_left(table, power) == ("yes" if expected else "no")


def test_twins_give_separate_claims_on_a_table_of_two_decks():
    found = Counter(claim.type for claim in valid_claims(FACES * 4 + CAMERAS * 2 + [None] * 6, ON))
    assert found == {"theft": 81 * 4**3, "catch": 9 * 4 * 2}


def test_an_unsure_card_blocks_nothing_left():
    assert anything_left(cards(f"{CLASH} ?"), ON) == "unsure"
    assert anything_left(cards(f"{GOOD} ?"), ON) == "yes"


@pytest.mark.parametrize(
    ("named", "power", "complete"),
    [
        ("tr1 tr1 tr1", OFF, True),
        ("tr1 fr1 ?", OFF, True),
        ("tr1 L fr1", ON, False),
        ("tr1 cb", ON, True),
        ("? cb", ON, True),
        ("tr1 ?", ON, False),
        ("tr1 cb fr1", OFF, False),
        ("fr1 cb", ON, False),
    ],
)
def test_the_first_complete_set_is_final(named, power, complete):
    assert is_complete(cards(named), power) is complete

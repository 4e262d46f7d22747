import pytest

from vision.tower.height import Count
from vision.tower.work import Work

WALLS = Count(levels=2, storeys=1)


def after_a_visit(heights, before=(-4.0,), after=-2.0):
    """`heights` has a letter for each fifth of a second: at the (p)ile or at the (t)op."""
    work = Work()
    for logit in before:
        work.note_roof(logit, firm=True, new_walls=True)
    for index, height in enumerate(heights):
        work.note_hand(index / 5, WALLS, at_pile=height == "p", arrived=index == 0)
    work.note_roof(after, firm=True, new_walls=True)
    return work


@pytest.mark.parametrize(
    ("heights", "roofed"),
    [
        ("pppppptttt", True),
        ("pppptttttt", True),
        ("pptttttttt", False),
        ("pppppppppp", False),
        ("pppppppptt", False),
        ("ttpppptttt", False),
    ],
)
def test_a_faint_ceiling_on_a_low_tower_needs_a_hand_that_stayed_at_the_pile_and_went_up(heights, roofed):
    assert after_a_visit(heights).roofed(WALLS.levels, so_far=False) is roofed


def test_a_pull_is_no_ceiling_if_the_top_looks_as_before():
    work = after_a_visit("pppppptttt", after=-3.8)
    assert not work.roofed(WALLS.levels, so_far=False)
    assert work.may_have_built(9, new_walls=True)


def test_fingers_in_the_last_measurement_do_not_hide_the_ceiling_that_they_bring():
    assert after_a_visit("pppppptttt", before=(-4.0, 1.0), after=0.5).roofed(WALLS.levels, so_far=False)


@pytest.mark.parametrize("so_far", [True, False])
def test_a_passing_hand_brings_no_ceiling_and_takes_none_away(so_far):
    assert after_a_visit("pp", before=(2.0,), after=5.0).roofed(WALLS.levels, so_far) is so_far


@pytest.mark.parametrize(("heights", "asked"), [("pppppptttt", True), ("tttttttttt", False)])
def test_a_pull_is_remembered_although_the_count_wavers(heights, asked):
    assert after_a_visit(heights).on_new_walls(3).may_have_built(4, new_walls=True) is asked

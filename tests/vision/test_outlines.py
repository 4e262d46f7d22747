import numpy as np
import pytest

from models.networks import CORE
from models.synthetic import paint
from vision.flatten import Shape, shifted
from vision.outlines import outlines


def card(x, y, angle=0.0, square=True, size=1.0):
    matrix = shifted(x, y)
    matrix[:2, :2] = paint.turn(angle) @ np.diag([10, 14] if square else [12, 12]) * size
    return Shape(matrix, square)


def core_map(cards):
    """As a perfect finder marks them. Each card lies on the ones before it."""
    marked = np.zeros((70, 110), np.uint8)
    for shape in cards:
        paint.fill(marked, shape.outline(), 0)
        paint.fill(marked, shape.outline(CORE - 0.04), 255)
    return (marked.astype(np.float32) - 128) / 25


@pytest.mark.parametrize(
    "cards",
    [
        [card(40, 35), card(52, 35)],
        [card(30, 35), card(42, 36), card(55, 35)],
        [card(40, 30, 0.3), card(52, 40, -0.4)],
        [card(40, 35, square=False), card(52, 41, square=False)],
        [card(107, 35), card(60, 35, 1.0)],
        [card(40, 35), card(60, 35)],
        [card(40, 35, size=0.8), card(59, 35)],
    ],
    ids=["staggered", "a run", "on a corner", "round", "off the edge", "side by side", "a smaller one"],
)
def test_each_card_gets_its_whole_outline(cards):
    found = [shape for shape, _ in outlines(core_map(cards), cards[0].square, [])]
    assert len(found) == len(cards)
    for true in cards:
        shape = min(found, key=true.apart)
        assert shape.apart(true) < 0.08 and shape.sides == pytest.approx(true.sides, rel=0.1)
        assert all(0.83 < true.reach(point) < 1.17 for point in shape.outline())


def test_a_known_card_is_left_out_but_still_gives_its_size():
    under, upper = card(40, 35), card(52, 35)
    [(shape, _)] = outlines(core_map([under, upper]), True, [upper.centre])
    assert shape.apart(under) < 0.08 and shape.size == pytest.approx(under.size, rel=0.08)

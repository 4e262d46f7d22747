import numpy as np
import pytest

from calibration.teaching.grid import placements
from calibration.teaching.shots import cells_of
from models.synthetic import paint
from models.synthetic.cards.stage import View
from vision.flatten import Shape


def shapes_at(view, spots, rng, aspect=1.0):
    """Outlines as a finder would give them, a little off."""
    shapes = []
    for spot in spots:
        on_table = np.eye(3)
        on_table[:2, :2] = paint.turn(rng.normal(0, 0.15)) * [0.5, 0.5 * aspect] * rng.normal(1, 0.02)
        on_table[:2, 2] = spot
        shapes.append(Shape(view.matrix @ on_table, True))
    return shapes


@pytest.mark.parametrize("seed", range(40))
def test_rows_are_found_under_slant_roll_gaps_and_untidy_laying(seed):
    rng = np.random.default_rng(seed)
    view = View(1280, 720, 100, rng.uniform(0, 60), rng.uniform(-0.45, 0.45), rng.uniform(6, 14))
    aspect = rng.choice([1, 1.55, 0.65])
    cells = [cells_of("thief")[i] for i in rng.permutation(9)[: 9 - seed % 3]]
    pitch = np.array([1, aspect]) * rng.uniform(1.15, 1.6, 2)
    spots = [(np.array(cell[::-1]) - 1 + rng.uniform(-0.15, 0.15, 2)) * pitch for cell in cells]
    strays = [np.array([rng.uniform(2.5, 3), rng.uniform(-1, 1)]) * pitch] * (seed % 2)
    upright = [p for p in placements(shapes_at(view, spots + strays, rng, aspect), 3) if p.turns == 0]
    assert [p.cells for p in upright] == [{cell: i for i, cell in enumerate(cells)}]


def test_one_row_may_be_either_row_of_a_layout():
    shapes = shapes_at(View(1280, 720, 100), [(1.3, 0), (-1.3, 0), (0, 0)], np.random.default_rng(0))
    upright = [p.cells for p in placements(shapes, 2) if p.turns == 0]
    assert sorted(upright, key=min) == [{(row, 0): 1, (row, 1): 2, (row, 2): 0} for row in (0, 1)]


@pytest.mark.parametrize("seed", range(12))
def test_any_heap_of_cards_gives_placements_that_account_for_them_all(seed):
    rng = np.random.default_rng(seed)
    spots = rng.normal(0, rng.choice([0, 0.3, 2]), (seed + 1, 2))
    options = placements(shapes_at(View(1280, 720, 100, 30), spots, rng), 3)
    assert options
    assert all(p.cells and sorted([*p.cells.values(), *p.strays]) == list(range(seed + 1)) for p in options)

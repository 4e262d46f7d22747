import numpy as np
import pytest

from models.synthetic import paint
from tests.vision.cards.set_tables import dealt, set_deck, set_table
from vision.cards.reading import read_table
from vision.cards.rows import in_rows
from vision.flatten import Shape


@pytest.mark.parametrize("degrees", [-20, -3, 0, 3, 20])
@pytest.mark.parametrize("rows", [0, 1, 3])
def test_slanted_rows_are_read_from_the_left(degrees, rows):
    rng, turn = np.random.default_rng(0), paint.turn(np.radians(degrees))
    grid = [turn @ (130 * x, 130 * y) + rng.uniform(-8, 8, 2) for y, x in np.ndindex(rows, 5)]
    shuffled = rng.permutation(len(grid))
    shapes = [Shape(np.array([[50, 0, grid[i][0]], [0, 50, grid[i][1]], [0, 0, 1]]), True) for i in shuffled]
    assert [shuffled[i] for i in in_rows(shapes)] == list(range(len(grid)))


def test_a_table_is_read_as_it_was_dealt():
    cards = dealt(12)
    assert [seen.guess for seen in read_table(set_table(cards)[0], set_deck().recogniser)] == cards

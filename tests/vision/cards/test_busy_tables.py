"""Cards on patterns, under a game board and on each other, with the real models."""

import numpy as np
import pytest

from benchmarks import grading
from models.synthetic import optics, paint, prints
from models.synthetic.cards.builtin import BuiltinDeck
from models.synthetic.cards.stage import Laid, View, draw_card
from models.synthetic.cutouts import Photographs
from tests.vision.cards.test_reading import GREEN, PACK, read


def lay(image, view, spots):
    cards = [PACK[number * 7] for number in range(len(spots))]
    for card, spot in zip(cards, spots, strict=True):
        draw_card(image, view, Laid(BuiltinDeck.face(card), np.array(spot), 0.1))
    return [(card, view.to_pixels(np.array(spot))) for card, spot in zip(cards, spots, strict=True)]


@pytest.mark.parametrize("cloth", [prints.carpet, prints.motifs, prints.page])
def test_a_pattern_hides_no_card_and_adds_none(cloth):
    rng, view = np.random.default_rng(1), View(800, 480, 100)
    image = view.backdrop(cloth(rng, Photographs()), 5)
    truth = lay(image, view, [(-2, -0.8), (0, 0.9), (0.4, -1), (2.2, 0.3)])
    assert grading.tally(truth, read(optics.add_noise(image, rng, 1.5))) == {"right": 4}


def test_the_squares_of_a_game_board_are_no_cards():
    rng, view = np.random.default_rng(0), View(800, 600, 260)
    image = paint.flat(view.height, view.width, GREEN)
    [(_, centre)] = lay(image, view, [(0, 0.45)])
    image[: round(centre[1]) - 30, 60:-60] = (235, 235, 235)
    for row, column in np.ndindex(7, 12):
        square = paint.rounded_box(21, 21, 2) + np.array([114 + 52 * column, 32 + 50 * row])
        paint.fill(image, square, paint.hsv(50 * row, 0.7, 0.85))
    [seen] = read(optics.add_noise(image, rng, 1.5))
    assert seen.shape.reach(centre + np.array([0, 50])) < 1


def test_each_card_of_a_staggered_run_is_found_and_none_is_misread():
    view = View(800, 400, 120)
    image = paint.flat(view.height, view.width, GREEN)
    truth = lay(image, view, [(-1.2, 0), (-0.5, 0.1), (0.2, 0), (1.9, 0)])
    tally = grading.tally(truth, read(image))
    assert tally["right"] >= 2 and tally["right"] + tally["unsure"] == tally.total() == 4

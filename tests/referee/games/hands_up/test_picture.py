"""The picture of the table, as it must be to be read from across the room."""

from itertools import combinations

import cv2
import numpy as np
import pytest

from models.synthetic.cards.stage import View
from referee.games.cards.centre.pieces import Place
from referee.games.hands_up.window.overlay import overlay_canvas
from referee.window.toolkit.framing import straightening
from tests.referee.games.hands_up.evening import builtin
from tests.referee.tabletop import THEFT, WRONG, crowded_table
from vision.cards.reading import read_table
from vision.flatten import Shape

NAMES = tuple(f"{name} van der Heijden-Oranje" for name in ("Zoë", "Łukasz", "Anna", "Bo", "Cas", "Dirk"))
SEATS = tuple((seat, 20 + 60 * seat) for seat in range(6))


def pill(rect):
    arc = np.linspace(-np.pi / 2, np.pi / 2, 12)
    half = np.stack([np.cos(arc), np.sin(arc)], 1) * rect.h / 2 + [(rect.w - rect.h) / 2, 0]
    return np.vstack([half, -half]) + rect.center


def assert_nothing_is_covered(labels, cards):
    labels = [pill(rect) for rect in labels]
    for one, other in [*combinations(labels, 2), *((label, card) for label in labels for card in cards)]:
        assert cv2.intersectConvexConvex(np.float32(one), np.float32(other))[0] < 4


@pytest.mark.parametrize("size", [(1024, 600), (1920, 1080)])
def test_twenty_cards_with_hints_and_six_seats_hide_nothing(driver, size):
    driver.camera.image, driver.app.window.size = crowded_table(20), size
    driver.play(NAMES, hints=True, seats=SEATS)
    lens, cards = driver.screen.viewport, driver.view.at(Place.CENTRE)
    assert len(cards) == 20 and len(driver.app.canvas.labels) == 26
    outlines = [lens.from_pixels(piece.shape.outline()) for piece in cards]
    assert all(lens.rect.collidepoint(corner) for outline in outlines for corner in outline)
    assert_nothing_is_covered(driver.app.canvas.labels, outlines)
    lit = []
    for _ in range(3):
        lit.append(tuple(piece.number for piece in driver.screen.bulletin().hint))
        assert driver.screen.bulletin().hint in driver.view.hints
        driver.wait(2.2, 2.2)
    assert len(set(lit)) == 3


def test_a_scanned_photo_hides_nothing_either():
    cards = read_table(crowded_table(20), builtin().recogniser)
    canvas, lens = overlay_canvas(crowded_table(20), cards, power=True)
    assert len(canvas.labels) == len(cards) > 20
    assert_nothing_is_covered(canvas.labels, [lens.from_pixels(seen.shape.outline()) for seen in cards])


def test_it_zooms_to_the_cards_and_a_click_still_finds_them(driver):
    driver.camera.image = crowded_table(10)
    driver.play()
    lens, piece = driver.screen.viewport, driver.view.open_cards[0]
    zoomed = lens.shape(piece.shape).size
    driver.click(lens.point(piece.shape.centre))
    assert driver.view.claim.named == (piece.number,)
    driver.press("escape", "z")
    driver.wait(1)
    assert zoomed > 1.4 * lens.shape(piece.shape).size


@pytest.mark.parametrize("slant", [0, 30, 55])
@pytest.mark.parametrize(
    ("square", "oblong", "turned"), [(False, 1, 7), (True, 1, 7), (True, 1.5, 7), (True, 1.5, 0)]
)
def test_a_slanted_view_is_straightened(slant, square, oblong, turned):
    rng, view, shapes = np.random.default_rng(0), View(1280, 720, 80, slant, distance=13), []
    for x, y, angle in rng.uniform([-3, -2.5, 0], [3, 2.5, turned], (12, 3)):
        cos, sin = np.cos(angle) / 2, np.sin(angle) / 2
        laid = np.array([[cos * oblong, -sin, x], [sin * oblong, cos, y], [0, 0, 1]])
        shapes.append(Shape(view.matrix @ laid, square))
    sides = np.array([shape.moved(straightening(shapes, (1280, 720))).sides for shape in shapes])
    assert sides[:, 0] / sides[:, 1] == pytest.approx(oblong, rel=0.12)
    assert sides[:, 1] == pytest.approx(sides[:, 1].mean(), rel=0.08)


@pytest.mark.parametrize(
    ("cards", "signs", "marks"),
    [
        (THEFT, [["1", "red"], ["2", "blue"], ["3", "yellow"]], ["", "", ""]),
        (WRONG, [["2"], ["2"], ["1"]], ["", "", "cross"]),
        (("camera:yellow", "thief:blue:3"), [["yellow"], ["blue"]], ["", "cross"]),
        (
            ("thief:red:1", "thief:blue:3", "diamond:red:2"),
            [["diamond"], ["thief"], ["thief"]],
            ["", "", "cross"],
        ),
    ],
)
def test_the_reason_is_shown_in_pictures(driver, cards, signs, marks):
    driver.play(power=True)
    driver.claim(cards)
    portraits = driver.screen.bulletin().portraits
    assert [[sign.value for sign in portrait.signs] for portrait in portraits] == signs
    assert [portrait.mark for portrait in portraits] == marks

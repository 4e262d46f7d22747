"""The picture of the table, as it must be to be read from across the room."""

import math
from itertools import combinations

import cv2
import numpy as np
import pygame
import pytest

from models.synthetic.cards.stage import View
from referee.games.cards.window.solution import solved
from referee.window.toolkit.framing import straightening
from referee.window.toolkit.lens import Lens
from referee.words.cards import card_name
from tests.referee.games.hands_up.evening import builtin
from tests.referee.tabletop import THEFT, WRONG, crowded_table, place
from vision.cards.reading import read_table
from vision.flatten import Shape

NAMES = tuple(f"{name} van der Heijden-Oranje" for name in ("Zoë", "Łukasz", "Anna", "Bo", "Cas", "Dirk"))
SEATS = tuple((seat, 20 + 60 * seat) for seat in range(6))


def assert_each_on_its_own_card(letters, outlines):
    def inside(outline, rect):
        return cv2.pointPolygonTest(np.float32(outline), rect.center, False) > 0

    owners = [[at for at, outline in enumerate(outlines) if inside(outline, rect)] for rect in letters]
    assert owners == [[at] for at in range(len(outlines))]
    assert all(math.dist(one.center, other.center) >= one.w for one, other in combinations(letters, 2))


@pytest.mark.parametrize("size", [(1024, 600), (1920, 1080)])
def test_twenty_cards_fill_the_window_and_have_letters_only_during_a_claim(driver, size):
    driver.camera.image, driver.app.window.size = crowded_table(20), size
    driver.play(NAMES, seats=SEATS)
    lens, cards, canvas = driver.screen.viewport, driver.view.open_cards, driver.app.canvas
    assert lens.rect.w * lens.rect.h >= 2 / 3 * canvas.rect.w * canvas.rect.h
    outlines = [lens.from_pixels(piece.shape.outline()) for piece in cards]
    assert len(cards) == 20
    assert all(lens.rect.collidepoint(corner) for outline in outlines for corner in outline)
    assert len(canvas.labels) == len(NAMES)
    driver.press("space")
    assert_each_on_its_own_card(canvas.labels[len(NAMES) :], outlines)


def test_the_card_under_the_mouse_has_its_letter_and_name(driver):
    driver.play()
    assert not driver.app.canvas.labels
    piece = driver.view.card_at(place(THEFT[1]))
    at = [side * driver.app.canvas.scale for side in driver.screen.viewport.point(piece.shape.centre)]
    driver.post(pygame.MOUSEMOTION, pos=at)
    assert len(driver.app.canvas.labels) == 1
    assert f"{driver.view.letters[piece.number].upper()}\n2 fingerprints, blue" in driver.text


def test_hints_take_turns(driver):
    driver.camera.image = crowded_table(20)
    driver.play(hints=True)
    lit = []
    for _ in range(3):
        lit.append(tuple(piece.number for piece in driver.screen.bulletin().hint))
        assert driver.screen.bulletin().hint in driver.view.hints
        driver.wait(2.2, 2.2)
    assert len(set(lit)) == 3


def test_an_old_padlock_covers_no_hint(driver):
    driver.play(hints=True)
    driver.claim(WRONG)
    driver.wait(1.5)
    driver.claim(THEFT)
    assert driver.screen.bulletin().stamped.void
    driver.wait(9, 3)
    assert driver.screen.bulletin().hint and not driver.screen.bulletin().stamped


def test_every_card_of_a_scanned_photo_has_its_letter_and_name():
    image, lens = crowded_table(20), Lens()
    cards = read_table(image, builtin().recogniser)
    canvas = solved(image, cards, [], "")
    lens.aim(0, pygame.FRect(0, 0, 1280, 720), (1280, 720), [seen.shape for seen in cards])
    lens.draw(canvas, image, pygame.FRect(0, 0, 1280, 720))
    assert len(cards) > 20
    assert_each_on_its_own_card(canvas.labels, [lens.from_pixels(seen.shape.outline()) for seen in cards])
    assert all(card_name(seen.card) in canvas.texts for seen in cards if seen.card)


def test_it_zooms_to_the_cards_and_a_click_still_finds_them(driver):
    driver.camera.image = crowded_table(10)
    driver.play()
    lens, piece = driver.screen.viewport, driver.view.open_cards[0]
    shapes = [card.shape for card in driver.view.open_cards]  # straightening shrinks the nearest ones
    zoomed = sum(lens.shape(shape).size for shape in shapes)
    driver.click(lens.point(piece.shape.centre))
    assert driver.view.claim.named == (piece.number,)
    driver.press("escape", "z")
    driver.wait(1)
    assert zoomed > 1.4 * sum(lens.shape(shape).size for shape in shapes)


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

"""A reading is sure only if the card matches its taught picture."""

from collections import Counter
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from benchmarks import grading
from calibration.decks.deck import learn
from calibration.decks.make_builtin import examples_in
from models.synthetic import paint
from models.synthetic.cards import photos
from models.synthetic.cards.decks import Face, RandomDeck, all_faces
from models.synthetic.cards.illustrated import IllustratedDeck
from rules.hands_up.cards import Card
from tests.calibration.tables import spread
from tests.vision.cards.test_reading import grid, read
from vision.cards.reading import Doubt, read_shapes, read_table
from vision.flatten import Shape


class Drawn:
    """Art whose faces are made by a function."""

    def __init__(self, face):
        self.face = face


def laid_out(art, cards, seed=0):
    image, places = spread(cards, art, seed)
    return photos.Photo(
        image, [(card, at * image.shape[1::-1]) for card, at in zip(cards, places, strict=True)]
    )


def taught(art, cards):
    return learn(examples_in(laid_out(art, cards))).recogniser


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr("calibration.decks.deck._VIEW_BUDGET", 200)


@cache
def dotted(card, extra=(), shrink=1.0):
    """Dots on a diagonal, so that each count is a part of the next."""
    picture = paint.flat(180, 128, (240, 240, 240))
    ink = {"red": (40, 40, 210), "green": (60, 160, 40), "blue": (200, 90, 30)}[card.colour]
    spots = {1: [(0, 0)], 2: [(-1, -1), (1, 1)], 3: [(-1, -1), (0, 0), (1, 1)]}[card.count]
    for spot in [*spots, *extra]:
        outline = paint.ring({"thief": 24, "diamond": 3}[card.kind]) * 19 + np.multiply(spot, (32, 52))
        paint.fill(picture, outline * shrink + (64, 90), ink)
    return Face(picture, paint.rounded_box(1, 1.4, 0.1) / [1, 1.4])


DOTS = [
    Card(kind, colour, n)
    for kind in ("thief", "diamond")
    for colour in ("red", "green", "blue")
    for n in (1, 2, 3)
]


@cache
def dots():
    return taught(Drawn(dotted), DOTS)


def test_four_and_five_symbols_are_not_two_and_three():
    art = Drawn(lambda card: dotted(card, ((-1, 1), (1, -1))))
    seen = read_table(laid_out(art, [card for card in DOTS[:9] if card.count > 1], 1).image, dots())
    assert Counter(card.doubt for card in seen) == {Doubt.FOREIGN: 6}


def test_another_printing_with_smaller_symbols_reads():
    photo = laid_out(Drawn(lambda card: dotted(card, shrink=0.82)), DOTS, 2)
    assert grading.tally(photo.cards, read_table(photo.image, dots())) == {"right": 18}


def test_a_finger_on_one_of_three_symbols_is_marked_and_does_not_make_two():
    photo = laid_out(Drawn(dotted), [card for card in DOTS if card.count == 3], 3)
    for _, centre in photo.cards:
        cv2.line(
            photo.image, centre.astype(int), (centre + np.array([0, 200])).astype(int), (120, 150, 205), 30
        )
    seen = read_table(photo.image, dots())
    assert not any(card.sure for card in seen)
    covered = [card for card in seen if card.doubt is Doubt.COVERED]
    assert len(covered) >= 4
    spots = [card.shape.place(card.spot).mean(axis=0).astype(int) for card in covered]
    assert all(tuple(photo.image[y, x]) == (120, 150, 205) for x, y in spots)


def test_cards_are_read_through_the_edge_of_a_shadow():
    photo = laid_out(Drawn(dotted), DOTS[:8], 4)
    shade = np.ones(photo.image.shape[:2], np.float32)
    shade[: round(photo.cards[0][1][1]) - 8] = 0.6
    shaded = paint.scale_by(photo.image, cv2.GaussianBlur(shade, (0, 0), 1.5))
    assert grading.tally(photo.cards, read_table(shaded, dots()))["right"] >= 7


def test_cards_are_read_under_the_shadow_of_a_finger():
    photo = laid_out(Drawn(dotted), [card for card in DOTS if card.count == 1], 4)
    shade = np.ones(photo.image.shape, np.float32)
    for _, centre in photo.cards:
        tip = centre.astype(int) + np.array([0, 25])
        cv2.line(shade, tip, tip + np.array([0, 200]), (0.55, 0.62, 0.7), 26)
    shaded = (photo.image * cv2.GaussianBlur(shade, (0, 0), 2)).astype(np.uint8)
    total = grading.tally(photo.cards, read_table(shaded, dots()))
    assert total["right"] >= 4 and total["wrong"] == total["missed"] == 0


def test_without_colour_only_the_colour_is_in_doubt():
    image, truth = grid(4, 2)
    seen = read(cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR))
    for _, card, found in grading.outcomes(truth, seen):
        assert found.doubt is (Doubt.NO_COLOUR if card.colour else None)
        assert (found.guess.kind, found.guess.count) == (card.kind, card.count)


def test_a_sheen_never_gives_a_wrong_colour():
    photo = laid_out(Drawn(dotted), DOTS, 5)
    waves = np.sin(np.arange(photo.image.shape[1])[:, None] / 14 + np.arange(3) * 2.1)
    total = grading.tally(
        photo.cards, read_table((photo.image * (0.7 + 0.28 * waves)).astype(np.uint8), dots())
    )
    assert total["wrong"] == total["missed"] == 0


def test_two_names_for_one_drawing_are_a_close_call_with_both_offered():
    art, (thief, diamond) = Drawn(lambda card: dotted(DOTS[0])), (DOTS[0], DOTS[9])
    (seen,) = read_table(laid_out(art, [thief], 6).image, taught(art, [thief, diamond]))
    assert (seen.doubt, {seen.guess, seen.rival}) == (Doubt.CLOSE_CALL, {thief, diamond})


def test_faces_that_share_nothing_are_known_by_their_look_also_mirrored():
    art = IllustratedDeck(np.random.default_rng([5, 3]))
    cards = all_faces(RandomDeck.colours)
    recogniser, photo = taught(art, cards[:12]), laid_out(art, cards[:16], 7)
    width = photo.image.shape[1]
    truth = [
        (card if i < 12 else "other", np.array([width - x, y]))
        for i, (card, (x, y)) in enumerate(photo.cards)
    ]
    total = grading.tally(truth, read_table(cv2.flip(photo.image, 1), recogniser))
    assert total["right"] >= 15 and total["wrong"] == 0


def test_a_dot_on_a_cloth_is_no_card_with_one_small_symbol():
    def face(card):
        picture = paint.flat(128, 128, (50, 20, 110))
        paint.fill(picture, paint.ring(7) * 17 + 64, (150, 160, 160))
        return Face(picture, paint.ring(48))

    cloth = paint.flat(200, 200, (200, 205, 190))
    paint.fill(cloth, paint.ring(30) * 12 + 100, (80, 200, 140))
    outline = Shape(np.array([[45.0, 0, 100], [0, 45, 100], [0, 0, 1]]), square=False)
    (seen,) = read_shapes(cloth, [outline], taught(Drawn(face), [Card("lights-out")] * 3))
    assert not seen.sure


def test_the_sides_of_a_power_card_may_differ_in_colour_alone():
    sides = {Card("power-on"): DOTS[4], Card("power-off"): DOTS[1]}
    art = Drawn(lambda card: dotted(sides.get(card, card)))
    photo = laid_out(art, [*sides] * 2, 8)
    assert grading.tally(photo.cards, read_table(photo.image, taught(art, [*sides, DOTS[9]]))) == {"right": 4}


def test_a_card_that_was_taught_under_the_edge_of_a_shadow_is_read():
    def shaded(card):
        picture = dotted(card).picture.copy()
        picture[:60] = picture[:60] * 0.6
        return replace(dotted(card), picture=picture)

    singles = [card for card in DOTS if card.count == 1]
    recogniser = taught(Drawn(lambda card: shaded(card) if card.count == 1 else dotted(card)), DOTS)
    photo = laid_out(Drawn(dotted), singles, 1)
    assert grading.tally(photo.cards, read_table(photo.image, recogniser)) == {"right": len(singles)}

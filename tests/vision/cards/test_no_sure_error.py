"""Sights that invite a wrong name. Each must end right or unsure."""

from collections import Counter

import cv2
import numpy as np
import pytest

from benchmarks import grading, photo_sets
from benchmarks.decks import symbol_deck
from calibration.decks.deck import learn
from calibration.decks.make_builtin import examples_in
from models.synthetic import optics, paint
from models.synthetic.cards import glyphs, photos
from models.synthetic.cards.builtin import COLOURS, BuiltinDeck, full_pack
from models.synthetic.cards.decks import Face, RandomDeck
from models.synthetic.cards.stage import Laid, View, draw_card
from models.synthetic.set_cards import STRIPED
from rules.hands_up.cards import THEFT_KINDS, Card
from rules.set.cards import FACES
from tests.referee.games.hands_up.evening import builtin
from tests.vision.cards.set_tables import dealt, set_deck, set_table
from vision.cards.budget import Budget
from vision.cards.fill import Fill, Level
from vision.cards.reading import read_table
from vision.pictures import decode_picture, encode_jpeg

BROWN, WHITE = (70, 100, 130), (235, 235, 235)


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr("calibration.decks.deck._VIEW_BUDGET", 200)


def table(rng, art, cards, card_px=80, ground=BROWN):
    """Up to nine cards."""
    pitch = photos.spacing(art) * 1.03 if art is not STRIPED else 1.6
    side = int(card_px * pitch * 3.4)
    view, image = View(side, side, card_px, rng.uniform(0, 15)), paint.flat(side, side, ground)
    spots = [(np.array([i % 3, i // 3]) - 1) * pitch for i in range(len(cards))]
    for card, spot in zip(cards, spots, strict=True):
        draw_card(image, view, Laid(art.face(card), spot, rng.uniform(0, 7)))
    return photos.Photo(
        image, [(card, view.to_pixels(spot)) for card, spot in zip(cards, spots, strict=True)]
    )


def taught(rng, art, cards):
    shots = [table(rng, art, cards[i : i + 9], 120) for i in range(0, len(cards), 9)]
    return learn([example for shot in shots for example in examples_in(shot)])


def read(rng, photo, deck, lamp=(1.0, 1.0, 1.0)):
    image = optics.photograph(cv2.transform(photo.image, np.diag(lamp)), rng, 1.0)
    return grading.tally(photo.cards, read_table(image, deck.recogniser))


def thefts(art, kinds=1):
    return [
        Card(kind, colour, n) for kind in THEFT_KINDS[:kinds] for colour in art.colours for n in (1, 2, 3)
    ]


def any_nine(rng, cards):
    return [cards[i] for i in rng.permutation(len(cards))[:9]]


class Pips:
    """Symbols in a column, and perhaps smaller ones that touch the card's edge."""

    colours = ("red", "green", "blue")

    def __init__(self, at_the_edge=()):
        self.at_the_edge = at_the_edge

    def face(self, card):
        picture, count = paint.flat(180, 128, (240, 240, 240)), card.count or 0
        ink = {"red": (40, 40, 210), "green": (60, 160, 40)}.get(card.colour, (200, 90, 30))
        for y in np.arange(count) - (count - 1) / 2:
            paint.fill(picture, paint.ring(24) * 16 + (64, 90 + y * 40), ink)
        for way in self.at_the_edge:
            paint.fill(picture, paint.ring(24) * 10 + np.multiply(way, (51, 77)) + (64, 90), ink)
        return Face(picture, paint.rounded_box(1, 1.4, 0.1) / [1, 1.4])


@pytest.mark.parametrize("ground", [BROWN, WHITE], ids=["on brown", "on white"])
def test_an_untaught_face_with_further_symbols_at_its_edge_is_not_named(ground):
    rng, cards = np.random.default_rng(0), thefts(Pips)
    deck = taught(rng, Pips(), cards)
    assert read(rng, table(rng, Pips(), cards, ground=ground), deck)["right"] >= 8
    for ways in ([(1, 1), (-1, -1)], [(0, 1)]):
        total = read(rng, table(rng, Pips(ways), cards, ground=ground), deck)
        assert total["right"] == total["wrong"] == 0 and total["unsure"] >= 6


@pytest.mark.parametrize("ground", [BROWN, (240, 240, 240)], ids=["on brown", "on its own white"])
def test_nor_is_one_whose_further_symbol_touches_the_table(ground):
    rng, cards = np.random.default_rng(0), thefts(Pips)
    deck = taught(rng, Pips(), cards)
    unlike_the_table = [card for card in cards if card.colour != "red"]
    for _ in range(2):
        total = read(rng, table(rng, Pips([(0, 1.04)]), unlike_the_table, ground=ground), deck)
        assert total["right"] == total["wrong"] == 0 and total["unsure"] >= 4


@pytest.mark.parametrize("ground", [(40, 40, 210), (60, 160, 40)], ids=["on red", "on green"])
def test_nor_is_one_whose_further_symbol_has_the_tables_own_colour(ground):
    rng, cards = np.random.default_rng(0), thefts(Pips)
    deck = taught(rng, Pips(), cards)
    assert read(rng, table(rng, Pips(), cards, ground=ground), deck)["right"] >= 8
    for ways in ([(0, 1.04)], [(1, 1)]):
        total = read(rng, table(rng, Pips(ways), cards, ground=ground), deck)
        assert total["right"] == total["wrong"] == 0 and total["unsure"] >= 6


def test_one_symbol_with_two_added_in_line_is_not_three():
    rng, cards = np.random.default_rng(0), thefts(Pips)
    deck, ones = taught(rng, Pips(), cards), [card for card in cards if card.count == 1] * 3
    total = read(rng, table(rng, Pips([(1, 0), (-1, 0)]), ones, ground=WHITE), deck)
    assert total["right"] == total["wrong"] == 0 and total["unsure"] >= 6


def test_two_kinds_with_much_the_same_small_symbol_are_not_taken_for_each_other():
    rng = np.random.default_rng([4, 2])
    art, glyph = RandomDeck(rng), glyphs.random_glyph(rng, plain=True)
    x, y = (
        (along + paint.clouds(rng, 96, 96, 4, 4) * rng.uniform(2, 5)).astype(np.float32)
        for along in np.indices((96, 96))[::-1]
    )
    art.glyphs[:2] = glyph, glyphs.Glyph(cv2.remap(glyph.layers, x, y, cv2.INTER_LINEAR), plain=True)
    cards = thefts(art, kinds=2)
    deck = taught(rng, art, cards)
    total = sum((read(rng, table(rng, art, any_nine(rng, cards), 70), deck) for _ in range(4)), Counter())
    assert total["wrong"] == total["missed"] == 0


@pytest.mark.parametrize("seed", [0, 1, 6])
def test_neighbouring_hues_without_white_do_not_change_places_under_a_strong_tint(seed):
    rng = np.random.default_rng([1, seed])
    art, hue = symbol_deck(rng), rng.uniform(0, 360)
    art.palette = [
        paint.hsv((hue + step) % 360, rng.uniform(0.55, 0.9), rng.uniform(0.75, 1))
        for step in (0, rng.uniform(35, 55), 200)
    ]
    art.colour_in, art.border, art.ink = "ground", None, art.dark
    deck = taught(rng, art, thefts(art))
    assert read(rng, table(rng, art, thefts(art)), deck)["right"] >= 7
    for lamp in ((0.35, 0.7, 1), (0.25, 0.5, 1), (1, 0.8, 0.5)):
        assert read(rng, table(rng, art, thefts(art)), deck, lamp)["wrong"] == 0


@pytest.mark.parametrize("light", [0.1, 0.2])
def test_yellow_is_not_red_in_a_nearly_black_picture_under_a_warm_lamp(light):
    rng, art = np.random.default_rng(0), BuiltinDeck()
    yellow = [card for card in full_pack(COLOURS) if card.colour == "yellow"]
    total = read(rng, table(rng, art, any_nine(rng, yellow)), builtin(), np.multiply((0.3, 0.6, 1), light))
    assert total["wrong"] == 0 and total["right"] + total["unsure"] >= 6


def test_a_card_does_not_take_the_colour_of_a_thumbnail():
    rng, art = np.random.default_rng(0), BuiltinDeck()
    photo = table(rng, art, any_nine(rng, [card for card in full_pack(COLOURS) if card.colour == "blue"]), 90)
    for _, centre in photo.cards:
        way = paint.turn(rng.uniform(0, 7))[0]
        tip = (centre + way * rng.uniform(0, 30)).astype(int)
        cv2.line(photo.image, tip, (tip + way * 45).astype(int), (130, 160, 210), 24)
        cv2.circle(photo.image, tip, 9, (40, 40, 210), cv2.FILLED)
    total = read(rng, photo, builtin())
    assert total["wrong"] == total["missed"] == 0


def rainbow(image):
    waves = np.sin(np.indices(image.shape[:2]).sum(axis=0)[..., None] / 40 + np.arange(3) * 2.1)
    return np.clip(image * (0.62 + 0.12 * waves) + 40 + 20 * waves, 0, 255).astype(np.uint8)


def drained(image):
    """Dim and warm, from a camera that keeps hardly any colour in thin lines."""
    light, *hues = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
    blurred = cv2.merge([light, *(cv2.GaussianBlur(hue, (0, 0), 8) for hue in hues)])
    return photo_sets.dim_and_warm((cv2.cvtColor(blurred, cv2.COLOR_YCrCb2BGR), []))[0]


@pytest.mark.parametrize("spoil", [rainbow, drained])
def test_a_thin_line_of_set_gets_no_wrong_colour(spoil):
    rng, cards = np.random.default_rng(0), [c for c in FACES.every_card() if c.values["shading"] == "open"]
    for start in (0, 9, 18):
        photo = table(rng, STRIPED, cards[start : start + 9], 100)
        seen = read_table(spoil(photo.image), set_deck().recogniser)
        found = [(card, one) for _, card, one in grading.outcomes(photo.cards, seen) if card and one]
        assert len(found) == 9 and all(one.card.colour == card.colour for card, one in found if one.sure)


@pytest.mark.parametrize("tint", [(0.35, 0.56, 0.7), (1, 0.7, 0.9)])
def test_a_tinted_and_compressed_night_picture_names_no_colour(tint):
    grey = cv2.cvtColor(set_table(dealt(18))[0], cv2.COLOR_BGR2GRAY)
    night = decode_picture(encode_jpeg(cv2.transform(cv2.merge([grey] * 3), np.diag(tint)), 60), "night")
    seen = read_table(night, set_deck().recogniser)
    assert len(seen) == 18 and not any(card.sure for card in seen)


def test_a_core_hardly_darker_than_its_outline_could_make_it_is_not_striped():
    assert Fill(core=0.095, unevenness=0.02, outline=0.48, overexposed=False).level(glaring=False) is None
    assert Fill(core=0.15, unevenness=0.02, outline=0.48, overexposed=False).level(False) is Level.HATCHED


@pytest.mark.long
def test_a_rectangle_of_one_printing_is_not_an_oval_of_the_other(samples):
    recogniser = photo_sets.taught_from(samples / "photos/set/teach").recogniser
    total = Counter()
    for image, truth in photo_sets.shots(samples / "photos/set-eu/test"):
        total += grading.tally(truth, read_table(image, recogniser))
    assert total["wrong"] == 0 and total["right"] >= 12


@pytest.mark.long
@pytest.mark.parametrize("spoil", [photo_sets.unchanged, photo_sets.dim_and_warm])
def test_real_foil_gets_no_wrong_colour_with_nothing_taught(samples, spoil):
    for image, truth in map(spoil, list(photo_sets.shots(samples / "photos/set/spoilt"))[:2]):
        outcomes = grading.outcomes(truth, read_table(image, set_deck().recogniser))
        sure = [(card.colour, one.card.colour) for _, card, one in outcomes if card and one and one.sure]
        assert sure and all(want == got for want, got in sure)


def test_when_the_budget_runs_out_cards_are_unsure_and_never_wrong():
    rng, art = np.random.default_rng(0), BuiltinDeck()
    photo = table(rng, art, any_nine(rng, full_pack(COLOURS)), 90)
    for _, centre in photo.cards[:5]:
        optics.add_glare(photo.image, rng, centre + 15, 22, 3)
    budgets = Budget(0), Budget()
    least, most = (
        grading.tally(photo.cards, read_table(photo.image, builtin().recogniser, b)) for b in budgets
    )
    assert least["wrong"] == least["phantom"] == 0 and 4 <= least["right"] <= most["right"]
    assert budgets[0].spent < budgets[1].spent / 2

"""Reading whole pictures with the real models."""

from collections import Counter

import cv2
import numpy as np
import pytest

from benchmarks import grading, photo_sets
from benchmarks.accuracy import everyday_tables, read_all
from benchmarks.decks import unseen_deck
from calibration.decks.deck import learn
from models.synthetic import arms, optics, paint, tables
from models.synthetic.cards import photos
from models.synthetic.cards.builtin import COLOURS, BuiltinDeck, full_pack
from models.synthetic.cards.decks import RandomDeck
from models.synthetic.cards.stage import Laid, View, draw_card
from rules.hands_up.cards import Card
from tests.referee.games.hands_up.evening import builtin
from vision.cards.reading import Doubt, read_table

PACK = full_pack(COLOURS)
GREEN, WHITE, BLACK = (60.0, 110.0, 50.0), (246.0, 246.0, 246.0), (22.0, 20.0, 20.0)


def grid(columns, rows, card_px=90, pitch=1.25, ground=GREEN, turned=0.1, art=None):
    rng = np.random.default_rng(1)
    view = View(round((columns * pitch + 0.5) * card_px), round((rows * pitch + 0.5) * card_px), card_px)
    image, truth = paint.flat(view.height, view.width, ground), []
    for number, (y, x) in enumerate(np.ndindex(rows, columns)):
        card = PACK[number * 7 % len(PACK)]
        centre = np.array([x - (columns - 1) / 2, y - (rows - 1) / 2]) * pitch
        draw_card(image, view, Laid((art or BuiltinDeck).face(card), centre, rng.uniform(-turned, turned)))
        truth.append((card, view.to_pixels(centre)))
    return image, truth


def read(image):
    return read_table(image, builtin().recogniser)


@pytest.mark.parametrize(
    "sight",
    [
        {"columns": 1, "rows": 1, "card_px": 900, "pitch": 0.7},
        {"columns": 9, "rows": 9},
        {"columns": 4, "rows": 3, "pitch": 1.0, "turned": 0},
        {"columns": 4, "rows": 3, "pitch": 0.95, "turned": 0.05},
        {"columns": 4, "rows": 3, "pitch": 1.45, "turned": 3},
        {"columns": 4, "rows": 3, "ground": WHITE},
        {"columns": 4, "rows": 3, "ground": BLACK},
    ],
    ids=["filling the picture", "81", "touching", "overlapping", "turned", "on white", "on black"],
)
def test_any_sight_of_the_cards(sight):
    image, truth = grid(**sight)
    assert grading.tally(truth, read(image)) == {"right": len(truth)}


def test_a_mirrored_picture():
    image, truth = photo_sets.mirrored(grid(4, 3))
    assert grading.tally(truth, read(image)) == {"right": 12}


@pytest.mark.parametrize("size", [(1, 1), (3, 2000), (720, 1280)])
def test_an_empty_picture_has_no_cards(size):
    assert read(paint.flat(*size, GREEN)) == []


def test_things_that_are_no_card_are_never_named():
    rng = np.random.default_rng(3)
    for _ in range(6):
        image = View(960, 540, 80).backdrop(tables.random_table(rng), 10)
        for centre in rng.uniform(60, [900, 480], (8, 2)):
            tables.draw_clutter(image, rng, centre, 80)
        arms.draw_arm(image, arms.random_arm(rng), (0, 600), (400, 300), 170, "fist")
        assert not any(seen.sure for seen in read(image))


def test_cards_of_other_decks_are_found_and_not_named():
    doubts = Counter()
    for seed in range(6):
        art = RandomDeck(np.random.default_rng([9, seed]))
        art.colours = COLOURS
        doubts.update(seen.doubt for seen in read(grid(3, 2, pitch=1.5, art=art)[0]))
    assert None not in doubts
    assert doubts[Doubt.FOREIGN] >= 24


def half_covered(image, centre):
    arms.draw_arm(image, arms.random_arm(np.random.default_rng(0)), (centre[0], 2000), centre, 150, "flat")


def under_glare(image, centre):
    optics.add_glare(image, np.random.default_rng(0), centre + 15, 22, 3)


@pytest.mark.parametrize(("spoil", "doubt"), [(half_covered, Doubt.COVERED), (under_glare, Doubt.GLARE)])
def test_a_spoilt_card_is_never_named_wrongly_and_its_doubt_has_a_cause(spoil, doubt):
    image, truth = grid(8, 1, pitch=2.2)
    for _, centre in truth:
        spoil(image, centre)
    seen = read(image)
    total = grading.tally(truth, seen)
    assert total["wrong"] == total["phantom"] == 0
    assert Counter(card.doubt for card in seen if card.doubt).most_common(1)[0][0] is doubt


def test_tiny_cards_are_too_small():
    image, _ = grid(6, 4, card_px=16, pitch=1.6)
    assert {seen.doubt for seen in read(cv2.copyMakeBorder(image, 60, 60, 90, 90, cv2.BORDER_REPLICATE))} == {
        Doubt.TOO_SMALL
    }


@pytest.mark.long
def test_an_unseen_deck_is_learnt_from_one_example_a_face():
    total = sum(
        (read_all(everyday_tables(rng, art, 2), deck) for rng, art, deck in map(unseen_deck, (2, 3))),
        Counter(),
    )
    assert total["wrong"] == total["phantom"] == 0
    assert total["right"] >= 46


def test_a_combination_that_was_never_shown_still_reads():
    hidden = [Card.parse(name) for name in ("thief:red:2", "diamond:blue:1", "fingerprint:yellow:3")]
    deck = learn([example for example in builtin().examples[:33] if example.card not in hidden])
    photo = photos.in_rows(np.random.default_rng(0), BuiltinDeck(), [hidden])
    assert read_all(iter([photo]), deck) == {"right": 3}


# The least that must be right and sure, and the most errors.
FLOORS = {
    "SET, plain": (164, 0),
    "SET, hard": (121, 0),
    "SET, other edition": (37, 0),
    "SET, foil, sleeves, a mat and night mode": (138, 0),
    "Other games (found, not named)": (13, 0),
    "SET, plain, mirrored": (164, 0),
    "SET, plain, with glare": (148, 0),
    "Round deck (rendered)": (246, 0),
    "SET, plain, dim and warm": (160, 0),
    "Fruit cards": (54, 0),
    "Pip cards": (173, 0),
    "Spanish cards": (66, 0),
    "Mahjong tiles": (54, 0),
}


ALWAYS = ("SET, plain", "SET, foil, sleeves, a mat and night mode", "Other games (found, not named)")


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=() if n in ALWAYS else pytest.mark.long) for n in FLOORS]
)
def test_the_labelled_photos(samples, name):
    total = photo_sets.measure(samples, *next(entry[1:] for entry in photo_sets.SETS if entry[0] == name))
    assert total["right"] >= FLOORS[name][0]
    assert total["wrong"] + total["phantom"] <= FLOORS[name][1]
    assert total["stray"] < 0.05 * grading.cards_in(total)

"""From a picture and a layout to examples, or to what must be redone."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from calibration.teaching.face_checks import Faces
from calibration.teaching.finding import look
from calibration.teaching.shots import Fault, Problem, chart_of, propose_colours
from calibration.teaching.sorting import sort_shot
from calibration.teaching.stillness import still_shows
from models.networks import Features
from models.synthetic.cards import photos
from models.synthetic.cards.decks import RandomDeck
from rules.hands_up.cards import FACES, Card
from tests.calibration.tables import COLOURS, PITCH, STEPS, VIEW, layout, picture, place, swapped, with_glare


def sort(image, step, others=None):
    return sort_shot(
        image, look(image), STEPS[step], [good(n) for n in range(step)] if others is None else others
    )


@cache
def good(step):
    return sort(picture(layout(step), seed=step + 10), step)


def lies_as(shot, rows, view=VIEW):
    expected = {(r, c) for r, row in enumerate(rows) for c, card in enumerate(row) if card}
    return set(shot.cards) == expected and all(
        card.shape.reach(view.to_pixels(place(rows, cell))) < 0.5 for cell, card in shot.cards.items()
    )


def test_four_good_shots_give_every_face_and_the_colours_names():
    shots = [good(step) for step in range(4)]
    assert all(lies_as(shot, layout(step)) and not shot.problems for step, shot in enumerate(shots))
    assert propose_colours(FACES, shots) == COLOURS
    faces = [card for step in range(4) for row in layout(step) for card in row]
    assert {example.card for example in chart_of(FACES, shots).examples(COLOURS)} == set(faces)
    assert chart_of(FACES, shots, turned_over=True).examples(COLOURS)[-1].card == Card("power-off")


@pytest.mark.parametrize("seed", range(3))
def test_good_shots_of_a_strange_deck_are_accepted(seed):
    rng, shots = np.random.default_rng([5, seed]), []
    art = RandomDeck(rng)
    for step, rows in enumerate(photos.teaching_layouts(art.colours)):
        shots.append(sort(photos.in_rows(rng, art, rows).image, step, shots))
    assert [(shot.problems, shot.turns) for shot in shots] == [((), 0)] * 4
    assert [shot.missing for shot in shots[:3]] == [[]] * 3


@pytest.mark.parametrize("step", [0, 1, 3])
@pytest.mark.parametrize("degrees", [-90, 180])
def test_a_turned_picture_is_read_the_right_way_up(step, degrees):
    view = replace(VIEW, width=620, height=620, roll=np.radians(degrees + 8))
    shot = sort(picture(layout(step), view), step)
    assert lies_as(shot, layout(step), view) and not shot.problems


def test_a_mirroring_camera_does_not_exchange_lights_out_and_the_power_card():
    shots = []
    for step in range(4):
        shots.append(sort(cv2.flip(picture(layout(step)), 1), step, shots))
    assert not any(shot.problems for shot in shots)
    assert propose_colours(FACES, shots) == COLOURS[::-1]
    assert shots[3].cards[1, 0].shape.centre[0] > shots[3].cards[1, 2].shape.centre[0]


@pytest.mark.parametrize(
    ("step", "cells", "fault"),
    [
        (0, ((1, 0), (1, 2)), Fault.WRONG_COUNT),
        (2, ((0, 1), (0, 2)), Fault.WRONG_COUNT),
        (0, ((0, 1), (2, 1)), Fault.WRONG_COLOUR),
        (1, ((0, 0), (1, 2)), Fault.WRONG_COLOUR),
        (3, ((0, 0), (0, 1)), Fault.COLOUR_ORDER),
        (3, ((0, 2), (1, 2)), Fault.WRONG_KIND),
    ],
)
def test_two_swapped_cards_are_both_named(step, cells, fault):
    assert sort(picture(swapped(layout(step), *cells)), step).problems == (Problem(fault, cells),)


@pytest.mark.parametrize(
    ("step", "cell", "card", "fault"),
    [
        (0, (1, 1), "diamond:red:2", Fault.WRONG_KIND),
        (1, (2, 0), "thief:yellow:1", Fault.WRONG_KIND),
        (1, (0, 2), "fingerprint:blue:2", Fault.WRONG_COUNT),
        (3, (1, 1), "diamond:red:1", Fault.WRONG_KIND),
        (3, (1, 1), "lights-out", Fault.TWINS),
    ],
)
def test_a_card_that_does_not_belong_is_named(step, cell, card, fault):
    rows = layout(step)
    rows[cell[0]][cell[1]] = Card.parse(card)
    (problem,) = sort(picture(rows), step).problems
    assert problem.fault is fault and cell in problem.cells


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        (layout(1)[::-1], Fault.COLOUR_ORDER),
        ([layout(1)[i] for i in (1, 2, 0)], Fault.COLOUR_ORDER),
        ([layout(1)[i] for i in (0, 0, 2)], Fault.SAME_COLOUR),
        ([[row[i] for i in (0, 2, 1)] for row in layout(1)], Fault.WRONG_COUNT),
        (layout(0), Fault.REPEATED),
        (layout(1)[:2], Fault.TOO_FEW),
        ([], Fault.TOO_FEW),
    ],
)
def test_a_mistake_in_whole_rows_is_named(rows, fault):
    assert [problem.fault for problem in sort(picture(rows), 1).problems] == [fault]


@pytest.mark.parametrize(
    ("step", "lost"),
    [
        (0, [(0, 0), (1, 1)]),
        (3, [(1, 0), (1, 1), (1, 2)]),
        (3, [(0, 0), (0, 1), (0, 2)]),
        (3, [(0, 0), (1, 1)]),
        (3, [(0, 0), (0, 1), (0, 2), (1, 1)]),
        (3, [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2)]),
    ],
)
def test_lost_cards_are_listed_and_no_fault(step, lost):
    rows = layout(step)
    for row, column in lost:
        rows[row][column] = None
    shot = sort(picture(rows), step)
    assert lies_as(shot, rows) and (shot.missing, shot.problems) == (lost, ())


def test_stray_cards_are_left_out_unless_they_make_an_equally_good_grid():
    column = [(row[0], np.array([2 * PITCH, (r - 1) * PITCH])) for r, row in enumerate(layout(0))]
    beside = sort(picture(layout(0), strays=column), 0)
    assert lies_as(beside, layout(0)) and (len(beside.strays), beside.problems) == (3, ())
    four_rows = picture([*layout(0), layout(0)[0]], replace(VIEW, card_px=85))
    assert sort(four_rows, 0).problems == (Problem(Fault.EXTRA),)


def test_a_card_far_from_its_place_is_not_taken_for_lost():
    rows = layout(0)
    card, rows[1][2] = rows[1][2], None
    far = sort(picture(rows, strays=[(card, np.array([1.75 * PITCH, 0]))]), 0)
    assert far.problems == (Problem(Fault.UNTIDY),)
    near = sort(picture(rows, strays=[(card, np.array([1.4 * PITCH, 0]))]), 0)
    assert (near.problems, len(near.cards)) == ((), 9)


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda image: cv2.GaussianBlur(image, (0, 0), 3), Problem(Fault.BLURRED)),
        (lambda image: cv2.blur(image, (13, 1)), Problem(Fault.BLURRED)),
        (lambda image: image // 6, Problem(Fault.TOO_DARK)),
        (lambda image: cv2.resize(image, (240, 168), interpolation=cv2.INTER_AREA), Problem(Fault.TOO_SMALL)),
        (with_glare, Problem(Fault.GLARE, ((1, 1),))),
        (lambda image: with_glare(image, 2.5), Problem(Fault.GLARE, ((1, 1),))),
    ],
)
def test_a_spoilt_picture_is_blamed_on_its_cause(spoil, problem):
    assert sort(spoil(picture(layout(0))), 0).problems == (problem,)


def blinded(shot):
    """As if the deck showed its counts and colours in ways that the reader does not know."""
    cards = {
        cell: replace(card, features=Features(card.features.rows.copy())) for cell, card in shot.cards.items()
    }
    for card in cards.values():
        card.features.count[:] = [6, 0, -3, -5, -5]
        card.features.colour[:] = 0.25
    return replace(shot, cards=cards)


@pytest.mark.parametrize("step", [1, 3])
def test_counts_and_colours_that_the_reader_cannot_see_are_no_fault(step):
    others = [blinded(good(earlier)) for earlier in range(step)]
    assert Faces(STEPS[step], blinded(good(step)).cards, others).problems() == []


def test_a_swap_shows_against_the_other_rows_even_if_the_reader_cannot_count():
    cards = blinded(good(0)).cards
    cards[2, 0], cards[2, 1] = cards[2, 1], cards[2, 0]
    assert Faces("thief", cards, []).problems() == [Problem(Fault.WRONG_COUNT, ((2, 0), (2, 1)))]


def test_the_previous_shot_is_recognised_in_other_light_but_new_cards_in_its_places_are_not():
    assert still_shows(cv2.convertScaleAbs(picture(layout(0), seed=10), alpha=0.7), good(0).cards.values())
    assert not still_shows(picture(layout(1), seed=10), good(0).cards.values())

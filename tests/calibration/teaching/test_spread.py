"""Shuffled cards are sorted from a few names, or are openly in doubt."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.spread import outcome
from calibration.teaching.chart import Place
from calibration.teaching.finding import look
from calibration.teaching.interview import Interview
from calibration.teaching.spread import sort_spread
from calibration.teaching.twins import Group, join_twins
from models.synthetic.set_cards import STRIPED
from rules.hands_up.cards import FACES
from rules.set.cards import FACES as SET
from tests.calibration.tables import COLOURS, shuffled_box, spread
from tests.vision.cards.set_tables import at, set_table
from vision.flatten import CloseUp
from vision.pictures import read_picture


def found(cards):
    image, places = spread(cards)
    return dict(zip(at(look(image), [place * image.shape[1::-1] for place in places]), cards, strict=True))


def answered(faces, truth):
    """The chart after the questions, and the kinds that were asked for."""
    drawings, named = join_twins(faces, list(truth)), {}
    while question := (interview := Interview(faces, drawings, list(truth), named)).question:
        kind = question.kind.name
        named[next(card for card in question.offered if truth[card].kind == kind)] = Place(kind)
    return interview.chart(), [place.kind for place in named.values()]


@pytest.mark.parametrize(
    ("seed", "expected"),
    [
        (21, "sorted right"),  # two kinds with small, round symbols
        (97, "asked for more labels"),  # the camera has the fingerprint's symbol
        pytest.param(24, "sorted right", marks=pytest.mark.long),  # a drawing falls apart by colour
        pytest.param(70, "sorted right", marks=pytest.mark.long),  # only the rim has a colour
        pytest.param(135, "sorted right", marks=pytest.mark.long),  # the ink is clear, and wrong
        pytest.param(118, "sorted right", marks=pytest.mark.long),  # the back looks like a diamond
        pytest.param(50, "asked for more labels", marks=pytest.mark.long),  # symbols of a few pixels
    ],
)
def test_a_hard_box_is_never_sorted_wrongly(tmp_path, seed, expected):
    assert outcome(seed, tmp_path) == expected


def test_a_drawing_that_was_left_in_pieces_is_put_together():
    truth = found([card for card in dict.fromkeys(shuffled_box()) if card.count])
    drawings = [group.cards for group in join_twins(FACES, list(truth))]
    pieces = [Group(cards) for cards in (drawings[0][:1], drawings[0][1:], *drawings[1:])]
    named = {
        card: Place.of(face, COLOURS)
        for card, face in truth.items()
        if face.count == truth[drawings[0][0]].count % 3 + 1
    }
    chart = sort_spread(FACES, pieces, named, 3)
    assert len(chart.piles) == 27 and all(pile.sure for pile in chart.piles)
    assert all(pile.place.card(FACES, COLOURS) == truth[card] for pile in chart.piles for card in pile.cards)


def test_a_name_with_the_wrong_count_casts_doubt_on_both_drawings():
    truth = found([card for card in dict.fromkeys(shuffled_box()) if card.count])
    named = {card: Place(face.kind) for card, face in truth.items() if face.count == 3}
    named[next(card for card, face in truth.items() if face.drawing == ("thief", 1))] = Place(
        "thief", count=2
    )
    chart = sort_spread(FACES, join_twins(FACES, list(truth)), named, 3)
    doubted = {truth[pile.cards[0]].drawing for pile in chart.piles if not (pile.sure and pile.place)}
    assert doubted == {("thief", 1), ("thief", 2)}


def test_a_round_thing_among_square_cards_is_joined_to_none():
    first, *others = found(shuffled_box()[:4])
    close_up = CloseUp(first.close_up.picture, square=False)
    stray = replace(first, shape=close_up.shape, close_up=close_up)
    assert (stray,) in [group.cards for group in join_twins(FACES, [first, stray, *others])]


def test_set_in_a_design_of_its_own_is_sorted_with_its_shadings_after_two_questions():
    shapes = dict(zip(STRIPED.outlines, np.roll(list(STRIPED.outlines), 1), strict=True))
    art = replace(STRIPED, outlines={kind: STRIPED.outlines[other] for kind, other in shapes.items()})
    every, truth = list(SET.every_card()), {}
    for cards in (every[0::6], every[4::6]):
        image, spots = set_table(cards, art)
        truth |= zip(at(look(image), spots), cards, strict=True)
    chart, asked = answered(SET, truth)
    assert asked == ["squiggle", "oval"]
    names = chart.proposed_names()
    assert {pile.cards[0]: pile.place.card(SET, names) for pile in chart.piles} == truth


@pytest.mark.long
def test_81_real_cards_that_are_taught_as_another_game_leave_no_doubt_and_get_their_colours(samples):
    pictures = sorted((samples / "photos/set/teach").glob("*.jpg"))
    colours = {card: path.name.split("-")[1] for path in pictures for card in look(read_picture(path, 2400))}
    drawings = join_twins(FACES, list(colours))
    ones = [group.cards[0] for group in drawings if group.features.count.argmax() == 0]
    named = dict(zip(ones, map(Place, FACES.kinds_with("count")), strict=True))
    chart = sort_spread(FACES, drawings, named, 3)
    assert len(chart.piles) == 27 and all(pile.sure for pile in chart.piles)
    assert all(chart.proposed_names()[pile.place.colour] == colours[pile.cards[0]] for pile in chart.piles)

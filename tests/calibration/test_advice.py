from dataclasses import replace

import numpy as np
import pytest

from calibration.advice import Advice, advise, in_area, too_slanted
from calibration.teaching.colour_names import check_names, propose_names
from calibration.teaching.finding import Found
from calibration.teaching.stillness import Stillness
from models.synthetic import paint
from models.synthetic.cards.stage import View
from rules.errors import InputError
from tests.calibration.tables import VIEW, layout, picture, with_glare
from tests.calibration.teaching.test_grid import shapes_at
from vision.cards.reading import find_cards
from vision.flatten import CloseUp


@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda: picture(layout(0)), []),
        (lambda: picture([]), [Advice.NOTHING_FOUND]),
        (lambda: picture([]) // 6, [Advice.TOO_DARK]),
        (lambda: picture(layout(0)) // 6, [Advice.TOO_DARK]),
        (lambda: picture(layout(0), replace(VIEW, card_px=38)), [Advice.TOO_FAR]),
        (lambda: picture(layout(0), replace(VIEW, card_px=160, slant=63)), [Advice.TOO_SLANTED]),
        (lambda: picture(layout(0))[:, 235:].copy(), [Advice.OFF_EDGE]),
        (lambda: with_glare(picture(layout(0))), [Advice.GLARE]),
    ],
)
def test_each_fault_of_the_view_gets_its_own_advice(make, advice):
    frame = make()
    assert advise(frame, find_cards(frame)) == advice


def test_cards_outside_the_play_area_need_no_advice():
    frame = picture(layout(0))[:, 235:].copy()
    inside = in_area(frame, find_cards(frame), (0.2, 0, 1, 1))
    assert (len(inside), advise(frame, inside)) == (6, [])


@pytest.mark.parametrize(("slant", "aspect", "expected"), [(25, 0.6, False), (0, 1.6, False), (62, 1, True)])
def test_oblong_cards_are_not_taken_for_slant(slant, aspect, expected):
    spots = [(x * 1.3, y * 1.3) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    assert (
        too_slanted(shapes_at(View(1280, 720, 100, slant), spots, np.random.default_rng(0), aspect))
        is expected
    )


def test_only_movement_among_the_cards_unsettles_them():
    frame, watch = picture(layout(0)), Stillness()
    cards = [shape for shape, _ in find_cards(frame)]

    def show(t, left):
        waving = frame.copy()
        waving[200:300, left : left + 40] = 255 * (t % 2)
        watch.see(t, waving, cards)
        return watch.settled

    assert [show(t, 0) for t in range(4)][-1]
    assert not any([show(t, 380) for t in range(4, 8)][1:])


@pytest.mark.parametrize(
    ("tones", "names"),
    [
        ([(0.2, 0.7, 0.75), (1.05, 0.5, 0.1), (0.29, 0.15, 0.72)], ("yellow", "blue", "red")),
        ([(0.2, 0.6, 0.1), (0.55, 0.2, 0.45), (0.1, 0.5, 0.95)], ("green", "purple", "orange")),
        ([(0.1, 0.1, 0.8), (0.15, 0.3, 0.9), (0.5, 0.5, 0.5)], ("red", "orange", "grey")),
    ],
)
def test_colours_get_different_everyday_names(tones, names):
    close_ups = [CloseUp(paint.flat(160, 160, np.clip(tone, 0, 1) * 255), square=True) for tone in tones]
    assert propose_names([[Found(close_up.shape, None, close_up)] for close_up in close_ups]) == names


@pytest.mark.parametrize("names", ["red,blue", "red,RED ,blue", "red,,blue", "a:b,c,d", "a,b,c,d"])
def test_unusable_colour_names_are_refused(names):
    with pytest.raises(InputError):
        check_names(names.split(","))

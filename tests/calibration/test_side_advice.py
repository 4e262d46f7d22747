"""Advice on the view of a tower."""

import numpy as np
import pytest

from calibration.side_advice import SideAdvice, advise_from_the_side
from models.synthetic.tower.simulator import TowerSimulator
from vision.tower.storeys import search

GAME = TowerSimulator(15, heights=(2, 0), disturbed=False, framed=14)
ONE_STOREY = GAME.frame(GAME.turns[0].end - 0.1)


def advice(frame):
    return advise_from_the_side(frame, search(frame))


def backed_by(pattern):
    tower, frame = search(ONE_STOREY), ONE_STOREY.copy()
    rows = int(tower.top[1] - tower.storey)
    frame[:rows] = np.broadcast_to(pattern, frame.shape)[:rows]
    return frame


def test_a_plain_wall_in_another_colour_is_good():
    assert advice(backed_by([240, 245, 245])) == []


def test_a_wall_in_the_colour_of_the_cards_is_named():
    tower = search(ONE_STOREY)
    x, y = tower.top.astype(int)
    walls = np.median(ONE_STOREY[y - 5 : y + 6, x - 11 : x + 12], axis=(0, 1))
    assert advice(backed_by(walls)) == [SideAdvice.SAME_COLOUR]


def test_blinds_behind_the_tower_are_named():
    slats = np.where(np.arange(360) // 5 % 2, 240, 60)[:, None, None]
    assert SideAdvice.BUSY in advice(backed_by(slats))


@pytest.mark.parametrize(
    ("frame", "wanted"),
    [
        (ONE_STOREY[150:], SideAdvice.NO_ROOM),
        (ONE_STOREY[:200], SideAdvice.NO_PILE),
        (ONE_STOREY // 6, SideAdvice.TOO_DARK),
    ],
    ids=["cut off", "aimed too high", "dark"],
)
def test_the_most_pressing_advice(frame, wanted):
    assert advice(frame)[0] is wanted

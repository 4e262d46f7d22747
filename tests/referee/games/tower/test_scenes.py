"""Simulated scenes in which the tower is hard to read."""

import cv2
import pytest

from benchmarks.tower_games import grade
from models.synthetic.tower.simulator import TowerSimulator
from referee.storage.inputs import Input
from tests.referee.games.tower.builders import TowerAsJson

FPS = 5

# The seed, and the turn of that game that matters, counted from 0.
SCENES = {
    "ceilings in the table's colour": (1019, 2),
    "a ceiling that hides its walls from above": (1103, 1),
    "a face behind bare walls": (1102, 7),
    "a face behind a ceiling": (1110, 5),
    "a lamp after the top storey was learnt": (1105, 5),
    "a lamp while a hand holds still": (1112, 0),
    "a bump as the hand leaves": (1113, 14),
    "a new pile in front of an onlooker": (1105, 10),
    "a passer-by who looks like a hand": (1202, 1),
    "a passer-by behind a hand": (1303, 2),
    "an onlooker above new walls": (1211, 17),
    "an onlooker above the first ceiling": (1305, 0),
    "a first storey that is measured too tall": (1301, 3),
    "an onlooker's edge on top of the first storey": (1413, 22),
    "a first wall that is lost for a moment": (1214, 13),
    "fallen walls that look like a low storey": (1508, 0),
    "fallen walls on the pile": (1505, 0),
    "a shirt that looks like walls": (1311, 2),
    "a shirt that joins the first ceiling": (2019, 1),
    "a shirt that joins the first walls": pytest.param(
        2009,
        15,
        marks=pytest.mark.xfail(cv2.__version__ < "5", reason="a known miss on OpenCV 4: see docs/tower.md"),
    ),
    "a shoulder that looks like a storey": (2001, 4),
    "the place where a shoulder was": (2001, 12),
}


@pytest.mark.parametrize(("seed", "last"), SCENES.values(), ids=SCENES)
def test_the_round_is_called_right_up_to_the_hard_turn(seed, last):
    game = TowerSimulator(seed, "ABC"[: 2 + seed % 2])
    first = last + 1 - game.turns[last].number
    session = TowerAsJson(game.players)
    for turn in game.turns[:first]:
        session.handle(Input(turn.start, key="space" if turn.event == "storey" else "f"))
    start = game.turns[first - 1].end - 1 if first else 0
    times = [index / FPS for index in range(round(start * FPS), round(game.turns[last].end * FPS))]
    events = [event for t in times for event in session.see(t, game.frame(t))]
    assert grade(game.turns[first : last + 1], events) == ([], [])

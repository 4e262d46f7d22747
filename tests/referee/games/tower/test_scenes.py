"""Short simulated games in rooms that spoil the picture."""

import itertools

import pytest

from benchmarks.tower_games import grade, measure
from models.synthetic.cutouts import Photographs
from models.synthetic.room_faults import FAULTS
from models.synthetic.tower.simulator import TowerSimulator
from referee.games.tower.demo import TowerDemo
from referee.games.tower.game import GAME
from tests.marks import long_but_for
from tests.referee.games.tower.builders import TowerAsJson


@pytest.mark.parametrize(("seed", "fault"), long_but_for(2, enumerate(FAULTS)))
def test_a_short_game_is_called_right_under_each_fault(seed, fault):
    game = TowerSimulator(seed, "AB", heights=(2, 0), faults=[fault])
    session = TowerAsJson(game.players)
    events = [event for t, frame in game.frames(5) for event in session.see(t, frame)]
    assert grade(game.turns, events) == ([], [])


HARD_GAMES = {
    "a lamp's bands look like an arm": 395916509,
    "fallen cards look like an arm": 395916485,
    "a heap under a moving shadow": 7033,
    "a bookshelf looks like a taller tower": 395916507,
    "a hand lays the ceiling unseen": 7021,
    "a hairline ceiling on a low tower": 7013,
    "a heap that is cleared up looks like walls": 39511371,
    "the count wavers before a wooden wall": 39511372,
    "a radiator looks like a tower": 39511374,
    "passers-by hide a new storey": 39511368,
    "a bookshelf looks like walls on a new ceiling": 39511407,
    "a pull on a tall tower": 39511443,
    "the first walls fall, beside a thing that looks like a tower": 39511415,
    "a passer-by just before the fall": 39511431,
    "a passer-by hides the hand that makes it fall": 39511467,
    "the wallpaper looks like towers": 39511482,
    "two levels look like one large one": 322434908,
    "one level looks like two small ones": 39511743,
    "a stripe behind bare walls": 322434850,
    "books behind the first walls": 39511459,
    "a passer-by looks like the first walls": 322434892,
    "a shelf is a clearer tower than the pile": 39511674,
    "a heap seen from above": 39511607,
    "a passer-by while the storey stands": 39511851,
    "a sleeve takes the landmarks along": 39512043,
    "a heap passes for walls until it is cleared up": 39512100,
    "a heap looks like an arm to a trembling camera": 577521128,
    "the pile stirs after a second wall has passed for a ceiling": 904936868,
    "walls fall from a ceiling that hardly shows": 904936817,
    "a striped tablecloth": 978094106,
    "a lost hand lays the ceiling while the walls seem to have fallen": 978094135,
    "a passer-by hides the pull, and walls seem to stand on its ceiling": 978094084,
}
IN_HEAVY_GRAIN = {
    "a hand and its ceiling are lost": 863938717,
    "walls seem to stand on a ceiling that was just laid": 863938740,
    "walls seem to stand on bare walls": 863938765,
}
WAVERING = {
    "the first level comes and goes": 750080495,
    "fallen walls come and go": 750080512,
    "the count leaps between 3 and 11": 750080561,
}
POOR_PICTURES = IN_HEAVY_GRAIN | WAVERING


@pytest.mark.long
@pytest.mark.parametrize("seed", (HARD_GAMES | POOR_PICTURES).values(), ids=HARD_GAMES | POOR_PICTURES)
def test_nothing_is_missed_in_silence_or_called_falsely(seed, samples):
    result = measure(seed, 5, Photographs.load(samples / "training/hands", samples / "training/surfaces"))
    assert result["silent"] == result["false_storeys"] == result["false_collapses"] == 0
    assert result["right"] >= result["turns"] - (7 if seed in POOR_PICTURES.values() else 2)


@pytest.mark.long
def test_a_count_that_wavers_before_patterned_wallpaper_is_only_asked_about(samples):
    photographs = Photographs.load(samples / "training/hands", samples / "training/surfaces")
    result = measure(839714797, 5, photographs)
    assert result["silent"] == result["false_storeys"] == result["false_collapses"] == 0
    assert result["right"] > result["turns"] / 2


def test_the_demo_is_called_right_and_its_tower_fills_the_picture():
    demo, session = TowerDemo(GAME.demo_seed), TowerAsJson(TowerDemo.players)
    times = itertools.takewhile(lambda t: not demo.over(t), itertools.count(0, 0.25))
    events = [event["event"] for t in times for event in session.see(t, demo.frame(t))]
    assert events == ["storey"] * 4 + ["collapse", "round"] + ["storey"] * 2 + ["collapse"]
    _, top, _, bottom = session.view.tallest.box
    assert bottom - top > 0.55

"""Short games in rooms that spoil the picture, and real hands."""

import numpy as np
import pytest

from benchmarks import whole_games
from models.synthetic import room_faults
from models.synthetic.cards.builtin import BuiltinDeck
from models.synthetic.cards.game import RandomGame
from tests.referee.games.hands_up.evening import builtin


@pytest.mark.parametrize(("seed", "fault"), list(enumerate(room_faults.FAULTS)))
def test_a_short_game_under_each_fault(seed, fault):
    game = RandomGame(
        np.random.default_rng(seed), BuiltinDeck(), seats=5, power=False, width=960, faults=[fault]
    )
    events = whole_games.referee(game, builtin(), game.frames(whole_games.RATE, most_rounds=3))
    assert len(game.claims) >= 2
    assert +whole_games.grade(game.claims, events) == {"right": len(game.claims)}

"""Who sits where, how they move, and where their piles lie."""

from dataclasses import dataclass, field

import numpy as np

from models.arrays import Points
from models.synthetic import arms, paint
from models.synthetic.cards.habits.kinds import Habits
from models.synthetic.cards.habits.motion import Hand, Thing, across, unit
from models.synthetic.cards.sitters import Sitter, Spot, all_round
from models.synthetic.cutouts import Photographs
from models.synthetic.paint import Rng

_HEAD = 2.3  # cards across


@dataclass(eq=False)
class Player:
    seat: int
    look: Sitter
    hands: tuple[Hand, Hand]  # the better one first
    head: Hand  # it leans in as a hand reaches
    edge: Points  # of the picture, on their side
    draw_pile: Points
    win_pile: Points
    aim: float  # cards by which a finger usually misses the middle of a card
    won: list[Thing] = field(default_factory=list)

    @property
    def outward(self) -> Points:
        return unit(self.look.shoulder)


def seat_players(
    rng: Rng, seats: int, habits: Habits, spot: Spot, gap: float, photographs: Photographs
) -> list[Player]:
    looks = all_round(rng, [arms.random_arm(rng) for _ in range(seats)], spot, photographs)
    children = rng.permutation(seats)[: rng.integers(1, seats // 2 + 1)] if "child" in habits else np.empty(0)
    tempo, size = paint.log_uniform(rng, 0.8, 1.5), rng.uniform(1.7, 2.3)
    players = []
    for seat, look in enumerate(looks):
        child, outward = seat in children, unit(look.shoulder)
        own_size = size * (rng.uniform(0.55, 0.72) if child else rng.uniform(0.9, 1.1))
        own_tempo = tempo * paint.log_uniform(rng, 0.8, 1.25)
        side = outward * [9, 16] / np.abs(outward * [9, 16]).max()  # in the picture, from -1 to 1
        edge, right = spot(*side), across(outward) * paint.pick(rng, [1, -1], [6, 1])
        better, other = (
            Hand(
                rng,
                edge + way * 0.8 + outward * (-0.5 if look.resting and rng.random() < 0.7 else 1.6),
                look.shoulder + way * 0.85,
                own_size,
                own_tempo,
            )
            for way in (right * own_size, -right * own_size)
        )
        head = Hand(rng, edge + outward * 3, look.shoulder * 2, _HEAD * (0.85 if child else 1), 0.5)
        piles = spot(*side * (0.88 if rng.random() < 0.75 else 1.3))
        along = np.array([0, 1] if abs(side[0]) == 1 else [1, 0]) * -np.sign(side[::-1] + 1e-9) * gap * 0.6
        aim = rng.uniform(0.12, 0.17) if child else rng.uniform(0.05, 0.12)
        players.append(Player(seat, look, (better, other), head, edge, piles - along, piles + along, aim))
    return players

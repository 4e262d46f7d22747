"""The demo's tower and its simulated builders, who press no keys."""

from models.arrays import Image
from models.synthetic.modelled_arms import modelled_arms
from models.synthetic.tower.simulator import TowerSimulator
from referee.storage.inputs import Input


class TowerDemo:
    players = ("Zoë", "Łukasz")

    def __init__(self, seed: int) -> None:
        self._room = TowerSimulator(seed, self.players, (854, 480), heights=(4, 2), disturbed=False, framed=5)
        for seat, builder in enumerate(self._room.builders):
            builder.pictures = [modelled_arms(seat)["flat"]]

    def frame(self, t: float) -> Image:
        return self._room.frame(t)

    def over(self, t: float) -> bool:
        return t > self._room.duration

    def inputs(self, t: float, view: object) -> list[Input]:
        return []

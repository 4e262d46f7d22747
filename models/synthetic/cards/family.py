"""A whole game as a family plays it: they race for the diamond, point or take, and fiddle in between."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from models.synthetic import paint, tables
from models.synthetic.cards.diamonds import DiamondLook
from models.synthetic.cards.game import RandomGame, TrueClaim, choose_claim
from models.synthetic.cards.photos import DeckArt
from models.synthetic.cards.played_table import Placed
from models.synthetic.cards.sitters import all_round
from models.synthetic.cutouts import NO_PHOTOGRAPHS, Photographs
from models.synthetic.paint import Rng
from rules.hands_up.claims import judge

_SHOULDERS = 3.5  # cards between the left and the right one


class FamilyGame(RandomGame):
    """Only a player's first claim has a digit."""

    def __init__(
        self,
        rng: Rng,
        art: DeckArt,
        seats: int,
        power: bool,
        width: int = 1280,
        faults: Iterable[str] = (),
        photographs: Photographs = NO_PHOTOGRAPHS,
    ) -> None:
        super().__init__(rng, art, seats, power, width, faults, tables.random_table(rng, None, photographs))
        table = self.table
        table.sitters = all_round(rng, [sitter.drawn for sitter in table.sitters], table.spot, photographs)
        table.diamond_look = DiamondLook.random(rng)

    def _round(self, t: float) -> Iterator[float]:
        rng, table = self._rng, self.table
        yield (t := self._fiddle(t + rng.uniform(0.5, 1.5), int(rng.integers(self.seats))))
        seats = list(range(self.seats))
        if rng.random() < 0.25 and (wrong := self._wrong_claim(("counts", "colours"))):
            seat = seats.pop(rng.integers(len(seats)))
            yield from self._grab_and_name(t, seat, wrong)
            t = self._now
        while (chosen := choose_claim(rng, table.centre, self.power)) and (
            rng.random() < 0.93 or len(table.centre) > 10
        ):
            yield from self._grab_and_name(t, paint.pick(rng, seats), chosen)
            t = self._now

    def _fiddle(self, t: float, seat: int) -> float:
        """Nothing here is a claim."""
        rng, table, luck = self._rng, self.table, self._rng.random()
        if luck < 0.12:
            return table.reach_for_diamond(t + 1, seat, seconds=rng.uniform(0.2, 2.5))
        if luck < 0.24:
            return table.nudge_diamond(t, seat, paint.ring(1, rng.uniform(0, 7))[0] * rng.uniform(0.1, 0.3))
        if luck < 0.36 and (wrong := self._wrong_claim(("counts", "colours"))):
            return table.point(t, seat, wrong)
        if luck < 0.44:
            return table.nudge(t, seat, paint.pick(rng, table.centre))
        return t

    def _grab_and_name(self, t: float, seat: int, chosen: list[Placed]) -> Iterator[float]:
        rng, table = self._rng, self.table
        verdict = judge([p.card for p in chosen], [p.card for p in table.centre], self.power)
        valid, start = verdict.result == "valid", t + rng.uniform(0.9, 2)
        there = start + table.travel(table.sitters[seat].home, np.zeros(2))
        first = all(claim.seat != seat for claim in self.claims)
        self.claims.append(
            TrueClaim(start, seat, verdict, there + rng.uniform(0.8, 2.2) if first else math.inf)
        )
        end = max(self._race(there - 0.02, seat), table.grab(start, seat))
        if rng.random() < 0.2:
            table.set_diamond_aside(end, seat)
        table.other_arm = paint.pick(rng, [0, _SHOULDERS, -_SHOULDERS], [6, 1, 1])
        pointed = rng.random() < (0.6 if valid else 0.8)
        if pointed:
            end = table.point(end, seat, [p for p in chosen if p.card in verdict.cards]) + rng.uniform(0.5, 2)
        if valid or not pointed:
            end = table.take(end + rng.uniform(0, 0.4), seat, chosen, won=valid)
        table.other_arm = 0
        yield end
        if not valid:
            table.fine(end, seat)
            end = end if pointed else table.put_back(end + rng.uniform(1.5, 2.5), seat, chosen)
        yield table.return_diamond(end + rng.uniform(0.3, 0.9), seat, rng.normal(0, 0.08, 2))

    def _race(self, there: float, winner: int) -> float:
        """A rival stops short, lands on the winner's hand, or is first and fumbles."""
        rng, rivals = self._rng, [seat for seat in range(self.seats) if seat != winner]
        if not rivals or rng.random() > 0.4:
            return there
        late, short = paint.pick(rng, [(0.1, rng.uniform(0.8, 1.6)), (0.12, 0), (-0.15, 0)], [3, 2, 1])
        return self.table.reach_for_diamond(
            there + late * rng.uniform(0.4, 1.5), paint.pick(rng, rivals), short
        )

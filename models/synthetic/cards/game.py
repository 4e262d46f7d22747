"""A whole random game of Hands Up!, with claims made only by taking the cards, and its truth."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from models.arrays import Image
from models.synthetic import paint, room_faults, tables
from models.synthetic.cards.photos import DeckArt, spacing
from models.synthetic.cards.played_table import Placed, PlayedTable
from models.synthetic.cards.stage import View
from models.synthetic.paint import Rng
from rules.hands_up.claims import Verdict, judge, valid_claims


@dataclass(frozen=True)
class TrueClaim:
    t: float  # of the grab
    seat: int
    verdict: Verdict
    key_at: float  # when the seat's digit is pressed


def choose_claim(rng: Rng, centre: list[Placed], power: bool) -> list[Placed]:
    """A valid claim and its bonus card, or nothing if there is none."""
    cards = [placed.card for placed in centre]
    found = valid_claims(cards, power)
    if not found:
        return []
    chosen = [centre[i] for i in rng.permutation(paint.pick(rng, found).positions)]
    return chosen + bonus_for(chosen, centre, power)


def bonus_for(chosen: list[Placed], centre: list[Placed], power: bool) -> list[Placed]:
    verdict = judge([placed.card for placed in chosen], [placed.card for placed in centre], power)
    return [placed for placed in centre if placed.card in verdict.bonus and verdict.aside is None][:1]


class RandomGame:
    """`claims` and `rounds` fill as the frames are drawn. `faults` are names in `room_faults.FAULTS`."""

    def __init__(
        self,
        rng: Rng,
        art: DeckArt,
        seats: int,
        power: bool,
        width: int = 1280,
        faults: Iterable[str] = (),
        top: Image | None = None,
    ) -> None:
        self._rng, self.seats, self.power = rng, seats, power
        self._tempo = rng.uniform(0.7, 1.5)
        card_px = width / 14 / spacing(art) ** 0.6 * rng.uniform(0.9, 1.05)
        view = View(width, width * 9 // 16, card_px, rng.uniform(0, 30), rng.normal(0, 0.02), 16)
        top = tables.random_table(rng) if top is None else top
        self.table = PlayedTable(rng, art, seats, power, view, top, self._tempo)
        self.claims: list[TrueClaim] = []
        self.rounds = 0
        self._now = 0.0  # up to when the frames have been drawn
        self._spoil = room_faults.room(rng.spawn(1)[0], faults)

    def frames(
        self, rate: float, most_rounds: int = 99, enough_claims: int = 99
    ) -> Iterator[tuple[float, Image]]:
        number = 0
        for end in self._script(most_rounds, enough_claims):
            self._now = end
            while (t := number / rate) <= end + 1 / rate:
                yield t, self._spoil(t, self.table.frame(t))
                number += 1

    def _script(self, most_rounds: int, enough_claims: int) -> Iterator[float]:
        """Gives the time up to which frames must be drawn before the players decide what to do next."""
        rng, table, t = self._rng, self.table, 1.0
        lamp_round, bump_round = rng.integers(1, 10, 2)
        while table.can_flip and self.rounds < most_rounds and len(self.claims) < enough_claims:
            yield (t := table.flip(t))
            self.rounds += 1
            for upset, number in ((table.switch_lamp, lamp_round), (table.bump, bump_round)):
                if number == self.rounds:
                    upset(t + 0.6)
                    yield (t := t + 2.6)
            yield from self._round(t)
            t = self._now + rng.uniform(0.6, 1.6) / self._tempo
        yield t + 2

    def _round(self, t: float) -> Iterator[float]:
        rng, table = self._rng, self.table
        if rng.random() < 0.08:
            yield (t := table.rest_hand(t + 0.5, int(rng.integers(self.seats)), table.centre[:3], 2.5))
        if rng.random() < 0.1:
            yield (t := table.nudge(t + 0.5, int(rng.integers(self.seats)), paint.pick(rng, table.centre)))
        seats = list(range(self.seats))
        if rng.random() < 0.2 and (
            wrong := self._wrong_claim(("counts", "colours") if rng.random() < 0.8 else ("kinds",))
        ):
            seat = seats.pop(rng.integers(len(seats)))
            yield (t := self._claim(t, seat, wrong))
            table.fine(t, seat)
            yield (t := table.return_diamond(table.put_back(t + rng.uniform(1, 2), seat, wrong), seat))
        while (chosen := choose_claim(rng, table.centre, self.power)) and (
            rng.random() < 0.93 or len(table.centre) > 10
        ):
            seat = paint.pick(rng, seats)
            yield (t := self._claim(t, seat, chosen))
            yield (t := table.return_diamond(t + rng.uniform(0.3, 0.9), seat))

    def _wrong_claim(self, reasons: tuple[str, ...]) -> list[Placed]:
        """Three cards that a hasty player might take."""
        centre = self.table.centre
        cards = [placed.card for placed in centre]
        triples = combinations([placed for placed in centre[:14] if not placed.card.special], 3)
        wrong = [
            t for t in triples if judge([placed.card for placed in t], cards, self.power).reason in reasons
        ]
        return list(paint.pick(self._rng, wrong)) if wrong else []

    def _claim(self, t: float, seat: int, chosen: list[Placed]) -> float:
        rng, table = self._rng, self.table
        verdict = judge(
            [placed.card for placed in chosen], [placed.card for placed in table.centre], self.power
        )
        grabbed = t + paint.pick(rng, [rng.uniform(0.1, 0.5), rng.uniform(0.5, 1.5)])
        end = table.grab(grabbed, seat)
        # Mostly in one sweep; sometimes the hand leaves the table after each card.
        for part in [chosen] if rng.random() < 0.75 else [[placed] for placed in chosen]:
            end = table.take(end + rng.uniform(0, 0.4), seat, part, won=verdict.result == "valid")
        self.claims.append(TrueClaim(grabbed, seat, verdict, end + rng.uniform(-0.5, 0.9)))
        return end

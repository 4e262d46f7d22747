"""A game of SET by players with habits. It is played step by step, or all at once by `play`."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from models.arrays import Floats, Points
from models.synthetic import paint
from models.synthetic.cards.habits.claiming import Choice
from models.synthetic.cards.habits.kinds import Habits
from models.synthetic.cards.habits.motion import Thing
from models.synthetic.cards.habits.seating import Player, seat_players
from models.synthetic.cards.habits.truth import Truth
from models.synthetic.cards.photos import DeckArt
from models.synthetic.cards.stage import View
from models.synthetic.cutouts import NO_PHOTOGRAPHS, Photographs
from models.synthetic.paint import Rng
from models.synthetic.set.calling import Calling
from models.synthetic.set.table import GAP, SetTable
from rules.set.cards import FACES
from rules.set.rules import SetRules

HURRIED = (
    "taps",
    "scoop",
    "rush",
    "crowd",
    "loose",
    "auto",
    "child",
    "veer",
    "dither",
    "again",
    "muse",
    "tidy",
)
_NAMES = "ABCDEF"
_OPEN = 12  # cards (S3)
_WRONG, _NEAR_MISS = 0.22, 0.85  # of the claims, and of the wrong ones
_RULES = SetRules()


class SetGame:
    """Every step starts at a time and gives its end. `truth` grows with each claim."""

    def __init__(
        self,
        rng: Rng,
        art: DeckArt,
        view: View,
        seats: int,
        habits: Iterable[str] = (),
        rate: float = 15,
        photographs: Photographs = NO_PHOTOGRAPHS,
    ) -> None:
        self._rng, self.art, self.rate, self.habits = rng, art, rate, Habits(rng, habits)
        self.views = [(0.0, view)]
        self.lamps: list[tuple[float, Floats]] = [(0.0, np.ones(3))]

        def spot(x: float, y: float) -> Points:
            return view.to_table((np.array([x, y]) + 1) / 2 * [view.width, view.height])

        faces = list(FACES.every_card())
        shuffled = [faces[i] for i in rng.permutation(len(faces))]
        self.pack = shuffled[_OPEN:]
        self.players = seat_players(rng, seats, self.habits, spot, GAP, photographs)
        self.table = SetTable(rng, self.habits, self.players, spot, shuffled[:_OPEN])
        self._dealer = paint.pick(rng, self.players)
        names = list(_NAMES[:seats])
        self.truth = Truth(
            players=names,
            power="off",
            habits=self.habits.names,
            rate=rate,
            seconds=0,
            verdicts=[],
            empty_grabs=[],
            flips=[],
            tables=[],
            scores=dict.fromkeys(names, 0),
        )

    def sets(self) -> list[list[Thing]]:
        centre = self.table.centre
        return [[centre[i] for i in at] for at in _RULES.valid_claims([thing.card for thing in centre])]

    def play(self, claims: int) -> None:
        t = self._rng.uniform(2, 3.5)
        while len(self.truth["verdicts"]) < claims and (self.pack or self.sets()):
            player = paint.pick(self._rng, self.players)
            t = self._search(t, player)
            t = self.claim(t, player) if self.sets() else self.deal(t)
        self.truth["seconds"] = t + 4

    def deal(self, t: float) -> float:
        cards, self.pack = self.pack[:3], self.pack[3:]
        return self.table.deal(t, self._dealer, cards)

    def collect(self, t: float, player: Player, cards: Sequence[Thing]) -> float:
        """For a set that was named without an arm."""
        hand, table = player.hands[0], self.table
        t = table.bank(table.gather(t, player, hand, cards, False)[-1], player, hand, cards, False)
        hand.go_home(t)
        return self._refill(t)

    def claim(self, t: float, player: Player) -> float:
        """A set must lie there, though the player may get it wrong."""
        rng, choice, name = self._rng, self._choose(), _NAMES[player.seat]
        verdict = _RULES.judge(*[[thing.card for thing in choice.cards]] * 2)
        others = [other for other in self.players if other is not player]
        calling = Calling(rng, self.habits, self.table, player, others, shortest_touch=1 / self.rate)
        space = calling.grab(t) + rng.uniform(0.3, 1.5)
        digit = space + rng.uniform(0.25, 0.6)
        named = calling.name(t, choice)
        end = calling.clear_up(named, choice, not_before=digit)
        end = self._refill(end) if choice.valid else end
        self.truth["verdicts"].append(
            {
                "from": t,
                "named": named,
                "to": end,
                "space": space,
                "digit": digit,
                "seat": player.seat,
                "player": name,
                "result": verdict.result,
                "reason": verdict.reason,
                "cards": sorted(map(str, verdict.claim)),
                "bonus": None,
                "pointed": calling.pointed,
                "round": 1,
                "habits": sorted(calling.shown),
            }
        )
        self.truth["scores"][name] = max(self.truth["scores"][name] + (1 if choice.valid else -1), 0)
        return end

    def _refill(self, t: float) -> float:
        pause = self._rng.uniform(0, 0.3) if self.habits.shows("rush") else self._rng.uniform(0.5, 2)
        return self.deal(t + pause) if len(self.table.centre) < _OPEN else t

    def _choose(self) -> Choice:
        rng, centre = self._rng, self.table.centre
        if rng.random() < _WRONG:
            near_miss, sets = rng.random() < _NEAR_MISS, self.sets()
            wrong = (list(cards) for cards in combinations(centre, 3) if list(cards) not in sets)
            if fitting := [w for w in wrong if _RULES.plausible([thing.card for thing in w]) == near_miss]:
                return Choice(self._shuffled(paint.pick(rng, fitting)), [], valid=False)
        return Choice(self._shuffled(paint.pick(rng, self.sets())), [], valid=True)

    def _shuffled(self, things: Sequence[Thing]) -> list[Thing]:
        return [things[i] for i in self._rng.permutation(len(things))]

    def _search(self, t: float, finder: Player) -> float:
        """Nothing here is a claim."""
        rng, habits, table, player = self._rng, self.habits, self.table, paint.pick(self._rng, self.players)
        if habits.shows("auto", 0.4):
            player.head.go(
                t + rng.uniform(0.3, 1), player.edge - player.outward * rng.uniform(0.8, 1.8), "point"
            )
            player.head.go_home(player.head.stay(paint.log_uniform(rng, 0.5, 3)), "point")
        if habits.shows("rush", 0.5):
            return t + rng.uniform(0.6, 1.3)
        t += paint.log_uniform(rng, 0.5, 2.5)
        if habits.shows("muse", 0.3):
            for thing in self._shuffled(table.centre)[: rng.integers(1, 4)]:
                t = table.point(t, player, player.hands[0], thing, paint.log_uniform(rng, 0.15, 1.2))
            t = player.hands[0].go_home(t)
        elif habits.shows("tidy", 0.3):
            t = table.straighten(t, player, paint.pick(rng, table.centre))
        if player is not finder and habits.shows("crowd", 0.5):
            table.hover(t, player.hands[0])
        return t + paint.log_uniform(rng, 0.9, 3.5)

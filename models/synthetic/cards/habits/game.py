"""A whole game by players with habits. It is written out at once, and nothing is drawn for that."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np

from models.arrays import Floats, Points
from models.synthetic import optics, paint
from models.synthetic.cards.builtin import full_pack
from models.synthetic.cards.habits.claiming import Choice, Claiming
from models.synthetic.cards.habits.kinds import Habits
from models.synthetic.cards.habits.motion import Thing
from models.synthetic.cards.habits.seating import Player, seat_players
from models.synthetic.cards.habits.table import Table
from models.synthetic.cards.habits.truth import EmptyGrab, TrueFlip, TrueTable, TrueVerdict, Truth
from models.synthetic.cards.photos import DeckArt, spacing
from models.synthetic.cards.stage import View
from models.synthetic.cutouts import NO_PHOTOGRAPHS, Photographs
from models.synthetic.paint import Rng
from rules.hands_up.cards import Card
from rules.hands_up.claims import Verdict, is_complete, judge, valid_claims

_NAMES = "ABCDEF"
_QUIET = 1.2  # seconds with every hand at home


class HabitGame:
    """`habits` are names in `kinds.HABITS`. With no `rate`, one of 3 to 30 frames a second is drawn."""

    def __init__(
        self,
        rng: Rng,
        art: DeckArt,
        seats: int,
        power: bool,
        habits: Iterable[str],
        *,
        width: int = 1280,
        rate: float | None = None,
        most_rounds: int = 99,
        enough_claims: int = 99,
        photographs: Photographs = NO_PHOTOGRAPHS,
    ) -> None:
        self._rng, self.art, self._power, self.habits = rng, art, power, Habits(rng, habits)
        any_rate = round(paint.log_uniform(rng, 3, 30))
        self.rate = rate or any_rate
        card_px = width / 14 / spacing(art) ** 0.6 * rng.uniform(0.85, 1)
        view = View(width, width * 9 // 16, card_px, rng.uniform(0, 30), rng.normal(0, 0.02), 16)
        self.views = [(0.0, view)]  # each from its time on
        self.lamps: list[tuple[float, Floats]] = [(0.0, np.ones(3))]

        def spot(x: float, y: float) -> Points:
            return view.to_table((np.array([x, y]) + 1) / 2 * [view.width, view.height])

        gap = spacing(art) * 0.97 + 0.05
        self.players = seat_players(rng, seats, self.habits, spot, gap, photographs)
        self.table = Table(rng, self.habits, self.players, spot, gap, power)
        self._verdicts: list[TrueVerdict] = []
        self._empty_grabs: list[EmptyGrab] = []
        self._flips: list[TrueFlip] = []
        seconds = self._play(most_rounds, enough_claims)
        self.truth = Truth(
            players=list(_NAMES[:seats]),
            power="on" if power else "off",
            habits=self.habits.names,
            rate=self.rate,
            seconds=seconds,
            verdicts=self._verdicts,
            empty_grabs=self._empty_grabs,
            flips=self._flips,
            tables=self._quiet_tables(seconds),
            scores={_NAMES[player.seat]: len(player.won) for player in self.players},
        )

    def _play(self, most_rounds: int, enough_claims: int) -> float:
        rng, t, seats = self._rng, self._rng.uniform(2, 3.5), len(self.players)
        pack = full_pack(self.art.colours)
        deals = rng.permutation(len(pack))[: len(pack) // seats * seats].reshape(-1, seats)
        for number, deal in enumerate(deals[:most_rounds], 1):
            t = self._flip(t, [pack[i] for i in deal], last=number == len(deals))
            if self.habits.shows("knock", 0.2):
                t = self._upset(t + rng.uniform(0.5, 1.5))
            t = self._round(t)
            if len(self._verdicts) >= enough_claims:
                break
        return t + 4

    def _flip(self, t: float, cards: list[Card], last: bool) -> float:
        rng, down = self._rng, []
        late = paint.pick(rng, self.players) if self.habits.shows("late", 0.5) else None
        for player, card in zip(self.players, cards, strict=True):
            delay = rng.uniform(0.7, 3) if player is late else rng.uniform(0, 0.35)
            down.append(self.table.flip(t + delay, player, card, last))
        self._flips.append({"from": min(down), "to": max(down)})
        return max(down)

    def _upset(self, t: float) -> float:
        rng, view = self._rng, self.views[-1][1]
        if rng.random() < 0.5:
            self.lamps.append((t, optics.random_cast(rng, 0.8) * rng.uniform(0.7, 1.2)))
        else:
            x, y = rng.uniform(-0.45, 0.45, 2) * view.card_px
            self.views.append((t, replace(view, roll=view.roll + rng.normal(0, 0.02), shift=(x, y))))
        return t + 0.5

    def _round(self, t: float) -> float:
        """Gives the time of the next flip."""
        rng, free, returned = self._rng, list(self.players), False
        while free and (choice := self._choose()):
            player, hasty = paint.pick(rng, free), returned and self.habits.shows("double", 0.6)
            t = t + rng.uniform(0.2, 0.7) if hasty else self._search(t, player)
            if self.habits.shows("regret", 0.12):
                t = self._empty_grab(t, player)
                player, hasty = paint.pick(rng, free), self.habits.shows("double")
                t += rng.uniform(0.2, 0.7) if hasty else rng.uniform(1, 4)
            t, returned = self._claim(t, player, choice), True
            if not choice.valid:
                free.remove(player)
        if returned and self.habits.shows("rush"):
            return t + rng.uniform(0, 0.5)
        t = self._search(t, None)
        return max(player.hands[0].go_home(t) for player in self.players) + paint.log_uniform(rng, 0.5, 2.5)

    def _search(self, t: float, finder: Player | None) -> float:
        """Nothing here is a claim."""
        rng, habits, table = self._rng, self.habits, self.table
        if habits.shows("auto", 0.6):
            self._lean(t, paint.pick(rng, self.players))
        if habits.shows("rush", 0.5):
            return t + rng.uniform(0.6, 1.3)
        t = self._fiddle(t + paint.log_uniform(rng, 0.5, 2.5), paint.pick(rng, self.players))
        for player in self.players:
            if player is not finder and habits.shows("crowd", 1.2 / len(self.players)):
                table.hover(t + rng.uniform(-0.3, 0.3), player.hands[0])
        return t + paint.log_uniform(rng, 0.9, 3.5)

    def _fiddle(self, t: float, player: Player) -> float:
        rng, table, hand = self._rng, self.table, paint.pick(self._rng, player.hands)
        if table.centre and self.habits.shows("muse", 0.25):
            for index in rng.permutation(len(table.centre))[: rng.integers(1, 4)]:
                t = table.point(t, player, hand, table.centre[index], paint.log_uniform(rng, 0.15, 1.2))
            return hand.go_home(t)
        if table.centre and self.habits.shows("tidy", 0.25):
            return table.tidy(t, hand, paint.pick(rng, table.centre))
        return table.nudge_diamond(t, hand) if self.habits.shows("tidy", 0.1) else t

    def _lean(self, t: float, player: Player) -> None:
        rng, head = self._rng, player.head
        head.go(t + rng.uniform(0.3, 1), player.edge - player.outward * rng.uniform(0.8, 1.8), "point")
        head.go_home(head.stay(paint.log_uniform(rng, 0.5, 3)), "point")

    def _choose(self) -> Choice | None:
        """The next claim of this round, if there is one. A claim on a small table is sometimes missed."""
        rng, centre = self._rng, self.table.centre
        found = valid_claims([thing.card for thing in centre], self._power)
        if rng.random() < (0.22 if found else 0.1) and (wrong := self._wrong_cards()):
            return Choice(wrong, [], valid=False)
        if not found or (len(centre) <= 10 and rng.random() < 0.07):
            return None
        cards = [centre[i] for i in rng.permutation(paint.pick(rng, found).positions)]
        allowed = self._judge(cards).bonus
        return Choice(cards, [thing for thing in centre if thing.card in allowed][:1], valid=True)

    def _wrong_cards(self) -> list[Thing]:
        """Mostly a near miss. It is complete with its last card and no sooner."""
        rng, centre = self._rng, self.table.centre
        shuffled = [centre[i] for i in rng.permutation(len(centre))]
        plain = [thing for thing in shuffled if thing.card and not thing.card.special]
        pairs = [
            p for p in combinations(shuffled, 2) if is_complete([thing.card for thing in p], self._power)
        ]
        reasons = ("counts", "colours") if rng.random() < 0.85 else ("kinds",)
        wrong = [c for c in [*combinations(plain[:10], 3), *pairs] if self._judge(c).reason in reasons]
        return list(paint.pick(rng, wrong)) if wrong else []

    def _judge(self, cards: Iterable[Thing]) -> Verdict:
        return judge(
            [thing.card for thing in cards], [thing.card for thing in self.table.centre], self._power
        )

    def _claiming(self, player: Player) -> Claiming:
        others = [other for other in self.players if other is not player]
        # Nobody could follow a touch that falls between two frames.
        return Claiming(self._rng, self.habits, self.table, player, others, shortest_touch=1 / self.rate)

    def _empty_grab(self, t: float, player: Player) -> float:
        claiming = self._claiming(player)
        start = claiming.grab(t)
        self._empty_grabs.append({"from": start, "to": (end := claiming.give_up(start)), "seat": player.seat})
        return end

    def _claim(self, t: float, player: Player, choice: Choice) -> float:
        rng, verdict, claiming = self._rng, self._judge(choice.cards), self._claiming(player)
        start = claiming.grab(t)
        space = start + rng.uniform(0.3, 1.5)
        digit = space + rng.uniform(0.25, 0.6)
        named = claiming.name(start, choice)
        end = claiming.clear_up(named, choice, not_before=digit)
        self._verdicts.append(
            {
                "from": start,
                "named": named,
                "to": end,
                "space": space,
                "digit": digit,
                "seat": player.seat,
                "player": _NAMES[player.seat],
                "result": verdict.result,
                "reason": verdict.reason,
                "cards": sorted(map(str, verdict.cards)),
                "bonus": next((str(thing.card) for thing in choice.bonus), None),
                "pointed": claiming.pointed,
                "round": len(self._flips),
                "habits": sorted(claiming.shown),
            }
        )
        return end

    def _quiet_tables(self, seconds: float) -> list[TrueTable]:
        """At the end of each quiet spell outside claims and flips."""
        busy = [outing for player in self.players for hand in player.hands for outing in hand.outings]
        busy += [(span["from"], span["to"]) for span in (*self._verdicts, *self._empty_grabs, *self._flips)]
        tables: list[TrueTable] = []
        calm_since = 0.0
        for start, end in sorted([*busy, (seconds, math.inf)]):
            if start - calm_since >= _QUIET:
                states = [(thing.card, thing.state(start)) for thing in self.table.things]
                cards = sorted(str(card) for card, state in states if state and state.central)
                tables.append({"t": start, "cards": cards})
            calm_since = max(calm_since, end)
        return tables

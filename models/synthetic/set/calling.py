"""One claim in SET as it is acted out: the call, the naming, and the clearing up."""

from models.synthetic import paint
from models.synthetic.cards.habits.claiming import Choice, Claiming


class Calling(Claiming):
    """Call `grab`, `name` and `clear_up` in turn. The grab is only the word "Set!"."""

    def grab(self, t: float) -> float:
        self._grabbed = t
        for other in self._others:
            other.hands[0].go_home(t + self._rng.uniform(0.1, 0.6))
        return t

    def name(self, t: float, choice: Choice) -> float:
        rng = self._rng
        self.pointed = bool(rng.random() < 0.45)
        t += rng.uniform(0.9, 2) if self._shows("dither", 0.25) else rng.uniform(0, 0.4)
        if not self.pointed:
            return self._gather(t, choice.cards)[-1]
        tapping = self._shows("taps")
        named = self._point(t, self._player, self._namer, choice.cards, tapping, may_veer=True)
        if self._shows("again", 0.25):
            self._point(named, self._player, self._namer, choice.cards[-rng.integers(1, 4) :], tapping)
        return named

    def clear_up(self, t: float, choice: Choice, not_before: float) -> float:
        rng, table, player, hand = self._rng, self._table, self._player, self._namer
        if self.pointed:
            t = self._check(t, choice)
        if choice.valid:
            if self.pointed:
                t = self._gather(t, [choice.cards[i] for i in rng.permutation(3)])[-1]
            t = table.bank(t, player, hand, choice.cards, self._sliding)
        elif not self.pointed:
            t = hand.go(t, player.edge * 0.8, "flat", 1.5) + paint.log_uniform(rng, 0.8, 3)
            t = table.put_back(t, hand, choice.cards)
        hand.go_home(t)
        return max(t, not_before)

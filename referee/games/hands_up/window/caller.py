"""Calls "Hands up!" for the next flip. It never looks at which claims are left, so it gives none away."""

import math

from referee.games.cards.centre.pieces import Place
from referee.games.hands_up.view import HandsUpView

_LEAST, _A_CARD = 5.0, 1.2  # seconds to search
_NOTHING_TO_SEARCH = 3.0  # seconds before the call when everyone is locked out
_CALL_STAYS, _AGAIN = 4.0, 20.0  # seconds that a call is shown, and until it is repeated if nobody flips


class Caller:
    def __init__(self) -> None:
        self._on = False
        self._since, self._wait = 0.0, _LEAST
        self._called_at = -math.inf
        self._moment: object = None

    def calling(self, t: float) -> bool:
        return t - self._called_at < _CALL_STAYS

    def part_left(self, t: float) -> float | None:
        """Of the wait."""
        return max(0.0, 1 - (t - self._since) / self._wait) if self._on else None

    def update(self, view: HandsUpView, t: float, on: bool) -> bool:
        """Whether to call now. Each flip and each claim starts the wait again."""
        game, cards = view.game, len(view.at(Place.CENTRE))
        moment, self._on = (game.round, len(game.log), cards), on and not view.last_round
        if moment != self._moment or not self._on or view.busy:
            self._moment, self._since, self._called_at = moment, t, -math.inf
            self._wait = _NOTHING_TO_SEARCH if game.all_locked_out else _LEAST + _A_CARD * cards
        if self.part_left(t) != 0:
            return False
        self._called_at, self._since, self._wait = t, t, _AGAIN
        return True

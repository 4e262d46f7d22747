"""What is wrong with the camera's view during a game."""

import math

from calibration.advice import GOOD_WIDTH, Advice, too_slanted, typical_width
from referee.games.cards.centre.pieces import Place
from referee.games.cards.view import CardView
from referee.words.advice import advice_text
from referee.words.troubles import remedy

_ENOUGH_CARDS = 3
_BETWEEN_CHECKS = 2.0  # seconds


class ViewCheck:
    def __init__(self) -> None:
        self.warning = ""
        self._advice: Advice | None = None
        self._checked_at = -math.inf

    def update(self, view: CardView, t: float) -> None:
        shapes = [piece.shape for piece in view.at(Place.CENTRE)]
        if len(shapes) >= _ENOUGH_CARDS and t - self._checked_at > _BETWEEN_CHECKS and not view.claim:
            too_far = Advice.TOO_FAR if typical_width(shapes) < GOOD_WIDTH else None
            self._advice, self._checked_at = Advice.TOO_SLANTED if too_slanted(shapes) else too_far, t
        if view.table.trouble:
            self.warning = remedy(view.table.trouble)
        else:
            self.warning = advice_text(self._advice) if self._advice else ""

"""Notices that the draw piles are used up. That only offers the end: the players decide (H22)."""

import math

from referee.games.cards.centre.pieces import Piece
from rules.hands_up.cards import Card
from rules.hands_up.game import HandsUpGame
from vision.observation import State

_PACK = 60  # cards (H1)
_BACK = Card("back")
_STAYS_AWAY = 2.5  # seconds; a pile that is only straightened is back sooner


class DrawPiles:
    def __init__(self) -> None:
        self._most = 0  # seen at one time
        self._lying = 0
        self._seen_at = -math.inf

    def see(self, t: float, pieces: list[Piece]) -> None:
        backs = [piece.sighting.state for piece in pieces if piece.card == _BACK]
        self._most = max(self._most, backs.count(State.THERE))
        self._lying = sum(state.lying for state in backs)
        self._seen_at = t if self._lying else self._seen_at

    def gone(self, t: float, game: HandsUpGame) -> bool:
        """Players also hold their piles or move them out of view, so the flips must roughly add up."""
        rounds = _PACK // len(game.players)
        if self._most < min(2, len(game.players)):
            return game.round >= rounds and not self._lying
        return not self._lying and t - self._seen_at > _STAYS_AWAY and game.round > rounds / 2

"""The demo's table and its simulated players. The referee gets only their pixels, and where they sit."""

import numpy as np

from models.arrays import Image
from models.synthetic import paint, tables
from models.synthetic.cards.habits.film import Film
from models.synthetic.cards.stage import View
from models.synthetic.modelled_arms import modelled_arms
from models.synthetic.set.game import SetGame
from models.synthetic.set_cards import STRIPED
from referee.games.cards.view import CardView
from referee.storage.inputs import Input
from vision.hands.reaches import side_of

_VIEW = View(1280, 720, 104, slant=10, distance=16)
_THINKING = (20.0, 32.0)  # seconds that the others leave the user to find a set
_TO_READ_A_VERDICT = 2.5  # seconds


class SetDemo:
    """The user has the first seat. If the others are `eager`, they do not wait for the user."""

    players = ("You", "Zoë", "Łukasz", "Sam")

    def __init__(self, seed: int, eager: bool = False) -> None:
        self._rng, self._eager = np.random.default_rng(seed), eager
        self._game = SetGame(self._rng, STRIPED, _VIEW, len(self.players))
        for player in self._game.players:
            player.look.photographed = modelled_arms(player.seat)
        self._film = Film(self._rng, self._game, top=tables.wood(self._rng, paint.hsv(28, 0.55, 0.6)))
        self._busy_until, self._over = 1.5, False
        self._claim_at: float | None = None
        self._users_turn = False
        self._keys: list[Input] = []  # that the others are about to press

    @property
    def seats(self) -> tuple[tuple[int, float], ...]:
        middle = np.array([_VIEW.width, _VIEW.height]) / 2
        shoulders = (_VIEW.to_pixels(player.hands[0].shoulder) - middle for player in self._game.players)
        return tuple(enumerate(map(side_of, shoulders)))

    def frame(self, t: float) -> Image:
        return self._film.frame(t)

    def over(self, t: float) -> bool:
        return self._over

    def inputs(self, t: float, view: CardView) -> list[Input]:
        """Call once a frame. The user has no arm at this table, so their claims get their digit."""
        if self._keys and t >= self._keys[0].t:
            return [self._keys.pop(0)]
        if view.claim and view.claim.pressed and (view.claim.keyed or t >= self._busy_until):
            self._users_turn = True
            return [Input(t, key="1")] if view.claim.digit is None else []
        if t >= self._busy_until and not self._over:
            self._play_on(t, view)
        return []

    def _play_on(self, t: float, view: CardView) -> None:
        game = self._game
        if self._users_turn or (view.game.log.last and view.game.log.last.claim.t > self._busy_until):
            self._users_turn, self._claim_at = False, None
            self._busy_until = self._collect_for_user(t, view)
        elif not game.sets():
            self._over, self._claim_at = not game.pack, None
            self._busy_until = game.deal(t + _TO_READ_A_VERDICT) + 1
        elif self._claim_at is None:
            self._claim_at = t + (0.3 if self._eager else self._rng.uniform(*_THINKING))
        elif t >= self._claim_at:
            player = paint.pick(self._rng, game.players[1:])
            self._claim_at, self._busy_until = None, game.claim(t, player) + 1
            self._keys = [Input(t, key="space"), Input(t + 0.3, key=str(player.seat + 1))]

    def _collect_for_user(self, t: float, view: CardView) -> float:
        """The user's arm takes the cards that the referee awarded."""
        awarded = {piece.sighting.seen.guess for piece in view.pieces.values() if piece.won}
        won = [thing for thing in self._game.table.centre if thing.card in awarded]
        return self._game.collect(t + _TO_READ_A_VERDICT, self._game.players[0], won) + 1 if won else t

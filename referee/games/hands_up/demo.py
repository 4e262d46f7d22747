"""The demo's table and its simulated players. The referee gets only their pixels and key presses."""

import math

import numpy as np

from models.arrays import Image
from models.synthetic import paint, tables
from models.synthetic.cards import photos
from models.synthetic.cards.builtin import COLOURS, BuiltinDeck, full_pack
from models.synthetic.cards.game import choose_claim
from models.synthetic.cards.played_table import PlayedTable
from models.synthetic.cards.stage import Laid, View, draw_card, scatter
from referee.games.hands_up.view import HandsUpView
from referee.storage.inputs import Input

_VIEW = View(1280, 720, 92, slant=12, distance=16)
_THINKING = (14.0, 22.0)  # seconds that the others leave the user to find a claim


def _oak(rng: paint.Rng) -> Image:
    return tables.wood(rng, paint.hsv(28, 0.55, 0.6))


def sample_table(seed: int) -> Image:
    """One camera frame with 12 playing cards of the built-in deck."""
    rng = np.random.default_rng(seed)
    image, pack = _VIEW.backdrop(_oak(rng), 12), full_pack(COLOURS)
    spots = scatter(rng, _VIEW, 40, photos.spacing(BuiltinDeck()), 1.0)
    for spot, number in zip(
        sorted(spots, key=lambda at: math.hypot(*at))[:12], rng.permutation(len(pack)), strict=False
    ):
        draw_card(image, _VIEW, Laid(BuiltinDeck.face(pack[number]), spot, rng.uniform(0, 7)))
    return image


class DemoGame:
    """The user has the first seat. With `eager`, the others do not wait for the user."""

    players = ("You", "Zoë", "Łukasz", "Sam")
    power = True

    def __init__(self, seed: int, eager: bool = False) -> None:
        self._rng = np.random.default_rng(seed)
        self._table = PlayedTable(
            self._rng, BuiltinDeck(), len(self.players), self.power, _VIEW, _oak(self._rng)
        )
        self._eager = eager
        self._over = False
        self._busy_until = 0.3
        self._claim_at: float | None = None
        self._keys: list[Input] = []
        self._handled: int | None = None  # the last of the user's verdicts that was acted on
        self._users_turn = False

    def frame(self, t: float) -> Image:
        return self._table.frame(t)

    def over(self, t: float) -> bool:
        return self._over

    def inputs(self, t: float, view: HandsUpView) -> list[Input]:
        """Call once a frame. Gives the keys that the simulated players press."""
        claim = view.claim
        pressed = [Input(t, key=given.key) for given in self._keys if given.t <= t]
        self._keys = self._keys[len(pressed) :]
        if claim and claim.seat is None and not pressed and not self._keys:
            self._users_turn = True
            return [Input(t, key="1")]
        if t >= self._busy_until and not self._over and not (claim and self._users_turn):
            self._play_on(t, view)
        return pressed

    def _play_on(self, t: float, view: HandsUpView) -> None:
        table, game = self._table, view.game
        if self._users_turn:
            self._users_turn, self._claim_at = False, None
            self._busy_until = self._collect_for_user(t + 1.5, view)
            return
        free = [seat for seat in range(1, len(self.players)) if seat not in game.locked_out]
        chosen = choose_claim(self._rng, table.centre, game.power) if free else []
        if not chosen:
            self._over, self._claim_at = not table.can_flip, None
            self._busy_until = t if self._over else table.flip(t + 0.6) + 0.6
        elif self._claim_at is None:
            self._claim_at = t + (0.3 if self._eager else self._rng.uniform(*_THINKING))
        elif t >= self._claim_at:
            seat, self._claim_at = paint.pick(self._rng, free), None
            self._keys = [Input(t + 0.5, key="space"), Input(t + 0.7, key=str(seat + 1))]
            pointed = table.point(table.grab(t, seat), seat, chosen[:3])
            self._busy_until = (
                table.return_diamond(table.take(pointed + 1.2, seat, chosen, won=True), seat) + 0.6
            )

    def _collect_for_user(self, t: float, view: HandsUpView) -> float:
        """The user's arm takes the cards that the referee awarded."""
        last, table = view.game.log.last, self._table
        if last is None or last.index == self._handled or last.claim.seat != 0:
            return t
        self._handled = last.index
        if last.points < 0:
            table.fine(t, 0)
        places = (piece.shape.centre / [_VIEW.width, _VIEW.height] for piece in view.numbered(last.won))
        won = [placed for place in places if (placed := table.at(place))]
        return table.take(t, 0, won, won=True) + 0.6 if won else t

"""The demo's table and its simulated players. The referee gets only their pixels, and where they sit."""

import math

import numpy as np

from models.arrays import Image
from models.synthetic import paint, tables
from models.synthetic.cards import photos
from models.synthetic.cards.builtin import COLOURS, BuiltinDeck, full_pack
from models.synthetic.cards.game import choose_claim
from models.synthetic.cards.played_table import Placed, PlayedTable
from models.synthetic.cards.stage import Laid, View, draw_card, scatter
from models.synthetic.modelled_arms import modelled_arms
from referee.games.hands_up.first_minute import STEPS, Step
from referee.games.hands_up.view import HandsUpView
from referee.storage.inputs import Input
from rules.hands_up.claims import judge
from vision.hands.reaches import side_of

_VIEW = View(1280, 720, 92, slant=12, distance=16)
_THINKING = (14.0, 22.0)  # seconds that the others leave the user to find a claim
_TEACHER = 1  # the seat that shows the lesson
_TO_READ_A_VERDICT = 3.5  # seconds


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
    """The user has the first seat. `eager` leaves out the lesson, and the others do not wait for the user."""

    players = ("You", "Zoë", "Łukasz", "Sam")

    def __init__(self, seed: int, eager: bool = False) -> None:
        self.power = eager
        self.step: Step | None = None  # of the lesson, while it is to be shown
        self._rng = np.random.default_rng(seed)
        self._table = PlayedTable(
            self._rng, BuiltinDeck(), len(self.players), self.power, _VIEW, _oak(self._rng)
        )
        for seat, sitter in enumerate(self._table.sitters):
            sitter.photographed = modelled_arms(seat)
        self._eager, self._steps = eager, [] if eager else list(STEPS)
        self._over = False
        self._busy_until = 0.3
        self._claim_at: float | None = None
        self._handled: int | None = None  # the last of the user's verdicts that was acted on
        self._users_turn = False
        self._flipped_at = 0.0
        self._showing = False  # the claim of this step is under way

    @property
    def seats(self) -> tuple[tuple[int, float], ...]:
        size = np.array([_VIEW.width, _VIEW.height])
        shoulders = (_VIEW.to_pixels(sitter.shoulder) - size / 2 for sitter in self._table.sitters)
        return tuple(enumerate(map(side_of, shoulders)))

    def frame(self, t: float) -> Image:
        return self._table.frame(t)

    def over(self, t: float) -> bool:
        return self._over

    def skip_lesson(self) -> None:
        if self.step and not self._showing:
            self._busy_until = self._flipped_at
        self.step, self._steps = None, []

    def inputs(self, t: float, view: HandsUpView) -> list[Input]:
        """Call once a frame. The user has no arm at this table, so their claims get their digit."""
        claim = view.claim
        if claim and claim.grab is None:
            self._users_turn = True
            self.skip_lesson()
            return [Input(t, key="1")] if claim.digit is None else []
        if claim and self._showing:
            self.step, self._showing = None, False
        if t < self._busy_until or self._over or (claim and self._users_turn):
            return []
        if self.step or self._steps:
            self._teach(t)
        else:
            self._play_on(t, view)
        return []

    def _teach(self, t: float) -> None:
        done = self.step
        if done and done.claimed and not self._showing:
            cards = [next(p for p in self._table.centre if p.card == card) for card in done.cards]
            self._showing, self._busy_until = True, self._claim(t, _TEACHER, cards, _TO_READ_A_VERDICT) + 1
        else:
            self.step, self._showing = self._steps.pop(0) if self._steps else None, False
            self._busy_until = t + (self.step.seconds if self.step else 0)
            if self.step and self.step.flip:
                self._flipped_at = self._table.flip(t + 1, self.step.flip) + 0.6

    def _play_on(self, t: float, view: HandsUpView) -> None:
        table, game, self.power = self._table, view.game, view.game.power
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
            self._claim_at, self._busy_until = None, self._claim(t, paint.pick(self._rng, free), chosen, 1.2)

    def _claim(self, t: float, seat: int, chosen: list[Placed], pause: float) -> float:
        table, cards = self._table, [placed.card for placed in chosen]
        verdict = judge(cards, [placed.card for placed in table.centre], self.power)
        end = table.point(table.grab(t, seat), seat, [p for p in chosen if p.card in verdict.cards]) + pause
        if verdict.result == "valid":
            end = table.take(end, seat, chosen, won=True)
        else:
            table.fine(end := end + pause, seat)
        return table.return_diamond(end, seat) + 0.6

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

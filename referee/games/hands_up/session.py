"""A game of Hands Up! in progress: what the diamond, the flips and the power add to any game of cards."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from calibration.decks.deck import Deck
from models.arrays import Image
from referee.games.cards.centre.flips import Flips
from referee.games.cards.centre.pieces import Piece, Place
from referee.games.cards.claims.claim import Phase
from referee.games.cards.events import Grabbed, Judged
from referee.games.cards.film import GrabFilm
from referee.games.cards.session import CardSession, are_fractions
from referee.games.hands_up import keys
from referee.games.hands_up.ending import DrawPiles
from referee.games.hands_up.events import PilesGone
from referee.games.hands_up.scorebook import HandsUpBook
from referee.games.hands_up.verdicts import HandsUpVerdicts
from referee.games.hands_up.view import HandsUpView
from referee.play.events import Event
from referee.play.keys import Key
from referee.play.plan import Plan
from referee.play.session import Command
from referee.storage.inputs import Input
from rules.cards.events import Flip
from rules.cards.game import Entry
from rules.hands_up.claims import power_shown
from rules.hands_up.events import Claim, CountThieves, SetPower


class HandsUpSession(CardSession):
    _book: HandsUpBook
    _verdicts: HandsUpVerdicts

    def __init__(self, plan: Plan, deck: Deck) -> None:
        """Raises InputError for a damaged saved game."""
        super().__init__(plan, deck, HandsUpBook(plan), HandsUpVerdicts)
        game = self._book.game
        self._flips = Flips(len(game.players), resumed=game.round > 0 and not self._centre.memory().cards)
        self._film, self._power_by_card = GrabFilm(), plan.power is None
        self._piles, self._last_round = DrawPiles(), False

    def view(self) -> HandsUpView:
        film = self._film
        return HandsUpView(
            **vars(super().view()), last_round=self._last_round, last_grab=film.latest, grabs=film.by_entry
        )

    def choices(self, plan: Plan) -> Plan:
        return replace(super().choices(plan), power=None if self._power_by_card else self._book.game.power)

    def see(self, t: float, frame: Image) -> list[Event]:
        self._film.add(t, frame, self._centre.seen.diamond)
        return super().see(t, frame)

    def click(self, t: float, at: tuple[float, float]) -> list[Event]:
        point, diamond = np.array(at) * self._centre.seen.size, self._centre.seen.diamond
        if diamond and diamond.state.lying and math.dist(point, diamond.at) < diamond.radius:
            return [] if self._claims.phase is Phase.OPEN else self._claims.space(t)
        return super().click(t, at)

    def act(self, t: float, action: dict[str, Any]) -> list[Event]:
        match action:
            case {"name": "set-diamond", "at": at} if are_fractions(at, 2):
                self._observer.name_diamond(np.array(at) * self._centre.seen.size)
        return super().act(t, action)

    def _follow_play(self, t: float, arrived: list[Piece]) -> list[Event]:
        self._read_power_card()
        events = self._watch_claims(t)
        if flip := self._flips.count(t, arrived):
            events += self._close_round(t, flip) + self._book.add(t, Flip(), seen=True)
            self._waving.play_began(t)
        self._verdicts.short_of_a_card = self._flips.lacking > 0
        return events + self._watch_draw_piles(t)

    def _own_keys(self) -> dict[Key, Command]:
        return {
            keys.BONUS: self._switch_last_bonus,
            keys.NEXT_ROUND: lambda given: self._close_round(given.t) + self._book.add(given.t, Flip()),
        }

    def _act_on_game(self, t: float, action: dict[str, Any]) -> list[Event]:
        match action:
            case {"name": "count-thieves", "seat": seat, "thieves": thieves}:
                return self._book.add(t, CountThieves(seat, thieves))
            case {"name": "set-power", "power": bool(power)}:
                self._power_by_card = False
                return self._book.add(t, SetPower(power))
            case {"name": "close-round"}:
                return self._close_round(t)
        return super()._act_on_game(t, action)

    def _act_on_verdict(self, t: float, entry: Entry, action: dict[str, Any]) -> list[Event]:
        match action, entry.claim:
            case {"name": "bonus", "taken": bool(taken)}, Claim() as claim if claim.bonus:
                self._verdicts.bonus_decided()
                return self._book.amend(t, entry.index, replace(claim, bonus_taken=taken))
        return super()._act_on_verdict(t, entry, action)

    def _switch_last_bonus(self, given: Input) -> list[Event]:
        last = self._book.game.log.last
        action = {"name": "bonus", "taken": last and not last.claim.bonus_taken}
        return self._act_on_verdict(given.t, last, action) if last else []

    def _watch_draw_piles(self, t: float) -> list[Event]:
        self._piles.see(t, list(self._centre.pieces.values()))
        before, self._last_round = self._last_round, self._piles.gone(t, self._book.game)
        return [PilesGone(t)] if self._last_round and not before else []

    def _read_power_card(self) -> None:
        if self._power_by_card and not self._book.game.log:
            shown = power_shown([piece.card for piece in self._centre.at(Place.ASIDE)])
            if shown is not None and shown != self._book.game.power:
                self._book.start_with(shown)

    def _close_round(self, t: float, flip: Sequence[Piece] = ()) -> list[Event]:
        return super()._close_round(t, flip) + self._verdicts.settle_bonus(t)

    def _noted(self, event: Event) -> Event:
        diamond, ruled = self._centre.seen.diamond, self._claims.ruled
        if isinstance(event, Grabbed) and diamond:
            self._film.cut(diamond.since)
        if isinstance(event, Judged):
            entry = event.entry
            if event.fresh and entry.claim.t == event.t and ruled and ruled.index == entry.index:
                self._film.file(entry.index, grabbed=ruled.claim.grab is not None)
            if film := self._film.by_entry.get(entry.index):
                event = replace(event, moment=film.moment)
        return super()._noted(event)

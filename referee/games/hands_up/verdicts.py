"""What Hands Up! adds to a verdict: its bonus card, and the dark."""

from collections.abc import Sequence
from dataclasses import replace

from referee.games.cards.centre.pieces import Piece, Place
from referee.games.cards.claims.case import Case
from referee.games.cards.verdicts import Verdicts
from referee.games.hands_up.scorebook import HandsUpBook
from referee.play.events import Event
from rules.hands_up.cards import Card
from rules.hands_up.claims import LIGHTS_OUT
from rules.hands_up.game import Entry
from vision.observation import State


class HandsUpVerdicts(Verdicts):
    _book: HandsUpBook
    _bonus_open: int | None = None  # the entry whose bonus card has yet to be taken or left

    def write(self, t: float, case: Case) -> list[Event]:
        events = self.settle_bonus(t)  # first, as a bonus card that was left lying is on offer again
        self._bonus_open = len(self._book.history)
        return events + super().write(t, case)

    def after_verdict(self, t: float, taken: Sequence[Piece], same_arm: bool) -> list[Event] | None:
        if len(taken) == 1:
            return self._take_as_bonus(t, taken[0])
        if (events := super().after_verdict(t, taken, same_arm)) and (last := self.this_round):
            self._bonus_open = last.index  # an unsure verdict has become a valid one
        return events

    def settle_bonus(self, t: float) -> list[Event]:
        """With the power off, a bonus card that is left lying is not won (H15)."""
        entry, self._bonus_open = self._open_bonus(), None
        if entry is None or entry.power or self.undone:
            return []
        lying = {piece.number for piece in self._centre.at(Place.CENTRE)}
        if entry.claim.bonus_number not in lying or lying & set(entry.claim.numbers):
            return []
        left = replace(entry.claim, bonus_taken=False)
        return self._changed(self._book.amend(t, entry.index, left, joined=True))

    def bonus_decided(self) -> None:
        self._bonus_open = None

    def _take_as_bonus(self, t: float, piece: Piece) -> list[Event] | None:
        """The player chose another special card than the one that was offered. None if this is not that."""
        entry = self._open_bonus()
        if entry is None or piece.card not in entry.verdict.eligible:
            return None
        claim, offered = (
            entry.claim,
            None if entry.claim.bonus_number is None else self._centre.pieces.get(entry.claim.bonus_number),
        )
        if piece.number not in dict(claim.table) or offered is None or offered.place is not Place.CENTRE:
            return None
        self._bonus_open = None
        chosen = replace(claim, bonus=piece.card, bonus_number=piece.number)
        return self._changed(self._book.amend(t, entry.index, chosen, joined=True))

    def _open_bonus(self) -> Entry | None:
        last = self._book.game.log.last
        return last if last and last.index == self._bonus_open and last.with_bonus else None

    def _table(self, named: Sequence[Piece], also_taken: Sequence[Piece]) -> dict[int, Card | None]:
        table = super()._table(named, also_taken)
        # A Lights Out that left without being won may still lie there, or in a new place where it was missed.
        left_unwon = (
            p for p in self._centre.at(Place.LOST, Place.TAKEN) if not p.won and p.number not in table
        )
        dark = (p for p in left_unwon if p.card == LIGHTS_OUT and p.sighting.state is not State.BURIED)
        return table | {piece.number: None for piece in dark}

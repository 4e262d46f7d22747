"""Writes verdicts in the scorebook, and puts them right when more becomes known."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from models.arrays import Image
from referee.games.hands_up.centre.centre import Centre
from referee.games.hands_up.centre.pieces import Piece, Place
from referee.games.hands_up.scorebook import Scorebook
from referee.play.events import Event
from rules.hands_up.cards import Card
from rules.hands_up.claims import LIGHTS_OUT
from rules.hands_up.events import Claim
from rules.hands_up.game import Entry
from vision.tracking.table import State

_KEPT_PORTRAITS = 20  # verdicts; the log finds older pictures on disk


class Verdicts:
    def __init__(self, centre: Centre, book: Scorebook) -> None:
        self.portraits: Mapping[int, tuple[Image, ...]] = {}  # by entry
        self._centre, self._book = centre, book
        self._bonus_open: int | None = None  # the entry whose bonus card has yet to be taken or left

    @property
    def this_round(self) -> Entry | None:
        """The last verdict, unless there was a flip since."""
        last = self._book.game.log.last
        return last if last and last.round == self._book.game.round else None

    def judge(self, named: Sequence[Piece], also_taken: Sequence[Piece] = ()) -> Claim:
        """Against the table as it was at the grab (H12)."""
        centre = [piece for piece in self._centre.at(Place.CENTRE) if not piece.won]
        if left := [piece.left_at for piece in named if piece.place is Place.TAKEN]:
            centre = [piece for piece in centre if piece.sighting.born <= max(left)]
        table = {piece.number: piece.card for piece in (*also_taken, *centre, *named)}
        # A Lights Out that left without being won may still lie there, or in a new place where it was missed.
        left_unwon = (
            p for p in self._centre.at(Place.LOST, Place.TAKEN) if not p.won and p.number not in table
        )
        table |= {
            p.number: None
            for p in left_unwon
            if p.card == LIGHTS_OUT and p.sighting.state is not State.BURIED
        }
        return self._judged([piece.number for piece in named], table, self._book.game.power)

    def write(self, t: float, claim: Claim, instead_of: Entry | None = None) -> list[Event]:
        pieces = self._centre.pieces
        portraits = tuple(pieces[number].portrait() for number in claim.numbers)
        index = instead_of.index if instead_of else len(self._book.history)
        if instead_of:
            events = self._book.amend(t, index, claim, joined=True, portraits=portraits)
        else:
            events = self._book.add(t, claim, portraits)
        earlier = [(entry, kept) for entry, kept in self.portraits.items() if entry < index]
        self.portraits = dict([*earlier[1 - _KEPT_PORTRAITS :], (index, portraits)])
        self._bonus_open = index
        return self._changed(events)

    def judge_again(self, t: float, entry: Entry) -> list[Event]:
        """After a reading firmed up or was corrected."""
        old, pieces = entry.claim, self._centre.pieces
        if old.overruled or not old.table:
            return []
        known = {n: pieces[n].card for n, _ in old.table if n in pieces and pieces[n].place is not Place.LOST}
        new = self._judged(old.numbers, dict(old.table) | known, entry.power)
        new = replace(new.made_as(old), bonus_taken=old.bonus_taken)
        if (new.result, new.reason, new.cards, new.bonus) == (old.result, old.reason, old.cards, old.bonus):
            return []
        return self._changed(self._book.amend(t, entry.index, new, joined=True))

    def take_as_bonus(self, t: float, piece: Piece) -> list[Event] | None:
        """The player chose another special card than the one that was offered. None if this is not that."""
        entry = self._open_bonus()
        if entry is None or piece.card not in entry.verdict.eligible:
            return None
        claim, offered = entry.claim, self._centre.pieces.get(entry.claim.bonus_number or 0)
        if piece.number not in dict(claim.table) or offered is None or offered.place is not Place.CENTRE:
            return None
        self._bonus_open = None
        chosen = replace(claim, bonus=piece.card, bonus_number=piece.number)
        return self._changed(self._book.amend(t, entry.index, chosen, joined=True))

    def settle_bonus(self, t: float) -> list[Event]:
        """With the power off, a bonus card that is left lying is not won (H15)."""
        entry, self._bonus_open = self._open_bonus(), None
        if entry is None or entry.power:
            return []
        lying = {piece.number for piece in self._centre.at(Place.CENTRE)}
        if entry.claim.bonus_number not in lying or lying & set(entry.claim.numbers):
            return []
        left = replace(entry.claim, bonus_taken=False)
        return self._changed(self._book.amend(t, entry.index, left, joined=True))

    def bonus_decided(self) -> None:
        self._bonus_open = None

    def _open_bonus(self) -> Entry | None:
        last = self._book.game.log.last
        return last if last and last.index == self._bonus_open and last.with_bonus else None

    def _judged(self, named: Sequence[int], table: dict[int, Card | None], power: bool) -> Claim:
        """A wrong false alarm costs the most trust, so it takes firmer readings than a valid claim does."""
        claim, pieces = Claim.judged(named, table, power), self._centre.pieces
        if claim.result != "false-alarm":
            return claim
        shaky = {number: None for number in named if number in pieces and not pieces[number].firm}
        return Claim.judged(named, table | shaky, power)

    def _changed(self, events: list[Event]) -> list[Event]:
        self._centre.refresh(self._book.game)
        return events


def left_open(claim: Claim) -> Claim:
    """The same cards, with the verdict left to the players."""
    return replace(claim, result="unsure", reason="unreadable", table=())

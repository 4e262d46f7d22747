"""The rules of Hands Up! as the claims need them. Writes verdicts, and puts them right when more is known."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from models.arrays import Image
from referee.games.cards.centre.centre import Centre
from referee.games.cards.centre.pieces import Known, Piece, Place
from referee.games.cards.claims.rulebook import Case, Credit, Result, Written
from referee.games.hands_up.coach import claims_among
from referee.games.hands_up.scorebook import Scorebook
from referee.play.events import Event
from rules.hands_up.cards import Card
from rules.hands_up.claims import LIGHTS_OUT, attempted, is_complete, may_hide_a_claim
from rules.hands_up.events import Claim, Sit
from rules.hands_up.game import Entry, HandsUpGame
from rules.seats import Seats
from vision.observation import State

_KEPT_PORTRAITS = 20  # verdicts; the log finds older pictures on disk


class Verdicts:
    """A `Rulebook`."""

    def __init__(self, centre: Centre, book: Scorebook) -> None:
        self.portraits: Mapping[int, tuple[Image, ...]] = {}  # by entry
        self.blind = False  # the picture is too old to judge by
        self._centre, self._book = centre, book
        self._bonus_open: int | None = None  # the entry whose bonus card has yet to be taken or left
        self._of_a_take: int | None = None  # the last entry, if its cards had left the table
        self._known: tuple[HandsUpGame, Known] | None = None

    @property
    def players(self) -> Sequence[str]:
        return self._book.game.players

    @property
    def seats(self) -> Seats:
        return self._book.game.seats

    @property
    def last(self) -> Written | None:
        return self._written(self._book.game.log.last)

    @property
    def undone(self) -> bool:
        return self._book.history.to_redo is not None

    @property
    def this_round(self) -> Entry | None:
        """The last verdict, unless there was a flip since."""
        last = self._book.game.log.last
        return last if last and last.round == self._book.game.round else None

    @property
    def known(self) -> Known:
        """The same object until the game changes."""
        game = self._book.game
        if self._known is None or self._known[0] is not game:
            corrections = {number: fix.card for number, fix in game.corrections.items()}
            known = Known(
                len(game.players), game.is_won, game.won_faces, corrections, game.included, game.power
            )
            self._known = game, known
        return self._known[1]

    def written(self, index: int) -> Written | None:
        return self._written(self._book.game.entry(index))

    def complete(self, named: Sequence[Piece]) -> bool:
        return is_complete([piece.card for piece in named], self._book.game.power)

    def plausible(self, named: Sequence[Piece]) -> bool:
        cards = [piece.card for piece in named]
        without_bonus = [card for card in cards if not (card and card.special)]
        return bool(attempted(cards) or (len(cards) == 4 and attempted(without_bonus)))

    def too_many(self, named: Sequence[Piece]) -> bool:
        """For three cards and a bonus."""
        return len(named) > 4 or sum(not (piece.card and piece.card.special) for piece in named) > 3

    def result(self, named: Sequence[Piece], also_taken: Sequence[Piece] = ()) -> Result:
        return self._judge(named, also_taken).result

    def valid_claims(self, cards: Sequence[Piece]) -> list[tuple[Piece, ...]]:
        return claims_among(cards, self._book.game.power)

    def claim_of(self, t: float, case: Case) -> Claim:
        if case.named:
            found = self._judge(case.named, case.also_taken)
            found = found.overrule(False) if case.call == "false-alarm" else found
        else:
            found = Claim("false-alarm") if case.call == "false-alarm" else self._nothing_shown()
        credit = case.credit
        return replace(
            found, seat=credit.seat, side=credit.side, seen=credit.seen, assisted=case.assisted, t=t
        )

    def write(self, t: float, case: Case) -> list[Event]:
        events = self.settle_bonus(t)  # first, as a bonus card that was left lying is on offer again
        index, claim = len(self._book.history), self.claim_of(t, case)
        self._bonus_open = index
        self._of_a_take = index if any(piece.place is Place.TAKEN for piece in case.named) else None
        return events + self.add(t, claim, portraits_of(claim, case.named))

    def add(self, t: float, claim: Claim, portraits: tuple[Image, ...]) -> list[Event]:
        self._keep(len(self._book.history), portraits)
        return self._changed(self._book.add(t, claim, portraits))

    def credit(self, t: float, index: int, credit: Credit, joined: bool) -> list[Event]:
        entry = self._book.game.entry(index)
        if entry is None:
            return []
        told = replace(entry.claim, seat=credit.seat, side=credit.side, seen=credit.seen)
        return self._changed(self._book.amend(t, index, told, joined))

    def seat(self, t: float, seat: int, side: float) -> list[Event]:
        return self._book.add(t, Sit(seat, side), seen=True)

    def after_verdict(self, t: float, taken: Sequence[Piece], same_arm: bool) -> list[Event] | None:
        if len(taken) == 1:
            return self._take_as_bonus(t, taken[0])
        last, found = self.this_round, self._judge(taken)
        if last is None or not _is_about(
            last.claim, found, roughly=same_arm and last.index != self._of_a_take
        ):
            return None
        if last.claim.result != "unsure" or found.result != "valid":
            return []
        self._keep(last.index, portraits := portraits_of(found, taken))
        self._bonus_open = last.index
        return self._changed(self._book.amend(t, last.index, found.made_as(last.claim), True, portraits))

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

    def _judge(self, named: Sequence[Piece], also_taken: Sequence[Piece] = ()) -> Claim:
        found = self._judged(
            [piece.number for piece in named], self._table(named, also_taken), self._book.game.power
        )
        # In a troubled picture a Lights Out may have gone unseen.
        troubled = self._centre.seen.trouble and found.reason == "colours"
        return (
            replace(found, result="unsure", reason="unreadable", table=())
            if self.blind or troubled
            else found
        )

    def _table(self, named: Sequence[Piece], also_taken: Sequence[Piece]) -> dict[int, Card | None]:
        """As it was at the grab (H12)."""
        centre = [piece for piece in self._centre.at(Place.CENTRE) if not piece.won]
        if left := [piece.left_at for piece in named if piece.place is Place.TAKEN]:
            centre = [piece for piece in centre if piece.sighting.born <= max(left)]
        table = {piece.number: piece.card for piece in (*also_taken, *centre, *named)}
        # A Lights Out that left without being won may still lie there, or in a new place where it was missed.
        left_unwon = (
            p for p in self._centre.at(Place.LOST, Place.TAKEN) if not p.won and p.number not in table
        )
        dark = (p for p in left_unwon if p.card == LIGHTS_OUT and p.sighting.state is not State.BURIED)
        return table | {piece.number: None for piece in dark}

    def _judged(self, named: Sequence[int], table: dict[int, Card | None], power: bool) -> Claim:
        """A wrong false alarm costs the most trust, so it takes firmer readings than a valid claim does."""
        claim, pieces = Claim.judged(named, table, power), self._centre.pieces
        if claim.result != "false-alarm":
            return claim
        shaky = {number: None for number in named if number in pieces and not pieces[number].firm}
        return Claim.judged(named, table | shaky, power)

    def _nothing_shown(self) -> Claim:
        table, game = list(self._table((), ()).values()), self._book.game
        showing = any(piece.sighting.state is State.THERE for piece in self._centre.at(Place.CENTRE))
        if self.blind or self._centre.seen.trouble or not showing or may_hide_a_claim(table, game.power):
            return Claim("unsure", reason="unreadable")
        return Claim("false-alarm", reason="unreadable", overruled=True)

    def _written(self, entry: Entry | None) -> Written | None:
        if entry is None:
            return None
        claim, current = entry.claim, entry.round == self._book.game.round
        credit = Credit(claim.seat, claim.side, claim.seen)
        return Written(entry.index, claim.t, claim.result, credit, claim.numbers, entry.won, current)

    def _keep(self, index: int, portraits: tuple[Image, ...]) -> None:
        earlier = [(entry, kept) for entry, kept in self.portraits.items() if entry < index]
        self.portraits = dict([*earlier[1 - _KEPT_PORTRAITS :], (index, portraits)])

    def _changed(self, events: list[Event]) -> list[Event]:
        self._centre.refresh(self.known)
        return events


def portraits_of(claim: Claim, named: Sequence[Piece]) -> tuple[Image, ...]:
    return tuple(piece.portrait() for piece in named if piece.number in claim.numbers)


def _is_about(old: Claim, found: Claim, roughly: bool) -> bool:
    """Pointing may have named one wrong card. Cards that were taken and put back are anyone's again."""
    if not old.numbers:  # from a saved game of version 1
        return old.result == "valid" and sorted(map(str, old.cards)) == sorted(map(str, found.cards))
    shared = len(set(old.numbers) & set(found.numbers))
    if old.result == "unsure" and roughly:
        return shared >= 2
    return shared == len(old.numbers) == len(found.numbers)

"""A game's rules as the claims need them. Writes verdicts, and puts them right when more is known."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from models.arrays import Image
from referee.games.cards.centre.centre import Centre
from referee.games.cards.centre.pieces import Known, Piece, Place
from referee.games.cards.claims.case import Case, Credit, Result, Written
from referee.games.cards.coach import claims_among
from referee.games.cards.scorebook import Scorebook
from referee.play.events import Event
from rules.cards.events import Claim, Sit
from rules.cards.game import CardGame, Entry
from rules.cards.rules import Rules
from rules.faces import Card
from rules.seats import Seats
from vision.observation import State

_KEPT_PORTRAITS = 20  # verdicts; the log finds older pictures on disk


class Verdicts:
    def __init__(self, centre: Centre, book: Scorebook) -> None:
        self.portraits: Mapping[int, tuple[Image, ...]] = {}  # by entry
        self.blind = False  # the picture is too old to judge by
        self.short_of_a_card = False  # fewer were seen to come than must have
        self.hinted: Callable[[Claim], bool] = lambda claim: False  # on its player's own phone
        self._centre, self._book = centre, book
        self._of_a_take: int | None = None  # the last entry, if its cards had left the table
        self._known: tuple[CardGame, Known] | None = None

    @property
    def has_diamond(self) -> bool:
        return self._rules.has_diamond

    @property
    def refills(self) -> bool:
        return self._rules.refills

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
        """Whether there is something to redo, which the camera's afterthoughts must not wipe."""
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
                len(game.players),
                game.is_won,
                game.won_faces,
                corrections,
                game.included,
                game.rules.colour_matters,
            )
            self._known = game, known
        return self._known[1]

    def pace(self, seat: int | None) -> float:
        helps = self._book.game.helps
        return 1.0 if seat is None and len(helps) > 1 else helps[seat or 0].pace

    def written(self, index: int) -> Written | None:
        return self._written(self._book.game.entry(index))

    def complete(self, named: Sequence[Piece]) -> bool:
        return self._rules.complete([piece.card for piece in named])

    def plausible(self, named: Sequence[Piece]) -> bool:
        return self._rules.plausible([piece.card for piece in named])

    def too_many(self, named: Sequence[Piece]) -> bool:
        return self._rules.too_many([piece.card for piece in named])

    def result(self, named: Sequence[Piece], also_taken: Sequence[Piece] = ()) -> Result:
        return self._judge(named, also_taken).result

    def valid_claims(self, cards: Sequence[Piece]) -> list[tuple[Piece, ...]]:
        return claims_among(cards, self._rules)

    def claim_of(self, t: float, case: Case) -> Claim:
        if case.named:
            found = self._judge(case.named, case.also_taken)
            found = found.overrule(False) if case.call == "false-alarm" else found
        else:
            found = (
                self._rules.without_cards("false-alarm")
                if case.call == "false-alarm"
                else self._nothing_shown()
            )
        credit = case.credit
        claim = replace(found, seat=credit.seat, side=credit.side, seen=credit.seen, t=t)
        return replace(claim, assisted=case.assisted or self.hinted(claim))

    def write(self, t: float, case: Case) -> list[Event]:
        index, claim = len(self._book.history), self.claim_of(t, case)
        self._of_a_take = index if any(piece.place is Place.TAKEN for piece in case.named) else None
        return self.add(t, claim, portraits_of(claim, case.named))

    def add(self, t: float, claim: Claim, portraits: tuple[Image, ...]) -> list[Event]:
        self._keep(len(self._book.history), portraits)
        return self._changed(self._book.add(t, claim, portraits))

    def credit(self, t: float, index: int, credit: Credit, joined: bool) -> list[Event]:
        """What is `joined` was not asked for, and is undone with the step before."""
        entry = self._book.game.entry(index)
        if entry is None:
            return []
        told = replace(entry.claim, seat=credit.seat, side=credit.side, seen=credit.seen)
        return self._changed(self._book.amend(t, index, told, joined))

    def seat(self, t: float, seat: int, side: float) -> list[Event]:
        return self._book.add(t, Sit(seat, side), seen=True)

    def after_verdict(self, t: float, taken: Sequence[Piece], same_arm: bool) -> list[Event] | None:
        """If these cards, clicked or taken, are about the last verdict and make no new claim."""
        if len(taken) == 1:
            return None
        last, found = self.this_round, self._judge(taken)
        if last is None or not _is_about(
            last.claim, found, roughly=same_arm and last.index != self._of_a_take
        ):
            return None
        if last.claim.result != "unsure" or found.result != "valid":
            return []
        self._keep(last.index, portraits := portraits_of(found, taken))
        return self._changed(self._book.amend(t, last.index, found.made_as(last.claim), True, portraits))

    def judge_again(self, t: float, entry: Entry) -> list[Event]:
        """After a reading firmed up or was corrected."""
        old, pieces = entry.claim, self._centre.pieces
        if old.overruled or not old.table:
            return []
        known = {n: pieces[n].card for n, _ in old.table if n in pieces and pieces[n].place is not Place.LOST}
        new = old.revised(self._judged(old.numbers, dict(old.table) | known, entry.rules))
        # What has come to lie in the place of an unread card may be another one.
        unread = (pieces[n] for n, card in old.table if card is None and n in old.numbers and n in known)
        if new.result == "false-alarm" and any(p.sighting.born > old.t and not p.correction for p in unread):
            return []
        return self._changed(self._book.amend(t, entry.index, new, joined=True))

    @property
    def _rules(self) -> Rules:
        return self._book.game.rules

    def _judge(self, named: Sequence[Piece], also_taken: Sequence[Piece] = ()) -> Claim:
        found = self._judged([piece.number for piece in named], self._table(named, also_taken), self._rules)
        # A troubled picture may shift a colour, and a card that was not seen may suspend the colours.
        troubled = (self._centre.seen.trouble or self.short_of_a_card) and found.reason == "colours"
        return (
            replace(found, result="unsure", reason="unreadable", table=())
            if self.blind or troubled
            else found
        )

    def _table(self, named: Sequence[Piece], also_taken: Sequence[Piece]) -> dict[int, Card | None]:
        """As it was when the claim began (H12)."""
        centre = [piece for piece in self._centre.at(Place.CENTRE) if not piece.won]
        if left := [piece.left_at for piece in named if piece.place is Place.TAKEN]:
            centre = [piece for piece in centre if piece.sighting.born <= max(left)]
        return {piece.number: piece.card for piece in (*also_taken, *centre, *named)}

    def _judged(self, named: Sequence[int], table: dict[int, Card | None], rules: Rules) -> Claim:
        """A wrong false alarm costs the most trust, so it takes firmer readings than a valid claim does."""
        claim, pieces = rules.judged(named, table), self._centre.pieces
        if claim.result != "false-alarm":
            return claim
        shaky = {number: None for number in named if number in pieces and not pieces[number].firm}
        return rules.judged(named, table | shaky)

    def _nothing_shown(self) -> Claim:
        table, rules = list(self._table((), ()).values()), self._rules
        showing = any(piece.sighting.state is State.THERE for piece in self._centre.at(Place.CENTRE))
        if self.blind or self._centre.seen.trouble or not showing or rules.may_hide_a_claim(table):
            return replace(rules.without_cards("unsure"), reason="unreadable")
        return replace(rules.without_cards("false-alarm"), reason="unreadable", overruled=True)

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

"""Gives each verdict its player, and changes that while later digits, arms and piles say more."""

from dataclasses import dataclass, replace

from referee.games.cards.centre.centre import Centre
from referee.games.cards.claims.case import Case, Credit
from referee.games.cards.claims.claim import OpenClaim
from referee.games.cards.claims.claimants import Witnesses, among
from referee.games.cards.claims.digits import Digits
from referee.games.cards.claims.timing import ANSWER
from referee.games.cards.claims.witnessing import Witnessing
from referee.games.cards.verdicts import Verdicts
from referee.play.events import Event
from rules.seats import SAME_SIDE, apart
from vision.hands.reaches import Arm


@dataclass(frozen=True)
class Ruled:
    index: int
    t: float
    claim: OpenClaim
    witnesses: Witnesses


class Crediting:
    def __init__(self, centre: Centre, book: Verdicts, witnessing: Witnessing) -> None:
        self.ruled: Ruled | None = None
        self.digits = Digits(book)
        self._centre, self._book, self._witnessing = centre, book, witnessing
        self._claimants = witnessing.claimants
        self._thought_of: object = None

    def same_arm(self, arm: Arm | None) -> bool | None:
        """As that of the last verdict. None if either is unknown."""
        own = self.ruled.witnesses.own if self.ruled else []
        return among(arm, own) if arm and own else None

    def write(self, t: float, claim: OpenClaim, case: Case, witnesses: Witnesses) -> list[Event]:
        digit, events = None if claim.digit is not None else self.digits.nearer(claim.since, t), list[Event]()
        if digit is None and case.credit.seat is None and self.same_arm(witnesses.namer) is False:
            digit = self.digits.overruling(claim.since)  # a stranger's arm explains it better
        if digit and (case.credit.seat in (None, digit.seat) or not digit.given):
            events = self.digits.take(t, None if self.same_arm(witnesses.namer) else digit)
            case = replace(case, credit=self._claimants.credit(witnesses, digit.seat))
        events += self._book.write(t, case)
        written = self._book.last
        assert written is not None
        self._claimants.note(written.index, witnesses)
        self.ruled = Ruled(written.index, t, claim, witnesses)
        return events

    def think_again(self, t: float) -> list[Event]:
        """The arm that collects the cards, and the pile that they go to, say more about whose they are."""
        last, ruled = self._book.last, self.ruled
        if not (last and ruled and (last.index, last.t) == (ruled.index, ruled.t) and t - last.t < ANSWER):
            self.ruled = None
            return []
        if not last.won or self._book.undone or self._centre.pieces is self._thought_of:
            return []  # cards that were not won are anyone's
        self._thought_of, pile = self._centre.pieces, self._centre.pile_of(last.won)
        collector = self._witnessing.taker(self._centre.numbered(last.won))
        witnesses = replace(ruled.witnesses, namer=ruled.witnesses.namer or collector)
        self.ruled = replace(ruled, witnesses=witnesses)
        self._claimants.note(last.index, witnesses, pile)
        credit = self._claimants.credit(witnesses, None if last.credit.seen else last.credit.seat, pile)
        credit = credit if last.credit.side is None else replace(credit, side=last.credit.side)
        return self._book.credit(t, last.index, credit, joined=True) if credit != last.credit else []

    def learn_seat(self, t: float, credit: Credit) -> list[Event]:
        """A first digit teaches where the player sits, even if the claim gets no verdict."""
        seat, side, seats = credit.seat, credit.side, self._book.seats
        if seat is None or side is None or credit.seen or len(self._book.players) == 1:
            return []
        new = all(own != seat and apart(side, known) > SAME_SIDE for own, known in seats.known)
        return self._book.seat(t, seat, side) if new else []

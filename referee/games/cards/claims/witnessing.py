"""Gathers what the camera saw of one claim: whose arms were at it, and what those did."""

import math
from collections.abc import Sequence
from dataclasses import replace

from referee.games.cards.centre.centre import Centre
from referee.games.cards.centre.pieces import Piece, Place
from referee.games.cards.claims.case import Case
from referee.games.cards.claims.claim import OpenClaim
from referee.games.cards.claims.claimants import Claimants, Witnesses, among, one_player
from referee.games.cards.claims.naming import GRAZED, MISSED, TO_COME, Pointing, log_odds, pointing
from referee.games.cards.claims.takes import Takes
from referee.games.cards.claims.timing import BREAK, LATE, PATIENCE, PAUSE
from referee.games.cards.claims.visits import Stop, Visits
from referee.games.cards.claims.weighing import Evidence
from referee.games.cards.verdicts import Verdicts
from vision.hands.reaches import Arm, distinct
from vision.observation import State

_DOUBTED = 3.0  # the cost of an arm being the claimant's, although another seemed to get the diamond


class Witnessing:
    def __init__(self, centre: Centre, book: Verdicts) -> None:
        self.takes, self.visits, self.claimants = Takes(centre, book.refills), Visits(), Claimants(book)
        self._centre, self._book = centre, book
        self.assisted = False  # a valid claim was shown since the last verdict
        self.flipped_at = self._blind_at = self._usable_at = -math.inf

    @property
    def table(self) -> list[Piece]:
        """The cards that can be named: those in the centre and those just taken, unless they are won."""
        return [piece for piece in self._centre.at(Place.CENTRE) if not piece.won] + self.takes.waiting

    @property
    def diamond_away(self) -> bool:
        diamond = self._centre.seen.diamond
        return diamond is not None and not diamond.state.lying

    def forget(self) -> None:
        """The sides that were seen mean nothing in this picture."""
        self.visits = Visits()
        self.claimants.forget()

    def see(self) -> None:
        centre, seen = self._centre, self._centre.seen
        if seen.usable and centre.placed:
            self._usable_at = seen.t
        elif seen.t - self._usable_at > PAUSE / 2:
            self._blind_at = seen.t
        self.takes.see()
        # A card that was put on a pile by mistake may be the one that is meant.
        aside = [piece for piece in centre.at(Place.ASIDE) if piece.card and piece.card.playing]
        self.visits.see(seen, centre.at(Place.CENTRE) + aside, centre.ground)

    def evidence(self, t: float, claim: OpenClaim, since: float) -> Evidence:
        stops = {s: self._foreign(claim, s.arm) for s in self._stops(since) if s.number not in claim.dropped}
        taps = [stop for stop, cost in stops.items() if cost < math.inf and log_odds(stop) > 0]
        going_on = any(t - stop.ended < PAUSE and t - stop.began < LATE / 2 for stop in taps)
        found = self._pointing(stops, TO_COME if going_on or self._blind_at >= since else MISSED)
        own = (stop.ended for stop in taps if not (stop.arm and found.arm) or one_player(stop.arm, found.arm))
        keyed, held = self._centre.numbered(claim.keyed), [p for p in self.table if p.number in claim.held]
        # Nobody flips with the diamond in hand, so one that left before the flip is only lost.
        diamond, take = self._centre.seen.diamond, self.takes.since(since, t)
        lost = diamond is not None and self.diamond_away and diamond.since < self.flipped_at - LATE / 2
        musing = lost and not claim.vouched_for
        return Evidence(self._book, keyed, take, found, max(own, default=0.0), held, musing)

    def latest(self, t: float, claim: OpenClaim) -> Evidence:
        """People answer a question by naming cards again, and the first try must not mix with the second."""
        whole = self.evidence(t, claim, claim.since)
        if claim.question is None:  # with no grab to mark the claim, what ended well before it was musing
            marked = self._book.has_diamond or whole.keyed or whole.take or whole.held
            return replace(whole, stale=not marked and whole.pointed_at < claim.opened - BREAK)
        again = self.evidence(t, claim, claim.question.t)
        if self._book.complete(again.taken) or (again.pointing.meant and not again.taken):
            return again
        prompt = claim.question.t < claim.digit_at < whole.pointed_at + LATE
        owned = again.taken or (prompt and claim.seen in (None, claim.digit))
        return replace(whole, stale=not owned)

    def case(self, t: float, claim: OpenClaim, named: Sequence[Piece]) -> tuple[Case, Witnesses]:
        evidence = self.latest(t, claim)
        # A finger with no grab or key behind it may only be checking. The arm that collects will tell.
        unbacked = self._book.has_diamond and not (claim.by_key or claim.grab)
        witnesses = self.witnesses(claim, Pointing() if unbacked else evidence.pointing, named)
        handled = {piece.number for piece in (*evidence.named, *evidence.pointing.odds)} | set(claim.held)
        shown = claim.question is not None and any(piece.number not in handled for piece in named)
        credit, taken = self.claimants.credit(witnesses, claim.digit), evidence.take and evidence.take.pieces
        return Case(
            named, credit, taken or [], self.assisted or shown, "judge" if named else "nothing"
        ), witnesses

    def stirring(self, t: float, since: float) -> Witnesses | None:
        """The arm, if cards are being named that have no verdict yet."""
        since, last = max(since, t - LATE), self._book.last
        named = self._centre.numbered(last.numbers if last and last.this_round else ())
        judged = {piece for piece in named if last and piece.sighting.born < last.t}  # and not put back since
        if taken := [piece for piece in self.takes.waiting if piece.left_at > since]:
            return Witnesses(self.taker(taken))
        cards = {piece.number for piece in self.table if piece not in judged}
        return next((Witnesses(stop.arm) for stop in self._taps(since) if stop.number in cards), None)

    def whole_claim_pointed(self, t: float, since: float) -> float | None:
        """When someone began to point at one since the diamond left, and not just to check the last.

        In a game without a diamond, only a valid one tells a claim from musing.
        """
        book, diamond, last = self._book, self._centre.seen.diamond, self._book.last
        if book.has_diamond and not self.diamond_away:
            return None
        since = max(since, t - PATIENCE, diamond.since if diamond else since)
        collected = self._centre.numbered(last.won if last and book.has_diamond else ())
        # A hand that collects its cards rests on others too.
        since = max([since, *(piece.left_at for piece in collected if piece.place is Place.TAKEN)])
        if len(self._taps(since)) < 2:
            return None
        found = self._pointing(dict.fromkeys(self._stops(since), 0))
        checked = last and sum(piece.number not in last.numbers for piece in found.meant) < 2
        if found.sure < 0.5 or checked or not book.plausible(found.meant):
            return None
        return (
            max(since, found.began - PAUSE)
            if book.has_diamond or book.result(found.meant) == "valid"
            else None
        )

    def witnesses(self, claim: OpenClaim, pointed: Pointing, named: Sequence[Piece]) -> Witnesses:
        """A finger is seen in many looks, and so is a better witness than an arm at a card that has left."""
        if not self._centre.placed:
            return Witnesses()
        grabbers, taker = self._grabbers(claim), self.taker(named)
        taps = {piece.number: stop for piece, stop in pointed.taps.items() if piece in named}
        if len(taps) < 2 or (finger := pointed.arm) is None:
            return Witnesses(taker or pointed.arm, grabbers)
        # The diamond says whose claim it is, but by the time of a question it may have changed hands unseen.
        last = max(stop.began for stop in taps.values())
        done = -math.inf if len(grabbers) == 1 and not claim.question else last
        earlier = (s for s in self._taps(claim.since - LATE) if s.number in taps and s.began < done)
        forerun = {stop.number for stop in earlier if stop.arm and not one_player(finger, stop.arm)}
        # Or a finger that was at the diamond has named cards before this one, which was not there.
        before = (stop.arm for stop in self._taps(claim.since) if stop.arm and stop.began < last)
        outrun = not among(finger, grabbers) and any(among(arm, grabbers) for arm in before)
        if 2 * len(forerun) >= len(taps) or outrun or (taker and not one_player(finger, taker)):
            return Witnesses()  # one of them only checked the claim, or cleared up after it
        return Witnesses(finger, grabbers)

    def asked(self, claim: OpenClaim, evidence: Evidence) -> tuple[Arm, ...]:
        """The arms that may answer a question: the claimant's, or in a doubt all that were at its cards."""
        own = self.witnesses(claim, evidence.pointing, evidence.named).own
        if own or claim.grab or len(evidence.named) < 2:
            return tuple(own)
        return tuple(stop.arm for stop in self._taps(claim.since) if stop.arm)

    def taker(self, taken: Sequence[Piece]) -> Arm | None:
        """The arm that was at most of these cards as they left."""
        taken = [piece for piece in taken if piece.sighting.state is State.TAKEN]
        alone = [piece.sighting.arms[0] for piece in taken if len(piece.sighting.arms) == 1]
        every = (arm for piece in taken for arm in piece.sighting.arms)
        arms = distinct(map(self._centre.ground.arm, (*alone, *every)))
        return arms[0][0] if arms and (len(arms) == 1 or arms[0][1] > arms[1][1]) else None

    def anothers(self, claim: OpenClaim, evidence: Evidence, since: float) -> float | None:
        """When someone else began a claim of their own, if that was since then."""
        strangers = (stop for stop in self._stops(since) if self._foreign(claim, stop.arm) == math.inf)
        other = self._pointing(dict.fromkeys(strangers, 0))
        begun = [other.began] if self._book.plausible(other.meant) else []
        taken = [piece for piece in evidence.taken if piece.left_at > since]
        if arm := self.taker(taken):
            own = claim.digit is None or self.claimants.may_be(claim.digit, arm)
            begun += [] if own and self._foreign(claim, arm) < math.inf else [taken[0].left_at]
        return min((began for began in begun if began > since), default=None)

    def _stops(self, since: float) -> list[Stop]:
        return [s for s in self.visits.stops if s.began + s.ended >= 2 * since and log_odds(s) > GRAZED]

    def _taps(self, since: float) -> list[Stop]:
        return [stop for stop in self._stops(since) if log_odds(stop) > 0]

    def _pointing(self, stops: dict[Stop, float], unseen: float = MISSED) -> Pointing:
        return pointing(stops, self._centre.pieces, self.table, self._book, unseen) if stops else Pointing()

    def _grabbers(self, claim: OpenClaim) -> list[Arm]:
        return [self._centre.ground.arm(arm) for arm in claim.grab.arms] if claim.grab else []

    def _foreign(self, claim: OpenClaim, arm: Arm | None) -> float:
        """The cost of its being the claimant's. Only a sure sight of who has the diamond rules it out."""
        known, grab, digit = claim.arms or self._grabbers(claim), claim.grab, claim.digit
        seated = digit is not None and self._book.seats.side_of(digit) is not None
        if arm and seated and self.claimants.may_be(digit or 0, arm):
            return -_DOUBTED
        if arm is None or not known or among(arm, known):
            return 0
        changed_hands = grab and digit is not None and claim.digit_at > grab.since + LATE
        confused = grab and (len(grab.arms) > 1 or not grab.foreseen or changed_hands)
        return _DOUBTED if confused and not claim.arms else math.inf

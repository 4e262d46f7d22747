"""Gathers what the camera saw of one claim: whose arms were at it, and what those did."""

import math
from collections.abc import Sequence
from dataclasses import replace

from referee.games.cards.centre.centre import Centre
from referee.games.cards.centre.pieces import Piece, Place
from referee.games.cards.claims.claim import OpenClaim
from referee.games.cards.claims.claimants import Claimants, Witnesses, one_player, unlike
from referee.games.cards.claims.naming import Pointing, pointings
from referee.games.cards.claims.rulebook import Case, Rulebook
from referee.games.cards.claims.takes import Takes
from referee.games.cards.claims.timing import BREAK, LATE, PATIENCE, PAUSE
from referee.games.cards.claims.visits import Visits
from referee.games.cards.claims.weighing import Evidence
from vision.hands.reaches import Arm, distinct
from vision.observation import Diamond, State

_STRAY = 5.0


class Witnessing:
    def __init__(self, centre: Centre, book: Rulebook) -> None:
        self.takes, self.visits, self.claimants = Takes(centre, book.refills), Visits(), Claimants(book)
        self._centre, self._book = centre, book
        self._blind_at = self._usable_at = -math.inf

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
        self.visits.all.clear()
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

    def pointing_began(self, t: float) -> float:
        """Of the pointing that is going on now. In a game with a diamond, the grab marks that instead."""
        if self._book.has_diamond:
            return -math.inf
        touches = (touch for visit in self.visits.all for touch in visit.touches if touch.pointing > 0.5)
        for touched_at in sorted((touch.t for touch in touches), reverse=True):
            if t - touched_at > BREAK:
                break
            t = min(t, touched_at)
        return t

    def evidence(self, t: float, claim: OpenClaim, pointed_since: float) -> Evidence:
        table = [piece for piece in self.table if piece.number not in claim.dropped]
        fingers_since = max(pointed_since, claim.pointed_from)
        everyone = pointings(self.visits.all, fingers_since, table, one_player)
        everyone = [one.gesture(claim.opened, self._book.complete) for one in everyone]
        own = self._claimants(claim, everyone)
        others = [one for one in everyone if one is not own]
        own = replace(own, checked=[piece for one in others if len(one.meant) > 1 for piece in one.meant])
        keyed, take = self._centre.numbered(claim.keyed), self.takes.since(pointed_since, t)
        rivals = (one for one in others if self._cost(claim, one) <= self._cost(claim, own))
        contested = any(len(one.meant) > 1 and not set(one.meant) <= set(own.meant) for one in rivals)
        unbroken, held = self._blind_at < pointed_since, [p for p in table if p.number in claim.held]
        return Evidence(t, self._book, keyed, take, own, others, unbroken, contested, held)

    def latest(self, t: float, claim: OpenClaim) -> Evidence:
        """People answer a question by naming cards again, and the first try must not mix with the second."""
        whole = self.evidence(t, claim, claim.since)
        if claim.question:
            again = self.evidence(t, claim, claim.question.t)
            if self._book.complete(again.taken) or (again.pointing.meant and not again.taken):
                return replace(again, earlier=[whole.pointing, *whole.others])
            owned_up = claim.question.t < claim.digit_at < whole.pointing.last + LATE
            return replace(whole, stale=not owned_up)
        return whole

    def case(
        self, t: float, claim: OpenClaim, named: Sequence[Piece], assisted: bool
    ) -> tuple[Case, Witnesses]:
        evidence = self.latest(t, claim)
        # A finger with no grab or key behind it may only be checking. The arm that collects will tell.
        unbacked = self._book.has_diamond and not (claim.by_key or claim.grab)
        witnesses = self.witnesses(claim.grab, None if unbacked else evidence, named)
        grazed = (piece for one in (evidence.pointing, *evidence.others) for piece in one.likeliest)
        handled = {piece.number for piece in (*evidence.named, *grazed)} | set(claim.held)
        shown = claim.question is not None and any(piece.number not in handled for piece in named)
        credit, also_taken = (
            self.claimants.credit(witnesses, claim.digit),
            evidence.take.pieces if evidence.take else [],
        )
        return Case(named, credit, also_taken, assisted or shown, "judge" if named else "nothing"), witnesses

    def stirring(self, t: float, since: float) -> Witnesses | None:
        """The arm, if cards are being named that have no verdict yet."""
        since, last = max(since, t - LATE), self._book.last
        judged = last.numbers if last and last.this_round else ()
        cards = [piece for piece in self.table if piece.number not in judged]
        if taken := [piece for piece in self.takes.waiting if piece.left_at > since]:
            return Witnesses(self.taker(taken))
        return next(
            (Witnesses(one.arm) for one in pointings(self.visits.all, since, cards, one_player) if one.meant),
            None,
        )

    def whole_claim_pointed(self, t: float, since: float) -> float | None:
        """When someone began to point at one since the diamond left, and not just to check the last.

        In a game without a diamond, only a valid one tells a claim from musing.
        """
        book, diamond, last = self._book, self._centre.seen.diamond, self._book.last
        if book.has_diamond and not self.diamond_away:
            return None
        since = max(since, t - PATIENCE, diamond.since if diamond else self.pointing_began(t))
        if last and book.has_diamond:  # a hand that collects its cards rests on others too
            since = max(
                [since, *(p.left_at for p in self._centre.numbered(last.won) if p.place is Place.TAKEN)]
            )
        for one in pointings(self.visits.all, since, self.table, one_player):
            named = one.first_complete(self._book.complete)
            checked = last is not None and sum(piece.number not in last.numbers for piece in named) < 2
            if book.plausible(named) and not checked and (book.has_diamond or book.result(named) == "valid"):
                return max(since, one.began(named[0]) - PAUSE)
        return None

    def witnesses(self, grab: Diamond | None, evidence: Evidence | None, named: Sequence[Piece]) -> Witnesses:
        """A finger is seen in many looks, and so is a better witness than an arm at a card that has left."""
        if not self._centre.placed:
            return Witnesses()
        pointed = evidence.pointing.meant if evidence else []
        finger = evidence.pointing.arm if evidence and pointed else None
        first = finger if sum(piece in pointed for piece in named) > 1 else None
        taker = self.taker(named)
        # The diamond says whose claim it is, but by the time of a question it may have changed hands unseen.
        holds = grab and len(grab.arms) == 1 and evidence and not evidence.earlier
        others = [taker, *(evidence.forerunners(named) if evidence and first and not holds else [])]
        if first and not all(one_player(first, arm) for arm in others if arm):
            return Witnesses()  # one of them only checked the claim, or cleared up after it
        return Witnesses(first or taker or finger, self._on_the_table(grab.arms) if grab else ())

    def taker(self, taken: Sequence[Piece]) -> Arm | None:
        """The arm that was at most of these cards as they left."""
        taken = [piece for piece in taken if piece.sighting.state is State.TAKEN]
        alone = [piece.sighting.arms[0] for piece in taken if len(piece.sighting.arms) == 1]
        arms = distinct(
            self._on_the_table([*alone, *(arm for piece in taken for arm in piece.sighting.arms)])
        )
        return arms[0][0] if arms and (len(arms) == 1 or arms[0][1] > arms[1][1]) else None

    def _on_the_table(self, arms: Sequence[Arm]) -> list[Arm]:
        return [self._centre.ground.arm(arm) for arm in arms]

    def _claimants(self, claim: OpenClaim, everyone: list[Pointing]) -> Pointing:
        """Only the player with the diamond names cards. Where that is unknown, the first to point does."""
        pointed = [one for one in everyone if one.meant] or everyone
        # A rival's finger that strays over one card must not hide the whole claim of another.
        costs = {one: self._cost(claim, one) + _STRAY * (len(one.meant) < 2) for one in pointed}
        best = min(costs, key=costs.__getitem__, default=None)
        return best if best and costs[best] < math.inf else Pointing()

    def _cost(self, claim: OpenClaim, one: Pointing) -> float:
        """Only a sure sight of who has the diamond rules a finger out."""
        cost, grab = self._foreign(claim, one.arm), claim.grab
        if grab is None or len(one.meant) < 2 or claim.question:
            return cost
        # Arms are confused in a race, and a finger that follows it at once has no claim to check yet.
        confused = len(grab.arms) > 1 and one.began(one.meant[0]) < grab.since + LATE / 2
        changed_hands = claim.digit is not None and claim.digit_at > grab.since + LATE
        return min(cost, 2 * _STRAY) if confused or changed_hands or not grab.foreseen else cost

    def _foreign(self, claim: OpenClaim, arm: Arm | None) -> float:
        """The cost of this arm being the claimant's."""
        known = claim.arms or self._on_the_table(claim.grab.arms if claim.grab else ())
        seat = (
            claim.digit
            if claim.digit is not None and self._book.seats.side_of(claim.digit) is not None
            else None
        )
        by_digit = arm is not None and seat is not None and self.claimants.may_be(seat, arm)
        if arm and known and not by_digit and not any(one_player(arm, other) for other in known):
            return math.inf
        return (unlike(arm, known[0]) if arm and len(known) == 1 else 0) - 2 * _STRAY * by_digit

    def anothers(self, claim: OpenClaim, evidence: Evidence, since: float) -> float | None:
        """When someone else began a claim of their own, if that was since then."""
        begun = [one.began(one.meant[0]) for one in evidence.others if self._book.plausible(one.meant)]
        taken = [piece for piece in evidence.taken if piece.left_at > since]
        if arm := self.taker(taken):
            own = claim.digit is None or self.claimants.may_be(claim.digit, arm)
            begun += [] if own and self._foreign(claim, arm) < math.inf else [taken[0].left_at]
        return min((began for began in begun if began > since), default=None)

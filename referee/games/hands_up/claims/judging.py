"""Decides when a claim has been made, and of which cards.

Clicks and letters outrank a take, and a take outranks a finger. A false alarm needs a claim that someone
made: the diamond in a hand, space, a click or a digit.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from referee.games.hands_up.centre.centre import Centre
from referee.games.hands_up.centre.pieces import Piece, Place
from referee.games.hands_up.claims.claimants import Claimants
from referee.games.hands_up.claims.naming import CLOCK, LATE, OpenClaim, Pointing, first_complete
from referee.games.hands_up.claims.seating import Seating
from referee.games.hands_up.claims.takes import Take, Takes
from referee.games.hands_up.claims.verdicts import Verdicts, left_open
from referee.games.hands_up.events import Grabbed, WronglyTaken
from referee.games.hands_up.film import GrabFilm
from referee.games.hands_up.scorebook import Scorebook
from referee.play.events import Event
from rules.hands_up.claims import attempted, is_complete
from rules.hands_up.events import Claim, Sit
from rules.hands_up.game import Entry
from vision.tracking.table import Grab

_SAME_CLAIM = 7.0  # seconds between two presses of space that make a question, not a second claim
_ABANDONED = 20.0  # seconds after which an open claim, or a wrong take that nobody owns up to, is dropped
_NEXT_CARD = 1.5  # seconds in which one more card may be named


class Judging:
    def __init__(self, centre: Centre, book: Scorebook) -> None:
        self.claim: OpenClaim | None = None
        self.unclaimed: Claim | None = None  # a wrong take that no key has confirmed
        self.assisted = False
        self.lost_picture = False
        self.takes, self.verdicts, self.seating = Takes(centre), Verdicts(centre, book), Seating(book)
        self.grabbed_at = -math.inf  # of the last verdict
        self.saw_grab = False  # whether the camera saw that
        self._centre, self._book, self._pointing = centre, book, Pointing()
        self.film, self._claimants = GrabFilm(), Claimants(centre, book)
        self._unkeyed: int | None = None  # the entry of a claim whose space may still come
        self._of_a_take: int | None = None  # the last entry, if its cards had left the table
        self._grab: Grab | None = None  # the latest that was seen

    @property
    def blind(self) -> bool:
        return self.lost_picture or self._centre.table.stale

    @property
    def table(self) -> list[Piece]:
        """The cards that can be named: those in the centre and those just taken, unless they are won."""
        return [piece for piece in self._centre.at(Place.CENTRE) if not piece.won] + self.takes.waiting

    def grab(self, t: float) -> list[Event] | None:
        """Space. None if it was the second press, which asks whether anything is left."""
        claim, last = self.claim, self._book.game.log.last
        if claim and not claim.pressed:
            self.claim = replace(claim, pressed=True)
            return []
        if claim and t - claim.opened < _SAME_CLAIM:
            self.claim = claim if claim.named else None
            return [] if claim.named else None
        if self.unclaimed and t - self.unclaimed.t < LATE:
            return self._confirm(t, self.unclaimed)
        unkeyed = last and last.index == self._unkeyed and (last.claim.seat is None or last.claim.seen)
        if last and unkeyed and 0 <= t - last.claim.t < LATE:
            self._unkeyed = None
        else:
            self._open(t)
        return []

    def name(self, t: float, piece: Piece) -> list[Event]:
        if self.claim is None and (last := self._just_judged(t)):
            if (as_bonus := self.verdicts.take_as_bonus(t, piece)) is not None:
                return as_bonus
            if piece.number in last.claim.numbers:
                return []
        if piece not in self.table:
            return []
        self.claim = (self.claim or self._open(t)).with_keyed(t, piece.number)
        return self._judge_named(t, self.claim)

    def seat(self, t: float, seat: int) -> list[Event]:
        if self.claim:
            self.claim = replace(self.claim, seat=seat, seated_at=t)
            return []
        if self.unclaimed:
            self.seating.expect(t, seat)
            return self._confirm(t, self.unclaimed)
        taking = any(t - piece.left_at < LATE for piece in self.takes.waiting)
        return self.seating.press(t, seat, taking)

    def stop(self, t: float) -> list[Event]:
        """The claimant stops here: judge what was named, however little (H6)."""
        named = self._centre.numbered(self.claim.keyed or self.claim.pointed) if self.claim else []
        return self._rule(t, self._judge(named)) if named else []

    def call_false_alarm(self, t: float) -> list[Event]:
        """The players' own call: too late, or nothing to show (H14)."""
        last = self._just_judged(t, 2 * LATE)
        if self.claim is None and last and last.claim.result != "false-alarm":
            return self._book.amend(t, last.index, last.claim.overrule(False))
        if self.claim is None and self.unclaimed:
            return self._confirm(t, self.unclaimed)
        named = self._centre.numbered(self.claim.named) if self.claim else []
        return self._rule(t, self.verdicts.judge(named).overrule(False) if named else Claim("false-alarm"))

    def drop_last_card(self) -> None:
        self.claim = self.claim and self.claim.without_last()

    def cancel(self, t: float) -> None:
        self.claim = self.unclaimed = None
        self.seating.forget()
        self._pointing.forget(t)

    def close_round(self, t: float) -> list[Event]:
        """Before a flip. A claim that was opened during the flip stays open (H12)."""
        events = self.verdicts.settle_bonus(t)
        if self.claim and self.claim.ended_by_flip(t):
            events, self.claim = events + self._learn_seat(t, self.claim), None
        self.assisted, self.unclaimed = False, None
        return events

    def watch(self, t: float) -> list[Event]:
        """Act on what the camera shows now."""
        pointed = self._pointing.see(t, self._centre)
        events = self._watch_diamond(t)
        if self._pointing.run or self.takes.waiting:
            self.seating.hold(t, in_earnest=bool(pointed) and len(self._pointing.run) > 2)
        if self._pointing.run and self.claim is None:
            self._point_after_digit(t)
        if self.claim:
            events += self._follow_claim(t, self.claim, pointed)
        for piece in self.takes.waiting:
            events += self.verdicts.take_as_bonus(t, piece) or []
        if (take := self.takes.see(t)) and (take.settled or self._proves_claim(take)):
            events += self._judge_take(t, take)
        if self.claim and self._given_up(t, self.claim):
            self.claim = None
        if self.unclaimed and t - self.unclaimed.t > _ABANDONED:
            self.unclaimed = None
        return events + self._claimants.watch(t)

    def _follow_claim(self, t: float, claim: OpenClaim, pointed: list[int]) -> list[Event]:
        claim = claim if self.takes.waiting else claim.unless_stale(t)
        claim = claim.with_pointed(t, self._nameable(pointed, claim.grab))
        named = self._centre.numbered(claim.named) + self.takes.waiting
        self.claim = replace(claim, seen=self._claimants.identify(claim.grab, named, claim.since).seat)
        ended = claim.put_back == t and not self.takes.waiting
        return self._judge_named(t, self.claim) or (self._learn_seat(t, claim) if ended else [])

    def _watch_diamond(self, t: float) -> list[Event]:
        diamond, claim = self._centre.table.diamond, self.claim
        if claim and claim.grab and claim.put_back is None and diamond and diamond.state.lying:
            self.claim = replace(claim, put_back=t)
        if diamond is None or diamond.grab is None or diamond.grab is self._grab:
            return []
        grab = self._grab = diamond.grab
        last = self._book.game.log.last
        judged_already = last and grab.t < last.claim.t <= t  # the hand hid its place until after the verdict
        if self.blind or self._centre.table.trouble or judged_already:  # deep flicker can mimic a grab
            return []
        seen = self._claimants.identify(grab, [], grab.t).seat
        if seen is not None and self.seating.movable(t):  # that digit may well have been for the last verdict
            self.seating.forget()
        under_way = claim and (self.takes.waiting or (claim.grab and claim.named and claim.seconds_left(t)))
        if claim and claim.pressed and under_way:  # a key outranks what may be a shadow
            return []
        events: list[Event] = []
        if claim is None or claim.grab or not (claim.keyed or claim.seconds_left(t)):
            events = self._learn_seat(t, claim) if claim and claim.put_back else []
            claim = self._open(t, grab).with_recent_digit(t, claim)
        self.claim = replace(claim, grab=grab, seen=seen)
        self.film.cut(grab)
        seat = self.claim.claimant
        return [*events, Grabbed(t, None if seat is None else self._book.game.players[seat])]

    def _point_after_digit(self, t: float) -> None:
        """A digit and a pointing finger make a claim. An earlier digit needs the diamond gone."""
        diamond = self._centre.table.diamond
        if self.seating.waiting(t) is None or self.seating.movable(t):
            return
        meanwhile = self.seating.claimant(t)[1] > min(self._pointing.run.values()) - _NEXT_CARD
        if meanwhile or not (diamond and diamond.state.lying):
            self._open(t)

    def _learn_seat(self, t: float, claim: OpenClaim) -> list[Event]:
        """A first digit teaches where the player sits, even if the claim ends without a verdict."""
        if not claim.named or claim.seat is None or self._book.game.seats.side_of(claim.seat) is not None:
            return []
        side = self._claimants.identify(claim.grab, self._centre.numbered(claim.named), claim.since).side
        return [] if side is None else self._book.add(t, Sit(claim.seat, side))

    def _given_up(self, t: float, claim: OpenClaim) -> bool:
        """A diamond that was only lifted is no claim. A card whose finger was missed may yet be clicked."""
        if claim.put_back is None or claim.pressed or self.takes.waiting:
            return t - claim.changed > _ABANDONED
        return not claim.named or t - claim.put_back > CLOCK

    def _open(self, t: float, grab: Grab | None = None) -> OpenClaim:
        run = [number for number, at in self._pointing.run.items() if grab is None or at > grab.t]
        pointed = tuple(self._nameable(run, grab))
        seat, seated_at = self.seating.claimant(t)
        self.claim = OpenClaim(t, seat, t, pointed=pointed, pressed=grab is None, seated_at=seated_at)
        self.unclaimed = None
        return self.claim

    def _judge_named(self, t: float, claim: OpenClaim) -> list[Event]:
        power, idle = self._book.game.power, t - claim.changed
        keyed = self._centre.numbered(claim.keyed)
        if complete := first_complete(keyed, power):
            return self._rule(t, self._judge(complete))
        timed_out = idle > LATE and not claim.seconds_left(t)
        stopped = (timed_out or (claim.put_back is not None and not keyed)) and not self.takes.waiting
        if stopped and attempted([piece.card for piece in keyed]):  # a catch with the power off
            return self._rule(t, self._judge(keyed))
        if not claim.pointed or (keyed and idle < _NEXT_CARD):
            return []
        found = self._judge_pointed(claim, stopped, paused=idle > _NEXT_CARD)
        return self._rule(t, found) if found else []

    def _judge_pointed(self, claim: OpenClaim, stopped: bool, paused: bool) -> Claim | None:
        """A finger can be seen wrongly, so it fines only for a plain attempt that nobody keyed in."""
        named = self._centre.numbered(claim.named)
        complete = first_complete(named, self._book.game.power)
        if complete and (found := self._judge(complete)).result == "valid":
            return found
        if not claim.vouched_for:
            return None
        attempt = attempted([piece.card for piece in named])
        if attempt and not claim.keyed and (stopped or (complete and paused)) and self._plainly_meant(named):
            return self._judge(named)
        return left_open(self._judge(named)) if complete and stopped else None

    def _plainly_meant(self, named: list[Piece]) -> bool:
        """An arm has one tip. Of two at once, one was a cuff, a knuckle or somebody else's."""
        for piece in named:
            for other in self._centre.numbered(self._pointing.beside.get(piece.number, [])):
                swapped = [other if own is piece else own for own in named]
                if other in named or self._judge(swapped).result == "valid":
                    return False
        return True

    def _claim_of(self, take: Take) -> OpenClaim | None:
        """The open claim, unless it came too long after the take to be about it."""
        return self.claim if self.claim and self.claim.opened - take.pieces[-1].left_at < LATE else None

    def _proves_claim(self, take: Take) -> bool:
        """A claim that someone opened need not wait to see whether more cards leave."""
        sets = (take.pieces, take.pieces + take.vanished) if self._claim_of(take) else ()
        return any(self._judge(pieces).result == "valid" for pieces in sets)

    def _judge_take(self, t: float, take: Take) -> list[Event]:
        named = [] if self.blind or take.lapsed else self._taken_set(take)
        if named:
            return self._rule_on_take(t, take, named)
        if self.blind or take.lapsed:
            self.takes.deal_with(take.pieces, go_back=False)
            self._centre.release([piece.number for piece in take.pieces])
        return []

    def _taken_set(self, take: Take) -> list[Piece]:
        """The cards that a take amounts to a claim of. Empty while it amounts to none."""
        power, named = self._book.game.power, take.read
        if _too_many(named):
            named = take.last_go()
        if self.claim and not is_complete([piece.card for piece in named], power):
            named = list(dict.fromkeys(self._centre.numbered(self.claim.keyed) + named))
        if is_complete([piece.card for piece in named], power):
            return named
        # Weaker evidence may complete a valid claim that someone made, but never a wrong one.
        claim = self._claim_of(take)
        for weaker in (self._centre.numbered(claim.pointed), take.vanished) if claim else ():
            if self._judge(completed := list(dict.fromkeys(weaker + named))).result == "valid":
                return completed
        named = list(dict.fromkeys(named + take.pieces))
        cards = [piece.card for piece in named]
        finished = take.read and take.idle > LATE and (attempted(cards) or is_complete(cards, power))
        return named if finished else []

    def _rule_on_take(self, t: float, take: Take, named: list[Piece]) -> list[Event]:
        found, last = self._judge(named, take.pieces), self.verdicts.this_round
        if _too_many(named) or (take.doubtful and found.result == "false-alarm"):
            found = left_open(found)
        self.takes.deal_with(take.pieces, go_back=False)
        roughly = last and last.index != self._of_a_take and not self._claimants.not_by(last, take.pieces)
        if self.claim is None and last and _is_about(last, found, bool(roughly)):
            return self._follow_up(t, last, found)
        if found.result == "valid" or self.claim or self.seating.waiting(t) is not None:
            self.takes.deal_with(named, go_back=found.result != "unsure")
            return self._rule(t, found)
        if _too_many(named) or not found.table:
            return []
        self.unclaimed = replace(found, t=t)
        if found.result == "unsure":
            return self._confirm(t, self.unclaimed)
        self.takes.deal_with(named, go_back=True)
        return [WronglyTaken(t, [str(piece.card) for piece in named])]

    def _follow_up(self, t: float, last: Entry, found: Claim) -> list[Event]:
        """The cards of a verdict leave. That settles an unsure one, and starts nothing otherwise."""
        old = last.claim
        if old.result == "unsure" and found.result == "valid":
            return self.verdicts.write(t, found.made_as(old), last)
        self.takes.deal_with(self._centre.numbered(old.numbers), go_back=old.result != "unsure")
        return []

    def _confirm(self, t: float, found: Claim) -> list[Event]:
        known = all(number in self._centre.pieces for number in found.numbers)
        self.unclaimed = None
        return self._rule(t, found) if known else []

    def _judge(self, named: Sequence[Piece], also_taken: Sequence[Piece] = ()) -> Claim:
        found = self.verdicts.judge(named, also_taken)
        # In a troubled picture a Lights Out may have gone unseen.
        troubled = self._centre.table.trouble and found.reason == "colours"
        return left_open(found) if self.blind or troubled else found

    def _rule(self, t: float, found: Claim) -> list[Event]:
        events = self.verdicts.settle_bonus(t)
        if events and found.table and not found.overruled:  # the bonus card is on offer again
            found = self._judge(self._centre.numbered(found.numbers))
        claim, pieces = self.claim, self._centre.numbered(found.numbers)
        seat, seated_at = (claim.seat, claim.seated_at) if claim else self.seating.claimant(t)
        grab = claim.grab if claim else None
        self._unkeyed = None if claim and claim.pressed else len(self._book.history)
        left = [piece.left_at for piece in pieces if piece.place is Place.TAKEN]
        self._of_a_take = len(self._book.history) if left else None
        self.saw_grab = grab is not None
        self.grabbed_at = claim.opened if claim else min(left, default=t)
        since = claim.since if claim else self.grabbed_at - LATE
        by = self._claimants.identify(grab, pieces, since)
        began = since if grab else max(since, min(left, default=since) - LATE)
        if self._claimants.digit_was_anothers(seated_at, began, by.arm):
            seat = None
        found = replace(found, side=by.side, assisted=self.assisted, t=t).given_to(seat)
        if seat is None and by.seat is not None:
            found = replace(found, seat=by.seat, seen=True)
        self.film.file(len(self._book.history), grabbed=grab is not None)
        events += self.verdicts.write(t, found)
        self._claimants.keep_watching(grab, since, by.arm)
        self.assisted = False
        self.cancel(t)
        return events

    def _just_judged(self, t: float, within: float = LATE) -> Entry | None:
        last = self.verdicts.this_round
        return last if last and 0 <= t - last.claim.t < within else None

    def _nameable(self, numbers: list[int], grab: Grab | None) -> list[int]:
        """Only the player with the diamond names cards (H6)."""
        table = {piece.number: piece for piece in self.table} if numbers else {}
        named = self._centre.numbered(self.claim.pointed) if self.claim and self.claim.grab is grab else []
        return [n for n in numbers if n in table and not self._claimants.by_another(grab, table[n], named)]


def _too_many(named: Sequence[Piece]) -> bool:
    """For one take: three cards and a bonus."""
    return len(named) > 4 or sum(not (piece.card and piece.card.special) for piece in named) > 3


def _is_about(entry: Entry, found: Claim, roughly: bool) -> bool:
    """Pointing may have named one wrong card. Cards that were taken and put back are anyone's again."""
    old = entry.claim
    if not old.numbers:  # from a saved game of version 1
        return old.result == "valid" and sorted(map(str, old.cards)) == sorted(map(str, found.cards))
    shared = len(set(old.numbers) & set(found.numbers))
    return (
        shared >= 2
        if old.result == "unsure" and roughly
        else shared == len(old.numbers) == len(found.numbers)
    )

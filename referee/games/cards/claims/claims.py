"""The one place that says which phase of a claim follows which.

    IDLE, RULED  -> OPEN    a grab, space, a click, or a digit that is about no verdict
    IDLE, RULED  -> RULED   a valid take
    OPEN, ASKING -> RULED   its cards are clear, or the players say what they were
    OPEN         -> ASKING  the diamond is back, nothing more is named, or the players ask for it
    OPEN, ASKING -> IDLE    Esc, or the diamond was only set straight
    ASKING       -> IDLE    nobody answers, and the question goes to the log

So a claim ends in a verdict, a question or a cancel, and never in nothing.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from referee.games.cards.centre.centre import Centre
from referee.games.cards.centre.pieces import Piece
from referee.games.cards.claims.case import Case
from referee.games.cards.claims.claim import OpenClaim, Phase, Question
from referee.games.cards.claims.crediting import Crediting, Ruled
from referee.games.cards.claims.naming import Pointing
from referee.games.cards.claims.offers import offers
from referee.games.cards.claims.timing import ANSWER, BREAK, LATE, PATIENCE, PAUSE
from referee.games.cards.claims.weighing import Evidence, once
from referee.games.cards.claims.witnessing import Witnessing
from referee.games.cards.events import Asked, Cancelled, Grabbed, WronglyTaken
from referee.games.cards.verdicts import Verdicts
from referee.play.events import Event
from vision.observation import Diamond, State

_FEW_FRAMES = 0.17  # seconds between two looks, into which a whole tap can fall


class Claims:
    def __init__(self, centre: Centre, book: Verdicts) -> None:
        self.claim: OpenClaim | None = None
        self.unclaimed: tuple[float, tuple[int, ...]] | None = None  # a wrong take that no key has confirmed
        self.lapsed: list[tuple[Question, Case]] = []  # for the log to collect
        self.touching: dict[int, float] = {}  # as `Pointing.progress`
        self.blind = False  # no more frames are coming, so no time passes
        self.witnessing = Witnessing(centre, book)
        self._crediting = Crediting(centre, book, self.witnessing)
        self._centre, self._book, self._takes = centre, book, self.witnessing.takes
        self.digits = self._crediting.digits
        self._closed_at = self._grabbed_at = -math.inf  # the end of the last claim, and the latest grab

    @property
    def ruled(self) -> Ruled | None:
        return self._crediting.ruled

    @property
    def phase(self) -> Phase:
        if self.claim:
            return Phase.ASKING if self.claim.question else Phase.OPEN
        return Phase.RULED if self.ruled else Phase.IDLE

    @property
    def _mended(self) -> bool:
        """Where no grab marks the next claim, a digit is that one's once the wrong cards are back."""
        return not (self._book.has_diamond or self._takes.go_back)

    def watch(self, t: float) -> list[Event]:
        """Act on what the camera shows now."""
        self.witnessing.see()
        events = self._watch_diamond(t, self._centre.seen.diamond)
        for piece in self._takes.waiting:
            events += self._book.after_verdict(t, [piece], same_arm=False) or []
        if self.claim:
            return events + self._follow(t, self.claim)
        self._takes.give_up_on_stale(t)
        if self.unclaimed and (t - self.unclaimed[0] > ANSWER or self._mended):
            self.unclaimed = None
        return events + (self._watch_fingers(t) or self._watch_take(t) or self._crediting.think_again(t))

    def space(self, t: float) -> list[Event]:
        claim, ruled = self.claim, self.ruled
        if claim and claim.question is None:
            if claim.pressed:
                return self._conclude(t, claim)
            if not claim.forgotten(t):
                self.claim = replace(claim, pressed=True, changed=claim.changed if claim.by_key else t)
                return []
        diamond = self._centre.seen.diamond
        reached_for = diamond is not None and diamond.state is State.HIDDEN
        if claim and claim.question and not (claim.pressed or reached_for) and t - claim.question.t < LATE:
            self.claim = replace(claim, pressed=True)
            return [] if claim.question.offered else self._ask(t, self.claim)
        if self.unclaimed and t - self.unclaimed[0] < LATE:
            return self._confirm(t, None)
        awaited = claim is None and ruled is not None and not ruled.claim.pressed and t - ruled.t < LATE
        if ruled and awaited and (t - ruled.t < BREAK or not self.witnessing.stirring(t, self._closed_at)):
            self._crediting.ruled = replace(ruled, claim=replace(ruled.claim, pressed=True))
            return []
        return self._open(t, None)

    def digit(self, t: float, seat: int) -> list[Event]:
        called = self.claim and self.claim.pressed and self._book.has_diamond  # and so would the next one be
        if self.claim and not called and self.claim.outlived_by(t, seat):
            return self._open(t, seat)
        if self.claim:
            self.claim = replace(self.claim, digit=seat, digit_at=t)
            return []
        if self.unclaimed and (self._book.has_diamond or not self.witnessing.stirring(t, self._closed_at)):
            return self._confirm(t, seat)
        awaited = self.ruled and not self.ruled.claim.by_key and t - self.ruled.t < LATE / 2
        between_claims = awaited or not self.witnessing.stirring(t, self._closed_at)
        events = self.digits.press(t, seat) if between_claims else None
        return self._open(t, seat) if events is None else events

    def name(self, t: float, piece: Piece) -> list[Event]:
        """By a click or a letter."""
        last = self._book.last
        if self.claim is None and last and last.this_round and 0 <= t - last.t < LATE:
            events = self._book.after_verdict(t, [piece], same_arm=False)
            if events is not None or piece.number in last.numbers:
                return events or []
        if piece not in self.witnessing.table:
            return []
        claim = self.claim or self._new(t)
        self.claim = replace(claim, keyed=(*once([*claim.keyed, piece.number]),), changed=t, pressed=True)
        return self._follow(t, self.claim)

    def enter(self, t: float) -> list[Event]:
        """Accept the offer, or judge what was named, however little."""
        if (claim := self.claim) is None:
            return []
        if claim.question:
            return self._rule(t, claim, self._offered(claim.question))
        named = self.witnessing.latest(t, claim).named
        if named and not self._book.too_many(named):
            return self._rule(t, claim, named)
        return self._ask(t, replace(claim, pressed=True))

    def next_offer(self, t: float) -> list[Event]:
        if self.claim is None or (question := self.claim.question) is None:
            return []
        shown = (question.shown + 1) % len(question.offers)
        return self._put(self.claim, replace(question, t=t, shown=shown))

    def false_alarm(self, t: float) -> list[Event]:
        """The players' own call: too late, or nothing to show."""
        if self.claim is None and self.unclaimed:
            return self._confirm(t, None)
        claim = self.claim or replace(self._new(t), pressed=True)
        return self._rule(t, claim, self.witnessing.latest(t, claim).named, called=True)

    def drop_last_card(self, t: float) -> list[Event]:
        if (claim := self.claim) is None:
            return []
        self.claim = claim.without_last()
        return self._ask(t, self.claim) if claim.question else []

    def cancel(self, t: float) -> list[Event]:
        events: list[Event] = [Cancelled(t)] if self.claim else []
        self._close(t)
        return events

    def close_round(self, t: float, flipped_at: float) -> list[Event]:
        """A claim that was opened during the flip stays open."""
        claim, self.unclaimed = self.claim, None
        during = claim and (claim.opened > flipped_at - LATE / 2 or (claim.keyed and not claim.question))
        events = self.cancel(t) if claim and claim.stirred_by(flipped_at) else []
        events += [] if during else self.end(t)
        self.witnessing.assisted, self.witnessing.flipped_at = False, flipped_at
        return events

    def end(self, t: float) -> list[Event]:
        """Something else begins, so the open claim gets its verdict now, or its question goes to the log."""
        events = self._conclude(t, self.claim) if self.claim and not self.claim.question else []
        if (claim := self.claim) and claim.question:
            case, witnesses = self.witnessing.case(t, claim, self._offered(claim.question))
            self.lapsed.append((claim.question, case))
            self.claim, self._closed_at = None, min(t, claim.changed + PAUSE)
            if witnesses.namer and claim.digit_at < claim.first_asked:
                events += self._crediting.learn_seat(t, case.credit)
        return events

    def lose_picture(self, t: float) -> list[Event]:
        self.blind = True
        return self._ask(t, self.claim) if self.claim and not self.claim.question else []

    def _open(self, t: float, digit: int | None) -> list[Event]:
        """By a digit, or else by space."""
        events, claim = self.end(t), self._new(t)
        self.claim = (
            replace(claim, pressed=True) if digit is None else replace(claim, digit=digit, digit_at=t)
        )
        return events + (self._ask(t, self.claim) if self.blind else [])

    def _new(self, t: float) -> OpenClaim:
        """A key comes late, so what happened just before it is part of the claim."""
        self.unclaimed, diamond = None, self._centre.seen.diamond
        claim = OpenClaim(t, max(self._closed_at, min(t - LATE, self._takes.under_way_since(t))), t)
        if waiting := self.digits.waiting(t):
            claim = replace(claim, digit=waiting.seat, digit_at=waiting.t)
        if diamond and diamond.state is State.TAKEN and not diamond.foreseen and diamond.since > claim.since:
            claim = replace(claim, grab=diamond, since=diamond.since)  # so that was no shadow
        return claim

    def _watch_diamond(self, t: float, diamond: Diamond | None) -> list[Event]:
        if diamond is None or diamond.state is not State.TAKEN or diamond.since == self._grabbed_at:
            return []
        self._grabbed_at, claim = diamond.since, self.claim
        judged_already = self.ruled and diamond.since < self.ruled.t  # a hand hid its place until afterwards
        if self._centre.seen.trouble or judged_already:  # deep flicker can mimic a grab
            return []
        if claim and claim.awaits(diamond):
            return self._grab(t, claim, diamond)
        if not diamond.foreseen or (claim and claim.by_key and claim.named and not claim.question):
            return []  # it may be a shadow, which opens nothing and ends nothing
        events = self._give_way(t, diamond.since)
        return events + self._grab(t, self.claim or self._new(t), diamond)

    def _grab(self, t: float, claim: OpenClaim, diamond: Diamond) -> list[Event]:
        since = claim.since if claim.named and claim.opened < diamond.since else diamond.since
        claim = replace(claim, grab=diamond, since=since, arms=())
        witnesses = self.witnessing.witnesses(claim, Pointing(), [])
        self.claim = replace(claim, seen=self.witnessing.claimants.seat_of(witnesses))
        return [Grabbed(t, self._player(self.claim))]

    def _watch_fingers(self, t: float) -> list[Event]:
        """Pointing makes a claim with a digit. With the diamond away, that may have changed hands unseen."""
        nearer = self.digits.nearer(t - PAUSE, t)
        digit = nearer or self.digits.overruling(t - PAUSE)
        if digit and (stirring := self.witnessing.stirring(t, max(self._closed_at, digit.t - LATE / 2))):
            answered = digit.given and digit.beside and digit.beside.credit.seat in (None, digit.seat)
            another = self._crediting.same_arm(stirring.namer) is False
            stranger = another and self.witnessing.claimants.seat_of(stirring) is None
            if (answered and not another) or not (nearer or stranger):
                return []
            self.claim = replace(self._new(t), digit=digit.seat, digit_at=digit.t)
            return self.digits.take(t, digit)
        if (began := self.witnessing.whole_claim_pointed(t, self._closed_at)) is None:
            return []
        self.claim = OpenClaim(t, began, t)
        return self._follow(t, self.claim)

    def _watch_take(self, t: float) -> list[Event]:
        """With no grab and no key, a take can win cards but fines nobody."""
        take = None if self.claim else self._takes.since(-math.inf, t)
        if take is None or not (named := take.claimed(self._book)):
            return []
        same_arm = self._crediting.same_arm(self.witnessing.taker(named)) is not False
        if (events := self._book.after_verdict(t, named, same_arm)) is not None:
            self._takes.deal_with(take.pieces, go_back=True)
            return events
        claim = OpenClaim(take.began, min(piece.left_at for piece in named), t)
        if (result := self._book.result(named, take.pieces)) == "valid":
            return self._rule(t, claim, named)
        mostly_read = result == "unsure" and sum(piece.card is not None for piece in named) > 1
        grabbed_unseen = self.witnessing.diamond_away and self._book.plausible(named)
        if self.witnessing.taker(named) and (mostly_read or grabbed_unseen):
            return self._ask(t, claim)
        if result == "unsure" or take.covered or take.vanished:
            return []
        self._takes.deal_with(take.pieces, go_back=True)
        self.unclaimed = t, _numbers(named)
        return [WronglyTaken(t, _texts(named))]

    def _confirm(self, t: float, digit: int | None) -> list[Event]:
        assert self.unclaimed is not None
        (since, numbers), self.unclaimed = self.unclaimed, None
        if len(named := self._centre.numbered(numbers)) < len(numbers):
            return self._open(t, digit)
        events = self._rule(t, OpenClaim(since, since, t, digit, t, pressed=digit is None), named)
        if digit is not None:
            self.digits.lend(t, digit, t - since)
        return events

    def _follow(self, t: float, claim: OpenClaim) -> list[Event]:
        claim = replace(claim, pace=self._book.pace(claim.claimant))
        evidence = self.witnessing.latest(t, claim)
        asked = claim.question.t if claim.question else math.inf
        if t - max(asked, claim.changed) > ANSWER:
            return self.end(t)
        if claim.question and (began := self.witnessing.anothers(claim, evidence, asked)):
            first = claim.first_asked
            return self._give_way(t, min(max(began - LATE / 2, first), first + LATE / 2))
        touched = _numbers(piece for piece in evidence.named if piece.number not in claim.keyed)
        changed = t if set(touched) - set(claim.touched) else claim.changed
        held = _numbers(evidence.taken) if self._book.complete(evidence.taken) else claim.held
        self.touching = evidence.pointing.progress
        claim = replace(claim, held=held, changed=changed)
        known = touched == claim.touched and (claim.arms or len(touched) < 2)
        claim = self.claim = claim if known else self._named_anew(claim, evidence, touched)
        if named := evidence.decided(claim.vouched_for, stopped=False):
            return self._rule(t, claim, named)
        if not self._over(t, claim, evidence):
            return []
        return self.cancel(t) if claim.fumbled(self._centre.seen.diamond) else self._conclude(t, claim)

    def _named_anew(self, claim: OpenClaim, evidence: Evidence, touched: tuple[int, ...]) -> OpenClaim:
        """Whoever is first to name two cards plainly is the claimant."""
        witnesses = self.witnessing.witnesses(claim, evidence.pointing, evidence.named)
        plain = len(evidence.taken) + sum(map(math.floor, self.touching.values()))
        arms = claim.arms or tuple(witnesses.own if plain > 1 and not evidence.stale else ())
        return replace(claim, touched=touched, arms=arms, seen=self.witnessing.claimants.seat_of(witnesses))

    def _give_way(self, t: float, began: float) -> list[Event]:
        """To the claim of another. A digit that came after that `began` is theirs."""
        if (claim := self.claim) is None or claim.digit is None or claim.digit_at < began:
            return self.end(t)
        own = None if claim.first_digit == claim.digit else claim.first_digit
        self.claim = replace(claim, digit=own, digit_at=claim.opened)
        events = self.end(t)
        self.claim = OpenClaim(
            t, claim.question.t if claim.question else began, t, claim.digit, claim.digit_at
        )
        return events

    def _over(self, t: float, claim: OpenClaim, evidence: Evidence) -> bool:
        """Whether the claimant has finished naming cards, or naming them again."""
        if claim.question:
            return claim.changed > claim.question.t and (bool(claim.keyed) or t - claim.changed > LATE / 2)
        diamond, take = self._centre.seen.diamond, evidence.take
        late, patience = LATE * claim.pace, PATIENCE * claim.pace
        if claim.ended_by(diamond):
            return (take is None or (take.settled and take.idle > PAUSE)) and t - max(
                claim.changed, evidence.pointed_at
            ) > PAUSE
        if take and take.idle < late:
            return False
        if not self._book.has_diamond and len(claim.touched) > 1 and not claim.keyed:
            # No diamond comes back, so only a rest parts this claim from the next.
            rest = t - max(claim.changed, evidence.pointed_at)
            return rest > (BREAK if self._book.complete(evidence.named) else late)
        if not claim.by_key:
            return t - claim.changed > patience
        return t - claim.opened > patience and t - claim.changed > (late if claim.named else patience)

    def _conclude(self, t: float, claim: OpenClaim) -> list[Event]:
        named = self.witnessing.latest(t, claim).decided(claim.vouched_for, stopped=claim.question is None)
        return self._rule(t, claim, named) if named else self._ask(t, claim)

    def _ask(self, t: float, claim: OpenClaim) -> list[Event]:
        evidence = self.witnessing.evidence(t, claim, claim.since)
        helpful, few_frames = claim.by_key and not self.blind, self.witnessing.visits.step > _FEW_FRAMES
        question = Question(t, offers(evidence, self.witnessing.table, helpful), 0, helpful, few_frames)
        if claim.question and set(self._offered(question)) == set(self._offered(claim.question)):
            self.claim = replace(claim, changed=min(claim.changed, claim.question.t))
            return []
        return self._put(replace(claim, arms=claim.arms or self.witnessing.asked(claim, evidence)), question)

    def _put(self, claim: OpenClaim, question: Question) -> list[Event]:
        if claim.question is None:
            claim = replace(claim, first_asked=question.t, first_digit=claim.digit)
        self.claim, offered = replace(claim, question=question), _texts(question.offered)
        return [Asked(question.t, self._player(claim), offered, question.helpful, question.few_frames)]

    def _offered(self, question: Question) -> list[Piece]:
        return [self._centre.pieces.get(piece.number, piece) for piece in question.offered]

    def _rule(self, t: float, claim: OpenClaim, named: Sequence[Piece], called: bool = False) -> list[Event]:
        case, witnesses = self.witnessing.case(t, claim, named)
        case = replace(case, call="false-alarm") if called else case
        events = self._crediting.write(t, claim, case, witnesses)
        last, self.witnessing.assisted = self._book.last, False
        self._takes.deal_with(case.also_taken, go_back=False)
        self._takes.deal_with(named, go_back=last is not None and last.result != "unsure")
        self._close(t)
        return events

    def _close(self, t: float) -> None:
        self.claim, self.unclaimed, self._closed_at = None, None, t
        self.digits.take(t, None)

    def _player(self, claim: OpenClaim) -> str | None:
        seat = 0 if len(self._book.players) == 1 else claim.claimant
        return None if seat is None else self._book.players[seat]


def _numbers(pieces: Iterable[Piece]) -> tuple[int, ...]:
    return tuple(piece.number for piece in pieces)


def _texts(pieces: Sequence[Piece]) -> list[str]:
    return [str(piece.card) if piece.card else "unsure" for piece in pieces]

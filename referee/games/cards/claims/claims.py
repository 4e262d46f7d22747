"""The one place that says which phase of a claim follows which.

    IDLE, RULED  -> OPEN    a grab, space, a click, or a digit that is about no verdict
    IDLE, RULED  -> RULED   a valid take
    OPEN, ASKING -> RULED   its cards are clear, or the players say what they were
    OPEN         -> ASKING  the diamond is back, nothing more is named, or the players ask for it
    OPEN, ASKING -> IDLE    Esc
    ASKING       -> IDLE    nobody answers, and the question goes to the log

So a claim ends in a verdict, a question or a cancel, and never in nothing.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from referee.games.cards.centre.centre import Centre
from referee.games.cards.centre.pieces import Piece
from referee.games.cards.claims.claim import OpenClaim, Phase, Question
from referee.games.cards.claims.claimants import Witnesses, one_player
from referee.games.cards.claims.digits import Digits
from referee.games.cards.claims.naming import pointings
from referee.games.cards.claims.offers import offers
from referee.games.cards.claims.rulebook import Case, Rulebook
from referee.games.cards.claims.takes import Take
from referee.games.cards.claims.timing import ANSWER, LATE, PATIENCE, PAUSE
from referee.games.cards.claims.weighing import Evidence
from referee.games.cards.claims.witnessing import Witnessing
from referee.games.cards.events import Asked, Cancelled, Grabbed, WronglyTaken
from referee.play.events import Event
from rules.seats import SAME_SIDE, apart
from vision.observation import Diamond, State

_FEW_FRAMES = 0.17  # seconds between two looks, into which a whole tap can fall
_CLEARING_UP = 6  # this many cards gone at once is no claim


@dataclass(frozen=True)
class Ruled:
    index: int
    t: float
    claim: OpenClaim
    witnesses: Witnesses


class Claims:
    def __init__(self, centre: Centre, book: Rulebook) -> None:
        self.claim: OpenClaim | None = None
        self.ruled: Ruled | None = None
        self.unclaimed: tuple[float, tuple[int, ...]] | None = None  # a wrong take that no key has confirmed
        self.lapsed: list[tuple[Question, Case]] = []  # for the log to collect
        self.touching: dict[int, float] = {}  # how far a finger has come in naming each card, 0-1
        self.assisted = False
        self.blind = False  # no more frames are coming, so no time passes
        self.witnessing, self.digits = Witnessing(centre, book), Digits(book)
        self._centre, self._book, self._takes = centre, book, self.witnessing.takes
        self._closed_at = self._grabbed_at = -math.inf  # the end of the last claim, and the latest grab

    @property
    def phase(self) -> Phase:
        if self.claim:
            return Phase.ASKING if self.claim.question else Phase.OPEN
        return Phase.RULED if self.ruled else Phase.IDLE

    def watch(self, t: float) -> list[Event]:
        """Act on what the camera shows now."""
        self.witnessing.see()
        events = self._watch_diamond(t, self._centre.seen.diamond)
        for piece in self._takes.waiting:
            events += self._book.after_verdict(t, [piece], same_arm=False) or []
        events += self._follow(t, self.claim) if self.claim else self._watch_between_claims(t)
        waiting = self._takes.waiting
        if (
            waiting
            and self.claim is None
            and (t - waiting[-1].left_at > PATIENCE or len(waiting) >= _CLEARING_UP)
        ):
            self._takes.give_up(waiting)
        return events

    def space(self, t: float) -> list[Event]:
        claim, ruled = self.claim, self.ruled
        if claim and claim.question is None:
            self.claim = replace(claim, pressed=True)
            return self._conclude(t, self.claim) if claim.pressed else []
        if claim and claim.question and not claim.pressed and t - claim.question.t < LATE:
            self.claim = replace(claim, pressed=True)
            return [] if claim.question.offered else self._ask(t, self.claim)
        if self.unclaimed and t - self.unclaimed[0] < LATE:
            return self._confirm(t, None)
        if (
            not claim
            and ruled
            and not ruled.claim.pressed
            and 0 <= t - ruled.t < LATE
            and not self._stirring(t)
        ):
            self.ruled = replace(ruled, claim=replace(ruled.claim, pressed=True))
            return []
        return self._open(t, pressed=True)

    def digit(self, t: float, seat: int) -> list[Event]:
        if self.claim:
            self.claim = replace(self.claim, digit=seat, digit_at=t)
            return []
        if self.unclaimed:
            return self._confirm(t, seat)
        late = self.ruled and not self.ruled.claim.by_key and t - self.ruled.t < LATE / 2
        events = self.digits.press(t, seat) if late or not self._stirring(t) else None
        return self._open(t, digit=seat) if events is None else events

    def name(self, t: float, piece: Piece) -> list[Event]:
        """By a click or a letter."""
        last = self._book.last
        if self.claim is None and last and last.this_round and 0 <= t - last.t < LATE:
            events = self._book.after_verdict(t, [piece], same_arm=False)
            if events is not None or piece.number in last.numbers:
                return events or []
        if piece not in self.witnessing.table:
            return []
        events = [] if self.claim else self._open(t, pressed=True, ask=False)
        claim = self._open_claim
        keyed = tuple(dict.fromkeys((*claim.keyed, piece.number)))
        self.claim = replace(claim, keyed=keyed, changed=t, pressed=True)
        return events + self._follow(t, self.claim)

    def enter(self, t: float) -> list[Event]:
        """Accept the offer, or judge what was named, however little."""
        if (claim := self.claim) is None:
            return []
        evidence = self._evidence(t, claim)
        if claim.question:
            return self._write(t, claim, self._case(claim, evidence, self._offered(claim.question)))
        if evidence.named and not self._book.too_many(evidence.named):
            return self._write(t, claim, self._case(claim, evidence, evidence.named))
        self.claim = replace(claim, pressed=True)
        return self._ask(t, self.claim)

    def next_offer(self, t: float) -> list[Event]:
        if self.claim is None or (question := self.claim.question) is None:
            return []
        return self._put(
            t, self.claim, replace(question, t=t, shown=(question.shown + 1) % len(question.offers))
        )

    def false_alarm(self, t: float) -> list[Event]:
        """The players' own call: too late, or nothing to show."""
        if self.claim is None and self.unclaimed:
            return self._confirm(t, None)
        events = [] if self.claim else self._open(t, pressed=True, ask=False)
        claim = self._open_claim
        evidence = self._evidence(t, claim)
        case = self._case(claim, evidence, evidence.named)
        return events + self._write(t, claim, replace(case, call="false-alarm"))

    def drop_last_card(self, t: float) -> list[Event]:
        if (claim := self.claim) is None:
            return []
        last = (claim.keyed or claim.touched)[-1:]
        keyed, touched = (
            tuple(n for n in numbers if n not in last) for numbers in (claim.keyed, claim.touched)
        )
        self.claim = replace(claim, keyed=keyed, touched=touched, dropped=claim.dropped + last)
        return self._ask(t, self.claim) if claim.question else []

    def cancel(self, t: float) -> list[Event]:
        events: list[Event] = [Cancelled(t)] if self.claim else []
        self._close(t)
        return events

    def close_round(self, t: float, flipped_at: float) -> list[Event]:
        """A claim that was opened during the flip stays open."""
        claim, self.unclaimed = self.claim, None
        during = claim and (claim.opened > flipped_at - LATE / 2 or (claim.keyed and not claim.question))
        events = [] if during else self.end(t)
        self.assisted = False
        return events

    def end(self, t: float) -> list[Event]:
        """Something else begins, so the open claim gets its verdict now, or its question goes to the log."""
        events = self._conclude(t, self.claim) if self.claim and not self.claim.question else []
        if (claim := self.claim) and claim.question:
            evidence = self._evidence(t, claim)
            case = self._case(claim, evidence, self._offered(claim.question))
            self.lapsed.append((claim.question, case))
            self.claim, self._closed_at = None, min(t, claim.changed + PAUSE)
            events += self._learn_seat(t, case)
        return events

    def lose_picture(self, t: float) -> list[Event]:
        self.blind = True
        return self._ask(t, self.claim) if self.claim and not self.claim.question else []

    def _open(
        self, t: float, pressed: bool = False, digit: int | None = None, ask: bool = True
    ) -> list[Event]:
        events = self.end(t)
        since = max(self._closed_at, self._run_began(t) - LATE)
        self.claim = OpenClaim(t, since, t, digit, t, pressed=pressed)
        if digit is None and (waiting := self.digits.waiting(t)):
            self.claim = replace(self.claim, digit=waiting.seat, digit_at=waiting.t)
        self.unclaimed = None
        return events + (self._ask(t, self.claim) if self.blind and ask else [])

    @property
    def _open_claim(self) -> OpenClaim:
        assert self.claim is not None
        return self.claim

    def _run_began(self, t: float) -> float:
        """A key may come in the middle of a slow take."""
        waiting = self._takes.waiting
        return min(t, waiting[0].left_at + LATE) if waiting and t - waiting[-1].left_at < LATE else t

    def _stirring(self, t: float) -> bool:
        """Whether cards are being named that have no verdict yet."""
        since, last = max(self._closed_at, t - LATE), self._book.last
        cards = [
            piece
            for piece in self.witnessing.table
            if not (last and last.this_round and piece.number in last.numbers)
        ]
        pointed = pointings(self.witnessing.visits.all, since, cards, one_player)
        return any(piece.left_at > since for piece in self._takes.waiting) or any(
            one.meant for one in pointed
        )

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
        events = self._open(t)
        return events + self._grab(t, self._open_claim, diamond)

    def _grab(self, t: float, claim: OpenClaim, diamond: Diamond) -> list[Event]:
        since = claim.since if claim.named and claim.opened < diamond.since else diamond.since
        seen = self.witnessing.claimants.seat_of(self.witnessing.witnesses(diamond, None, []))
        self.claim = replace(claim, grab=diamond, since=since, seen=seen)
        return [Grabbed(t, self._player(self.claim))]

    def _watch_between_claims(self, t: float) -> list[Event]:
        if self.unclaimed and t - self.unclaimed[0] > ANSWER:
            self.unclaimed = None
        if self.digits.waiting(t) and not self.digits.movable(t - PAUSE) and self._stirring(t):
            return self._open(t)
        take = self._takes.since(-math.inf, t)
        if self._diamond_away and (began := self._unclaimed_pointing(t)) is not None:
            self.claim = OpenClaim(t, began, t)
            return self._follow(t, self.claim)
        events = (
            self._watch_take(t, take) if take and take.settled and len(take.pieces) < _CLEARING_UP else []
        )
        return events or (self._afterthoughts(t, self.ruled) if self.ruled else [])

    @property
    def _diamond_away(self) -> bool:
        """Then it may have been dropped and grabbed again between two looks."""
        diamond = self._centre.seen.diamond
        return diamond is not None and not diamond.state.lying

    def _unclaimed_pointing(self, t: float) -> float | None:
        """When someone began to point at a whole claim, and not just to check the last one."""
        since, last = max(self._closed_at, t - PATIENCE), self._book.last
        for one in pointings(self.witnessing.visits.all, since, self.witnessing.table, one_player):
            named = one.first_complete(self._book.complete)
            checked = last is not None and sum(piece.number not in last.numbers for piece in named) < 2
            if self._book.plausible(named) and not checked:
                return one.began(named[0]) - PAUSE
        return None

    def _watch_take(self, t: float, take: Take) -> list[Event]:
        """With no grab and no key, a take can win cards but fines nobody."""
        book, named, ruled = self._book, take.read, self.ruled
        while book.too_many(named) and named[1].left_at - named[0].left_at > LATE / 2:
            named = named[1:]  # it was moved earlier, and has not been found again
        if not book.complete(named) or book.too_many(named):
            return []
        arm, own = self.witnessing.taker(named), ruled.witnesses.own if ruled else []
        same_arm = arm is None or not own or any(one_player(arm, other) for other in own)
        if (events := book.after_verdict(t, named, same_arm)) is not None:
            self._takes.deal_with(take.pieces, go_back=True)
            return events
        result, claim = book.result(named, take.pieces), OpenClaim(take.began, named[0].left_at, t)
        if result == "valid":
            return self._write(t, claim, self._case(claim, self._evidence(t, claim), named))
        if self.digits.waiting(t):
            return self._open(t)
        unread = result == "unsure" and sum(piece.card is not None for piece in named) > 1
        if arm and (unread or (self._diamond_away and self._book.plausible(named))):
            self.claim = claim
            return self._ask(t, claim)
        if result == "unsure" or take.covered or take.vanished:
            return []
        self._takes.deal_with(take.pieces, go_back=True)
        self.unclaimed = t, tuple(piece.number for piece in named)
        return [WronglyTaken(t, _texts(named))]

    def _confirm(self, t: float, digit: int | None) -> list[Event]:
        assert self.unclaimed is not None
        (since, numbers), self.unclaimed = self.unclaimed, None
        claim, named = (
            OpenClaim(since, since, t, digit, t, pressed=digit is None),
            self._centre.numbered(numbers),
        )
        if len(named) < len(numbers):
            return self._open(t, digit is None, digit)
        return self._write(t, claim, self._case(claim, self._evidence(t, claim), named))

    def _follow(self, t: float, claim: OpenClaim) -> list[Event]:
        evidence = self._evidence(t, claim)
        if claim.question and t - max(claim.question.t, claim.changed) > ANSWER:
            return self.end(t)
        if claim.question and self.witnessing.anothers(claim, evidence, claim.question.t):
            return self._give_way(t, claim, claim.question)
        touched = tuple(piece.number for piece in evidence.named if piece.number not in claim.keyed)
        seen = self.witnessing.claimants.seat_of(self._witnesses(claim, evidence, evidence.taken))
        self.touching = evidence.pointing.progress
        changed = t if set(touched) - set(claim.touched) else claim.changed
        claim = self.claim = replace(claim, touched=touched, seen=seen, changed=changed)
        if named := evidence.decided(claim.vouched_for, stopped=False):
            return self._write(t, claim, self._case(claim, evidence, named))
        if claim.question:
            renamed = claim.changed > claim.question.t and (claim.keyed or t - claim.changed > LATE / 2)
            return self._conclude(t, claim) if renamed else []
        return self._conclude(t, claim) if self._over(t, claim, evidence) else []

    def _give_way(self, t: float, claim: OpenClaim, question: Question) -> list[Event]:
        """To the claim of another. A digit that came long after the question is theirs."""
        if claim.digit is None or claim.digit_at < question.t + LATE / 2:
            return self.end(t)
        self.claim = replace(claim, digit=None)
        events = self.end(t)
        self.claim = OpenClaim(t, question.t, t, claim.digit, claim.digit_at)
        return events

    def _over(self, t: float, claim: OpenClaim, evidence: Evidence) -> bool:
        diamond = self._centre.seen.diamond
        if (claim.grab or not claim.by_key) and diamond and diamond.state.lying and not claim.keyed:
            unsettled = evidence.take and not evidence.take.settled
            return not unsettled and t - max(claim.changed, evidence.pointing.last) > PAUSE
        if evidence.take and evidence.take.idle < LATE:
            return False
        if not claim.by_key:
            return t - claim.changed > PATIENCE
        return t - claim.opened > PATIENCE and (not claim.named or t - claim.changed > LATE)

    def _conclude(self, t: float, claim: OpenClaim) -> list[Event]:
        evidence = self._evidence(t, claim)
        if named := evidence.decided(claim.vouched_for, stopped=claim.question is None):
            return self._write(t, claim, self._case(claim, evidence, named))
        return self._ask(t, claim)

    def _ask(self, t: float, claim: OpenClaim) -> list[Event]:
        evidence = self.witnessing.evidence(t, claim, claim.since)
        helpful, few_frames = claim.by_key and not self.blind, self.witnessing.visits.step > _FEW_FRAMES
        question = Question(t, offers(evidence, self.witnessing.table, helpful), 0, helpful, few_frames)
        if claim.question and _numbers(question.offered) == _numbers(claim.question.offered):
            self.claim = replace(claim, changed=min(claim.changed, claim.question.t))
            return []
        arms = claim.arms or tuple(self._witnesses(claim, evidence, evidence.taken).own)
        return self._put(t, replace(claim, arms=arms), question)

    def _put(self, t: float, claim: OpenClaim, question: Question) -> list[Event]:
        self.claim = replace(claim, question=question)
        return [
            Asked(t, self._player(claim), _texts(question.offered), question.helpful, question.few_frames)
        ]

    def _evidence(self, t: float, claim: OpenClaim) -> Evidence:
        """People answer a question by pointing again, and then the first try must not mix with the second."""
        again = claim.question and self.witnessing.evidence(t, claim, claim.question.t)
        if (
            again
            and (again.pointing.meant or self._book.complete(again.taken))
            and (self._book.complete(again.taken) or not again.taken)
        ):
            return again
        return self.witnessing.evidence(t, claim, claim.since)

    def _offered(self, question: Question) -> list[Piece]:
        return [self._centre.pieces.get(piece.number, piece) for piece in question.offered]

    def _witnesses(self, claim: OpenClaim, evidence: Evidence, named: Sequence[Piece]) -> Witnesses:
        return self.witnessing.witnesses(claim.grab, evidence.pointing, named)

    def _case(self, claim: OpenClaim, evidence: Evidence, named: Sequence[Piece]) -> Case:
        credit = self.witnessing.claimants.credit(self._witnesses(claim, evidence, named), claim.digit)
        handled = [
            *evidence.named,
            *(p for one in (evidence.pointing, *evidence.others) for p in one.likeliest),
        ]
        shown = claim.question is not None and not {p.number for p in named} <= {p.number for p in handled}
        also_taken = evidence.take.pieces if evidence.take else []
        return Case(named, credit, also_taken, self.assisted or shown, "judge" if named else "nothing")

    def _write(self, t: float, claim: OpenClaim, case: Case) -> list[Event]:
        claimants, events = self.witnessing.claimants, list[Event]()
        witnesses = self._witnesses(claim, self._evidence(t, claim), case.named)
        if claim.digit is None and (digit := self.digits.nearer(claim.since, t)):
            if case.credit.seat in (None, digit.seat) or not digit.given:
                same = self.ruled and any(
                    one_player(a, b) for a in witnesses.own for b in self.ruled.witnesses.own
                )
                events = self.digits.take(t, None if same else digit)
                case = replace(case, credit=claimants.credit(witnesses, digit.seat))
        events += self._book.write(t, case)
        written = self._book.last
        assert written is not None
        claimants.note(written.index, witnesses)
        self._takes.deal_with(case.also_taken, go_back=False)
        self._takes.deal_with(case.named, go_back=written.result != "unsure")
        self._close(t)
        self.ruled, self.assisted = Ruled(written.index, t, claim, witnesses), False
        return events

    def _afterthoughts(self, t: float, ruled: Ruled) -> list[Event]:
        """The arm that collects the cards, and the pile that they go to, say more about whose they are."""
        last, claimants = self._book.last, self.witnessing.claimants
        if last is None or (last.index, last.t) != (ruled.index, ruled.t) or not 0 <= t - last.t < ANSWER:
            self.ruled = None
            return []
        if not last.won or self._book.undone:  # cards that were not won are anyone's
            return []
        pile, collector = (
            self._centre.pile_of(last.won),
            self.witnessing.taker(self._centre.numbered(last.won)),
        )
        witnesses = replace(ruled.witnesses, namer=ruled.witnesses.namer or collector)
        self.ruled = replace(ruled, witnesses=witnesses)
        claimants.note(last.index, witnesses, pile)
        spoken_for = last.credit.seat is not None and not last.credit.seen
        credit = claimants.credit(witnesses, last.credit.seat if spoken_for else None, pile)
        if last.credit.side is not None:
            credit = replace(credit, side=last.credit.side)
        return self._book.credit(t, last.index, credit, joined=True) if credit != last.credit else []

    def _learn_seat(self, t: float, case: Case) -> list[Event]:
        """A first digit teaches where the player sits, even if the claim gets no verdict."""
        seat, side = case.credit.seat, case.credit.side
        if seat is None or side is None or case.credit.seen or self._book.seats.side_of(seat) is not None:
            return []
        free = all(apart(side, known) > SAME_SIDE for _, known in self._book.seats.known)
        return self._book.seat(t, seat, side) if free and len(self._book.players) > 1 else []

    def _close(self, t: float) -> None:
        self.claim, self.unclaimed, self._closed_at = None, None, t
        self.digits.take(t, None)

    def _player(self, claim: OpenClaim) -> str | None:
        seat = 0 if len(self._book.players) == 1 else claim.claimant
        return None if seat is None else self._book.players[seat]


def _numbers(pieces: Sequence[Piece]) -> set[int]:
    return {piece.number for piece in pieces}


def _texts(pieces: Sequence[Piece]) -> list[str]:
    return [str(piece.card) if piece.card else "unsure" for piece in pieces]

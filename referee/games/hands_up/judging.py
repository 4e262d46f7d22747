"""Turns what is named, pointed at and taken into verdicts. It never guesses from what is valid."""

import math
from dataclasses import replace
from itertools import pairwise

from referee.games.hands_up.centre import Centre
from referee.games.hands_up.claims import CLOCK, OpenClaim, Ruling, judge_tracks, portrait
from referee.games.hands_up.coach import Coach
from referee.games.hands_up.ledger import Ledger
from referee.play.session import Event
from rules.hands_up.claims import Verdict, is_complete
from rules.hands_up.game import Claim, Entry
from vision.tracking.tracks import Sight, Track

_LATE = 3.0  # seconds by which a key may come after what it is about
_SAME_CLAIM = 7.0  # seconds between two presses of space that make a question, not a second claim
_ABANDONED = 20.0  # seconds after which an open claim is dropped
_SLOWEST_TAKE = 6.0  # seconds between two cards of one take
_LONGEST_PAUSE = 4.0  # the same, for a take that is fined
_KEPT_RULINGS = 60  # events back; bounds memory, and the log keeps older pictures on disk
_CLEARING_UP = 7  # this many cards gone at once is no claim


class Judging:
    def __init__(self, centre: Centre, ledger: Ledger, coach: Coach) -> None:
        self._centre, self._ledger, self._coach = centre, ledger, coach
        self.claim: OpenClaim | None = None
        self.rulings: dict[int, Ruling] = {}  # by index among the game's events
        self.assisted = False
        self.blind = False  # the picture is stale
        self.go_back: list[Track] = []  # taken wrongly
        self._pointed: dict[Track, float] = {}
        self._seat: tuple[int, float] | None = None  # pressed ahead of its claim
        self._seated_at = -math.inf

    @property
    def ruling(self) -> Ruling | None:
        """The latest verdict that stands."""
        log = self._ledger.game.log
        return self.rulings.get(log[-1].index) if log else None

    @property
    def table(self) -> list[Track]:
        """The centre cards that nobody has won."""
        won = {track for ruling in self._live() if self._result(ruling) == "valid" for track in ruling.named}
        return [track for track in self._centre.cards if track not in won]

    def grab(self, t: float) -> bool:
        """Space. False if it was the second press, which asks whether anything is left."""
        claim, ruling = self.claim, self.ruling
        if claim and t - claim.opened < _SAME_CLAIM:
            self.claim = claim if claim.named else None
            return bool(claim.named)
        if ruling and not ruling.keyed and t - ruling.t < _LATE and self._claim_of(ruling).seat is None:
            ruling.keyed = True  # the key for a take that was judged already
            return True
        self._open(t)
        return True

    def name(self, t: float, track: Track) -> list[Event]:
        ruling = self.ruling
        if (
            self.claim is None
            and ruling
            and ruling.live
            and (track in ruling.named or self._is_bonus(ruling, track))
        ):
            return []
        if track not in self.table:
            return []
        (self.claim or self._open(t)).name(t, track)
        return self._judge_if_complete(t)

    def stop(self, t: float) -> list[Event]:
        """The claimant stops here: judge what was named, however little (H6)."""
        return self._rule(t, self.claim.named) if self.claim and self.claim.named else []

    def call_false_alarm(self, t: float) -> list[Event]:
        """The players' own call: too late, or nothing to show (H14)."""
        return self._rule(t, self.claim.named if self.claim else [], called=True)

    def cancel(self) -> None:
        self.claim = self._seat = None
        self._pointed.clear()

    def seat(self, t: float, seat: int) -> list[Event]:
        log = self._ledger.game.log
        if self.claim:
            self.claim.seat = seat
            return []
        just_judged = bool(log) and log[-1].claim.seat is None and 0 <= t - log[-1].claim.t < _LATE
        if just_judged or (log and not any(t - track.since < _LATE for track in self._unjudged())):
            last = log[-1]
            mistyped = t - self._seated_at < 1.5 or 0 <= t - last.claim.t < 1.5
            if (
                mistyped
                or (last.claim.seat is None and last.round == self._ledger.game.round)
                or last in self._late(t)
            ):
                self._seated_at = t
                return self._ledger.amend(t, last.index, replace(last.claim, seat=seat))
        self._seat = (seat, t)
        return []

    def watch(self, t: float) -> list[Event]:
        """Act on what the camera shows now."""
        for pointer in self._centre.tracker.pointers:
            if pointer.progress >= 1:
                self._pointed[pointer.track] = t
        self._pointed = {track: at for track, at in self._pointed.items() if t - at < 10}
        self._send_off(t)
        events = self.judge_again(t, only_unsure=True)
        if self.claim:
            for track in [track for track, at in self._pointed.items() if at == t and track in self.table]:
                self.claim.name(t, track)
            events += self._judge_if_complete(t)
        events += self._judge_takes(t)
        if self.claim and t - self.claim.changed > _ABANDONED:
            self.claim = None
        self.go_back = [track for track in self.go_back if track in self._centre.owed]
        return events

    def judge_again(self, t: float, only_unsure: bool = False, about: Track | None = None) -> list[Event]:
        """After a reading firmed up or was corrected."""
        events = []
        for ruling in self.rulings.values():
            if (only_unsure and ruling.live and ruling.verdict.result == "unsure") or (
                about and (about in ruling.named or (ruling is self.ruling and about in ruling.table))
            ):
                entry = self._ledger.entry(ruling.index)
                if (
                    entry
                    and ruling.table
                    and not entry.claim.overruled
                    and (verdict := ruling.judge_again()) != ruling.verdict
                ):
                    ruling.verdict, ruling.t = verdict, t
                    old = entry.claim
                    events += self._ledger.amend(
                        t, ruling.index, Claim.judged(verdict, old.seat, old.assisted, old.t)
                    )
                    ruling.bonus_left = bool(verdict.bonus) and verdict.aside is None
        return events

    def close_round(self, t: float) -> list[Event]:
        """Before a flip. A claim that was opened during the flip stays open (H12)."""
        if self.claim and t - self.claim.opened > CLOCK and not self.claim.named:
            self.claim = None
        self.assisted = False
        events = []
        for ruling in self._live():
            claim = self._claim_of(ruling)
            collected = all(track.sight is Sight.GONE for track in ruling.named)
            if ruling.bonus_left and collected and not ruling.power and claim.result == "valid":
                events += self._ledger.amend(t, ruling.index, replace(claim, bonus_taken=False))  # H15
            ruling.live = False
        return events

    def after_undo(self, t: float) -> None:
        """Cards that an undone verdict gave away are expected back."""
        for ruling in self.rulings.values():
            if ruling.live and self._ledger.entry(ruling.index) is None:
                ruling.live = False
                self._want_back(t, [track for track in ruling.named if track.sight is Sight.GONE])

    def _late(self, t: float) -> list[Entry]:
        return [entry for entry in self._ledger.game.unassigned if 0 <= t - entry.claim.t < 10]

    def _open(self, t: float) -> OpenClaim:
        self.claim = OpenClaim(t, self._waiting_seat(t), t)
        # Pointing since the grab counts: go back for as long as one pointing followed another.
        reach, early = t, []
        for track, at in sorted(self._pointed.items(), key=lambda item: -item[1]):
            if reach - at > _LATE:
                break
            reach = at
            early.append(track)
        self.claim.named = [track for track in reversed(early) if track in self.table]
        return self.claim

    def _waiting_seat(self, t: float) -> int | None:
        waiting, self._seat = self._seat, None
        return waiting[0] if waiting and t - waiting[1] < 12 else None

    def _live(self) -> list[Ruling]:
        return [
            ruling for ruling in self.rulings.values() if ruling.live and self._ledger.entry(ruling.index)
        ]

    def _claim_of(self, ruling: Ruling) -> Claim:
        entry = self._ledger.entry(ruling.index)
        assert entry is not None
        return entry.claim

    def _result(self, ruling: Ruling) -> str:
        entry = self._ledger.entry(ruling.index)
        return "void" if entry is None or entry.void else entry.claim.result

    def _is_bonus(self, ruling: Ruling, track: Track) -> bool:
        return ruling.bonus_left and track.card in ruling.verdict.eligible and track in ruling.table

    def _unjudged(self) -> list[Track]:
        table = self.table if self._centre.taken else []
        taken = [track for track in self._centre.taken if track in table]
        bonus = [track for track in taken if any(self._is_bonus(ruling, track) for ruling in self._live())]
        return [track for track in taken if track not in bonus[:1]]

    def _send_off(self, t: float) -> None:
        """Cards that leave after their verdict start nothing."""
        for ruling in self._live():
            result = self._result(ruling)
            taken = self._centre.taken
            gone = [track for track in taken if track in ruling.named]
            if result == "valid":
                bonus = [track for track in taken if track not in gone and self._is_bonus(ruling, track)][:1]
                ruling.bonus_left &= not (bonus and self._centre.quiet)
                for track in (gone + bonus) * self._centre.quiet:
                    self._centre.retire(t, track)
            elif gone and len(gone) == len(ruling.named) and self._centre.quiet and self.claim is None:
                self._want_back(t, gone, show=result != "unsure")

    def _want_back(self, t: float, tracks: list[Track], show: bool = True) -> None:
        for track in tracks:
            self._centre.expect_back(t, track)
        self.go_back += tracks * show

    def _judge_if_complete(self, t: float) -> list[Event]:
        claim, power = self.claim, self._ledger.game.power
        if claim is None:
            return []
        for length in range(2, len(claim.named) + 1):  # the first complete set is final (H6)
            if is_complete([track.card for track in claim.named[:length]], power):
                return self._rule(t, claim.named[:length])
        stopped = self._centre.quiet and t - claim.changed > _LATE and t - claim.opened > CLOCK
        return self._rule(t, claim.named) if stopped and _is_catch(claim.named) else []

    def _judge_takes(self, t: float) -> list[Event]:
        gone = self._unjudged()
        # What was never read may be the diamond. It does not spoil a whole set, nor make one in a hurry.
        taken = [track for track in gone if track.reading.guess]
        if not gone or not (self._centre.quiet or t - gone[-1].since > 2.5):
            return []
        last = (taken or gone)[-1].since
        power, named = self._ledger.game.power, taken
        if self.claim and not is_complete([track.card for track in taken], power):
            named = list(dict.fromkeys([*self.claim.named, *taken]))
        if taken and len(gone) < _CLEARING_UP and not self.blind:
            if is_complete([track.card for track in named], power):
                return self._rule(t, named, doubtful=self._muddled(named, taken), until=last)
            stopped = t - last > _LATE and self._centre.quiet
            with_unread = list(dict.fromkeys([*named, *gone]))
            if stopped and (
                _is_catch(with_unread) or is_complete([track.card for track in with_unread], power)
            ):
                return self._rule(t, with_unread, until=last)
        if t - last > _SLOWEST_TAKE or len(gone) >= _CLEARING_UP or self.blind:
            self._want_back(t, gone, show=False)
        return []

    def _muddled(self, named: list[Track], taken: list[Track]) -> bool:
        """Whether these cards may belong to more than one take."""
        plain = sum(not (track.card and track.card.special) for track in named)
        paused = any(later.since - earlier.since > _LONGEST_PAUSE for earlier, later in pairwise(taken))
        wrong = judge_tracks(named, self.table, self._ledger.game.power).result == "false-alarm"
        return plain > 3 or len(named) > 4 or (paused and wrong)

    def _rule(
        self,
        t: float,
        named: list[Track],
        called: bool = False,
        doubtful: bool = False,
        until: float = math.inf,
    ) -> list[Event]:
        power, claim = self._ledger.game.power, self.claim
        table = [track for track in self.table if track.born <= until or track in named]
        table += [track for track in named if track not in table]
        verdict = judge_tracks(named, table, power)
        if doubtful or (self.blind and not called):
            verdict, table = Verdict("unsure", None, "unreadable", verdict.claim), []
        seat = claim.seat if claim else self._waiting_seat(t)
        if seat is None and len(self._ledger.game.players) == 1:
            seat = 0
        event = Claim.judged(verdict, seat, self.assisted, t)
        events = self._ledger.add(t, event.overrule(False) if called and named else event)

        for earlier in self._live():
            earlier.bonus_left = False
            earlier.live = self._result(earlier) == "valid"
        index = self._ledger.game.log[-1].index
        ruling = Ruling(
            index, t, list(named), table, power, claim is not None, verdict, [portrait(k) for k in named]
        )
        ruling.bonus_left = bool(verdict.bonus) and verdict.aside is None
        self.rulings = {i: old for i, old in self.rulings.items() if index - _KEPT_RULINGS < i < index}
        self.rulings[index] = ruling
        if self._result(ruling) == "valid":
            self._coach.won(claim.opened if claim else min(track.since for track in named), named)
        self.assisted = False
        self.cancel()
        if (result := self._result(ruling)) != "valid":
            self._want_back(t, [track for track in self._centre.taken if track in named], result != "unsure")
        return events


def _is_catch(tracks: list[Track]) -> bool:
    return sorted(track.card.kind if track.card else "" for track in tracks) == ["camera", "thief"]

"""A game of cards in progress. Live play, the demo and `replay` all run this."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from calibration.decks.deck import Deck
from models.arrays import Image
from referee.games.cards import keys
from referee.games.cards.centre.centre import Centre
from referee.games.cards.centre.letters import Letters
from referee.games.cards.centre.memory import Memory
from referee.games.cards.centre.pieces import Piece, Place, piece_at
from referee.games.cards.claims.case import Case, Credit
from referee.games.cards.claims.claim import OpenClaim, Phase
from referee.games.cards.claims.claims import Claims
from referee.games.cards.claims.timing import LATE
from referee.games.cards.coach import Coach, claims_among
from referee.games.cards.events import Answered, Cancelled, Hinted, Judged, TableChanged
from referee.games.cards.feats import Stopwatch, feats_in
from referee.games.cards.lessons import Lessons
from referee.games.cards.private_hints import PrivateHints
from referee.games.cards.scorebook import Scorebook
from referee.games.cards.unanswered import Unanswered
from referee.games.cards.verdicts import Verdicts, portraits_of
from referee.games.cards.view import CardView
from referee.games.cards.waving import Waving
from referee.play.events import Event
from referee.play.feats import Feats
from referee.play.keys import REDO, UNDO, Key
from referee.play.plan import Plan
from referee.play.session import Command, Session
from referee.storage.inputs import Input
from rules.cards.events import Correct, Include, SetTotal, Sit, Unseat
from rules.cards.game import Entry
from rules.faces import Card
from vision.observation import Observation, State
from vision.tracking.observer import Observer

_STALE = 2.5  # seconds without a usable frame; longer than a lens hunts for focus


class CardSession(Session[CardView]):
    """docs/commands.md lists the keys and actions. A game of one player is the solo trainer.

    As it is, it referees a game with nothing to grab and no rounds.
    """

    deck: Deck

    def __init__(self, plan: Plan, deck: Deck, book: Scorebook, verdicts: type[Verdicts] = Verdicts) -> None:
        """Raises InputError for a damaged saved game."""
        self.deck, self._book, self._observer = deck, book, Observer(deck.recogniser)
        saved, game = plan.saved or {}, book.game
        self._centre = Centre(Memory.from_json(saved.get("table"), game.rules.faces.game), plan.area)
        self._unanswered = Unanswered(saved.get("questions"), game.rules.notation)
        self._verdicts = verdicts(self._centre, book)
        self._claims = Claims(self._centre, self._verdicts)
        self._coach, self._letters, self._lessons, self._hints = Coach(), Letters(), Lessons(), plan.hints
        self._announced: list[tuple[int, Card | None]] | None = None
        self._readings: list[tuple[Card | None, bool]] = []
        self._still: Image | None = None
        self._waving = Waving(len(game.players))
        self._typing, self._t, self._usable_at = keys.Typing(), 0.0, -math.inf
        self._verdicts.blind = True
        self._private, self._stopwatch = PrivateHints(), Stopwatch(saved.get("times"))
        self._verdicts.hinted = self._private.helped
        self.sighting = Observation()
        self._renamed: Observation | None = None  # after the deck has learnt, until the centre has it

    def view(self) -> CardView:
        game, history, claims, coach = self._book.game, self._book.history, self._claims, self._coach
        claim, digit, movable = claims.claim, claims.digits.waiting(self._t), claims.digits.movable(self._t)
        unclaimed = self._centre.numbered(claims.unclaimed[1]) if claims.unclaimed else []
        sides = ((seat, game.seats.side_of(seat)) for seat in range(len(game.players)))
        return CardView(
            players=game.players,
            scores=game.scores,
            winners=game.winners,
            keys=tuple(self.commands()),
            all_keys=tuple(self._at_any_time() | self._during_claim() | self._between_claims()),
            can_undo=history.to_undo is not None,
            can_redo=history.to_redo is not None,
            begun=game.begun,
            over=self.finished,
            helps=game.helps,
            private_hints=self._private.shown,
            game=game,
            wording=self._book.wording,
            table=self._centre.seen,
            colours=tuple(self.deck.colours),
            picture_of=self.deck.picture_of,
            area=self._centre.area,
            pieces=self._centre.pieces,
            open_cards=tuple(claims.witnessing.table),
            letters=dict(self._letters.of),
            claim=claim,
            claimant=claim.claimant if claim else digit.seat if digit else None,
            touching=claims.touching,
            sides={
                seat: self._centre.ground.side_in_picture(side) for seat, side in sides if side is not None
            },
            unanswered=self._unanswered.open_in(game),
            without_offer=self._without_offer(claim),
            movable=game.entry(movable.index) if movable and not claim else None,
            unclaimed=self._verdicts.claim_of(self._t, Case(unclaimed, Credit())) if unclaimed else None,
            go_back=tuple(claims.witnessing.takes.go_back),
            portraits=self._verdicts.portraits,
            hints=tuple(claims_among(self._lying(), game.rules)) if self._hints else None,
            answer=coach.answer,
            missed=coach.missed,
            times=coach.times,
            still=self._still,
            waving=self._waving.seat,
            wave_progress=self._waving.progress,
        )

    def snapshot(self) -> Callable[[], dict[str, Any]]:
        table = {
            "table": self._centre.memory().to_json(),
            "questions": self._unanswered.to_json(),
            "times": self._stopwatch.to_json(),
        }
        return self._book.snapshot(self._book.head() | table, self._book.game.rules.notation.to_json)

    def choices(self, plan: Plan) -> Plan:
        known = self._book.game.seats.known if self._centre.placed else ()
        seats = tuple((seat, self._centre.ground.side_in_picture(side)) for seat, side in known)
        return replace(plan, area=self._centre.area, hints=self._hints, seats=seats)

    def feats(self) -> list[Feats]:
        return feats_in(self._book.game, self._stopwatch, self._verdicts.portraits)

    def wants_frame(self, t: float) -> bool:
        return self._observer.wants(t)

    def see(self, t: float, frame: Image) -> list[Event]:
        if self.finished:
            return []
        before, self._t = self._centre.seen, t
        if (seen := self._observer.see(t, frame)) is None:
            return []
        events = self.observe(seen)
        new = {card.track for card in seen.cards} - {card.track for card in before.cards}
        arrived = any(piece.sighting.track in new for piece in self._centre.at(Place.CENTRE))
        if self._still is None or arrived or seen.view != before.view or not self._table_in_use(t):
            self._still = frame
        return events

    def see_again(self, t: float, sighting: Observation) -> list[Event]:
        return self.observe(sighting)

    def handle_again(self, given: Input, sighting: Observation) -> list[Event]:
        self._renamed = sighting
        return self.handle(given)

    def observe(self, seen: Observation) -> list[Event]:
        """All that follows from the picture follows from this."""
        t, claims, self.sighting = seen.t, self._claims, seen
        self._t, self._usable_at = t, t if seen.usable else self._usable_at
        claims.blind, self._verdicts.blind = False, t - self._usable_at > _STALE
        claims.witnessing.assisted |= self._hints
        if not self._verdicts.has_diamond:
            seen = replace(seen, diamond=None)  # it is a coin or a crumb
        events = self._follow_play(t, self._centre.see(seen, self._verdicts.known) if seen.view else [])
        if sit := self._waving.see(seen, self._centre.ground):
            events += self._book.add(t, Sit(*sit))
        return self._after(t, events)

    def _follow_play(self, t: float, arrived: list[Piece]) -> list[Event]:
        """`arrived` are the cards that are new to the centre."""
        events = self._watch_claims(t)
        if self._claims.claim or any(isinstance(event, Judged) for event in events):
            self._waving.play_began(t)
        return events

    def _watch_claims(self, t: float) -> list[Event]:
        return self._lose_seats(t) + self._judge_unsure_again(t) + self._claims.watch(t)

    def lose_picture(self, t: float) -> list[Event]:
        self._verdicts.blind = True
        return [] if self.finished else self._claims.lose_picture(t)

    def handle(self, given: Input) -> list[Event]:
        self._t = given.t
        if self._typing.strays(given.t, given.key, self.commands()):
            return []
        return self._after(given.t, super().handle(given))

    def finish(self, t: float) -> list[Event]:
        events = [] if self.finished else self._after(t, self._claims.end(t) + self._close_round(t))
        return events + super().finish(t)

    def commands(self) -> Mapping[Key, Command]:
        claims = self._claims
        if claims.claim:
            return self._in_claim(claims.claim)
        if self._waving.seat is not None:
            return {keys.SKIP_WAVE: _silent(self._waving.skip), keys.STOP_WAVING: _silent(self._waving.stop)}
        commands = self._at_any_time() | self._between_claims()
        if not claims.unclaimed:
            commands[keys.LATE_FALSE_ALARM] = commands.pop(keys.FALSE_ALARM)
        if claims.digits.movable(self._t):
            commands[keys.MOVE] = lambda given: claims.digits.give(given.t)
        if claims.unclaimed or claims.digits.waiting(self._t):
            commands[keys.CANCEL] = lambda given: claims.cancel(given.t)
        return commands

    def _in_claim(self, claim: OpenClaim) -> dict[Key, Command]:
        """The keys that differ from those of any claim come first."""
        claims, commands = self._claims, self._at_any_time() | self._during_claim()
        space = keys.ASK_NOW if claim.pressed and not claim.question else keys.CLAIM
        first = {space: commands.pop(keys.CLAIM)}
        if claims.phase is Phase.ASKING:
            del commands[keys.HINTS]
            first |= {
                keys.ACCEPT: commands.pop(keys.STOP),
                keys.NEXT_OFFER: lambda given: claims.next_offer(given.t),
            }
        if not (
            claim.pressed or claim.named
        ):  # the camera may be mistaken, and must not keep undo from anyone
            del commands[keys.DROP]
            first |= self._undo_and_redo()
        return first | commands

    def _at_any_time(self) -> dict[Key, Command]:
        claims, seats = self._claims, keys.seats(len(self._book.game.players))
        return {
            keys.CLAIM: lambda given: claims.space(given.t),
            seats: lambda given: claims.digit(given.t, int(given.key or 1) - 1),
            keys.FALSE_ALARM: self._call_false_alarm,
            keys.HINTS: self._switch_hints,
        }

    def _during_claim(self) -> dict[Key, Command]:
        claims = self._claims
        return {
            keys.NAME: self._type_letter,
            keys.STOP: lambda given: claims.enter(given.t),
            keys.DROP: lambda given: claims.drop_last_card(given.t),
            keys.CANCEL: lambda given: claims.cancel(given.t),
        }

    def _between_claims(self) -> dict[Key, Command]:
        commands: dict[Key, Command] = {
            self._book.wording.ask: lambda given: self._ask(given.t),
            keys.OVERRULE: self._overrule_last,
        }
        return commands | self._own_keys() | self._undo_and_redo()

    def _own_keys(self) -> dict[Key, Command]:
        """What a game adds between claims."""
        return {}

    def _undo_and_redo(self) -> dict[Key, Command]:
        return {UNDO: lambda given: self._book.undo(given.t), REDO: lambda given: self._book.redo(given.t)}

    def click(self, t: float, at: tuple[float, float]) -> list[Event]:
        pieces = self._centre.at(Place.CENTRE) + self._claims.witnessing.takes.waiting
        piece = piece_at(np.array(at) * self._centre.seen.size, pieces)
        return self._claims.name(t, piece) if piece else []

    def act(self, t: float, action: dict[str, Any]) -> list[Event]:
        if "entry" in action and (entry := self._book.game.entry(action["entry"])):
            return self._act_on_verdict(t, entry, action)
        match action:
            case {"name": "wave"}:
                self._waving.start(t)
            case {"name": "answer", "question": number, "answer": answer}:
                return self._answer(t, number, answer)
        if are_fractions(action.get("at"), 2) and (piece := self.view().card_at(action["at"])):
            return self._act_on_card(t, piece, action)
        return self._act_on_game(t, action)

    def _act_on_game(self, t: float, action: dict[str, Any]) -> list[Event]:
        match action:
            case {"name": "set-total", "seat": seat, "total": total}:
                return self._book.add(t, SetTotal(seat, total))
            case {"name": "hint", "seat": int(seat)}:
                return self._hint(t, seat)
            case {"name": "set-area", "area": area} if area is None or are_fractions(area, 4):
                self._centre.set_area(area and tuple(area))
        return []

    def _act_on_verdict(self, t: float, entry: Entry, action: dict[str, Any]) -> list[Event]:
        match action:
            case {"name": "assign", "seat": int() | None as seat}:
                return self._book.amend(t, entry.index, entry.claim.given_to(seat))
            case {"name": "overrule", "valid": bool(valid)}:
                return self._book.amend(t, entry.index, entry.claim.overrule(valid))
        return []

    def _act_on_card(self, t: float, piece: Piece, action: dict[str, Any]) -> list[Event]:
        match action:
            case {"name": "include", "central": bool(central)}:
                return self._book.add(t, Include(piece.number, central))
            case {"name": "correct", "card": text}:
                return self._correct(
                    t,
                    piece,
                    None if text is None else self._book.game.rules.faces.parse(text),
                    action.get("keep") is True,
                )
        return []

    def _correct(self, t: float, piece: Piece, card: Card | None, keep: bool) -> list[Event]:
        if card and keep:
            self._lessons.prepare(piece, card)
        events = self._book.add(t, Correct(piece.number, card, keep and card is not None))
        self._catch_up()
        log = self._book.game.log
        about = [entry for entry in reversed(log) if piece.number in entry.claim.numbers or entry is log.last]
        for entry in about:
            if piece.number in dict(entry.claim.table):
                events += self._verdicts.judge_again(t, entry)
        return events

    def _answer(self, t: float, number: object, answer: object) -> list[Event]:
        question = next((q for q in self._unanswered.open_in(self._book.game) if q.number == number), None)
        if question and (claim := question.answered(answer)):
            return self._verdicts.add(t, claim, question.portraits)
        if question and answer == "no-claim":
            self._unanswered.dismiss(question)
            return [Cancelled(t)]
        return []

    def _call_false_alarm(self, given: Input) -> list[Event]:
        """Just after a verdict, the players find that that claim came too late (H14)."""
        last, t = self._verdicts.this_round, given.t
        just_judged = last and last.claim.result != "false-alarm" and 0 <= t - last.claim.t < 2 * LATE
        if last and just_judged and self._claims.claim is None:
            return self._book.amend(t, last.index, last.claim.overrule(False))
        return self._claims.false_alarm(t)

    def _without_offer(self, claim: OpenClaim | None) -> str:
        if claim is None or claim.question is None or claim.question.offered:
            return ""
        return self._verdicts.claim_of(self._t, Case((), Credit(), call="nothing")).result

    def _type_letter(self, given: Input) -> list[Event]:
        number = self._letters.number(given.key)
        return [] if number is None else self._claims.name(given.t, self._centre.pieces[number])

    def _switch_hints(self, given: Input) -> list[Event]:
        self._hints = not self._hints
        return []

    def _overrule_last(self, given: Input) -> list[Event]:
        last = self._book.game.log.last
        action = {"name": "overrule", "valid": last and last.claim.result != "valid"}
        return self._act_on_verdict(given.t, last, action) if last else []

    def _ask(self, t: float) -> list[Event]:
        if self._verdicts.blind or self._centre.seen.trouble:
            answer = self._coach.cannot_tell(t)
        else:
            answer = self._coach.ask(t, self._claims.witnessing.table, self._book.game.rules)
        self._claims.witnessing.assisted |= bool(answer.shown)
        return [Answered(t, self._book.wording, answer.left, [str(piece.card) for piece in answer.shown])]

    def _hint(self, t: float, seat: int) -> list[Event]:
        game = self._book.game
        if seat not in range(len(game.players)) or not game.helps[seat].phone_hints:
            return []
        blind = self._verdicts.blind or self._centre.seen.trouble is not None
        cards = self._private.ask(seat, self._claims.witnessing.table, game.rules, blind)
        return [Hinted(t, game.players[seat], self._private.shown[seat].left, cards)]

    def _lying(self, except_for: Iterable[Piece] = ()) -> list[Piece]:
        left_out = {piece.number for piece in except_for}
        return [p for p in self._centre.at(Place.CENTRE) if not p.won and p.number not in left_out]

    def _table_in_use(self, t: float) -> bool:
        """Then the frozen picture keeps the moment before. A hand that only rests does not hold it up."""
        sightings = (piece.sighting for piece in self._centre.at(Place.CENTRE))
        covered = any(card.state is State.HIDDEN and t - card.hidden_at < LATE for card in sightings)
        return bool(covered or self._claims.claim or self._claims.witnessing.takes.waiting)

    def _judge_unsure_again(self, t: float) -> list[Event]:
        """Only when a reading changes: otherwise it would redo at once what the players undo."""
        before, self._readings = self._readings, [(p.card, p.firm) for p in self._centre.pieces.values()]
        last = self._verdicts.this_round
        if last and last.claim.result == "unsure" and before != self._readings and not self._verdicts.undone:
            return self._verdicts.judge_again(t, last)
        return []

    def _lose_seats(self, t: float) -> list[Event]:
        if not self._centre.lost_bearings:
            return []
        self._claims.witnessing.forget()
        return self._book.add(t, Unseat(), seen=True) if self._book.game.seats.known else []

    def _close_round(self, t: float, flip: Sequence[Piece] = ()) -> list[Event]:
        events = self._claims.close_round(t, min((piece.sighting.born for piece in flip), default=t))
        self._log_questions()
        self._coach.round_ended(self._book.game.round, self._lying(flip), self._book.game.rules)
        return events

    def _log_questions(self) -> None:
        for question, case in self._claims.lapsed:
            claim = replace(self._verdicts.claim_of(question.t, case), round=self._book.game.round)
            self._unanswered.add(claim, portraits_of(claim, case.named))
        self._claims.lapsed.clear()

    def _catch_up(self) -> None:
        """Bring all that follows from the history in line with it."""
        deck = self._lessons.applied_to(self.deck, self._book.game)
        if deck is not self.deck:
            self.deck, self._renamed = deck, self._observer.use(deck.recogniser)
        if renamed := self._renamed:
            self.sighting, self._renamed = renamed, None
            self._centre.see(renamed, self._verdicts.known)
        self._centre.refresh(self._verdicts.known)

    def _after(self, t: float, events: list[Event]) -> list[Event]:
        if self.finished:
            return events
        self._log_questions()
        self._catch_up()
        told = [self._noted(event) for event in events]
        table = self._claims.witnessing.table
        self._letters.deal([piece.number for piece in table])
        self._private.follow(table, self._book.game.rules)
        return self._announce_table(t) + told

    def _noted(self, event: Event) -> Event:
        if isinstance(event, Judged) and event.fresh and event.entry.won:
            ruled, timed = self._claims.ruled, len(self._coach.times)
            self._coach.won(ruled.claim.opened if ruled else event.t, event.entry.won)
            if len(self._coach.times) > timed and ruled and ruled.index == event.entry.index:
                self._stopwatch.note(event.entry, self._coach.times[-1])
        return event

    def _announce_table(self, t: float) -> list[Event]:
        pieces = self._centre.at(Place.CENTRE)
        cards = [(piece.number, piece.card) for piece in pieces]
        if cards == self._announced or not (self._centre.seen.view and self._centre.placed):
            return []
        self._announced = cards
        self._coach.table_changed(t, self._lying(), self._book.game.rules)
        return [TableChanged(t, tuple(piece.reading for piece in pieces), self._centre.seen.size)]


def _silent(change: Callable[[], None]) -> Command:
    def command(given: Input) -> list[Event]:
        change()
        return []

    return command


def are_fractions(values: object, length: int) -> bool:
    if not isinstance(values, list | tuple) or len(values) != length:
        return False
    return all(isinstance(value, int | float) and 0 <= value <= 1 for value in values)

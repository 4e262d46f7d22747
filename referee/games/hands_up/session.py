"""A game of Hands Up! in progress. Live play, the demo and `replay` all run this."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from calibration.decks.deck import Deck
from models.arrays import Image
from referee.games.hands_up import keys
from referee.games.hands_up.centre.centre import Centre
from referee.games.hands_up.centre.flips import Flips
from referee.games.hands_up.centre.letters import Letters
from referee.games.hands_up.centre.memory import Memory
from referee.games.hands_up.centre.pieces import Piece, Place, piece_at
from referee.games.hands_up.claims.judging import Judging
from referee.games.hands_up.claims.naming import CLOCK, LATE
from referee.games.hands_up.coach import Coach, claims_among
from referee.games.hands_up.ending import DrawPiles
from referee.games.hands_up.events import Answered, Judged, PilesGone, TableChanged
from referee.games.hands_up.lessons import Lessons
from referee.games.hands_up.scorebook import NAME, Scorebook
from referee.games.hands_up.view import HandsUpView
from referee.games.hands_up.waving import Waving
from referee.play.events import Event, RoundBegan
from referee.play.keys import REDO, UNDO, Key
from referee.play.plan import Plan
from referee.play.session import Command, Session
from referee.storage.inputs import Input
from rules.hands_up.cards import Card
from rules.hands_up.claims import power_shown
from rules.hands_up.events import Correct, CountThieves, Flip, Include, SetPower, SetTotal, event_to_json
from rules.hands_up.game import Entry
from vision.tracking.table import Diamond, State
from vision.tracking.tracker import Tracker


class HandsUpSession(Session[HandsUpView]):
    """docs/commands.md lists the keys and actions. A game of one player is the solo trainer."""

    deck: Deck

    def __init__(self, plan: Plan, deck: Deck) -> None:
        """Raises InputError for a damaged saved game."""
        self.deck, self._book, self._tracker = deck, Scorebook.of(plan), Tracker(deck.recogniser)
        memory, game = Memory.from_json((plan.saved or {}).get("table")), self._book.game
        self._centre = Centre(memory, plan.area)
        self._judging = Judging(self._centre, self._book)
        self._flips = Flips(len(game.players), resumed=game.round > 0 and not memory.cards)
        self._coach, self._letters, self._lessons = Coach(), Letters(), Lessons()
        self._hints, self._power_by_card = plan.hints, plan.power is None and plan.saved is None
        self._announced: list[tuple[int, Card | None]] | None = None
        self._readings: list[tuple[Card | None, bool]] = []
        self._still: Image | None = None
        self._piles, self._last_round = DrawPiles(), False
        self._waving = Waving(len(game.players))
        self._typing, self._t = keys.Typing(), 0.0

    def view(self) -> HandsUpView:
        game, history, judging, coach = self._book.game, self._book.history, self._judging, self._coach
        claim = judging.claim
        return HandsUpView(
            players=game.players,
            scores=game.scores,
            winners=game.winners,
            keys=tuple(self.commands()),
            all_keys=tuple(self._at_any_time() | self._during_claim() | self._between_claims()),
            can_undo=history.to_undo is not None,
            can_redo=history.to_redo is not None,
            begun=bool(game.log) or any(game.scores),
            over=self.finished,
            game=game,
            table=self._centre.table,
            colours=tuple(self.deck.colours),
            picture_of=self.deck.picture_of,
            area=self._centre.area,
            pieces=self._centre.pieces,
            open_cards=tuple(judging.table),
            letters=dict(self._letters.of),
            claim=claim,
            claimant=claim.claimant if claim else judging.seating.waiting(self._t),
            movable=None if claim else judging.seating.movable(self._t),
            unclaimed=judging.unclaimed,
            go_back=tuple(judging.takes.go_back),
            portraits=judging.verdicts.portraits,
            hints=tuple(claims_among(self._lying(), game.power)) if self._hints else None,
            answer=coach.answer,
            missed=coach.missed,
            times=coach.times,
            still=self._still,
            last_round=self._last_round,
            waving=self._waving.seat,
            wave_progress=self._waving.progress,
            last_grab=judging.film.latest,
            grabs=judging.film.by_entry,
        )

    def snapshot(self) -> Callable[[], dict[str, Any]]:
        start = self._book.history.start
        head = {
            "game": NAME,
            "players": list(start.players),
            "power": start.power,
            "seats": start.seats.known,
        }
        return self._book.snapshot(head | {"table": self._centre.memory().to_json()}, event_to_json)

    def choices(self, plan: Plan) -> Plan:
        power = None if self._power_by_card else self._book.game.power
        seats = self._book.game.seats.known
        return replace(plan, power=power, area=self._centre.area, hints=self._hints, seats=seats)

    def wants_frame(self, t: float) -> bool:
        return self._tracker.wants(t)

    def see(self, t: float, frame: Image) -> list[Event]:
        if self.finished:
            return []
        self._tracker.expect_wave(self._waving.seat is not None)
        self._t, judging, table = t, self._judging, self._tracker.see(t, frame)
        judging.film.add(t, frame, table.diamond)
        if table is self._centre.table and self._announced is not None and not judging.lost_picture:
            return []
        judging.lost_picture = False
        judging.assisted |= self._hints
        arrived = self._centre.see(t, table, self._book.game)
        self._read_power_card()
        events = self._judge_unsure_again(t) + judging.watch(t)
        if flip := self._flips.count(t, arrived):
            events += self._next_round(t, flip)
            self._waving.flipped(t)
        if sit := self._waving.see(t, table.waving):
            events += self._book.add(t, sit)
        events += self._watch_draw_piles(t)
        if self._still is None or arrived or not self._table_in_use(t):
            self._still = frame
        return self._after(t, events)

    def lose_picture(self, t: float) -> list[Event]:
        self._judging.lost_picture = True
        return []

    def handle(self, given: Input) -> list[Event]:
        self._t = given.t
        if self._typing.strays(given.t, given.key, self.commands()):
            return []
        return self._after(given.t, super().handle(given))

    def finish(self, t: float) -> list[Event]:
        events = [] if self.finished else self._close_round(t)
        return events + super().finish(t)

    def commands(self) -> Mapping[Key, Command]:
        claim, judging = self._judging.claim, self._judging
        if claim is None and self._waving.seat is not None:
            return {keys.SKIP_WAVE: _silent(self._waving.skip), keys.STOP_WAVING: _silent(self._waving.stop)}
        if claim is None:
            undecided = judging.unclaimed or judging.seating.waiting(self._t) is not None
            commands = self._at_any_time() | self._between_claims()
            if not judging.unclaimed:
                commands[keys.LATE_FALSE_ALARM] = commands.pop(keys.FALSE_ALARM)
            if judging.seating.movable(self._t):
                commands[keys.MOVE] = lambda given: judging.seating.move(given.t)
            return commands | ({keys.CANCEL: self._cancel} if undecided else {})
        space = {keys.ASK_AFTER_GRAB if not claim.named else replace(keys.GRAB, brief=""): self._grab}
        others = {key: do for key, do in self._at_any_time().items() if key is not keys.GRAB}
        return space | others | self._during_claim()

    def _at_any_time(self) -> dict[Key, Command]:
        judging = self._judging
        return {
            keys.GRAB: self._grab,
            keys.seats(len(self._book.game.players)): lambda given: judging.seat(
                given.t, int(given.key or 1) - 1
            ),
            keys.FALSE_ALARM: lambda given: judging.call_false_alarm(given.t),
            keys.HINTS: self._switch_hints,
        }

    def _during_claim(self) -> dict[Key, Command]:
        return {
            keys.NAME: self._type_letter,
            keys.STOP: lambda given: self._judging.stop(given.t),
            keys.DROP: _silent(self._judging.drop_last_card),
            keys.CANCEL: self._cancel,
        }

    def _between_claims(self) -> dict[Key, Command]:
        return {
            keys.ASK: lambda given: self._ask(given.t),
            keys.OVERRULE: self._overrule_last,
            keys.BONUS: self._switch_last_bonus,
            keys.NEXT_ROUND: lambda given: self._next_round(given.t),
            UNDO: lambda given: self._book.undo(given.t),
            REDO: lambda given: self._book.redo(given.t),
        }

    def click(self, t: float, at: tuple[float, float]) -> list[Event]:
        pieces = self._centre.at(Place.CENTRE) + self._judging.takes.waiting
        point, diamond = np.array(at) * self._centre.table.size, self._centre.table.diamond
        on_diamond = diamond and diamond.state.lying and math.dist(point, diamond.at) < diamond.radius
        if not on_diamond and (piece := piece_at(point, pieces)):
            return self._judging.name(t, piece)
        if on_diamond and self._judging.claim is None:
            return self._judging.grab(t) or []
        return []

    def act(self, t: float, action: dict[str, Any]) -> list[Event]:
        if "entry" in action and (entry := self._book.game.entry(action["entry"])):
            return self._act_on_verdict(t, entry, action)
        match action:
            case {"name": "set-diamond", "at": at} if _fractions(at, 2):
                self._tracker.name_diamond(np.array(at) * self._centre.table.size)
            case {"name": "wave"}:
                self._waving.start(t)
        if _fractions(action.get("at"), 2) and (piece := self.view().card_at(action["at"])):
            return self._act_on_card(t, piece, action)
        return self._act_on_game(t, action)

    def _act_on_game(self, t: float, action: dict[str, Any]) -> list[Event]:
        match action:
            case {"name": "set-total", "seat": seat, "total": total}:
                return self._book.add(t, SetTotal(seat, total))
            case {"name": "count-thieves", "seat": seat, "thieves": thieves}:
                return self._book.add(t, CountThieves(seat, thieves))
            case {"name": "set-power", "power": bool(power)}:
                self._power_by_card = False
                return self._book.add(t, SetPower(power))
            case {"name": "close-round"}:
                return self._close_round(t)
            case {"name": "set-area", "area": area} if area is None or _fractions(area, 4):
                self._centre.set_area(area and tuple(area))
        return []

    def _act_on_verdict(self, t: float, entry: Entry, action: dict[str, Any]) -> list[Event]:
        match action:
            case {"name": "assign", "seat": int() | None as seat}:
                return self._book.amend(t, entry.index, entry.claim.given_to(seat))
            case {"name": "overrule", "valid": bool(valid)}:
                return self._book.amend(t, entry.index, entry.claim.overrule(valid))
            case {"name": "bonus", "taken": bool(taken)} if entry.claim.bonus:
                self._judging.verdicts.bonus_decided()
                return self._book.amend(t, entry.index, replace(entry.claim, bonus_taken=taken))
        return []

    def _act_on_card(self, t: float, piece: Piece, action: dict[str, Any]) -> list[Event]:
        match action:
            case {"name": "include", "central": bool(central)}:
                return self._book.add(t, Include(piece.number, central))
            case {"name": "correct", "card": text}:
                return self._correct(
                    t, piece, None if text is None else Card.parse(text), action.get("keep") is True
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
                events += self._judging.verdicts.judge_again(t, entry)
        return events

    def _grab(self, given: Input) -> list[Event]:
        events = self._judging.grab(given.t)
        return self._ask(given.t) if events is None else events

    def _type_letter(self, given: Input) -> list[Event]:
        number = self._letters.number(given.key)
        return [] if number is None else self._judging.name(given.t, self._centre.pieces[number])

    def _cancel(self, given: Input) -> list[Event]:
        self._judging.cancel(given.t)
        return []

    def _switch_hints(self, given: Input) -> list[Event]:
        self._hints = not self._hints
        return []

    def _overrule_last(self, given: Input) -> list[Event]:
        last = self._book.game.log.last
        action = {"name": "overrule", "valid": last and last.claim.result != "valid"}
        return self._act_on_verdict(given.t, last, action) if last else []

    def _switch_last_bonus(self, given: Input) -> list[Event]:
        last = self._book.game.log.last
        action = {"name": "bonus", "taken": last and not last.claim.bonus_taken}
        return self._act_on_verdict(given.t, last, action) if last else []

    def _ask(self, t: float) -> list[Event]:
        if self._judging.blind or self._centre.table.trouble:
            answer = self._coach.cannot_tell(t)
        else:
            answer = self._coach.ask(t, self._judging.table, self._book.game.power)
        self._judging.assisted |= bool(answer.shown)
        return [Answered(t, answer.left, [str(piece.card) for piece in answer.shown])]

    def _lying(self, except_for: Iterable[Piece] = ()) -> list[Piece]:
        left_out = {piece.number for piece in except_for}
        return [p for p in self._centre.at(Place.CENTRE) if not p.won and p.number not in left_out]

    def _table_in_use(self, t: float) -> bool:
        """Then the frozen picture keeps the moment before. A hand that only rests does not hold it up."""
        sightings = (piece.sighting for piece in self._centre.at(Place.CENTRE))
        covered = any(card.state is State.HIDDEN and t - card.hidden_at < LATE for card in sightings)
        return bool(covered or self._judging.claim or self._judging.takes.waiting)

    def _watch_draw_piles(self, t: float) -> list[Event]:
        self._piles.see(t, list(self._centre.pieces.values()))
        before, self._last_round = self._last_round, self._piles.gone(t, self._book.game)
        return [PilesGone(t)] if self._last_round and not before else []

    def _read_power_card(self) -> None:
        if self._power_by_card and not self._book.game.log:
            shown = power_shown([piece.card for piece in self._centre.at(Place.ASIDE)])
            if shown is not None and shown != self._book.game.power:
                self._book.start_with(shown)

    def _judge_unsure_again(self, t: float) -> list[Event]:
        """Only when a reading changes: otherwise it would redo at once what the players undo."""
        before, self._readings = self._readings, [(p.card, p.firm) for p in self._centre.pieces.values()]
        last = self._judging.verdicts.this_round
        if last and last.claim.result == "unsure" and before != self._readings:
            return self._judging.verdicts.judge_again(t, last)
        return []

    def _close_round(self, t: float, flip: Iterable[Piece] = ()) -> list[Event]:
        self._coach.round_ended(self._book.game.round, self._lying(flip), self._book.game.power)
        return self._judging.close_round(t)

    def _next_round(self, t: float, flip: Iterable[Piece] = ()) -> list[Event]:
        return self._close_round(t, flip) + self._book.add(t, Flip())

    def _catch_up(self) -> None:
        """Bring all that follows from the history in line with it."""
        deck = self._lessons.applied_to(self.deck, self._book.game)
        if deck is not self.deck:
            self.deck = deck
            self._centre.see(self._t, self._tracker.use(deck.recogniser), self._book.game)
        self._centre.refresh(self._book.game)

    def _after(self, t: float, events: list[Event]) -> list[Event]:
        if self.finished:
            return events
        self._catch_up()
        if _misfits(t, self._centre.table.diamond, events):
            self._tracker.doubt_diamond()
        for event in events:
            if isinstance(event, RoundBegan):
                self._tracker.expect_diamond_back(None)
            if isinstance(event, Judged) and event.fresh and not self._judging.saw_grab:
                self._tracker.expect_diamond_back(t)
            if isinstance(event, Judged) and event.fresh and event.entry.won:
                self._coach.won(self._judging.grabbed_at, event.entry.won)
        self._letters.deal([piece.number for piece in self._judging.table])
        return self._announce_table(t) + [self._with_moment(event) for event in events]

    def _with_moment(self, event: Event) -> Event:
        if isinstance(event, Judged) and (film := self._judging.film.by_entry.get(event.entry.index)):
            return replace(event, moment=film.moment)
        return event

    def _announce_table(self, t: float) -> list[Event]:
        pieces = self._centre.at(Place.CENTRE)
        cards = [(piece.number, piece.card) for piece in pieces]
        if cards == self._announced or self._still is None:
            return []
        self._announced = cards
        self._coach.table_changed(t, self._lying(), self._book.game.power)
        return [TableChanged(t, tuple(piece.reading for piece in pieces), self._centre.table.size)]


def _misfits(t: float, diamond: Diamond | None, events: list[Event]) -> bool:
    """Nobody holds the diamond through a flip, and nobody claims without it."""
    if diamond and diamond.grab:
        return t - diamond.grab.t > CLOCK and any(isinstance(event, RoundBegan) for event in events)
    there = diamond is not None and diamond.state is State.THERE
    return there and any(isinstance(event, Judged) and event.fresh for event in events)


def _silent(change: Callable[[], None]) -> Command:
    def command(given: Input) -> list[Event]:
        change()
        return []

    return command


def _fractions(values: object, length: int) -> bool:
    if not isinstance(values, list | tuple) or len(values) != length:
        return False
    return all(isinstance(value, int | float) and 0 <= value <= 1 for value in values)

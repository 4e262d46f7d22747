"""Gives each physical card a number and a place.

The tracker knows a card only while it lies in one spot. Here a card that turns up is matched to one that
has just left, and a card is on a pile because it was won or lies on one, never because of where it lies.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from models.arrays import Box
from referee.games.hands_up.centre.ground import Ground
from referee.games.hands_up.centre.memory import Memory, Remembered
from referee.games.hands_up.centre.pieces import Piece, Place
from rules.hands_up.cards import Card
from rules.hands_up.game import HandsUpGame
from vision.cards.reading import Doubt
from vision.cards.search import usual_size
from vision.flatten import Shape
from vision.tracking.table import State, Table, TableCard

_IN_THE_HAND = 3.0  # seconds from lifting a card to laying it down again
_ON_THE_WAY = 20.0  # seconds from a verdict to a pile
# Card sizes outside the centre, past which a card is on its way to a pile: one that was won, one that follows
# a verdict, and any other. Nobody flips a card as far off as the last.
_BESIDE, _AWAY, _APART = 0.6, 1.3, 2.0
_TOGETHER, _SECOND_THOUGHT = 0.8, 1.5  # seconds between cards of one flip, and until it can be counted
_RECALLING = 10.0  # seconds after the first card is seen, in which a resumed game finds its cards


@dataclass(eq=False)
class _Record:
    number: int
    sighting: TableCard
    piled: bool = False
    lifted_from: TableCard | None = None  # it was taken from there, and now lies outside the centre
    arrived: bool = False  # it has been counted as new in the centre
    presumed: bool = False  # to be a card that was won; it may yet prove to be its twin
    earlier_tracks: tuple[int, ...] = ()

    def apart(self, other: TableCard) -> float:
        return math.dist(self.sighting.shape.centre, other.shape.centre) / other.shape.size


class Centre:
    def __init__(self, memory: Memory, area: Box | None) -> None:
        self.area = area
        self.pieces: dict[int, Piece] = {}  # by number
        self.table = Table()
        self._memory, self._ground = memory, Ground()
        self._records: dict[int, _Record] = {}  # by the tracker's number
        self._superseded: set[int] = set()  # tracks of cards that now lie elsewhere
        self._named_shapes: list[Shape] = []
        self._game: HandsUpGame | None = None  # that `pieces` were made for
        self._first_seen_at = math.inf

    def at(self, *places: Place) -> list[Piece]:
        return [piece for piece in self.pieces.values() if piece.place in places]

    def numbered(self, numbers: Iterable[int]) -> list[Piece]:
        """Those of these cards that are still known."""
        return [self.pieces[number] for number in numbers if number in self.pieces]

    def of_track(self, track: int) -> Piece | None:
        return self.pieces.get(self._records[track].number) if track in self._records else None

    def tracks_of(self, piece: Piece) -> set[int]:
        """Where it lies, and where it lay in the centre."""
        own = (r for r in self._records.values() if r.number == piece.number)
        return {track for record in own for track in (record.sighting.track, *record.earlier_tracks)}

    def memory(self) -> Memory:
        lying = [record for record in self._records.values() if record.sighting.state.lying]
        cards = [
            Remembered(
                r.number, r.sighting.seen.card, self._fractions(r.sighting), r.piled or bool(r.lifted_from)
            )
            for r in lying
        ]
        return Memory(self._memory.next_number, cards + self._memory.cards)

    def see(self, t: float, table: Table, game: HandsUpGame) -> list[Piece]:
        """Gives the cards that are new to the centre."""
        self.table, self._ground.drift = table, table.drift
        self._follow_tracks(t, game)
        self._named_shapes = [card.shape for card in table.cards if card.state.lying and card.seen.guess]
        for record in list(self._records.values()):
            self._swap_twins(t, record, game)
            # If it is nudged at once, the flip that it came with would be forgotten.
            if record.presumed and (
                t - record.sighting.born > _SECOND_THOUGHT or not record.sighting.state.lying
            ):
                self._settle_presumption(record, len(game.players))
            self._reconsider(t, record, game)
        self._game = None
        self.refresh(game)
        return self._arrivals()

    def refresh(self, game: HandsUpGame) -> None:
        """After the game has changed."""
        if game is not self._game:
            self._game = game
            self.pieces = {record.number: self._piece(record, game) for record in self._records.values()}

    def set_area(self, area: Box | None) -> None:
        self.area, self._game = area, None

    def release(self, numbers: list[int]) -> None:
        """These cards were only moved, so they are in play wherever they lie."""
        for record in self._records.values():
            if record.number in numbers:
                record.lifted_from = self._game = None

    def _follow_tracks(self, t: float, game: HandsUpGame) -> None:
        sightings = {card.track: card for card in self.table.cards}
        # A card that shows again where it lay was never moved.
        self._superseded = {
            track for track in self._superseded if track in sightings and not sightings[track].state.lying
        }
        self._records = {track: record for track, record in self._records.items() if track in sightings}
        for track, record in self._records.items():
            record.sighting = sightings[track]
        for track, sighting in sightings.items():
            if track not in self._records and track not in self._superseded:
                self._first_seen_at = min(self._first_seen_at, t)
                self._records[track] = self._recalled(sighting) or self._identified(t, sighting, game)
        if t - self._first_seen_at > _RECALLING:
            self._memory.cards.clear()

    def _recalled(self, sighting: TableCard) -> _Record | None:
        size = sighting.shape.size / max(self.table.size)
        old = self._memory.recall(sighting.seen.guess, np.array(self._fractions(sighting)), size)
        if old is None:
            return None
        if old.piled:
            self._ground.add_pile(sighting.shape)
        elif old.face and old.face.playing:
            self._ground.add_flip(sighting.shape)
        return _Record(old.number, sighting, old.piled, arrived=True)

    def _identified(self, t: float, sighting: TableCard, game: HandsUpGame) -> _Record:
        on_pile, outside = self._ground.on_pile(sighting.shape), self._ground.outside(sighting.shape)
        # Of two twins that have left, the one in a hand just now is likelier than one that was won earlier.
        left = self._left_with_face(sighting)
        for old in sorted(left, key=lambda twin: t - twin.sighting.since >= _IN_THE_HAND):
            won, away_for = game.is_won(old.number), t - old.sighting.since
            put_down = any(r.piled and r.sighting.born > old.sighting.since for r in self._records.values())
            beside = outside > (_APART if put_down else _BESIDE)
            in_the_hand = away_for < _IN_THE_HAND and not put_down
            if not won or on_pile or in_the_hand or (beside and away_for < _ON_THE_WAY):
                return self._moved(old, sighting, won)
        presumed = not on_pile and outside > _AWAY and _pile_expected(t, sighting, game)
        return _Record(self._next_number(), sighting, piled=on_pile or presumed, presumed=presumed)

    def _left_with_face(self, sighting: TableCard) -> list[_Record]:
        face = sighting.seen.guess
        left = [r for r in self._records.values() if face and not r.sighting.state.lying and not r.piled]
        return sorted((r for r in left if r.sighting.seen.card == face), key=lambda r: r.apart(sighting))

    def _moved(self, old: _Record, sighting: TableCard, won: bool) -> _Record:
        del self._records[old.sighting.track]
        self._superseded.add(old.sighting.track)
        on_pile, outside = self._ground.on_pile(sighting.shape), self._ground.outside(sighting.shape)
        carried_off = on_pile or (outside > (_BESIDE if won else _APART) and old.apart(sighting) > _AWAY)
        origin = old.lifted_from or old.sighting
        lifted = origin if carried_off and origin.state is State.TAKEN else None
        piled = on_pile or (carried_off and won)
        return _Record(
            old.number,
            sighting,
            piled,
            lifted,
            arrived=True,
            presumed=won and not on_pile,
            earlier_tracks=(*old.earlier_tracks[-1:], old.sighting.track),
        )

    def _swap_twins(self, t: float, record: _Record, game: HandsUpGame) -> None:
        """A player may name one twin and collect the other."""
        taken = record.sighting
        if taken.state is not State.TAKEN or taken.since != t or record.piled or game.is_won(record.number):
            return
        for twin in self._records.values():
            waiting = twin.sighting.state.lying and not twin.piled and game.is_won(twin.number)
            if waiting and taken.seen.card and twin.sighting.seen.card == taken.seen.card:
                record.number, twin.number = twin.number, record.number
                return

    def _reconsider(self, t: float, record: _Record, game: HandsUpGame) -> None:
        sighting, age = record.sighting, t - record.sighting.born
        if self._records.get(sighting.track) is not record or not sighting.state.lying:
            return
        if age < _IN_THE_HAND and not record.lifted_from:
            self._join_late_departure(record, game)
        if record.lifted_from and game.is_won(record.number):
            record.piled = True
        elif age > _ON_THE_WAY:
            record.lifted_from = None
        included = game.included.get(record.number)
        if included:
            self._ground.clear_pile(sighting.shape)
        elif included is False or (record.piled and not record.presumed and age < _ON_THE_WAY):
            self._ground.add_pile(sighting.shape)

    def _join_late_departure(self, record: _Record, game: HandsUpGame) -> None:
        """A moved card may be seen in its new place before the hand has left the old one."""
        if self._came_with(record, _TOGETHER) or game.is_won(record.number):
            return
        for old in self._left_with_face(record.sighting):
            if old.sighting.hidden_at < record.sighting.born <= old.sighting.since:
                self._records[record.sighting.track] = self._moved(
                    old, record.sighting, game.is_won(old.number)
                )
                return

    def _settle_presumption(self, record: _Record, players: int) -> None:
        """If it came with a flip that lacks a card, it is that card."""
        record.presumed = False
        flipped = self._came_with(record, _TOGETHER) or self._strewn(record)
        if flipped and self._came_with(record, _SECOND_THOUGHT) < players:
            record.number, record.piled, record.lifted_from = self._next_number(), False, None
            record.arrived = False

    def _strewn(self, record: _Record) -> bool:
        """A pile is one place, so cards that came together and lie far apart are not one."""
        return any(
            (other.presumed or not other.piled)
            and other.sighting.seen.card is not None
            and other.sighting.seen.card.playing
            and abs(other.sighting.born - record.sighting.born) < _TOGETHER
            and other.apart(record.sighting) > _APART
            for other in self._records.values()
        )

    def _came_with(self, record: _Record, seconds: float) -> int:
        """How many other cards came to the centre within this time of it."""
        others = (r for r in self._records.values() if r is not record and r.arrived and not r.piled)
        return sum(abs(r.sighting.born - record.sighting.born) < seconds for r in others)

    def _arrivals(self) -> list[Piece]:
        arrived = []
        for record in self._records.values():
            piece = self.pieces[record.number]
            if not record.arrived and piece.place is Place.CENTRE and piece.reading.guess:
                record.arrived = True
                self._ground.add_flip(piece.shape)
                arrived.append(piece)
        return arrived

    def _piece(self, record: _Record, game: HandsUpGame) -> Piece:
        corrected = game.corrections.get(record.number)
        correction, won = corrected.card if corrected else None, game.is_won(record.number)
        included, sighting = game.included.get(record.number), record.sighting
        if record.lifted_from and not won and not included:
            return Piece(
                record.number,
                record.lifted_from,
                Place.TAKEN,
                won,
                correction,
                record.lifted_from.since,
                game.power,
            )
        central = not record.piled and self._in_area(sighting) if included is None else included
        if not central or not self._may_play(sighting, correction or sighting.seen.card, bool(included)):
            place = Place.ASIDE if sighting.state.lying else Place.AWAY
        elif sighting.state.lying:
            place = Place.CENTRE
        else:
            place = Place.TAKEN if sighting.state is State.TAKEN else Place.LOST
        return Piece(record.number, sighting, place, won, correction, sighting.since, game.power)

    def _may_play(self, sighting: TableCard, card: Card | None, included: bool) -> bool:
        """What is like no taught face may be an untaught one, a spoilt one, or no card at all."""
        if card:
            return card.playing
        if included or sighting.seen.guess:
            return True
        if self.table.diamond and sighting.shape.reach(self.table.diamond.at) < 1:
            return False
        if not self._named_shapes:  # nothing vouches for it, so it must at least be whole and legible
            return sighting.seen.doubt is Doubt.FOREIGN
        among_cards = self._ground.outside(sighting.shape) < _APART
        card_sized = usual_size(sighting.shape, self._named_shapes, familiar=False)
        return among_cards and card_sized

    def _in_area(self, sighting: TableCard) -> bool:
        if self.area is None:
            return True
        (x, y), (left, top, right, bottom) = self._fractions(sighting), self.area
        return left <= x <= right and top <= y <= bottom

    def _fractions(self, sighting: TableCard) -> tuple[float, float]:
        x, y = np.round(sighting.shape.centre / self.table.size, 4).tolist()
        return x, y

    def _next_number(self) -> int:
        self._memory.next_number += 1
        return self._memory.next_number - 1


def _pile_expected(t: float, sighting: TableCard, game: HandsUpGame) -> bool:
    """A fine puts any two cards on the discard pile (H19); a fan of won cards may be hard to read."""
    last = game.log.last
    if last is None or not 0 <= t - last.claim.t < _ON_THE_WAY:
        return False
    return last.claim.result == "false-alarm" or (last.points > 0 and not sighting.seen.sure)

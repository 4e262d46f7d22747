"""Gives each physical card a number and a place, through flips, takes, bumps and other cameras."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from models.arrays import Box, Floats
from referee.games.cards.centre.ground import Ground, centred
from referee.games.cards.centre.matcher import Matcher
from referee.games.cards.centre.memory import Memory, Remembered
from referee.games.cards.centre.pieces import Known, Piece, Place, doubting_twins
from referee.games.cards.centre.stays import IN_THE_HAND, ONE_PLACE, REMEMBERED, TOGETHER, Places, Stay
from vision.cards.reading import Doubt
from vision.cards.search import usual_size
from vision.flatten import Shape, moved
from vision.observation import Observation, State, TableCard, reading
from vision.placing import placing

_AMONG_CARDS = 2.0  # card sizes
_USUAL_CARD = 0.06  # table units from a card's middle to its edge, for one that is known only from a save


class Centre:
    def __init__(self, memory: Memory, area: Box | None) -> None:
        self.area = area
        self.pieces: dict[int, Piece] = {}  # by number
        self.seen, self.ground = Observation(), Ground()
        self.lost_bearings = False  # with this observation: no card tells how the picture lies on the table
        self._memory: Memory | None = memory  # until the first picture
        self._next_number = memory.next_number
        self._stays: list[Stay] = []
        self._places = Places()
        self._tracked: dict[int, Stay] = {}  # those of this view, by track
        self._counted: set[Stay] = set()  # as new to the centre, or as not new
        self._unplaced: list[Stay] | None = None  # what lay there, while this view's place is not known
        self._as_before: Floats | None = None
        self._placing_since, self._matched_at = math.inf, -math.inf
        self._known: Known | None = None

    @property
    def placed(self) -> bool:
        return self._unplaced is None

    def at(self, *places: Place) -> list[Piece]:
        return [piece for piece in self.pieces.values() if piece.place in places]

    def numbered(self, numbers: Iterable[int]) -> list[Piece]:
        """Those of these cards that are still known."""
        return [self.pieces[number] for number in numbers if number in self.pieces]

    def pile_of(self, numbers: Iterable[int]) -> Shape | None:
        """Where on the table one of these cards was put aside."""
        wanted = set(numbers)
        return next((stay.shape for stay in self._stays if stay.aside and stay.number in wanted), None)

    def memory(self) -> Memory:
        if self._memory:
            return self._memory
        frame = self.ground.to_table @ np.diag([*self.seen.size, 1])
        lying = self._unplaced or [stay for stay in self._stays if stay.card.state.lying]
        places = (moved(stay.shape.centre, np.linalg.inv(frame)).round(4).tolist() for stay in lying)
        cards = (
            Remembered(s.number, s.card.seen.card, (x, y), s.aside)
            for s, (x, y) in zip(lying, places, strict=True)
        )
        return Memory(self._next_number, tuple(cards), frame)

    def see(self, seen: Observation, known: Known) -> list[Piece]:
        """Gives the cards that are new to the centre."""
        before, self.seen, self.lost_bearings = self.seen, seen, False
        if seen.view != before.view:
            self._leave_view(before)
        elif seen.drift is not before.drift:
            self.ground.follow(seen.drift)
        was_placed = self.placed
        if self._unplaced is not None:
            self._place(self._unplaced)
        changed = seen.cards is not before.cards or self.placed != was_placed
        if changed and self.placed:
            self._follow_tracks(known)
        if changed or seen.view != before.view:
            self._known = None
        self.refresh(known)
        return self._arrivals() if changed else []

    def refresh(self, known: Known) -> None:
        """After the game has changed."""
        if known is not self._known:
            self._known, continued = known, {stay.before for stay in self._stays}
            named = [card.shape for card in self.seen.cards if card.state.lying and card.seen.guess]
            latest = (stay for stay in self._stays if stay not in continued)
            pieces = doubting_twins([self._piece(stay, known, named) for stay in latest])
            self.pieces = {piece.number: piece for piece in pieces}

    def set_area(self, area: Box | None) -> None:
        self.area, self._known = area, None

    def release(self, numbers: list[int]) -> None:
        """If all these cards lie apart somewhere, they were only moved, and are in play where they are."""
        lying = [stay for stay in self._stays if stay.number in numbers and stay.card.state.lying]
        if len(lying) == len(numbers) and not any(
            s.apart(o) < 1 for s in lying for o in self._stays if o.aside and o is not s
        ):
            for stay in lying:
                stay.aside, self._known = False, None

    def _leave_view(self, before: Observation) -> None:
        """All that lay there is lost until the new picture's place on the table is found."""
        t, size = self.seen.t, self.seen.size
        self._as_before = None
        if self._memory:
            frame = centred(size) @ np.diag([*size, 1]) if self._memory.frame is None else self._memory.frame
            self._stays = [_remembered(old, frame, t) for old in self._memory.cards]
            self._as_before, self._memory = frame @ np.diag([1 / size[0], 1 / size[1], 1]), None
            self._counted = set(self._stays)
            self._places.stays.extend(self._stays)
        self._unplaced = self._unplaced or [stay for stay in self._stays if stay.card.state.lying]
        for stay in self._unplaced:
            stay.card = replace(stay.card, state=State.MISSING, since=t, born=-math.inf, hidden_at=-math.inf)
        self._tracked, self._placing_since = {}, math.inf
        self.ground.place(
            centred(size) if self._as_before is None else self._as_before, size, self.seen.drift
        )

    def _place(self, unplaced: list[Stay]) -> None:
        seen, lay = self.seen, [(s.card.seen.guess, s.shape.centre) for s in unplaced if s.card.seen.guess]
        cards = [card for card in seen.cards if card.state.lying]
        self._placing_since = min(self._placing_since, seen.t) if cards or not lay else math.inf
        found = placing(lay, [(c.seen.guess, c.shape) for c in cards if c.seen.guess], self._as_before)
        if found is None and lay and seen.t - self._placing_since < TOGETHER:
            return
        self._unplaced = None
        if found is None and (lay or self._as_before is None):
            self.lost_bearings = True
            self._places = Places()
        elif found is not None:
            self.ground.place(found, seen.size, seen.drift)
            self._take_up(unplaced, cards)

    def _take_up(self, unplaced: list[Stay], cards: list[TableCard]) -> None:
        """The cards that lie where they lay go on as they were."""
        for card in cards:
            new = Stay(card, card.shape.moved(self.ground.to_table), 0)
            fitting = (
                s for s in unplaced if not s.card.state.lying and s.card.seen.guess in (card.seen.guess, None)
            )
            if (old := min(fitting, key=new.apart, default=None)) and new.apart(old) < ONE_PLACE:
                old.card, old.shape, old.settled, self._tracked[card.track] = card, new.shape, True, old

    def _follow_tracks(self, known: Known) -> None:
        t, arrivals = self.seen.t, set()
        for card in self.seen.cards:
            stay = self._tracked.get(card.track)
            if stay is None:
                stay = self._tracked[card.track] = Stay(
                    card, card.shape.moved(self.ground.to_table), self._new_number()
                )
                self._stays.append(stay)
                self._places.stays.append(stay)
            elif card is not stay.card:
                arrivals |= self._update(stay, card, known)
        recent = (s for s in self._stays if s.card.state.lying or t - s.card.since < REMEMBERED)
        self._stays, tracks = list(recent), {card.track for card in self.seen.cards}
        self._tracked = {track: stay for track, stay in self._tracked.items() if track in tracks}
        for stay in self._stays:
            if stay.card.state.lying and stay.card.track not in tracks:  # it proved to be no card
                stay.card = replace(stay.card, state=State.MISSING, since=-math.inf)
        for stay in self._stays:
            stay.settled |= t - stay.card.born > IN_THE_HAND and stay.card.born < self._matched_at
        self._matched_at = t
        undecided = (
            s for s in self._stays if (s in arrivals or not s.settled) and not known.is_won(s.own_number)
        )
        if matched := list(undecided):
            Matcher(matched, self._stays, self._places, known).match()

    def _update(self, stay: Stay, card: TableCard, known: Known) -> set[Stay]:
        """Gives the cards whose match this reopens: any that came while its place could not be seen."""
        was, stay.card, stay.shape = stay.card, card, card.shape.moved(self.ground.to_table)
        if card.state is State.TAKEN and was.state.lying:
            self._swap_twins(stay, known)
        if card.state.lying == was.state.lying:
            return {stay} if card.seen.guess != was.seen.guess and stay.before is None else set()
        meanwhile = (
            s for s in self._stays if s.card.born >= card.hidden_at and s.card.seen.guess == card.seen.guess
        )
        return {other for other in meanwhile if other is not stay and other.before in (None, stay)}

    def _swap_twins(self, taken: Stay, known: Known) -> None:
        """A player may name one twin and collect the other."""
        if taken.aside or known.is_won(taken.number) or not taken.card.seen.sure:
            return
        for twin in self._stays:
            waiting = twin.card.state.lying and not twin.aside and known.is_won(twin.number)
            if waiting and twin.card.seen.card == taken.card.seen.card:
                taken.number, twin.number = taken.own_number, twin.own_number = twin.number, taken.number
                taken.settled = twin.settled = True
                return

    def _arrivals(self) -> list[Piece]:
        self._counted &= set(self._stays)
        fresh = (s for s in self._stays if s.before is None and s not in self._counted and s.card.seen.guess)
        new = {s: p for s in fresh if (p := self.pieces.get(s.number)) and p.place is Place.CENTRE}
        self._counted |= new.keys()
        return list(new.values())

    def _piece(self, stay: Stay, known: Known, named: list[Shape]) -> Piece:
        number, card, origin = stay.number, stay.card, stay.origin if stay.aside else None
        won, correction, included = (
            known.is_won(number),
            known.corrections.get(number),
            known.included.get(number),
        )
        if origin and origin in self._stays and origin.card.born > -math.inf and not (won or included):
            return Piece(number, origin.named, Place.TAKEN, won, correction, known.colour_matters)
        card = stay.named
        face = correction or card.seen.card
        plays = face.playing if face else bool(included) or self._may_play(stay, named)
        if not plays or not (not stay.aside and self._in_area(card) if included is None else included):
            place = Place.ASIDE if card.state.lying else Place.AWAY
        elif card.state.lying:
            place = Place.CENTRE
        else:
            place = Place.TAKEN if card.state is State.TAKEN else Place.LOST
        return Piece(number, card, place, won, correction, known.colour_matters)

    def _may_play(self, stay: Stay, named: list[Shape]) -> bool:
        """What is like no taught face may be an untaught one, a spoilt one, or no card at all."""
        card, diamond = stay.card, self.seen.diamond
        if card.seen.guess:
            return card.seen.guess.playing or self._places.outside(stay, by_now=True) < ONE_PLACE
        if diamond and card.shape.reach(diamond.at) < 1:
            return False
        if not named:  # nothing vouches for it, so it must at least be whole and legible
            return card.seen.doubt is Doubt.FOREIGN
        return self._places.outside(stay, by_now=True) < _AMONG_CARDS and usual_size(
            card.shape, named, familiar=False
        )

    def _in_area(self, card: TableCard) -> bool:
        (x, y), (left, top, right, bottom) = card.shape.centre / self.seen.size, self.area or (0, 0, 1, 1)
        return self.area is None or bool(left <= x <= right and top <= y <= bottom)

    def _new_number(self) -> int:
        self._next_number += 1
        return self._next_number - 1


def _remembered(old: Remembered, frame: Floats, t: float) -> Stay:
    x, y = moved(np.array(old.at), frame)
    shape = Shape(np.array([[_USUAL_CARD, 0, x], [0, _USUAL_CARD, y], [0, 0, 1]]), square=False)
    seen = reading(shape, old.face, None if old.face else Doubt.FOREIGN)
    return Stay(TableCard(-1, seen, False, State.THERE, t, t, t), shape, old.number, None, old.piled, True)

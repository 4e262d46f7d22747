"""The state that the events of a game of Hands Up! add up to (H3, H4, H13, H19-H24)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from rules.chain import Chain
from rules.errors import InputError
from rules.hands_up.cards import Card
from rules.hands_up.claims import LIGHTS_OUT, Verdict, judge
from rules.hands_up.events import (
    Claim,
    Correct,
    CountThieves,
    Flip,
    GameEvent,
    Include,
    SetPower,
    SetTotal,
    Sit,
    Unseat,
)
from rules.players import check_players
from rules.seats import Seats

T = TypeVar("T")

FINE = 2


@dataclass(frozen=True)
class Entry:
    """What a claim came to."""

    index: int  # in the list of events
    round: int
    power: bool
    claim: Claim
    void: bool  # grabbed while locked out (H20)
    points: int  # cards won, or minus the cards paid; for a claim without a seat, what is at stake
    won: tuple[int, ...] = ()  # the numbers of those cards

    @property
    def with_bonus(self) -> bool:
        claim = self.claim
        offered = claim.bonus is not None and (claim.result, claim.type) == ("valid", "theft")
        return offered and not self.void and (self.power or claim.bonus_taken)

    @property
    def verdict(self) -> Verdict:
        """The referee's own finding, with its grounds."""
        claim = self.claim
        if claim.table:
            return judge(claim.cards, [card for _, card in claim.table], self.power)
        odd = claim.cards.index(None) if None in claim.cards else None
        lit = self.power and claim.bonus != LIGHTS_OUT
        return Verdict(claim.result, claim.type, claim.reason, claim.cards, odd, colours_count=lit)


@dataclass(frozen=True)
class HandsUpGame:
    players: tuple[str, ...]
    power: bool
    scores: tuple[int, ...]
    thieves: tuple[int | None, ...]  # figures on each win pile; None when only counting can tell
    seats: Seats
    round: int = 0
    locked_out: frozenset[int] = frozenset()
    log: Chain[Entry] = field(default_factory=Chain)
    events: int = 0  # how many led here
    won: int = 0  # one bit for each card number, as a set would cost more to copy with each claim
    won_faces: frozenset[Card | None] = frozenset()
    corrections: Mapping[int, Correct] = field(default_factory=dict)  # by card number
    included: Mapping[int, bool] = field(default_factory=dict)
    unassigned: Chain[Entry] = field(default_factory=Chain)  # these change a score once they have a seat

    @staticmethod
    def new(players: Iterable[object], power: bool, seats: object = ()) -> "HandsUpGame":
        """`seats` as `Seats.of` takes them. Raises InputError."""
        names = check_players(players)
        return HandsUpGame(names, power, (0,) * len(names), (0,) * len(names), Seats.of(len(names), seats))

    def after(self, event: GameEvent) -> "HandsUpGame":
        """Raises InputError for a seat that nobody sits in."""
        seat = getattr(event, "seat", None)
        if seat is not None and seat >= len(self.players):
            raise InputError(f"there is no seat {seat + 1} in a game of {len(self.players)}")
        return replace(_after(self, event), events=self.events + 1)

    def is_won(self, number: int) -> bool:
        return bool(self.won >> number & 1)

    def entry(self, index: object) -> Entry | None:
        return next((entry for entry in reversed(self.log) if entry.index == index), None)

    @property
    def all_locked_out(self) -> bool:
        """The round is over: only a flip lets play go on (H20)."""
        return len(self.locked_out) == len(self.players)

    @property
    def must_count(self) -> tuple[int, ...]:
        """The seats whose thieves must be counted before a tie can be broken (H23)."""
        leaders = self._leaders()
        return tuple(seat for seat in leaders if self.thieves[seat] is None and len(leaders) > 1)

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that win if the game ends now. While `must_count` is not empty: all who tie on cards."""
        leaders = self._leaders()
        if self.must_count:
            return leaders
        most = max(self.thieves[seat] or 0 for seat in leaders)
        return tuple(seat for seat in leaders if (self.thieves[seat] or 0) == most)

    def _leaders(self) -> tuple[int, ...]:
        return tuple(seat for seat, score in enumerate(self.scores) if score == max(self.scores))


def _after(game: HandsUpGame, event: GameEvent) -> HandsUpGame:
    match event:
        case Flip():
            return replace(game, round=game.round + 1, locked_out=frozenset())
        case Claim():
            return _after_claim(game, event)
        case SetTotal(seat, total):
            return game if total == game.scores[seat] else _with_pile(game, seat, total, None)
        case CountThieves(seat, thieves):
            return _with_pile(game, seat, game.scores[seat], thieves)
    return _after_setting(game, event)


def _after_setting(game: HandsUpGame, event: SetPower | Correct | Include | Sit | Unseat) -> HandsUpGame:
    match event:
        case SetPower(power):
            return replace(game, power=power)
        case Correct(number):
            return replace(game, corrections={**game.corrections, number: event})
        case Include(number, central):
            return replace(game, included={**game.included, number: central})
        case Sit(seat, side):
            return replace(game, seats=game.seats.moved(seat, side))
        case Unseat():
            return replace(game, seats=Seats(len(game.players)))


def _after_claim(game: HandsUpGame, claim: Claim) -> HandsUpGame:
    void = (
        claim.seat in game.locked_out or game.all_locked_out
        if claim.round is None
        else _was_locked_out(game, claim)
    )
    entry = Entry(game.events, game.round if claim.round is None else claim.round, game.power, claim, void, 0)
    if claim.result == "valid" and not void:
        game, entry = _award(game, entry)
    elif claim.result == "false-alarm" and not void:
        game, entry = _fine(game, entry)
    if claim.seat is None and entry.points:
        game = replace(game, unassigned=game.unassigned.plus(entry))
    if claim.seat is not None and claim.side is not None and not claim.seen:
        game = replace(game, seats=game.seats.taught(claim.seat, claim.side))
    return replace(game, log=game.log.plus(entry))


def _was_locked_out(game: HandsUpGame, claim: Claim) -> bool:
    earlier = (entry.claim for entry in game.log if entry.round == claim.round and entry.claim.t < claim.t)
    return claim.seat is not None and any(
        (old.seat, old.result) == (claim.seat, "false-alarm") for old in earlier
    )


def _award(game: HandsUpGame, entry: Entry) -> tuple[HandsUpGame, Entry]:
    """A card that was won before counts for nothing, as when an earlier verdict on it is overruled."""
    claim, worth = entry.claim, 2 if entry.claim.type == "catch" else 3
    numbers = list(claim.numbers[:worth])
    if entry.with_bonus:
        worth += 1
        numbers += [] if claim.bonus_number is None else [claim.bonus_number]
    won = tuple(number for number in dict.fromkeys(numbers) if not game.is_won(number))
    entry = replace(entry, points=worth - (len(numbers) - len(won)), won=won)
    game = replace(game, won=game.won | sum(1 << number for number in won))
    game = replace(
        game, won_faces=game.won_faces | {*claim.cards, claim.bonus if entry.with_bonus else None} - {None}
    )
    if claim.seat is None:
        return game, entry
    before, gained = game.thieves[claim.seat], _thieves_won(claim)
    thieves = None if before is None or gained is None or entry.points < worth else before + gained
    return _with_pile(game, claim.seat, game.scores[claim.seat] + entry.points, thieves), entry


def _fine(game: HandsUpGame, entry: Entry) -> tuple[HandsUpGame, Entry]:
    seat = entry.claim.seat
    if seat is None:
        return game, replace(entry, points=-FINE)
    paid = min(FINE, game.scores[seat])
    # Nobody saw which two cards lay on top (H19), so the pile's thieves are unknown from now on.
    game = _with_pile(game, seat, game.scores[seat] - paid, None)
    locked_out = game.locked_out | {seat} if entry.round == game.round else game.locked_out
    return replace(game, locked_out=locked_out), replace(entry, points=-paid)


def _thieves_won(claim: Claim) -> int | None:
    if claim.overruled and claim.reason != "ok":
        return None  # the players disputed the reading, so it says nothing about their pile
    return next((card.count for card in claim.cards if card and card.kind == "thief"), None)


def _with_pile(game: HandsUpGame, seat: int, score: int, thieves: int | None) -> HandsUpGame:
    return replace(
        game, scores=_put(game.scores, seat, score), thieves=_put(game.thieves, seat, thieves if score else 0)
    )


def _put(values: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    return (*values[:index], value, *values[index + 1 :])

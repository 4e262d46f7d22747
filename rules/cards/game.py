"""The state that the events of any game of cards add up to."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Self, TypeVar

from rules.cards.events import Claim, Correct, Flip, GameEvent, Include, SetTotal, Sit, Unseat
from rules.cards.rules import Rules, Verdict
from rules.chain import Chain
from rules.errors import InputError
from rules.faces import Card
from rules.helps import Help, Helps, by_seat
from rules.players import check_players
from rules.seats import Seats

T = TypeVar("T")


@dataclass(frozen=True)
class Entry:
    """What a claim came to."""

    index: int  # in the list of events
    round: int
    rules: Rules  # as they were then
    claim: Claim
    void: bool = False  # the player was not allowed to claim
    points: int = 0  # won, or minus those paid; for a claim without a seat, what is at stake
    won: tuple[int, ...] = ()  # the numbers of the cards

    @property
    def verdict(self) -> Verdict:
        """The referee's own finding, with its grounds."""
        claim = self.claim
        return self.rules.judge(claim.cards, [card for _, card in claim.table] or claim.cards)


@dataclass(frozen=True)
class CardGame:
    """A valid claim wins its cards and some points, and a false alarm costs some. No score falls below 0."""

    players: tuple[str, ...]
    rules: Rules
    scores: tuple[int, ...]
    seats: Seats
    helps: tuple[Help, ...]
    _: KW_ONLY
    round: int = 0
    log: Chain[Entry] = field(default_factory=Chain)
    events: int = 0  # how many led here
    won: int = 0  # one bit for each card number, as a set would cost more to copy with each claim
    won_faces: frozenset[Card | None] = frozenset()
    corrections: Mapping[int, Correct] = field(default_factory=dict)  # by card number
    included: Mapping[int, bool] = field(default_factory=dict)
    unassigned: Chain[Entry] = field(default_factory=Chain)  # these change a score once they have a seat

    @classmethod
    def under(
        cls, rules: Rules, players: Iterable[object], seats: object = (), helps: Helps | None = None
    ) -> Self:
        """A new game. `seats` as `Seats.of` takes them. Raises InputError."""
        names = check_players(players)
        given = by_seat(helps, names)
        return cls(names, rules, tuple(own.head_start for own in given), Seats.of(len(names), seats), given)

    def after(self, event: GameEvent) -> Self:
        """Raises InputError for a seat that nobody sits in."""
        seat = getattr(event, "seat", None)
        if seat is not None and seat >= len(self.players):
            raise InputError(f"there is no seat {seat + 1} in a game of {len(self.players)}")
        return replace(self._after(event), events=self.events + 1)

    @property
    def begun(self) -> bool:
        return bool(self.log) or self.scores != tuple(own.head_start for own in self.helps)

    def earned(self, seat: int) -> int:
        """The score without a head start."""
        return max(self.scores[seat] - self.helps[seat].head_start, 0)

    def is_won(self, number: int) -> bool:
        return bool(self.won >> number & 1)

    def entry(self, index: object) -> Entry | None:
        return next((entry for entry in reversed(self.log) if entry.index == index), None)

    @property
    def leaders(self) -> tuple[int, ...]:
        return tuple(seat for seat, score in enumerate(self.scores) if score == max(self.scores))

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that win if the game ends now."""
        return self.leaders

    def _after(self, event: GameEvent) -> Self:
        match event:
            case Flip():
                return replace(self, round=self.round + 1)
            case Claim():
                game, entry = self._settled(event)
                return game._logged(entry)
            case SetTotal(seat, total):
                return self._with_score(seat, total)
        return self._after_setting(event)

    def _after_setting(self, event: GameEvent) -> Self:
        match event:
            case Correct(number):
                return replace(self, corrections={**self.corrections, number: event})
            case Include(number, central):
                return replace(self, included={**self.included, number: central})
            case Sit(seat, side):
                return replace(self, seats=self.seats.moved(seat, side))
            case Unseat():
                return replace(self, seats=Seats(len(self.players)))
        raise InputError(f"{event} cannot happen in {self.rules.faces.title}")

    def _settled(self, claim: Claim) -> tuple[Self, Entry]:
        """Cards that were won before count for nothing, as when an earlier verdict on them is overruled."""
        entry = Entry(self.events, self._round_of(claim), self.rules, claim)
        if claim.result == "false-alarm":
            entry = replace(entry, points=-self._fine(claim.seat))
        elif claim.result == "valid" and not any(map(self.is_won, claim.numbers)):
            entry = replace(entry, points=self.rules.worth, won=claim.numbers)
        return self._paid(entry, claim.cards if entry.won else ()), entry

    def _round_of(self, claim: Claim) -> int:
        return self.round if claim.round is None else claim.round

    def _fine(self, seat: int | None) -> int:
        if seat is None:
            return self.rules.fine
        return 0 if self.helps[seat].easy else min(self.rules.fine, self.earned(seat))

    def _paid(self, entry: Entry, faces: Iterable[Card | None]) -> Self:
        won, seat = self.won | sum(1 << number for number in entry.won), entry.claim.seat
        game = replace(self, won=won, won_faces=self.won_faces | {*faces} - {None})
        return game if seat is None else game._with_score(seat, self.scores[seat] + entry.points)

    def _with_score(self, seat: int, score: int) -> Self:
        return replace(self, scores=put(self.scores, seat, score))

    def _logged(self, entry: Entry) -> Self:
        game, claim = replace(self, log=self.log.plus(entry)), entry.claim
        if claim.seat is None and entry.points:
            game = replace(game, unassigned=game.unassigned.plus(entry))
        if claim.seat is not None and claim.side is not None and not claim.seen:
            game = replace(game, seats=game.seats.taught(claim.seat, claim.side))
        return game


def put(values: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    return (*values[:index], value, *values[index + 1 :])

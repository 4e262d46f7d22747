"""A game of Hands Up! as events, and the state that they add up to (H3, H4, H13, H19-H24).

To correct the past (a seat, a bonus, a verdict), replace the event and play the list again.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, TypeAlias, TypeVar, get_args

from rules.errors import InputError
from rules.hands_up.cards import Card
from rules.hands_up.claims import ClaimType, Reason, Result, Verdict
from rules.players import MAX_PLAYERS, check_players

T = TypeVar("T")

FINE = 2
MAX_TOTAL = 999


@dataclass(frozen=True)
class Flip:
    """Everyone added a card: a new round (H4)."""


@dataclass(frozen=True)
class Claim:
    """One grab and its verdict. `Claim("false-alarm", seat)` is one called with no cards (H14)."""

    result: Result
    seat: int | None = None  # from 0; None until the claimant is known
    type: ClaimType | None = None
    reason: Reason = "kinds"  # the referee's own finding, which an overruling leaves as it was
    cards: tuple[Card | None, ...] = ()  # without the bonus
    bonus: Card | None = None  # the special on offer; it counts only with a valid theft
    bonus_taken: bool = True  # a choice only with power OFF (H15, H16)
    assisted: bool = False
    overruled: bool = False
    t: float = 0.0  # when it was judged, for the log

    def __post_init__(self) -> None:
        _require(self.result in get_args(Result), "result", self.result)
        _require(self.seat is None or _within(self.seat, MAX_PLAYERS - 1), "seat", self.seat)
        untyped = self.type is None and self.result != "valid"
        _require(untyped or self.type in get_args(ClaimType), "type", self.type)
        _require(self.reason in get_args(Reason), "reason", self.reason)
        _require(self.bonus is None or self.bonus.special, "bonus", self.bonus)
        for name in ("bonus_taken", "assisted", "overruled"):
            _require(isinstance(getattr(self, name), bool), name, getattr(self, name))
        _require(isinstance(self.t, int | float) and abs(self.t) < 1e12, "time", self.t)

    @staticmethod
    def judged(verdict: Verdict, seat: int | None = None, assisted: bool = False, t: float = 0.0) -> "Claim":
        """The event for a verdict, with the bonus card preselected: the one named, or the first open."""
        bonus = next(iter(verdict.eligible), None) if verdict.aside is None else verdict.claim[verdict.aside]
        return Claim(
            verdict.result, seat, verdict.type, verdict.reason, verdict.cards, bonus, assisted=assisted, t=t
        )

    def overrule(self, valid: bool) -> "Claim":
        """The players' own verdict (H13). Two cards that were no known type count as a catch."""
        if not valid:
            return replace(self, result="false-alarm", overruled=True)
        kind = self.type or ("catch" if len(self.cards) == 2 else "theft")
        return replace(self, result="valid", type=kind, overruled=True)


@dataclass(frozen=True)
class SetTotal:
    """The physical pile outranks the tally (H24)."""

    seat: int
    total: int

    def __post_init__(self) -> None:
        _require(_within(self.seat, MAX_PLAYERS - 1), "seat", self.seat)
        _require(_within(self.total, MAX_TOTAL), "total", self.total)


@dataclass(frozen=True)
class SetPower:
    """Corrects the setting from here on (H3). Earlier verdicts stand."""

    power: bool

    def __post_init__(self) -> None:
        _require(isinstance(self.power, bool), "power", self.power)


@dataclass(frozen=True)
class CountThieves:
    """The thief figures that a player counted on their win pile (H23)."""

    seat: int
    thieves: int

    def __post_init__(self) -> None:
        _require(_within(self.seat, MAX_PLAYERS - 1), "seat", self.seat)
        _require(_within(self.thieves, MAX_TOTAL), "number of thieves", self.thieves)


GameEvent: TypeAlias = Flip | Claim | SetTotal | SetPower | CountThieves


@dataclass(frozen=True)
class Entry:
    """What a claim came to."""

    index: int  # in the list of events
    round: int
    claim: Claim
    void: bool  # grabbed while locked out (H20)
    points: int  # cards won, or minus the cards paid; for a claim without a seat, what is at stake


@dataclass(frozen=True)
class Game:
    players: tuple[str, ...]
    power: bool
    scores: tuple[int, ...]
    thieves: tuple[int | None, ...]  # figures on each win pile; None when only counting can tell
    round: int = 0
    locked_out: frozenset[int] = frozenset()
    log: tuple[Entry, ...] = ()

    @property
    def all_locked_out(self) -> bool:
        """The round is over: only a flip lets play go on (H20)."""
        return len(self.locked_out) == len(self.players)

    @property
    def unassigned(self) -> tuple[Entry, ...]:
        """The claims that will change a score once they have a seat."""
        return tuple(entry for entry in self.log if entry.claim.seat is None and entry.points)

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


def play(players: Iterable[str], power: bool, events: Iterable[GameEvent] = ()) -> Game:
    """The state after these events. Raises InputError for a seat that nobody sits in."""
    names = check_players(players)
    game = Game(names, power, (0,) * len(names), (0,) * len(names))
    for index, event in enumerate(events):
        seat = getattr(event, "seat", None)
        if seat is not None and seat >= len(names):
            raise InputError(f"there is no seat {seat + 1} in a game of {len(names)}")
        match event:
            case Flip():
                game = replace(game, round=game.round + 1, locked_out=frozenset())
            case Claim():
                game = _after_claim(game, index, event)
            case SetTotal() if event.total != game.scores[event.seat]:
                game = _with_pile(game, event.seat, event.total, None)
            case SetPower():
                game = replace(game, power=event.power)
            case CountThieves():
                game = _with_pile(game, event.seat, game.scores[event.seat], event.thieves)
    return game


def _after_claim(game: Game, index: int, claim: Claim) -> Game:
    seat = claim.seat
    void = seat in game.locked_out or game.all_locked_out
    points = 0
    if claim.result == "valid" and not void:
        bonus = claim.bonus is not None and (game.power or claim.bonus_taken)
        points = 2 if claim.type == "catch" else 3 + bonus
        if seat is not None:
            before, won = game.thieves[seat], _thieves_won(claim)
            thieves = None if before is None or won is None else before + won
            game = _with_pile(game, seat, game.scores[seat] + points, thieves)
    elif claim.result == "false-alarm" and not void:
        points = -FINE
        if seat is not None:
            points = -min(FINE, game.scores[seat])
            # Nobody saw which two cards lay on top (H19), so the pile's thieves are unknown from now on.
            game = _with_pile(game, seat, game.scores[seat] + points, None)
            game = replace(game, locked_out=game.locked_out | {seat})
    return replace(game, log=(*game.log, Entry(index, game.round, claim, void, points)))


def _thieves_won(claim: Claim) -> int | None:
    if claim.overruled and claim.reason != "ok":
        return None  # the players disputed the reading, so it says nothing about their pile
    return next((card.count for card in claim.cards if card and card.kind == "thief"), None)


def _with_pile(game: Game, seat: int, score: int, thieves: int | None) -> Game:
    return replace(
        game, scores=_put(game.scores, seat, score), thieves=_put(game.thieves, seat, thieves if score else 0)
    )


def _put(values: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    return (*values[:index], value, *values[index + 1 :])


_EVENTS: dict[str, type[GameEvent]] = {
    "flip": Flip,
    "claim": Claim,
    "set-total": SetTotal,
    "set-power": SetPower,
    "count-thieves": CountThieves,
}


def event_to_json(event: GameEvent) -> dict[str, Any]:
    name = next(name for name, kind in _EVENTS.items() if isinstance(event, kind))
    value = {"event": name} | {field.name: getattr(event, field.name) for field in fields(event)}
    if isinstance(event, Claim):
        value["cards"] = [card and str(card) for card in event.cards]
        value["bonus"] = event.bonus and str(event.bonus)
    return value


def event_from_json(value: object) -> GameEvent:
    """The reverse of `event_to_json`. Raises InputError."""
    if not isinstance(value, dict) or str(value.get("event")) not in _EVENTS:
        raise InputError(f"{value!r:.80} is not an event of Hands Up!")
    given = dict(value)
    name = given.pop("event")
    if "cards" in given:
        _require(isinstance(given["cards"], list), "list of cards", given["cards"])
        given["cards"] = tuple(None if text is None else Card.parse(text) for text in given["cards"])
    if given.get("bonus") is not None:
        given["bonus"] = Card.parse(given["bonus"])
    try:
        return _EVENTS[name](**given)
    except TypeError:
        raise InputError(f"a {name} event has missing or unknown fields: {value!r:.120}") from None


def _within(value: object, highest: int) -> bool:
    return type(value) is int and 0 <= value <= highest


def _require(fine: bool, what: str, value: object) -> None:
    if not fine:
        raise InputError(f"{value!r:.60} is not a possible {what}")

"""Which cards a finger has named, and how surely.

Each stop has odds of being a tap that was meant. A story takes some stops for the claim and needs an excuse
for all the others. Costs are in nats, and rounded from a fit to simulated games with all habits.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import combinations, pairwise
from typing import TypeAlias

import numpy as np

from referee.games.cards.centre.pieces import Piece
from referee.games.cards.claims.claimants import one_player
from referee.games.cards.claims.timing import BREAK, PAUSE
from referee.games.cards.claims.visits import Stop
from referee.games.cards.verdicts import Verdicts
from vision.hands.reaches import Arm, distinct

_EVEN = 0.045  # a stop's worth at even odds
_STEEP, _PLAINEST = 3.5, 7.0  # how the log odds rise with its worth, and their top
_OFF_THE_CARD, _NO_FINGER, _ONE_LOOK = 9.0, 8.0, 4.5  # by which that top is lower
_IN_FLIGHT = 1.5  # by which the log odds of a single look are lower
_SHARE, _A_REST = 0.08, 0.6  # of the other taps' worth that is added to that, and the most that counts
_FORESHORTENED = 0.1  # what a rest is worth that does not look like a finger's
_LONGER = 2.5  # times as long as any tap, for which a finger stays where it is only parked
_LEEWAY = 6  # times that doubt may shrink because the cards are a valid claim
GRAZED, _MOST_STOPS = -3.5, 9
# Of a tap that is no part of the claim. First the claimant's own, and then another player's.
_AGAIN, _OTHER_HAND, _BEFORE, _BETWEEN, _AFTER, _PARKED, _MUSING = 0.5, 3.0, 6.5, 8.0, 5.0, 1.0, 2.5
# Of a tap having been missed in a pause, and the last one being only where the finger came to rest.
_IN_A_PAUSE, _FINGER_LOST, _IF_PARKED = (9.0, 3.0), -1.5, -3.0  # after a short pause and a long one
_CHECKING, _STRAY = 2.0, 5.5
_TWO_PLAYERS, _TWO_HANDS, _AT_ONCE, _SLOW = 5.0, 1.0, 3.0, 3.0  # of two taps of the claim
_ODD = 4.0  # of cards that nobody would take for a claim
_VALID, _NEARLY_VALID = 30, 12  # times as likely as other cards: a valid claim, and a part of one
TO_COME, MISSED = 0.3, 4.5  # of a card that has no stop

Story: TypeAlias = tuple[Stop, ...]


@dataclass(frozen=True, eq=False)
class Pointing:
    """The likeliest story. What would be valid has no say in choosing it."""

    taps: Mapping[Piece, Stop] = field(default_factory=dict)  # in order
    sure: float = 0.0  # the chance that the claim is of just these cards
    odds: Mapping[Piece, float] = field(default_factory=dict)  # of each card that anyone came near to naming

    @property
    def meant(self) -> list[Piece]:
        return list(self.taps)

    @cached_property
    def arm(self) -> Arm | None:
        arms = [stop.arm for stop in self.taps.values() if stop.arm]
        return distinct(arms)[0][0] if arms else None

    @property
    def progress(self) -> dict[int, float]:
        """How far the finger has come in naming each card, 0-1."""
        return {piece.number: min(2 * self.odds[piece] / _PLAINEST, 1) for piece in self.taps}

    @property
    def began(self) -> float:
        return min((stop.began for stop in self.taps.values()), default=math.inf)


def log_odds(stop: Stop, usual: float = 0.0) -> float:
    """Of its being a tap. One player's taps are much alike, and `usual` is the worth of those."""
    worth = stop.finger + _FORESHORTENED * min(stop.on - stop.finger, _A_REST)
    doubts = _OFF_THE_CARD * (1 - stop.on / stop.near) + _NO_FINGER * (1 - stop.finger / stop.on)
    odds = _STEEP * math.log(worth / (_EVEN + _SHARE * min(usual, _A_REST)))
    if stop.began == stop.ended:
        odds, doubts = odds - _IN_FLIGHT, doubts + _ONE_LOOK
    return min(odds, _PLAINEST - doubts)


def pointing(
    stops: Mapping[Stop, float], cards: Mapping[int, Piece], table: list[Piece], book: Verdicts, unseen: float
) -> Pointing:
    """Each stop has the cost of its arm being the claimant's. Only cards on the `table` can be named."""
    usual = sum(sorted(stop.finger for stop in stops)[-3:]) / 3
    every = {stop: log_odds(stop, usual) for stop in stops if stop.number in cards}
    ranked = sorted(every, key=lambda stop: -every[stop])[:_MOST_STOPS]
    by_card = {cards[stop.number]: every[stop] for stop in reversed(ranked) if cards[stop.number] in table}
    costs: dict[Story, float] = {}
    blind: dict[frozenset[Piece], float] = defaultdict(float)
    for story, cost in _stories({stop: odds for stop, odds in every.items() if stop in ranked}, stops):
        named = [cards[stop.number] for stop in story]
        if book.complete(named[:-1]):
            continue
        lacking = 0 if book.complete(named) else 2 - any(book.complete([*named, last]) for last in table)
        cost += _ODD * (not lacking and all(piece.card for piece in named) and not book.plausible(named))
        costs[story] = cost + MISSED * lacking
        blind[frozenset(named)] += math.exp(-cost - unseen * lacking)
    if not costs:
        return Pointing(odds=by_card)
    story = min(costs, key=costs.__getitem__)
    best = {cards[stop.number]: stop for stop in story}
    if len(story) > 1:
        blind[frozenset(list(best)[:-1])] += math.exp(-costs[story] - _missed_in_a_pause(story))
    taps = {piece: stop for piece, stop in best.items() if by_card.get(piece, 0) > 0}
    valid = [frozenset(claim) for claim in book.valid_claims(table)]
    aware = {named: chance * _favour(named, valid) for named, chance in blind.items()}
    doubt = max(_doubt(frozenset(best), aware), _doubt(frozenset(best), blind) / _LEEWAY)
    return Pointing(taps, 1 - doubt if taps == best and not _may_park(story, every) else 0, by_card)


def _may_park(story: Story, odds: Mapping[Stop, float]) -> bool:
    """If the finger stays where it is, a tap just before the story may have been the claim's first."""
    numbers, (first, last) = {stop.number for stop in story}, (story[0], story[-1])
    before = (stop for stop in odds if 0 <= first.began - stop.ended < PAUSE and stop.number not in numbers)
    return last.goes_on and any(odds[stop] > 0 for stop in before)


def _favour(named: frozenset[Piece], valid: list[frozenset[Piece]]) -> float:
    return _VALID if named in valid else _NEARLY_VALID if any(named < claim for claim in valid) else 1


def _doubt(named: frozenset[Piece], chances: Mapping[frozenset[Piece], float]) -> float:
    return 1 - chances[named] / sum(chances.values())


def _stories(odds: Mapping[Stop, float], foreign: Mapping[Stop, float]) -> Iterator[tuple[Story, float]]:
    """Each choice of stops on different cards, with its cost."""

    @cache
    def alike(stop: Stop, other: Stop) -> bool:
        return not (stop.arm and other.arm) or one_player(stop.arm, other.arm)

    for story in (story for size in (1, 2, 3) for story in combinations(odds, size)):
        lead = max(story, key=lambda stop: (stop.arm is not None, odds[stop]))
        if foreign[lead] == math.inf or len({stop.number for stop in story}) < len(story):
            continue
        cost = foreign[lead] - sum(odds[stop] for stop in story)
        cost += sum(
            _AT_ONCE * _at_once(*pair) + _TWO_HANDS * _two_hands(*pair) for pair in combinations(story, 2)
        )
        for stop, following in pairwise(story):
            rest = min(max((following.began - stop.ended) / BREAK - 1, 0), 1)
            cost += _TWO_PLAYERS * (not alike(stop, following)) + _SLOW * rest
        for stop in odds.keys() - story:
            cost -= math.log1p(math.exp(odds[stop] - _excuse(stop, story, alike(stop, lead))))
        yield story, cost


def _excuse(stop: Stop, story: Story, own: bool) -> float:
    same = next((tap for tap in story if tap.number == stop.number), None)
    if not own:
        return _CHECKING if same and same.began < stop.began else _STRAY
    if any(_at_once(stop, tap) for tap in story if tap is not same):
        return _OTHER_HAND
    if same:
        return _AGAIN
    if max(story[0].began - stop.ended, stop.began - story[-1].ended) > BREAK:
        return _MUSING
    if stop.began > story[-1].began:
        return _PARKED if _parked(stop, story) else _AFTER
    return _BEFORE if stop.began < story[0].began else _BETWEEN


def _parked(stop: Stop, taps: Story) -> bool:
    return stop.on > _LONGER * max(tap.on for tap in taps)


def _missed_in_a_pause(story: Story) -> float:
    """A slow player is slow between all taps, so the longest pause is held against the other one."""
    *others, (pause, lost) = sorted((b.began - a.ended, b.found_at > a.ended) for a, b in pairwise(story))
    usual = max(others[0][0], 0) + 0.4 * PAUSE if others else PAUSE
    cost = float(np.interp(pause / usual, (0.9, 2), _IN_A_PAUSE))
    return cost + _FINGER_LOST * lost + _IF_PARKED * _parked(story[-1], story[:-1])


def _at_once(stop: Stop, other: Stop) -> bool:
    """Whether one lies mostly within the other. A tip may flicker between two cards as it goes over."""
    shared = min(stop.ended, other.ended) - max(stop.began, other.began)
    return 2 * shared > min(stop.ended - stop.began, other.ended - other.began)


def _two_hands(stop: Stop, other: Stop) -> bool:
    """Whether both tips were in view together."""
    one, two = stop.visit, other.visit
    return one is not two and min(one.ended, two.ended) > max(one.began, two.began)

"""Which cards a claimant has pointed at. Strength and order decide that, and never what would be valid."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from referee.games.cards.centre.pieces import Piece
from referee.games.cards.claims.timing import BREAK
from referee.games.cards.claims.visits import Touch, Visit
from vision.hands.reaches import Arm

# In seconds' worth of a pointing finger at rest. One that passes over a card leaves less than the first.
GRAZED, TOUCHED, PLAINLY = 0.008, 0.04, 0.085
# A card counts if it has this share of what the others got, up to a long rest.
_SHARE, _A_LONG_REST = 0.2, 0.6
_PLAIN_FINGER = 0.85
_WITHOUT_A_FINGER = 0.02  # what the rest of a fist or a flat hand counts for


@dataclass(frozen=True, eq=False)
class Pointing:
    """The touches of one player's arms."""

    touches: Sequence[Touch] = ()
    arm: Arm | None = None
    cards: dict[int, Piece] = field(default_factory=dict)  # that can be named, by number
    astray: Sequence[Touch] = ()  # anyone's, on cards that are taken to be out of play
    checked: Collection[Piece] = ()  # that another finger plainly pointed at too

    @cached_property
    def strengths(self) -> dict[int, float]:
        """By the card's number, in the order in which they were first really touched."""
        total: dict[int, float] = defaultdict(float)
        reached: dict[int, float] = {}
        for touch in self.touches:
            total[touch.number] += touch.weight * max(
                touch.pointing, _WITHOUT_A_FINGER * (total[touch.number] < TOUCHED / 2)
            )
            if total[touch.number] >= TOUCHED:
                reached.setdefault(touch.number, touch.t)
        return {number: total[number] for number in (*reached, *total)}

    @cached_property
    def meant(self) -> list[Piece]:
        ranked = sorted(self.strengths.values(), reverse=True)
        least = max(TOUCHED, _SHARE * sum(min(strength, _A_LONG_REST) for strength in ranked[:2]) / 2)
        touched = ((self.cards[number], strength) for number, strength in self.strengths.items())
        return [
            piece for piece, strength in touched if strength >= (TOUCHED if piece in self.checked else least)
        ]

    @property
    def likeliest(self) -> list[Piece]:
        """All that it came near to naming, the strongest first."""
        ranked = sorted(self.strengths, key=lambda number: -self.strengths[number])
        return [self.cards[number] for number in ranked if self.strengths[number] >= GRAZED]

    @property
    def progress(self) -> dict[int, float]:
        return {
            number: min(strength / (2 * PLAINLY), 1)
            for number, strength in self.strengths.items()
            if strength >= TOUCHED
        }

    def first_complete(self, complete: Callable[[Sequence[Piece]], bool]) -> list[Piece]:
        """The first complete set is final. Empty if there is none yet."""
        prefixes = (self.meant[:length] for length in range(2, len(self.meant) + 1))
        return next(filter(complete, prefixes), [])

    def gesture(self, opened: float, complete: Callable[[Sequence[Piece]], bool]) -> "Pointing":
        """What belongs to a claim that was opened then. A break parts it from musing before and after."""
        meant, start = {piece.number for piece in self.meant}, -math.inf
        rests = (touch.t for touch in self.touches if touch.number in meant and touch.pointing > 0.5)
        for left, came in pairwise(rests):
            if came - left > BREAK:
                if complete((head := self._between(start, left + BREAK / 2)).meant):
                    return head
                start = came - BREAK / 2 if left < opened - BREAK else start
        return self if start == -math.inf else self._between(start, math.inf)

    def _between(self, start: float, end: float) -> "Pointing":
        touches, astray = ([t for t in some if start < t.t < end] for some in (self.touches, self.astray))
        return replace(self, touches=touches, astray=astray)

    def weakest(self, named: Iterable[Piece]) -> float:
        return min((self.strengths.get(piece.number, 0.0) for piece in named), default=0.0)

    def stopped_on(self, piece: Piece) -> float:
        """How strongly the hand stopped there. A finger can be too foreshortened to look like one."""
        rested = sum(t.weight for t in self.touches if t.number == piece.number and t.stop > 1)
        return max(self.weakest([piece]), _SHARE * rested)

    def parked(self, named: Sequence[Piece]) -> bool:
        """Whether it stays on the last card so much longer than on the others that it may only wait there."""
        *others, last = (self.strengths[piece.number] for piece in named)
        return last > max(2 * _A_LONG_REST, 3 * max(others))

    def rival(self, named: Sequence[Piece]) -> float:
        """The strongest touch of any other card."""
        own = {piece.number for piece in named}
        return max(
            (strength for number, strength in self.strengths.items() if number not in own), default=0.0
        )

    @property
    def elsewhere(self) -> float:
        """How strongly it may have pointed out of play. A finger is not in two places at once."""
        busy = {touch.t for touch in self.touches if _plain(touch)}
        anothers = {touch.number for touch in self.astray if touch.t in busy}
        return sum(touch.weight for touch in self.astray if touch.number not in anothers)

    def beside(self, piece: Piece) -> bool:
        """Whether the finger rested mostly off its edge, where a card may lie that was never found."""
        own = [touch for touch in self.touches if touch.number == piece.number]
        return sum(touch.seconds * touch.stop * touch.pointing * (touch.on - 0.5) for touch in own) < 0

    def began(self, piece: Piece) -> float:
        """When the finger came to rest on it."""
        own = [touch for touch in self.touches if touch.number == piece.number]
        strongest = max(touch.weight * touch.pointing for touch in own)
        return next(touch.t for touch in own if touch.weight * touch.pointing >= strongest / 2)

    @property
    def last(self) -> float:
        """When it last pointed at any card."""
        return max((touch.t for touch in self.touches if touch.pointing > 0.5), default=0.0)


def pointings(
    visits: Iterable[Visit], since: float, cards: Sequence[Piece], one_player: Callable[[Arm, Arm], bool]
) -> list[Pointing]:
    """One for each player who has touched any of these cards, the first to point first."""
    by_number = {piece.number: piece for piece in cards}
    found = {visit: [t for t in visit.touches if t.t >= since] for visit in visits if visit.last >= since}
    players: list[tuple[Arm | None, list[Touch]]] = []
    touching = sorted(filter(found.get, found), key=lambda visit: (not visit.arms, -_finger(found[visit])))
    for visit in touching:
        arm, touches = visit.arm(since), found[visit]
        own = next((known for other, known in players if not (arm and other) or one_player(arm, other)), None)
        if own is None:
            players.append((arm, touches))
        elif arm or not _elsewhere(own, touches):  # else it is no finger, but a sleeve's fold or a cat's ear
            own += touches
    astray = [t for some in found.values() for t in some if t.number not in by_number and _plain(t)]
    each = (
        Pointing([t for t in _of_one_hand(touches) if t.number in by_number], arm, by_number, astray)
        for arm, touches in players
    )
    return sorted(
        (one for one in each if one.touches), key=lambda one: min(map(one.began, one.meant), default=math.inf)
    )


def _plain(touch: Touch) -> bool:
    return touch.pointing >= _PLAIN_FINGER


def _elsewhere(own: Sequence[Touch], touches: Sequence[Touch]) -> bool:
    """Whether a player's finger was plainly on another card during most of these touches."""
    plain = {touch.t: touch.number for touch in own if _plain(touch)}
    return 2 * sum(plain.get(touch.t, touch.number) != touch.number for touch in touches) > len(touches)


def _finger(touches: Sequence[Touch]) -> float:
    """How much like a pointing finger the tip was, where it stopped."""
    total = sum(touch.weight for touch in touches)
    return sum(touch.weight * touch.pointing for touch in touches) / (total + TOUCHED)


def _of_one_hand(touches: list[Touch]) -> list[Touch]:
    """Of a player's two hands on cards at once, the one that is less like a finger holds the diamond."""
    plain = {touch.t: touch.number for touch in touches if _plain(touch)}
    vague = [touch for touch in touches if not _plain(touch)]
    held_over = {touch.number for touch in vague if plain.get(touch.t, touch.number) != touch.number}
    kept = (touch for touch in touches if _plain(touch) or touch.number not in held_over)
    return sorted(kept, key=lambda touch: touch.t)

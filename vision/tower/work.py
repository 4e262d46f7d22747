"""What hands have done to the highest level, as a second witness for its ceiling.

A ceiling at the camera's height is a hairline, and a shelf behind bare walls can look like one. So a middling
opinion of the model counts only if it leapt, or if it rose while a hand was at the pile to pull a ceiling.
"""

import math
from dataclasses import dataclass, field, replace

from models.networks import threshold
from vision.tower.height import Count

PILE_APART = 3  # levels; under that, a hand at the pile is also at the top
PULL_AND_LAY = 1.5  # seconds, at least
_A_STAY = 0.5  # seconds at one height; a hand that only passes there is quicker
_WHOLE_TURN = 3.0  # seconds of handwork; nobody stands walls, pulls a ceiling and lays it in less
_JUST_LEFT = 3.0  # seconds in which what a hand has left behind is measured
_NO_NEWS = 6.0  # seconds for which new walls may stand before a hand that cannot be seen has roofed them


@dataclass
class Turn:
    """What hands have done since the last storey."""

    visits: int = 0
    came_at: float = math.inf  # for the last visit
    left_at: float = -math.inf
    at_pile: bool = False  # a hand was there, or something moved there
    pulled: bool = False  # before the last walls appeared, so they may be a miscount
    unwatched: bool = False  # the camera was away for a part of it

    @property
    def last_visit(self) -> float:
        """Its length in seconds."""
        return self.left_at - self.came_at

    @property
    def lacks_ceiling(self) -> bool:
        """Hands were seen, and fetched none: every ceiling comes out of the pile."""
        return self.visits > 0 and not self.at_pile


@dataclass
class Work:
    visits: int = 0
    pulled_at: float = math.inf  # when a hand first came to the pile
    low_until: float = -math.inf  # until when the last visit stayed at the pile, if it began there
    may_have_pulled: bool = False
    pile_stirred: bool = False
    turn: Turn = field(default_factory=Turn)  # it outlasts the coming of new walls
    bare: float = math.inf  # the model's logit for a ceiling on the new walls, before the last visit
    roof: float = math.inf  # the same, now
    previous: float = math.inf  # the same, one measurement earlier
    highest: float = -math.inf  # the same, at its highest since the last visit
    leapt_at: float = -math.inf  # when the ceiling last leapt into view
    begun: bool = False  # walls were seen above the storeys that are scored
    walls_at: float = math.inf  # when the new walls were first seen
    by_hand: bool = False  # they came just after a hand, or after a ceiling was pulled for them to stand on

    @property
    def pulled(self) -> bool:
        return self.pulled_at < math.inf

    @property
    def laid_at(self) -> float:
        """The soonest that the ceiling can be on, although the hand was lost on its way up."""
        return max(self.pulled_at + PULL_AND_LAY if self.pulled else -math.inf, self.leapt_at)

    def note_hand(self, t: float, tower: Count, at_pile: bool, arrived: bool) -> None:
        if at_pile and tower.levels >= PILE_APART:
            self.pulled_at = min(self.pulled_at, t)
        self.may_have_pulled |= tower.bare_walls and tower.levels < PILE_APART
        self.visits += arrived
        turn = self.turn
        visits, came_at = turn.visits + arrived, t if arrived else turn.came_at
        self.turn = replace(turn, visits=visits, came_at=came_at, left_at=t, at_pile=turn.at_pile or at_pile)
        if arrived and tower.bare_walls:  # the last measurement may have had the fingers in it
            self.bare, self.highest = min(self.roof, self.previous), -math.inf
        if at_pile and (arrived or self.low_until == turn.left_at):
            self.low_until = t
        # On a low tower a hand that stands a wall is at the pile too, but it does not go up from there.
        if tower.bare_walls and min(self.low_until - came_at, t - self.low_until) > _A_STAY:
            self.pulled_at = min(self.pulled_at, came_at)

    def note_stir_at_pile(self) -> None:
        self.pile_stirred = self.turn.at_pile = True

    def on_new_walls(self, t: float) -> "Work":
        """A short visit only stood them, however low down it was."""
        turn = self.turn
        brief = turn.last_visit < (_WHOLE_TURN if turn.visits == 1 else PULL_AND_LAY)
        by_hand = self.pulled or t - turn.left_at < _JUST_LEFT
        turn = replace(turn, at_pile=turn.at_pile and not brief, pulled=turn.pulled or self.pulled)
        return Work(turn=turn, walls_at=t, by_hand=by_hand)

    def note_roof(self, logit: float, firm: bool, new_walls: bool) -> None:
        self.previous = self.previous if logit == self.roof else self.roof
        self.roof, self.begun = logit, self.begun or new_walls
        self.highest = max(self.highest, logit) if firm and new_walls else self.highest
        if firm and self.bare == math.inf:  # in a dim room the next hand may go unseen
            self.bare = logit

    def roofed(self, levels: int, so_far: bool) -> bool:
        """A ceiling that has shown `so_far` is not given up for a wavering opinion."""
        rise, least = threshold("ceiling_rise"), threshold("low_ceiling")
        too_quick = not self.pulled and self.visits == 1 and self.turn.last_visit < PULL_AND_LAY
        doubtful = self.turn.lacks_ceiling or (too_quick and levels < PILE_APART and not so_far)
        if self.pulled:
            least = threshold("ceiling_after_a_pull")
        elif levels >= PILE_APART or doubtful:
            rise = threshold("ceiling_leap")
        # A second wall, or a shelf behind the first, can look much like a ceiling.
        either = max if doubtful else min
        needed = either(max(least, self.bare + rise), threshold("plain_ceiling"))
        return self.roof > needed - (threshold("ceiling_rise") if so_far else 0)

    def bears_out(self, tower: Count) -> bool:
        """Whether more than the model's opinion says that the storey is finished. If not, it asks."""
        turn = self.turn
        if tower.bare_walls:  # books behind the top can look like the next walls, but no hand stood those
            return self.by_hand or turn.unwatched
        leapt = self.roof - self.bare > threshold("ceiling_leap")
        return self.pulled or turn.unwatched or (turn.at_pile and (leapt or turn.visits > 0))

    def may_have_built(self, t: float, new_walls: bool) -> bool:
        """Whether a storey may be finished, although none is seen. It takes two visits at least."""
        hinted = self.highest > min(threshold("low_ceiling"), self.bare + 2 * threshold("ceiling_rise"))
        fetched = self.may_have_pulled or (self.pile_stirred and self.visits > 0)
        # If the hand that stood the walls went unseen, so may the hand that roofs them.
        overlooked = (self.pile_stirred or not self.turn.visits) and t - self.walls_at > _NO_NEWS
        pulled = self.pulled or self.turn.pulled
        return self.visits > 1 or pulled or (new_walls and (hinted or fetched or overlooked))

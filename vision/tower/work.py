"""What hands have done to the highest level, as a second witness for its ceiling.

A ceiling at the camera's height is a hairline, and a shelf behind bare walls can look like one. So a middling
opinion of the model counts only if it leapt, or if it rose while a hand was at the pile to pull a ceiling.
"""

import math
from dataclasses import dataclass

from models.networks import threshold
from vision.tower.height import Count

PILE_APART = 3  # levels; under that, a hand at the pile is also at the top


@dataclass
class Work:
    visits: int = 0
    pulled: bool = False  # a hand has been at the pile
    may_have_pulled: bool = False
    bare: float = math.inf  # the model's logit for a ceiling on the new walls, before the last visit
    roof: float = math.inf  # the same, now

    def note_hand(self, tower: Count, at_pile: bool, arrived: bool) -> None:
        self.pulled |= at_pile and tower.levels >= PILE_APART
        self.may_have_pulled |= tower.bare_walls and tower.levels < PILE_APART
        self.visits += arrived
        if arrived and tower.bare_walls:
            self.bare = self.roof

    def note_roof(self, logit: float, firm: bool) -> None:
        self.roof = logit
        if firm and self.bare == math.inf:  # in a dim room the next hand may go unseen
            self.bare = logit

    def roofed(self, levels: int, so_far: bool) -> bool:
        """A ceiling that has shown `so_far` is not given up for a wavering opinion."""
        rise, least = threshold("ceiling_rise"), threshold("low_ceiling")
        if self.pulled:
            least = threshold("ceiling_after_a_pull")
        elif levels >= PILE_APART:
            rise = threshold("ceiling_leap")
        needed = min(max(least, self.bare + rise), threshold("plain_ceiling"))
        return self.roof > needed - (threshold("ceiling_rise") if so_far else 0)

    def may_have_built(self, new_walls: bool) -> bool:
        """Whether a storey may be finished, although none is seen. It takes two visits at least."""
        hinted = self.roof > min(threshold("low_ceiling"), self.bare + 2 * threshold("ceiling_rise"))
        return self.visits > 1 or self.pulled or (new_walls and (hinted or self.may_have_pulled))

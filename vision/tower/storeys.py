"""Measures the towers in one picture."""

import math
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np

from models.arrays import Floats, Image, Points, Window
from models.networks import STOREY, run_tower, threshold
from vision.finder import first_scale
from vision.look import Look
from vision.tracking.attention import windows

SEARCH_ZOOMS = (1.0, 0.5, 1.5)
FIRST_LOOK = 640 * 360  # pixels; a whole tower that fills such a picture has storeys of about STOREY
_SMALLEST_MARK = 0.05  # of a storey squared; a whole mark is 0.3
_CREDIBLE = 0.7  # strength; a bare pile is easily imagined
_BEYOND_MARK, _HALF_A_PILE = 0.25, 0.1  # storeys
_ASIDE, _SLID = 0.6, 1.6  # storeys by which a level may stand beside the last, and beside an unseen pile
_MOST_HIDDEN = 1  # storeys in a row that may go unmarked between two others


@dataclass(frozen=True, eq=False)
class Tower:
    """A pile with what stands on it, in frame pixels. A level is a pair of walls, roofed or not."""

    pile: Points
    top: Points  # the middle of the highest level, or of the pile
    storey: float  # the height of one
    levels: int = 0
    roof: float = 0.0  # logit that the highest level has its ceiling
    roofs_below: tuple[float, ...] = ()  # the same, for the levels under it, from the top down
    strength: float = 0.0  # the sum of the model's chances for its marks
    learnt: bool = False  # `storey` is that of many measurements of growing towers

    def around(self, beside: float, above: float, below: float) -> Points:
        """Two corners of a box that reaches this many storeys past its middle line, its top and its pile."""
        left, right = sorted((self.pile[0], self.top[0]))
        margins = np.array([[-beside, -above], [beside, below]]) * self.storey
        return np.asarray(np.array([[left, self.top[1]], [right, self.pile[1]]]) + margins)

    def moved(self, change: Floats) -> "Tower":
        pile, top = np.array([self.pile, self.top]) @ change[:2, :2].T + change[:2, 2]
        return replace(self, pile=pile, top=top, storey=self.storey * float(np.hypot(*change[:2, 1])))

    def stands_at(self, other: "Tower") -> bool:
        return math.dist(self.pile, other.pile) <= other.storey

    @property
    def marked(self) -> int:
        """The levels that the model saw one by one."""
        return min(len(self.roofs_below) + 1, self.levels)

    def down_to(self, levels: int) -> "Tower":
        """Without its highest marks. If each was counted twice, its storeys were taken too small."""
        if self.levels == 2 * self.marked <= 2 * levels:
            storey = self.storey * (self.levels + _HALF_A_PILE) / (levels + _HALF_A_PILE)
            top = np.array([self.top[0], self.summit + storey / 2])
            return replace(self, top=top, storey=storey, levels=levels)
        lower = self.top + np.array([0, self.storey * (self.levels - levels)])
        roof, *below = self.roofs_below[self.levels - levels - 1 :] or (0.0,)
        return replace(self, top=lower, levels=levels, roof=roof, roofs_below=tuple(below))

    @property
    def summit(self) -> float:
        """The row of its upper edge, which holds even if the levels are miscounted."""
        return float(self.top[1] - self.storey / 2)

    @property
    def room_for(self) -> int:
        """How many storeys fit under the picture's edge."""
        return int(self.pile[1] / self.storey - 0.25)


@dataclass(frozen=True, eq=False)
class _Mark:
    at: Points
    storey: float
    chance: float = 0.0
    roof: float = 0.0
    top: float = 0.0  # the row at which these walls end


def find_towers(
    frame: Image, scale: float, window: Window | None = None, known: Tower | None = None
) -> list[Tower]:
    """The clearest first. The pile of a `known` tower need not show, if a storey stands in its place."""
    look = Look(frame, scale, window)
    maps = look.unpadded(run_tower(look.at(frame)))
    walls, piles = (_marks(maps, which, look.to_frame) for which in (0, 2))
    towers = [tower for pile in piles if (tower := _stacked(pile, walls, known)).strength > _CREDIBLE]
    if known and (unseen := _stacked(_Mark(known.pile, known.storey), walls, known)).levels:
        towers.append(unseen)
    return sorted(towers, key=lambda tower: -tower.strength)


def measure(frame: Image, tower: Tower, zoom: float = 1.0) -> Tower | None:
    """The tower that now stands where this one did, seen at the model's best size."""
    scale = STOREY / tower.storey * zoom
    window = windows([tower.around(0.8, 1.6, 0)], scale, frame.shape)[0]
    found = next(iter(find_towers(frame, scale, window, tower)), None)
    outgrown = found and found.top[1] - window[1] < 1.5 * found.storey and window[1] > 0
    return measure(frame, found, zoom) if found and outgrown and found.levels > tower.levels else found


def search(frame: Image) -> Tower | None:
    """The clearest tower or pile, whatever its size."""
    first = first_scale(frame, FIRST_LOOK)
    found = [tower for zoom in SEARCH_ZOOMS for tower in find_towers(frame, first * zoom)[:1]]
    return max(
        filter(None, (measure(frame, tower) for tower in found)), key=lambda t: t.strength, default=None
    )


def _marks(maps: Floats, which: int, to_frame: Floats) -> list[_Mark]:
    marked = (maps[which] > threshold("tower_mark")).astype(np.uint8)
    number, labels, stats, centres = cv2.connectedComponentsWithStats(marked, connectivity=4)
    marks = []
    for label in range(1, number):
        own = maps[:, labels == label]
        size = STOREY / 2 * float(np.exp(own[3].mean()))  # in the maps' pixels
        if stats[label, cv2.CC_STAT_AREA] > _SMALLEST_MARK * size**2:
            at = to_frame[:2, :2] @ centres[label] + to_frame[:2, 2]
            above = (
                centres[label, 1] - stats[label, cv2.CC_STAT_TOP] + 0.5 + _BEYOND_MARK * size
            ) * to_frame[0, 0]
            chance = float(1 / (1 + np.exp(-own[which].max())))
            marks.append(_Mark(at, size * to_frame[0, 0], chance, float(own[1].mean()), at[1] - above))
    return marks


def _stacked(pile: _Mark, walls: list[_Mark], known: Tower | None) -> Tower:
    """Climb from a pile for as long as the next level stands where it should.

    Levels are counted by their height: with no ceiling to be seen between them, two look like one tall one.
    """
    chain: list[_Mark] = []
    levels, x, floor = 0, pile.at[0], pile.at[1] - _HALF_A_PILE * pile.storey
    for mark in sorted(walls, key=lambda mark: -mark.at[1]):
        storey = _storey([*chain, mark], known)
        rise, aside = round((floor - mark.top) / storey), abs(mark.at[0] - x) / storey
        starts_low = bool(chain) or floor - mark.at[1] < 1.2 * storey
        if (
            aside < (_ASIDE if chain or pile.chance else _SLID)
            and 1 <= rise <= 1 + _MOST_HIDDEN
            and starts_low
        ):
            chain.append(mark)
            levels, x, floor = levels + rise, mark.at[0], mark.top
    if not chain:
        return Tower(pile.at, pile.at, pile.storey, strength=pile.chance)
    base = pile.at if pile.chance else np.array([chain[0].at[0], pile.at[1]])
    # The height that the levels take up is a better measure than the model's guess at their size.
    storey = (_storey(chain, known) + (pile.at[1] - floor) / (levels + _HALF_A_PILE)) / 2
    strength = pile.chance + sum(mark.chance for mark in chain)
    below = tuple(mark.roof for mark in chain[-2::-1])
    return Tower(base, np.array([x, floor + storey / 2]), storey, levels, chain[-1].roof, below, strength)


def _storey(marks: list[_Mark], known: Tower | None) -> float:
    """It takes three marks to overrule a size that was measured, and none overrule one that was learnt."""
    kept = known and (known.learnt or (known.levels and len(marks) < 3))
    return known.storey if known and kept else median(m.storey for m in marks)

"""One picture in, one `Sight` out: what stands on the tower, and who is near it."""

from dataclasses import dataclass, replace

import numpy as np

from models.arrays import Image
from vision.tower.backdrop import Backdrop, View
from vision.tower.box import CELL, Box
from vision.tower.finder import column_vanished, find_storey
from vision.tower.hands import Hands, find_hands
from vision.tower.pixels import coarse, difference, share
from vision.tower.stack import Stack
from vision.tower.storey import Reading, Shape

RECHECK = 0.6  # seconds for which an unchanged picture keeps its sight
WALLS_STAND = 0.5  # seconds without hands before walls count as released
NEW_VIEW = 4.0  # seconds before an unfamiliar picture is accepted as the room
LONGEST_SWEEP = 5.0
TOO_DARK = 14


@dataclass(frozen=True)
class Sight:
    reading: Reading
    hands: Hands = Hands()  # noqa: RUF009 (frozen)
    lost: bool = False  # the tower is not where it was, and nothing is moving in front of it
    debris: bool = False  # cards have landed on the table since the walls stood


class Lookout:
    def __init__(self, t: float, picture: Image) -> None:
        self.size = picture.shape[1::-1]
        self.stack: Stack | None = None
        self.walls: Reading | None = None  # the released walls of the storey being built
        self._backdrop = Backdrop(t, picture)
        self._view = self._backdrop.compare(t, picture, coarse(picture), None)
        self._sight = Sight(Reading(Shape.NOTHING))
        self._tidy = self._view.cells  # the table while the walls stood
        self._no_walls_at = self._familiar_at = t
        self._sweep: tuple[Box, Box, float] | None = None  # the old tower, one storey of it, and until when
        self._astray = False  # the camera has moved and the tower has not been found since

    @property
    def column(self) -> Box | None:
        if self.stack is not None:
            return self.stack.column
        return _room_for(self.walls.box) if self.walls and self.walls.box else None

    def look(self, t: float, picture: Image, height: int) -> Sight:
        """`height` is the number of storeys that are known to stand, seen or not."""
        cells = coarse(picture)
        calm = not self._sight.hands.near and self._view.rested.min() > 0
        if calm and t < self._view.t + RECHECK and difference(cells, self._view.cells).max() < 9:
            return self._sight
        if cells[::4, ::4].mean() < TOO_DARK:
            return Sight(Reading(Shape.HIDDEN))
        self._view = view = self._backdrop.compare(t, picture, cells, self.column)
        if view.bump is not None:
            self._follow_bump(view)
        if not view.familiar:
            self._sight = self._start_again(view)
            return self._sight
        self._familiar_at = t
        if self._sweep is not None:
            sight = self._clear_site(view, *self._sweep)
        elif self.stack is not None:
            sight = self._look_at(view, self.stack)
        else:
            sight = self._search(view, height)
        self._sight = self._mind_walls(view, sight)
        return self._sight

    def add_storey(self, reading: Reading, number: int) -> None:
        """Take what was just read as finished storey `number`, the new top."""
        assert reading.box is not None
        box = reading.box
        if reading.shape is not Shape.CEILING:
            box = box.grown(max((self.stack.width if self.stack else 1.2 * box.width) - box.width, 0) / 2)
        joined_late = self.stack is None and number > 1
        self.stack = Stack.topped(self.stack, self._view, box, number - 1)
        if joined_late:
            self._backdrop.paint_out(self.stack.column.rows(box.bottom, self.stack.whole.bottom))
        self.set_stack(self.stack)

    def set_stack(self, stack: Stack | None) -> None:
        self.stack, self.walls, self._astray = stack, None, False
        self._no_walls_at = self._view.t
        self._sight = Sight(Reading(Shape.HIDDEN), Hands(near=True))  # forces a fresh look

    def forget_tower(self) -> None:
        """Whatever still stands becomes part of the room: nobody builds on a stump."""
        storey = self.stack.top if self.stack else self._sight.reading.box or (self.walls and self.walls.box)
        if storey is not None:
            self._sweep = (self.column or _room_for(storey), storey, self._view.t + LONGEST_SWEEP)
        self.set_stack(None)

    def _clear_site(self, view: View, column: Box, storey: Box, until: float) -> Sight:
        hands = find_hands(view, column, storey.width, storey.height)
        if view.t > until or not (hands.near or hands.body):
            self._backdrop.take(view, column.grown(storey.width / 2))
            self._sweep = None
        else:
            self._backdrop.learn(view, column, whole_things=True)
        return Sight(Reading(Shape.HIDDEN), hands)

    def _look_at(self, view: View, stack: Stack) -> Sight:
        found = stack.found(view, anywhere=self._astray)
        self.stack = stack = found or stack
        if found is not None and self._astray:
            self._backdrop.paint_out(stack.column)
            self.set_stack(stack)
            return self._sight
        hands = find_hands(view, stack.column, stack.width, stack.pitch)
        if found is None:
            if not self._astray and stack.gone(view):
                return Sight(Reading(Shape.FALLEN), hands)
            return Sight(Reading(Shape.HIDDEN), hands, lost=_at_rest(view, stack.top))
        reading = Reading(Shape.HIDDEN) if hands.at_top else stack.read_above(view)
        empty = reading.shape is Shape.NOTHING and self.walls is None and not hands.near
        spared = stack.column.rows(stack.top.top, stack.column.bottom) if empty else stack.column
        if reading.shape is Shape.OVERBUILT or (reading.box and reading.shape is Shape.CEILING):
            spared = spared.grown(up=stack.pitch)
        self._backdrop.learn(view, spared, whole_things=False)
        return Sight(reading, hands)

    def _search(self, view: View, height: int) -> Sight:
        walls = self.walls.box if self.walls else None
        if walls is None and not view.changed_cells.any():
            self._backdrop.learn(view, None, whole_things=True)
            return Sight(Reading(Shape.NOTHING))
        reading = find_storey(view, walls)
        storey = reading.box or walls
        if storey is None:
            if height > 0 and column_vanished(view):
                return Sight(Reading(Shape.FALLEN))
            self._backdrop.learn(view, None, whole_things=True)
            busy = share(view.changed_cells & (view.rested < 0.5)) > 0.002
            return Sight(reading, Hands(near=busy))
        column = _room_for(storey)
        hands = find_hands(view, column, max(storey.width, round(1.5 * storey.height)), storey.height)
        self._backdrop.learn(view, column, whole_things=True)
        if hands.at_top and reading.box is not None:
            return Sight(Reading(Shape.HIDDEN), hands)
        if reading.box is None:
            upper = storey.grown(down=-storey.height / 2)
            if share(upper.of(view.strength) > view.threshold) > 0.4:
                return Sight(Reading(Shape.HIDDEN), hands, lost=_at_rest(view, storey))
        return Sight(reading, hands)

    def _mind_walls(self, view: View, sight: Sight) -> Sight:
        """Remember released walls, so that their absence means something."""
        reading, walls = sight.reading, self.walls
        fewer = walls is not None and reading.shape is Shape.WALLS and reading.cover < 0.62 * walls.cover
        if walls is not None and walls.box is not None and (fewer or reading.shape is Shape.NOTHING):
            return replace(sight, reading=Reading(Shape.TOPPLED), debris=self._debris(view, walls.box))
        if reading.shape not in (Shape.WALLS, Shape.CEILING) or sight.hands.body:
            self._no_walls_at = view.t
        elif view.t >= self._no_walls_at + WALLS_STAND and not sight.hands.near:
            self.walls, self._tidy = reading, view.cells
        return sight

    def _debris(self, view: View, walls: Box) -> bool:
        base = self.stack.whole.bottom if self.stack else walls.bottom
        table = walls.grown(4 * walls.width).rows(base, base + 4 * walls.height).cells()
        if not table.of(view.cells).size:
            return False
        landed = difference(table.of(view.cells), table.of(self._tidy)) > 20
        landed &= table.of(view.rested) > 0.4
        # Half the table looking different is a change of light.
        return np.count_nonzero(landed) * CELL**2 > 0.25 * walls.width * walls.height and share(landed) < 0.5

    def _follow_bump(self, view: View) -> None:
        assert view.bump is not None
        anchor = self.stack.top if self.stack else self.walls and self.walls.box
        if anchor is None:
            return
        dx, dy = np.rint(view.bump @ (anchor.middle, anchor.top, 1) - (anchor.middle, anchor.top)).tolist()
        self.stack = self.stack and self.stack.moved(int(dx), int(dy))
        if self.walls and self.walls.box:
            self.walls = replace(self.walls, box=self.walls.box.moved(int(dx), int(dy)))

    def _start_again(self, view: View) -> Sight:
        if view.t > self._familiar_at + NEW_VIEW and share(view.rested < 1) < 0.05:
            self._backdrop.restart(view.picture)
            self.walls, self._sweep, self._astray = None, None, self.stack is not None
        return Sight(Reading(Shape.HIDDEN))


def _room_for(storey: Box) -> Box:
    """Walls with the pile under them, the ceiling to come and perhaps the second wall."""
    return storey.grown(
        max(0.3 * storey.width, 0.5 * storey.height), 0.6 * storey.height, 0.5 * storey.height
    )


def _at_rest(view: View, box: Box) -> bool:
    return share(box.grown(box.width / 2, box.height, box.height).cells().of(view.rested) < 0.5) < 0.1

"""One picture in, one `Sight` out: what stands on the tower, and who is near it."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from models.arrays import Floats, Image
from vision.tower.backdrop import Backdrop, Glance
from vision.tower.box import Box
from vision.tower.finder import column_vanished, find_storeys
from vision.tower.hands import Hands, find_hands
from vision.tower.pixels import coarse, difference, share
from vision.tower.routine import Routine
from vision.tower.stack import Stack
from vision.tower.storey import Phase, Reading
from vision.tower.walls import STANDS, Sightings, Walls

# In seconds.
RECHECK = 0.6  # an unchanged picture keeps its sight this long
NEW_VIEW = 4.0  # before an unfamiliar picture is accepted as the room
LONGEST_SWEEP = 5.0
UNWATCHED = 1.5  # long enough for a hand to come and go

TOO_DARK = 14
_HIDDEN = Reading(Phase.HIDDEN)


@dataclass(frozen=True)
class Sight:
    reading: Reading
    hands: Hands = field(default_factory=Hands)
    lost: bool = False  # the tower is not where it was, and nothing is moving in front of it
    debris: bool = False  # cards have landed on the table since the walls stood


class Lookout:
    def __init__(self, t: float, picture: Image) -> None:
        self.size = picture.shape[1::-1]
        self.stack: Stack | None = None
        self._walls: Walls | None = None
        self._earlier: Stack | None = None
        self._backdrop = Backdrop(t, picture)
        self._view = self._backdrop.compare(t, picture, coarse(picture), None)
        self._sight = Sight(Reading(Phase.NOTHING))
        self._sightings = Sightings()
        self._routine = Routine()
        self._recent: deque[Reading] = deque(maxlen=5)
        self._clear_views: deque[tuple[Reading, Glance]] = deque(maxlen=12)  # of the new ceiling
        self._familiar_at = self._newest_at = t
        self._sweep: tuple[Box, Box, float] | None = None  # the old tower, one storey of it, and until when
        self._astray = False  # the camera has moved and the tower has not been found since
        self._untouched = False  # since the last storey, so the space above it is known to be empty
        self._unvisited = False  # nobody has been near since the last ceiling, so no other can have come

    @property
    def handled(self) -> bool:
        """Whether hands have gone to the pile and then to the top since the new walls stood."""
        return self._routine.handled

    @property
    def _column(self) -> Box | None:
        if self.stack is not None:
            return self.stack.column
        return None if self._walls is None else _room_for(self._walls.box)

    def look(self, t: float, picture: Image, height: int) -> Sight:
        """`height` is the number of storeys that are known to stand, seen or not."""
        cells, last = coarse(picture), self._view
        calm = (
            self._sight.reading.shape is not Phase.HIDDEN
            and not self._sight.hands.near
            and last.rested.min() > STANDS
        )
        if calm and 0 <= t - last.t < RECHECK and difference(cells, last.cells).max() < 9:
            return self._sight
        self._unvisited &= 0 <= t - last.t < UNWATCHED
        if cells[::4, ::4].mean() < TOO_DARK:
            return Sight(_HIDDEN)
        self._view = view = self._backdrop.compare(t, picture, cells, self._column)
        if view.bump is not None:
            self._follow_bump(view.bump)
        if not view.familiar:
            self._sight = self._start_again(view)
            return self._sight
        self._familiar_at = t
        if self._sweep is not None:
            self._sight = self._clear_site(view, *self._sweep)
        elif self.stack is not None:
            self._sight = self._look_at(view, self.stack)
        else:
            self._sight = self._search(view, height)
        return self._sight

    def add_storey(self, reading: Reading, number: int) -> None:
        """Take what was just read as finished storey `number`, the new top."""
        view = self._view
        if reading.shape is Phase.CEILING and self._clear_views:  # a typical one, without passers-by
            ranked = sorted(self._clear_views, key=lambda pair: pair[0].cover)
            reading, view = ranked[len(ranked) // 3]
        assert reading.box is not None
        box = reading.box
        if reading.shape not in (Phase.CEILING, Phase.BUILT_ON):
            box = box.grown(max((self.stack.width if self.stack else 1.2 * box.width) - box.width, 0) / 2)
        stack = Stack.topped(self.stack, view, box, reading.inset, number - 1)
        if self.stack is None and number > 1:
            self._backdrop.paint_out(stack.column.rows(box.bottom, stack.whole.bottom))
        self._earlier = stack if len(stack.heights) > 1 else self._earlier
        self.set_stack(stack)
        self._untouched = self._unvisited = reading.shape is Phase.CEILING

    def set_stack(self, stack: Stack | None) -> None:
        self.stack, self._walls, self._sight = stack, None, Sight(_HIDDEN)
        self._astray = self._untouched = self._unvisited = False
        self._sightings, self._newest_at = Sightings(), -np.inf
        self._routine = Routine()
        self._recent.clear()
        self._clear_views.clear()

    def forget_tower(self) -> None:
        """Whatever still stands becomes part of the room: nobody builds on a stump."""
        storey = self.stack.top if self.stack else self._walls.box if self._walls else self._sight.reading.box
        if storey is not None:
            self._sweep = (self._column or _room_for(storey), storey, self._view.t + LONGEST_SWEEP)
        self.set_stack(None)

    def _clear_site(self, view: Glance, column: Box, storey: Box, until: float) -> Sight:
        hands = find_hands(view, column, storey.width, storey.height)
        if view.t > until or not (hands.near or hands.body):
            self._backdrop.take(view, column.grown(storey.width / 2))
            table = column.grown(5 * storey.width).rows(column.bottom - 2 * storey.height, len(view.picture))
            self._backdrop.take(view, table, ~view.reaching)  # the fallen cards
            self._sweep = None
        else:
            self._backdrop.learn(view, [column], whole_things=True)
        return Sight(_HIDDEN, hands)

    def _look_at(self, view: Glance, stack: Stack) -> Sight:
        found = stack.found(view, anywhere=self._astray)
        if found is not None and self._astray:
            self._backdrop.paint_out(found.column)
            self.set_stack(found)
            return self._sight
        if found is not None and self._walls is not None:
            self._walls = self._walls.moved(found.top.left - stack.top.left, found.top.top - stack.top.top)
        self.stack = stack = found or stack
        hands = find_hands(view, stack.column, stack.width, stack.pitch)
        self._unvisited &= not (hands.near or hands.body)
        if found is None:
            self._routine.checked(view, _HIDDEN, hands, stack)
            walls = self._walls
            scattered = walls is not None and walls.thinned(view) and walls.debris(view, stack.whole.bottom)
            if not self._astray and (stack.gone(view) or (scattered and not (hands.body or hands.at_top))):
                return Sight(Reading(Phase.FALLEN), hands)
            return Sight(_HIDDEN, hands, lost=_at_rest(view, stack.top))
        bare = self._walls.bare.width if self._walls and self._walls.bare else 0
        reading = _HIDDEN if hands.at_top else stack.read_above(view, bare)
        if self._unvisited and reading.shape is Phase.CEILING:  # the shoulder of someone behind
            reading = Reading(Phase.NOTHING)
        self._untouched &= reading.shape is Phase.NOTHING and not hands.near and not hands.body
        top = stack.top.top if self._untouched else stack.column.top - stack.pitch
        self._backdrop.learn(view, [stack.column.rows(top, stack.column.bottom)], whole_things=False)
        since = self._sightings.update(view.t, [reading.box] if reading.box else [])
        return self._mind_walls(view, self._steadied(view, reading, hands), hands, min(since, default=view.t))

    def _search(self, view: Glance, height: int) -> Sight:
        walls = self._walls
        readings = find_storeys(view, walls.box if walls else None) if view.changed_cells.any() else []
        readings = [reading for reading in readings if self._plausible(reading.box, height)]
        fell = walls is not None and walls.thinned(view)  # then what is new is the fallen cards
        if walls is not None and fell:  # which may lie so as to look like a low storey
            readings = [reading for reading in readings if not walls.tower_over(reading.box)]
        boxes = [reading.box for reading in readings if reading.box is not None]
        ages = self._sightings.update(view.t, boxes)
        if walls is None and not boxes and height > 0 and column_vanished(view):
            return Sight(Reading(Phase.FALLEN))
        spared = [_room_for(box) for box in [*self._sightings.lately, *([walls.box] if walls else [])]]
        self._backdrop.learn(view, spared, whole_things=True)

        reading, since = self._likeliest(view, readings, ages, fell)
        storey = reading.box or (walls.box if walls else None)
        if storey is None:
            return Sight(reading, Hands(near=share(view.reaching & (view.rested < 0.5)) > 0.002))
        if walls is not None and not walls.near(storey):
            if since > view.t - STANDS:
                return Sight(_HIDDEN)
            self._walls = walls = None
            self._routine = Routine()
        if walls is not None and walls.capped and storey.height > 1.5 * walls.box.height:
            below = walls.box.moved(round(storey.middle - walls.box.middle), 0)
            reading = Reading(Phase.BUILT_ON, below, walls.cover)
        hands = find_hands(
            view, _room_for(storey), max(storey.width, round(1.5 * storey.height)), storey.height
        )
        reading = self._steadied(view, _HIDDEN if hands.at_top else reading, hands)
        sight = self._mind_walls(view, reading, hands, since if self._broad(storey) else view.t)
        if self._walls is not walls:
            self._newest_at = max(self._newest_at, since)
        return sight

    def _likeliest(
        self, view: Glance, readings: list[Reading], ages: list[float], fell: bool
    ) -> tuple[Reading, float]:
        """The reading that is most likely the first storey, and since when it has stood."""
        walls, boxes = self._walls, [reading.box for reading in readings if reading.box is not None]

        def rank(index: int) -> tuple[bool, bool, bool, float]:
            """A whole storey goes first. Of the rest, a mug from a minute ago yields to new walls."""
            is_news = self._newest_at < ages[index] <= view.t - STANDS and self._broad(boxes[index])
            ours = walls is not None and walls.near(boxes[index])
            capped = readings[index].shape is Phase.CEILING
            dwarfs = walls is not None and walls.dwarfed_by(boxes[index]) and ages[index] <= view.t - STANDS
            return capped, dwarfs, ours or (is_news and not fell), ages[index]

        best = max(range(len(boxes)), key=rank, default=None)
        if best is None or (walls is not None and not any(rank(best)[:3])):
            return Reading(Phase.NOTHING), view.t
        return readings[best], ages[best]

    def _steadied(self, view: Glance, reading: Reading, hands: Hands) -> Reading:
        """A faint ceiling comes and goes with the noise: let the last few untouched looks vote."""
        if self._walls is not None:
            reading = self._walls.roofed(reading, self.stack.width if self.stack else None)
        reading = self._routine.checked(view, reading, hands, self.stack)
        if reading.shape not in (Phase.WALLS, Phase.CEILING):
            self._recent.clear()
            return reading
        self._recent.append(reading)
        capped = [recent for recent in self._recent if recent.shape is Phase.CEILING]
        bare = [recent for recent in self._recent if recent.shape is Phase.WALLS]
        return (capped if len(capped) > len(bare) else bare)[-1]

    def _mind_walls(self, view: Glance, reading: Reading, hands: Hands, since: float) -> Sight:
        walls = self._walls
        if (
            walls is not None
            and reading.shape in (Phase.NOTHING, Phase.WALLS)
            and reading.cover < 0.62 * walls.cover
        ):
            if not walls.thinned(view):
                return Sight(_HIDDEN, hands, lost=_at_rest(view, walls.box))
            base = self.stack.whole.bottom if self.stack else walls.box.bottom
            return Sight(Reading(Phase.TOPPLED), hands, debris=walls.debris(view, base))
        released = since <= view.t - STANDS and not hands.near and not hands.body
        if released and reading.shape in (Phase.WALLS, Phase.CEILING):
            self._walls = Walls.seen(view, reading, walls)
        if hands.near:
            self._clear_views.clear()
        elif released and reading.shape is Phase.CEILING:
            self._clear_views.append((reading, view))
        return Sight(reading, hands)

    def _plausible(self, box: Box | None, height: int) -> bool:
        """Whether a storey could be there, going by earlier towers: as large, and on the same table."""
        if box is None or self._earlier is None:
            return True
        pitch, base = self._earlier.pitch, self._earlier.whole.bottom
        return 0.7 < box.height / pitch < 2.6 and (height > 0 or abs(box.bottom - base) < 4 * pitch)

    def _broad(self, box: Box) -> bool:
        """Anywhere in the picture, a narrow upright thing is more likely a glass than two walls."""
        return box.width >= max(0.8 * box.height, 0.55 * self._earlier.wall_width if self._earlier else 0)

    def _follow_bump(self, bump: Floats) -> None:
        self._clear_views.clear()
        self._routine.bumped(bump)
        if (column := self._column) is not None:
            dx, dy = (self.stack.top if self.stack else column).shift(bump)
            self.stack = self.stack and self.stack.moved(dx, dy)
            self._walls = self._walls and self._walls.bumped(dx, dy)

    def _start_again(self, view: Glance) -> Sight:
        if view.t > self._familiar_at + NEW_VIEW and share(view.rested < 1) < 0.05:
            self._backdrop.restart(view.picture)
            self._earlier = None
            self._walls, self._sweep, self._astray = None, None, self.stack is not None
        return Sight(_HIDDEN)


def _room_for(storey: Box) -> Box:
    """Walls with the pile under them, the ceiling to come and perhaps the second wall."""
    return storey.grown(
        max(0.3 * storey.width, 0.5 * storey.height), 0.6 * storey.height, 0.5 * storey.height
    )


def _at_rest(view: Glance, box: Box) -> bool:
    return share(box.grown(box.width / 2, box.height, box.height).cells().of(view.rested) < 0.5) < 0.1

"""Remembering the released walls of the storey being built, so that their absence means something."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.arrays import Image
from vision.tower.backdrop import Glance
from vision.tower.box import CELL, Box
from vision.tower.pixels import edge_energy, share
from vision.tower.storey import Phase, Reading

STANDS = 0.4  # seconds in one place before a thing is believed
REMEMBERED = 3.0  # seconds that it may then be out of sight


@dataclass(frozen=True)
class Walls:
    box: Box
    cover: int
    fill: float  # how much of the space around them they took up
    upright: float  # the energy of their sides and folds
    bare: Box | None  # their size without a ceiling, if they were seen so
    capped: bool
    table: Image  # the coarse picture while they stood

    @staticmethod
    def seen(view: Glance, reading: Reading, earlier: "Walls | None") -> "Walls":
        assert reading.box is not None
        capped = reading.shape is Phase.CEILING
        bare = None if capped else reading.box
        if earlier is not None and earlier.bare and (capped or reading.cover < 1.3 * earlier.cover):
            bare = earlier.bare  # a ceiling that we fail to see must not count as more wall
        return Walls(
            reading.box,
            reading.cover,
            _fill(view, reading.box),
            _upright(view, reading.box),
            bare,
            capped,
            view.cells,
        )

    def moved(self, dx: int, dy: int) -> "Walls":
        return replace(self, box=self.box.moved(dx, dy))

    def bumped(self, dx: int, dy: int) -> "Walls":
        """After the whole picture has moved."""
        shift = np.array([[1, 0, dx / CELL], [0, 1, dy / CELL]])
        table = cv2.warpAffine(self.table, shift, self.table.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        return replace(self.moved(dx, dy), table=table)

    def near(self, box: Box) -> bool:
        beside = abs(box.middle - self.box.middle) < 0.9 * max(self.box.width, box.width)
        level = abs(box.bottom - self.box.bottom) < 0.6 * self.box.height
        return beside and level and box.height > 0.55 * self.box.height

    def tower_over(self, box: Box | None) -> bool:
        return box is not None and box.height < 0.75 * (self.bare or self.box).height

    def dwarfed_by(self, box: Box) -> bool:
        """Then these were never walls, but perhaps a fold in someone's shirt."""
        return box.width > 1.8 * self.box.width and box.height > 1.3 * self.box.height

    def roofed(self, reading: Reading, width: int | None) -> Reading:
        """From steeply above, a ceiling hides its walls: they seem to have grown wider and higher."""
        box = reading.box
        if reading.shape is not Phase.WALLS or box is None or self.bare is None:
            return reading
        grown = 1.15 < box.width / self.bare.width < 1.75 and box.height > self.bare.height + 2
        fits = width is None or 0.88 < box.width / width < 1.15
        return (
            replace(reading, shape=Phase.CEILING)
            if grown and fits and reading.cover > 0.9 * box.width
            else reading
        )

    def thinned(self, view: Glance) -> bool:
        """Whether the room shows where at least one of them stood."""
        # A ceiling in the room's own colour hides their tops, but leaves their feet standing.
        return _fill(view, self.box) < 0.65 * self.fill and _upright(view, self.box) <= 0.7 * self.upright

    def debris(self, view: Glance, base: int) -> bool:
        """Whether cards have landed on the table since. The tower stands on row `base`."""
        width, height = self.box.width, self.box.height
        table = (
            self.box.grown(4 * width).rows(base - 0.4 * height, base + 4 * height).cells().within(view.cells)
        )
        now, then = table.of(view.cells), table.of(self.table)
        if not now.size:
            return False
        gain = np.median((now + 1.0) / (then + 1.0), axis=(0, 1))  # a lamp may have been switched since
        landed = (np.abs(now - then * gain).max(axis=2) > 16) & (table.of(view.rested) > 0.4)
        # Cards that were taken away are no debris: the table has become plainer there.
        oddness = [np.abs(part - np.median(part, axis=1, keepdims=True)).max(axis=2) for part in (now, then)]
        landed &= oddness[0] > oddness[1]
        pile = self.box.grown(0.5 * width).rows(base - height, base + 0.6 * height)  # it slides
        pile.cells().moved(-table.left, -table.top).of(landed)[:] = False
        return bool(np.count_nonzero(landed) * CELL**2 > 0.2 * width * height) and share(landed) < 0.5


class Sightings:
    """How long each thing in view has stood where it stands."""

    def __init__(self) -> None:
        self._things: list[tuple[Box, float]] = []
        self._believed: dict[Box, float] = {}  # and when each was last seen

    @property
    def lately(self) -> list[Box]:
        """Where things stand, or stood until a moment ago: a hand may be hiding them."""
        return [*self._believed, *(box for box, _ in self._things)]

    def update(self, t: float, boxes: list[Box]) -> list[float]:
        """For each box, since when it has been there."""
        since = [min((at for old, at in self._things if _alike(box, old)), default=t) for box in boxes]
        self._things = list(zip(boxes, since, strict=True))
        self._believed = {box: at for box, at in self._believed.items() if t - at < REMEMBERED}
        self._believed |= {box: t for box, at in self._things if t - at >= STANDS}
        return since


def _alike(first: Box, second: Box) -> bool:
    union = first.joined(second)
    return union.width * union.height < 1.4 * min(box.width * box.height for box in (first, second))


def _upright(view: Glance, walls: Box) -> float:
    """The upright edges of what is new around their feet, less the level ones that fallen cards have."""
    feet = walls.grown(0.3 * walls.width, -0.45 * walls.height, -0.2 * walls.height)
    upright, level = edge_energy(feet.of(view.picture))
    return max(upright - level - edge_energy(feet.of(view.expected))[0], 0.0)


def _fill(view: Glance, walls: Box) -> float:
    space = walls.grown(0.3 * walls.width, -0.1 * walls.height, -0.5 * walls.height)
    return share(space.of(view.strength) > view.threshold)

"""A second witness for a ceiling: hands went to the pile, then to the top, and left a level edge there.

It needs no picture of the room, so it holds where the outline fails: with someone behind the tower,
and with a ceiling in the room's colour, which still cuts the walls off level.
"""

from dataclasses import replace

import cv2
import numpy as np

from models.arrays import Floats, Image
from vision.tower.backdrop import Glance
from vision.tower.box import Box
from vision.tower.hands import Hands
from vision.tower.pixels import difference, opened
from vision.tower.stack import Stack
from vision.tower.storey import Phase, Reading

SECOND_WALL = 1.8  # it more than doubles the width; a ceiling adds less than this


class Routine:
    """How far the builder of one storey has got."""

    def __init__(self) -> None:
        self.handled = False  # since the walls stood, a hand went to the pile and then to the top
        self._pulled = False  # the first half of that
        self._pile_untouched = True  # in this whole turn
        self._bare: Box | None = None
        self._before: Image | None = None  # the picture of those bare walls

    def bumped(self, bump: Floats) -> None:
        if self._before is not None and self._bare is not None:
            size = self._before.shape[1::-1]
            self._before = cv2.warpAffine(self._before, bump, size, borderMode=cv2.BORDER_REPLICATE)
            self._bare = self._bare.moved(*self._bare.shift(bump))

    def checked(self, view: Glance, reading: Reading, hands: Hands, stack: Stack | None) -> Reading:
        """The reading, with a ceiling added or taken away where the routine and the edges agree."""
        box = reading.box
        if reading.shape is Phase.CEILING and stack is not None and self._pile_untouched:
            longest = _level_edges(view.picture, _above(stack), view.threshold).max(initial=0)
            if longest < 0.8 * stack.width:
                reading = replace(reading, shape=Phase.WALLS)
        self._note(view, reading, hands)
        if not self.handled or hands.near or box is None or reading.shape is not Phase.WALLS:
            return reading
        return self._capped(view, reading, box, stack) or reading

    def _note(self, view: Glance, reading: Reading, hands: Hands) -> None:
        self._pulled |= hands.at_pile
        self._pile_untouched &= not hands.at_pile
        self.handled |= self._pulled and hands.at_top
        if reading.shape is not Phase.WALLS or reading.box is None or hands.near:
            return
        # On a low tower, the hand that brings a wall is at the pile too.
        if self._bare is None or reading.box.width > SECOND_WALL * self._bare.width:
            self._pulled = self.handled = False
        if not self._pulled and (self._bare is None or not hands.body):
            self._bare, self._before = reading.box, view.picture

    def _capped(self, view: Glance, reading: Reading, box: Box, stack: Stack | None) -> Reading | None:
        bare = self._bare
        if bare is None or self._before is None:
            return None
        if stack is None:
            walls = bare.width
            zone = bare.grown(0.6 * walls, 0.4 * bare.height, -0.45 * bare.height).within(view.picture)
        else:
            walls, zone = stack.wall_width, _above(stack).within(view.picture)
        # Whole rows are compared, so neither the tower nor anyone behind it need have kept still.
        now, then = (_level_edges(picture, zone, view.threshold) for picture in (view.picture, self._before))
        if not now.size:
            return None
        then = cv2.dilate(then, np.ones((3, 1), np.uint8)).ravel()
        rows = np.flatnonzero((now > 0.7 * walls) & (now > then + 0.3 * walls))
        if not rows.size:
            return None
        if stack is None:
            width = max(box.width, round(1.35 * walls))
            middle, top, bottom = box.middle, min(bare.top, box.top), bare.bottom
        else:
            width, bottom = stack.width, stack.top.top
            middle = box.middle if abs(box.width - walls) < 0.2 * walls else stack.top.middle
            top = min(zone.top + int(rows[0]), bottom - min(bare.height, round(0.95 * stack.pitch)))
        left, inset = round(middle - width / 2), max(width - walls, 0) // 2
        return Reading(Phase.CEILING, Box(left, top, left + width, bottom), reading.cover, (inset, inset))


def _above(stack: Stack) -> Box:
    """Where the next ceiling goes."""
    return stack.top.grown(0.25 * stack.width).rows(
        stack.top.top - 1.3 * stack.pitch, stack.top.top - 0.3 * stack.pitch
    )


def _level_edges(picture: Image, zone: Box, threshold: int) -> Floats:
    """For each row of the zone but the outer two, how many pixels lie on a level edge."""
    area = zone.of(picture)
    if min(area.shape[:2]) < 5:
        return np.zeros(0, np.float32)
    area = cv2.blur(area, (3, 1))
    edges = opened(difference(area[2:], area[:-2]) > threshold, 5, 1)
    lengths: Floats = edges.sum(axis=1, dtype=np.float32)
    return lengths

"""The finished storeys. Whatever falls brings the top one down, so only that one is followed."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask
from vision.tower.backdrop import Glance, without_shifts
from vision.tower.box import Box
from vision.tower.pixels import coloured_like, difference, opened, runs, share
from vision.tower.storey import Phase, Reading, read_storey


@dataclass(frozen=True)
class Stack:
    top: Box  # the top storey
    whole: Box
    front: Box  # the lower part of the top storey's walls, which the next walls will not cover
    look: Image  # of `front`
    own: Mask  # the pixels of `look` that are card
    light: Floats  # the room's mean colour when `look` was taken
    widths: tuple[int, ...]
    heights: tuple[int, ...]
    wall_widths: tuple[int, ...]
    sunk: int = 0  # rows that the top storey has moved since it was built, as it slid nearer

    @staticmethod
    def topped(below: "Stack | None", view: Glance, top: Box, inset: tuple[int, int], unseen: int) -> "Stack":
        """`below` with one more storey. Without it, `unseen` storeys are taken to stand under `top`."""
        front = Box(top.left + inset[0], top.top, top.right - inset[1], top.bottom)
        front = front.grown(2, -0.25 * top.height).within(view.picture)
        if below is not None and front.width > 1.15 * (usual := below.wall_width):
            # Something behind them was taken for wall. Walls are as wide as those below.
            card = (without_shifts(view, front, top.width // 2) > view.threshold).sum(axis=0)
            left = front.left + int(np.convolve(card, np.ones(usual), "valid").argmax())
            front = Box(left, front.top, left + usual, front.bottom)
            top = front.grown((below.width - usual) / 2).rows(top.top, top.bottom)
        look, own = front.of(view.picture).copy(), front.of(view.strength) > view.threshold
        surely_card = own & (without_shifts(view, front, top.width // 2) > view.threshold)
        own = surely_card if share(surely_card) > 0.5 * share(own) else own
        light = _light(view)
        if below is None:
            whole = top.grown(down=unseen * top.height)
            return Stack(top, whole, front, look, own, light, (top.width,), (top.height,), (front.width,))
        # Part of a ceiling may be lost against the room, which must not lower the bar for the next.
        widths, heights = (*below.widths, max(top.width, below.width - 1)), (*below.heights, top.height)
        wall_widths = (*below.wall_widths, max(front.width, below.wall_width - 1))
        return Stack(top, below.whole.joined(top), front, look, own, light, widths, heights, wall_widths)

    @property
    def width(self) -> int:
        return round(float(np.median(self.widths[-5:])))

    @property
    def wall_width(self) -> int:
        return round(float(np.median(self.wall_widths[-5:])))

    @property
    def pitch(self) -> int:
        """A storey's height. Seen from above, the first one looks taller than it is."""
        recent = np.median((self.heights[1:] or self.heights)[-3:])
        # A storey that was measured too tall makes the next too short, which the mean forgives.
        return round(float(max(recent, 0.85 * np.mean(self.heights))))

    @property
    def column(self) -> Box:
        """The tower with its pile, the storey being built, and room to sway."""
        return self.whole.grown(0.15 * self.width, 1.4 * self.pitch, 0.5 * self.pitch)

    def moved(self, dx: int, dy: int) -> "Stack":
        top, whole, front = (box.moved(dx, dy) for box in (self.top, self.whole, self.front))
        return replace(self, top=top, whole=whole, front=front)

    def found(self, view: Glance, *, anywhere: bool = False) -> "Stack | None":
        """The stack where it stands now, or None if its top storey is not to be seen.

        `anywhere` is for a camera that has moved, when the backdrop is no help.
        """
        front = self.front
        rows, columns = view.picture.shape[:2]
        # Storeys look alike, so never stray far up or down from where this one was built.
        level = front.moved(0, -self.sunk)
        searches = [
            (front.grown(2, 0, 0), 0.88),
            (level.grown(self.width, 2, 2), 0.6),
            (level.grown(5 * self.width, self.pitch / 4, self.pitch / 4), 0.85),
        ]
        for area, needed in [(Box(0, 0, columns, rows), 0.85)] if anywhere else searches:
            place = self._match(view, area, needed)
            if place is not None and (anywhere or self._filled(view, place) > 0.5):
                break
        else:  # someone moving behind the tower spoils the match, but not the cards' own pixels
            place = None if anywhere else self._match(view, searches[1][0], None)
            if place is None or self._filled(view, place) < 0.5:
                return None
        dy = place.top - front.top
        return replace(self.moved(place.left - front.left, dy), sunk=0 if anywhere else self.sunk + dy)

    def _match(self, view: Glance, area: Box, correlation: float | None) -> Box | None:
        """By correlation, which ignores the light, or else by the colours of the cards alone."""
        area = area.within(view.picture)
        height, width = self.own.shape
        if area.height < height or area.width < width or not self.own.any():
            return None
        if correlation is None:
            look = (self.look * (_light(view) / self.light)).clip(0, 255).astype(np.uint8)
            mask = self.own.view(np.uint8)
            scores = -cv2.matchTemplate(area.of(view.picture), look, cv2.TM_SQDIFF, mask=mask)
        else:
            scores = cv2.matchTemplate(area.of(view.picture), self.look, cv2.TM_CCOEFF_NORMED)
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        place = Box(x, y, x + width, y + height).moved(area.left, area.top)
        if correlation is None:
            alike = difference(place.of(view.picture), look)[self.own] < 1.5 * view.threshold
            return place if share(alike) > 0.6 else None
        return place if score > correlation else None

    def gone(self, view: Glance) -> bool:
        """Whether the room shows where the top storey was. Not finding the storey proves nothing."""
        front = self.front.within(view.picture)
        whole = (front.height, front.width) == self.own.shape
        if not whole or share(self.own) < 0.1:
            return False
        if self.read_above(view, 0).cover > 0.4 * self.width:  # walls do not stand on air
            return False
        # On a low tower, fallen cards may lie across all but the upper rows.
        rows = len(self.own) // 3
        upper = (front.of(view.strength) > view.threshold // 2)[:rows][self.own[:rows]]
        return self._filled(view, front) < 0.35 or (upper.size > 20 and share(upper) < 0.25)

    def read_above(self, view: Glance, bare: int) -> Reading:
        """What stands on the top ceiling. `bare` is the width of the walls that were seen there, or 0."""
        width, pitch = self.width, self.pitch
        window = (
            self.top.grown(0.6 * width).rows(self.top.top - 2.3 * pitch, self.top.top).within(view.picture)
        )
        if window.height < pitch:
            return Reading(Phase.HIDDEN)
        strength = window.of(view.strength).copy()
        offset = np.abs(np.arange(window.left, window.right) + 0.5 - self.top.middle)
        # Change that also shows well beside or above the storey is a person or a shadow behind it.
        seeds = (strength > view.threshold // 2) & (offset > 0.8 * width)
        stray = np.zeros(strength.shape, bool)
        stray[: -round(1.3 * pitch)] = True
        stray[:, offset > 0.58 * width] = True
        if np.count_nonzero(opened(stray & (strength > view.threshold // 2), 3, 3)) > 0.03 * width * pitch:
            strength = without_shifts(view, window, round(0.7 * width))
            strength[coloured_like(window.of(view.picture), seeds)] = 0

        core = strength[::-1, offset < 0.55 * width]  # from the ceiling up
        filled = ((core > view.threshold).sum(axis=1) >= max(3, 0.15 * width)) | (
            (core > view.threshold // 2).mean(axis=1) > 0.6
        )
        # The first storey is a poor measure, so the second may differ more from it.
        least, limit = (
            round(part * pitch) for part in ((0.36, 1.3) if len(self.heights) > 1 else (0.25, 1.5))
        )
        if not filled[least:limit].any():
            return Reading(Phase.NOTHING)
        overbuilt = share(filled[limit : limit + pitch // 3]) > 0.8
        gaps = [start for start, end in runs(~filled[:limit]) if start > least and end - start > 0.15 * pitch]
        if overbuilt and gaps:  # what floats above the walls is in the room behind them
            filled[gaps[0] :], overbuilt = False, False
        height = pitch if overbuilt else int(np.flatnonzero(filled[:limit])[-1]) + 1
        reading = read_storey(strength, view.threshold, window, window.bottom - height, width, bare)
        if not overbuilt or reading.box is None:
            return reading
        upper = strength[: len(strength) - height]
        next_walls = read_storey(
            upper, view.threshold, window.grown(down=-height), reading.box.top - pitch, width
        )
        if next_walls.box is None or not 0.4 * reading.cover < next_walls.cover < 1.4 * reading.cover:
            return reading
        return replace(reading, shape=Phase.BUILT_ON if reading.shape is Phase.CEILING else Phase.OVERBUILT)

    def _filled(self, view: Glance, place: Box) -> float:
        return share((place.of(view.strength) > view.threshold // 2)[self.own])


def _light(view: Glance) -> Floats:
    light: Floats = np.array(cv2.mean(view.expected_cells)[:3]) + 1
    return light

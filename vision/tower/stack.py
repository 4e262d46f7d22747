"""The finished storeys. Whatever falls brings the top one down, so only that one is followed."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.arrays import Image, Mask
from vision.tower.backdrop import View
from vision.tower.box import Box
from vision.tower.pixels import coloured_like, difference, share
from vision.tower.storey import Reading, Shape, read_storey


@dataclass(frozen=True)
class Stack:
    top: Box  # the top storey
    whole: Box
    look: Image  # the top storey's lower part, which the next walls will not cover
    own: Mask  # the pixels of `look` that are card
    widths: tuple[int, ...]
    heights: tuple[int, ...]

    @staticmethod
    def topped(below: "Stack | None", view: View, top: Box, unseen: int = 0) -> "Stack":
        """`below` with one more storey. Without it, `unseen` storeys are taken to stand under `top`."""
        front = _front(top).within(view.picture)
        look, own = front.of(view.picture).copy(), front.of(view.strength) > view.threshold
        if below is None:
            return Stack(top, top.grown(down=unseen * top.height), look, own, (top.width,), (top.height,))
        widths, heights = (*below.widths, top.width), (*below.heights, top.height)
        return Stack(top, below.whole.joined(top), look, own, widths, heights)

    @property
    def width(self) -> int:
        return round(float(np.median(self.widths[-5:])))

    @property
    def pitch(self) -> int:
        """A storey's height. Seen from above, the first one looks taller than it is."""
        return round(float(np.median((self.heights[1:] or self.heights)[-3:])))

    @property
    def column(self) -> Box:
        """The tower with its pile, the storey being built, and room to sway."""
        return self.whole.grown(0.15 * self.width, 1.4 * self.pitch, 0.5 * self.pitch)

    def moved(self, dx: int, dy: int) -> "Stack":
        return replace(self, top=self.top.moved(dx, dy), whole=self.whole.moved(dx, dy))

    def found(self, view: View, *, anywhere: bool = False) -> "Stack | None":
        """The stack where it stands now, or None if its top storey is not to be seen.

        `anywhere` is for a camera that has moved, when the backdrop is no help.
        """
        front = _front(self.top).within(view.picture)
        if anywhere:
            searches = [(len(view.picture[0]), len(view.picture), 0.8)]
        else:  # less than a storey up or down, because the one below may look the same
            searches = [
                (2, 1, 0.85),
                (self.width, self.pitch // 3, 0.55),
                (5 * self.width, self.pitch // 2, 0.8),
            ]
        for sides, rise, needed in searches:
            area = front.grown(sides, rise, rise).within(view.picture)
            if area.height < self.look.shape[0] or area.width < self.look.shape[1]:
                continue
            scores = cv2.matchTemplate(area.of(view.picture), self.look, cv2.TM_CCOEFF_NORMED)
            _, score, _, (x, y) = cv2.minMaxLoc(scores)
            place = Box(0, 0, self.look.shape[1], self.look.shape[0]).moved(area.left + x, area.top + y)
            if score > needed and (anywhere or self._filled(view, place) > 0.5):
                return self.moved(place.left - front.left, place.top - front.top)
        # Someone moving behind the tower spoils the match, but not the cards' own pixels.
        here = front.of(view.picture)
        if anywhere or here.shape != self.look.shape:
            return None
        return self if share(difference(here, self.look)[self.own] < view.threshold) > 0.85 else None

    def gone(self, view: View) -> bool:
        """Whether the room shows where the top storey was. Not finding the storey proves nothing."""
        front = _front(self.top).within(view.picture)
        whole = (front.height, front.width) == self.own.shape
        return whole and share(self.own) > 0.1 and self._filled(view, front) < 0.3

    def read_above(self, view: View) -> Reading:
        """What stands on the top ceiling."""
        width, pitch = self.width, self.pitch
        window = (
            self.top.grown(0.6 * width).rows(self.top.top - 2.3 * pitch, self.top.top).within(view.picture)
        )
        if window.height < pitch:
            return Reading(Shape.HIDDEN)
        strength = window.of(view.strength).copy()
        offset = np.abs(np.arange(window.left, window.right) + 0.5 - self.top.middle)
        # Change that also shows well beside the tower is a person or a shadow behind it.
        seeds = (strength > view.threshold // 2) & (offset > 0.8 * width)
        strength[coloured_like(window.of(view.picture), seeds)] = 0

        core = strength[::-1, offset < 0.55 * width]  # from the ceiling up
        filled = ((core > view.threshold).sum(axis=1) >= max(3, 0.15 * width)) | (
            (core > view.threshold // 2).mean(axis=1) > 0.6
        )
        # The first storey is a poor measure, so the second may differ more from it.
        limit = round((1.3 if len(self.heights) > 1 else 1.5) * pitch)
        if not filled[pitch // 2 : limit].any():
            return Reading(Shape.NOTHING)
        overbuilt = share(filled[limit : limit + pitch // 3]) > 0.8
        height = pitch if overbuilt else int(np.flatnonzero(filled[:limit])[-1]) + 1
        reading = read_storey(strength, view.threshold, window, window.bottom - height, width)
        if overbuilt and reading.shape is Shape.WALLS:
            return replace(reading, shape=Shape.OVERBUILT)
        return reading

    def _filled(self, view: View, place: Box) -> float:
        return share((place.of(view.strength) > view.threshold // 2)[self.own])


def _front(storey: Box) -> Box:
    return storey.grown(up=-0.25 * storey.height)

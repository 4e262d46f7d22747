"""The room without the tower, kept up to date, and how a picture differs from it."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask
from vision.tower import camera
from vision.tower.box import CELL, Box
from vision.tower.pixels import coarse, difference, edge_energy, share, strongest

# Seconds that a change must lie still before it becomes part of the room.
GHOST_RESTS = 0.5  # the place where something used to be
THING_RESTS = 1.5
ARM_RESTS = 6.0  # it reaches out of the picture or is large: this may be a hand holding its breath
ANYTHING_RESTS = 20.0

_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class View:
    """One picture, compared with the backdrop."""

    t: float
    picture: Image
    expected: Image  # the backdrop in the present light
    strength: Image  # grey: how far each pixel is from the backdrop
    threshold: int  # a strength above this is a change; above half of it, a faint one
    cells: Image
    expected_cells: Image
    changed_cells: Mask
    rested: Floats  # for each cell, the seconds since it last moved
    bump: Floats | None  # how the camera moved since the previous view
    familiar: bool  # false when this does not look like the same room from the same place


class Backdrop:
    def __init__(self, t: float, picture: Image) -> None:
        self._previous = coarse(picture)
        self._moved_at = np.full(self._previous.shape[:2], t)
        self._noise = 0.0
        self._aligned_at = self._refreshed_at = t
        self.restart(picture)

    def restart(self, picture: Image) -> None:
        # The picture is kept as it was lit at the start, so that passing glare does not wear it out.
        self._plain = picture.copy()
        self._light = camera.EVEN_LIGHT
        self._gain: Floats = np.ones(picture.shape, np.float32)
        self._prepare()

    def compare(self, t: float, picture: Image, cells: Image, tower: Box | None) -> View:
        light = camera.fit_light(cells, self._plain_cells)
        if np.abs(light - self._light).sum(axis=0).max() > 0.03:
            self._light, self._gain = light, camera.gain_of(light, picture)
            self._prepare()
        step = difference(cells, self._previous)
        self._previous = cells
        self._noise += 0.2 * (min(float(np.median(step[::4, ::4])), 4.0) - self._noise)
        moving = step > 9 + 2 * self._noise
        self._moved_at[moving] = t

        ignored = np.zeros(moving.shape, bool)
        if tower is not None:
            tower.cells().of(ignored)[:] = True
        displaced = camera.displaced_edges(cells, self._expected_cells, ignored)
        bump = None
        if displaced and np.median(displaced) > 0.12 and share(moving) < 0.03 and t > self._aligned_at + 0.5:
            self._aligned_at = t
            bump = self._align(picture, cells)
            displaced = camera.displaced_edges(cells, self._expected_cells, ignored)

        strength = strongest(cv2.max(cv2.subtract(picture, self._high), cv2.subtract(self._low, picture)))
        threshold = round(8 + float(cells[::8, ::8].mean()) / 40 + 2 * self._noise)
        changed = coarse(cv2.compare(strength, np.array([threshold], float), cv2.CMP_GT)) > 60
        familiar = share(changed) < 0.6 and min(displaced, default=0.0) < 0.4
        return View(
            t=t,
            picture=picture,
            expected=self._expected,
            strength=strength,
            threshold=threshold,
            cells=cells,
            expected_cells=self._expected_cells,
            changed_cells=changed,
            rested=t - self._moved_at,
            bump=bump,
            familiar=familiar,
        )

    def learn(self, view: View, spared: Box | None, *, whole_things: bool) -> None:
        """Take what has come to rest into the room, except inside `spared`.

        With `whole_things`, wait for all of a thing to rest: walls stay new while a hand is on them.
        """
        changed = view.changed_cells.copy()
        if spared is not None:
            spared.cells().of(changed)[:] = False
        joined = cv2.dilate(changed.astype(np.uint8), _NEIGHBOURS)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
        taken = changed & (view.rested > ANYTHING_RESTS)
        for label in range(1, count):
            x, y, width, height, _ = stats[label].tolist()
            box = Box(x, y, x + width, y + height)
            own, rested = box.of(labels) == label, box.of(view.rested)
            if rested[own].max() < GHOST_RESTS:
                continue
            ready = own & (rested > self._patience(view, box, whole_things))
            if not whole_things or share(ready) > 0.95 * share(own):
                box.of(taken)[ready] = True
        if view.t > self._refreshed_at + 5:  # follow slow shadows, which the light's fit cannot
            self._refreshed_at = view.t
            taken |= (cv2.dilate(joined, _NEIGHBOURS) == 0) & (view.rested > THING_RESTS)
        if spared is not None:
            spared.cells().of(taken)[:] = False
        if taken.any():
            mask = cv2.resize(taken.view(np.uint8), None, fx=CELL, fy=CELL, interpolation=cv2.INTER_NEAREST)
            cv2.copyTo(cv2.divide(view.picture, self._gain, dtype=cv2.CV_8U), mask, self._plain)
            self._prepare()

    def take(self, view: View, box: Box) -> None:
        """Make whatever is in the box part of the room."""
        box.of(self._plain)[:] = np.clip(box.of(view.picture) / box.of(self._gain) + 0.5, 0, 255)
        self._prepare()

    def paint_out(self, box: Box) -> None:
        """Guess the room behind a tower that was never seen without it, from what is on both sides."""
        area = box.of(self._plain)
        if area.size:
            mix = np.linspace(0, 1, area.shape[1])[None, :, None]
            area[:] = area[:, :1] * (1 - mix) + area[:, -1:] * mix
            self._prepare()

    @staticmethod
    def _patience(view: View, cells: Box, wary: bool) -> float:
        box = Box(cells.left * CELL, cells.top * CELL, cells.right * CELL, cells.bottom * CELL)
        if is_ghost(view, box):
            return GHOST_RESTS
        height, width = view.changed_cells.shape
        reaches_out = cells.left == 0 or cells.top == 0 or cells.right == width
        return ARM_RESTS if reaches_out or (wary and cells.height > 0.2 * height) else THING_RESTS

    def _align(self, picture: Image, cells: Image) -> Floats | None:
        bump = camera.find_bump(picture, self._expected)
        if bump is None:
            return None
        size = picture.shape[1::-1]
        trial = cv2.warpAffine(self._expected, bump, size, picture.copy(), borderMode=cv2.BORDER_TRANSPARENT)
        before, after = (
            share(difference(cells, room) > 10) for room in (self._expected_cells, coarse(trial))
        )
        if after > 0.8 * before:
            return None
        self.restart(trial)
        return bump

    def _prepare(self) -> None:
        self._expected: Image = cv2.multiply(self._plain, self._gain, dtype=cv2.CV_8U)
        # Any value within a pixel's reach counts as unchanged, which forgives a trembling camera.
        self._low, self._high = (
            cv2.erode(self._expected, _NEIGHBOURS),
            cv2.dilate(self._expected, _NEIGHBOURS),
        )
        self._plain_cells, self._expected_cells = coarse(self._plain), coarse(self._expected)


def is_ghost(view: View, box: Box) -> bool:
    """Whether the box changed because something left: edges went, instead of coming."""
    return sum(edge_energy(box.of(view.picture))) < 0.7 * sum(edge_energy(box.of(view.expected)))

"""The room without the tower, kept up to date, and how a picture differs from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask
from vision.tower import camera
from vision.tower.box import CELL, Box
from vision.tower.pixels import coarse, contrast, difference, edge_energy, opened, share, strongest

# Seconds that a change must lie still before it becomes part of the room.
GHOST_RESTS = 0.5  # the place where something used to be
THING_RESTS = 1.5
FLAT_RESTS = 2.0
ARM_RESTS = 6.0  # it reaches out of the picture or is large: this may be a hand holding its breath
ANYTHING_RESTS = 20.0

SHADE_EVERY = 1.5  # seconds between fits of soft shadows and patches of light

_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Glance:
    """One picture, compared with the backdrop."""

    t: float
    picture: Image
    expected: Image  # the backdrop in the present light
    strength: Image  # grey: how far each pixel is from the backdrop
    threshold: int  # a strength above this is a change; above half of it, a faint one
    cells: Image
    expected_cells: Image
    changed_cells: Mask
    reaching: Mask  # the changed cells that are joined to a side or the top of the picture
    rested: Floats  # for each cell, the seconds since it last moved
    bump: Floats | None  # how the camera moved since the previous view
    familiar: bool  # false when this does not look like the same room from the same place


class Backdrop:
    def __init__(self, t: float, picture: Image) -> None:
        self._previous = coarse(picture)
        self._moved_at = np.full(self._previous.shape[:2], t)
        self._arms: Mask = np.zeros(self._moved_at.shape, bool)  # in the last view with steady light
        self._noise = 0.0
        self._aligned_at = self._shaded_at = t
        self.restart(picture)

    def restart(self, picture: Image) -> None:
        # The picture is kept as it was lit at the start, so that passing glare does not wear it out.
        self._plain = picture.copy()
        self._gain: Floats = np.ones(picture.shape, np.float32)
        self._prepare()

    def compare(self, t: float, picture: Image, cells: Image, tower: Box | None) -> Glance:
        ignored = np.zeros(cells.shape[:2], bool)
        if tower is not None:
            tower.cells().of(ignored)[:] = True
        step = difference(cells, self._previous)
        self._previous = cells
        self._noise += 0.1 * (min(float(np.median(step[::4, ::4])), 3.0) - self._noise)
        moving = step > 9 + 2 * self._noise
        self._moved_at[moving] = t

        jolted = self._follow_light(t, cells, ignored)
        displaced = camera.displaced_edges(cells, self._expected_cells, ignored)
        bump = None
        if len(displaced) > 1 and sorted(displaced)[1] > 0.1 and t > self._aligned_at + 0.4:
            self._aligned_at = t
            bump, displaced = self._align(picture, cells, ignored, displaced)
        if jolted or bump is not None:
            # What is left over was not put there by anyone, so it need not wait as a hand must.
            self._moved_at[:] = t - ARM_RESTS + GHOST_RESTS
            self._moved_at[self._arms] = t

        strength = strongest(cv2.max(cv2.subtract(picture, self._high), cv2.subtract(self._low, picture)))
        threshold = round(8 + float(cells[::8, ::8].mean()) / 40 + 2 * self._noise)
        changed = coarse(cv2.compare(strength, np.array([threshold], float), cv2.CMP_GT)) > 60
        familiar = share(changed) < 0.6 and min(displaced, default=0.0) < 0.3
        reaching = _reaching(changed)
        if not jolted and bump is None and share(reaching) < 0.1:
            self._arms = reaching
        return Glance(
            t=t,
            picture=picture,
            expected=self._expected,
            strength=strength,
            threshold=threshold,
            cells=cells,
            expected_cells=self._expected_cells,
            changed_cells=changed,
            reaching=reaching,
            rested=t - self._moved_at,
            bump=bump,
            familiar=familiar,
        )

    def learn(self, view: Glance, spared: Sequence[Box], *, whole_things: bool) -> None:
        """Take what has come to rest into the room, except inside `spared`.

        With `whole_things`, wait for all of a thing to rest: walls stay new while a hand is on them.
        """
        changed = view.changed_cells.copy()
        for box in spared:
            box.cells().of(changed)[:] = False
        joined = cv2.dilate(changed.astype(np.uint8), _NEIGHBOURS)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
        taken = changed & (view.rested > ANYTHING_RESTS)
        # A pile or a fallen card need not wait for someone behind it, who never rests.
        flat = changed & ~view.reaching & (opened(changed, 1, 5) == 0)
        taken |= flat & (view.rested > FLAT_RESTS) if whole_things else False
        for label in range(1, count):
            x, y, width, height, _ = stats[label].tolist()
            box = Box(x, y, x + width, y + height)
            own, rested = box.of(labels) == label, box.of(view.rested)
            if rested[own].max() < GHOST_RESTS:
                continue
            ready = own & (rested > self._patience(view, box, own, whole_things))
            if not whole_things or share(ready) > 0.95 * share(own):
                box.of(taken)[ready] = True
        for box in spared:
            box.cells().of(taken)[:] = False
        x, y, width, height = cv2.boundingRect(taken.view(np.uint8))
        self.take(view, Box(x, y, x + width, y + height).pixels(), taken)

    def take(self, view: Glance, box: Box, cells: Mask | None = None) -> None:
        """Make whatever is in the box part of the room: all of it, or what lies in these cells."""
        if not box.of(self._plain).size:
            return
        plain = cv2.divide(box.of(view.picture), box.of(self._gain), dtype=cv2.CV_8U)
        if cells is not None:
            mask = cv2.resize(cells.view(np.uint8), None, fx=CELL, fy=CELL, interpolation=cv2.INTER_NEAREST)
            plain = cv2.copyTo(plain, box.of(mask), box.of(self._plain).copy())
        box.of(self._plain)[:] = plain
        self._prepare()

    def paint_out(self, box: Box) -> None:
        """Guess the room behind a tower that was never seen without it, from what is on both sides."""
        area = box.of(self._plain)
        if area.size:
            mix = np.linspace(0, 1, area.shape[1])[None, :, None]
            area[:] = area[:, :1] * (1 - mix) + area[:, -1:] * mix
            self._prepare()

    @staticmethod
    def _patience(view: Glance, cells: Box, own: Mask, wary: bool) -> float:
        # A thing has its outline in the picture; a ghost has it in the backdrop.
        outline = own & (cv2.erode(own.view(np.uint8), np.ones((5, 5), np.uint8)) == 0)
        now, then = (contrast(cells.of(image))[outline].sum() for image in (view.cells, view.expected_cells))
        if now < 0.7 * then:
            return GHOST_RESTS
        large = wary and cells.height > 0.2 * len(view.cells)
        return ARM_RESTS if large or cells.of(view.reaching)[own].any() else THING_RESTS

    def _follow_light(self, t: float, cells: Image, ignored: Mask) -> bool:
        """True if it changed suddenly."""
        sudden = False
        if share(difference(cells[2::4, 2::4], self._expected_cells[2::4, 2::4]) > 4 + self._noise) > 0.3:
            gain = camera.overall_gain(cells, self._expected_cells)
            sudden = share(np.abs(gain - 1).max(axis=2) > 0.05) > 0.85  # everywhere, so not a passer-by
            self._relight(gain)
            self._shaded_at -= SHADE_EVERY / 2
        if sudden or t > self._shaded_at + SHADE_EVERY:
            self._shaded_at = t
            for most in (0.2, 0.1) if sudden else (0.07,):
                self._relight(camera.local_gain(cells, self._expected_cells, ignored, most))
        return sudden

    def _relight(self, gain: Floats) -> None:
        if np.abs(gain - 1).max() > 0.012:
            self._gain *= cv2.resize(gain, self._gain.shape[1::-1])
            np.clip(self._gain, 0.05, 20, out=self._gain)
            self._prepare()

    def _align(
        self, picture: Image, cells: Image, ignored: Mask, displaced: list[float]
    ) -> tuple[Floats | None, list[float]]:
        """The bump, if there was one, and the edges that are then still displaced."""
        bump = camera.find_bump(picture, self._expected)
        if np.abs((bump - np.eye(2, 3)) * (*picture.shape[1::-1], 1)).max() < 0.7:
            return None, displaced
        size = picture.shape[1::-1]
        trial = cv2.warpAffine(self._expected, bump, size, picture.copy(), borderMode=cv2.BORDER_TRANSPARENT)
        left = camera.displaced_edges(cells, coarse(trial), ignored)
        if not left or np.median(left) > 0.6 * np.median(displaced):
            return None, displaced
        self.restart(trial)
        return bump, left

    def _prepare(self) -> None:
        self._expected: Image = cv2.multiply(self._plain, self._gain, dtype=cv2.CV_8U)
        # Any value within a pixel's reach counts as unchanged, which forgives a trembling camera.
        self._low, self._high = (
            cv2.erode(self._expected, _NEIGHBOURS),
            cv2.dilate(self._expected, _NEIGHBOURS),
        )
        self._expected_cells = coarse(self._expected)


def _reaching(changed: Mask) -> Mask:
    if not (changed[0].any() or changed[:, 0].any() or changed[:, -1].any()):
        return np.zeros_like(changed)
    count, labels = cv2.connectedComponents(changed.view(np.uint8))
    outer = np.zeros(count, bool)
    outer[np.concatenate([labels[0], labels[:, 0], labels[:, -1]])] = True
    outer[0] = False
    reaching: Mask = outer.take(labels.astype(np.intp))
    return reaching


def without_shifts(view: Glance, box: Box, reach: int) -> Image:
    """The box's strength, less what is explained by part of the room moving up to `reach` pixels sideways.

    That is what someone who sits behind the table does all the time.
    """
    box = box.within(view.picture)
    if box.width <= 0 or box.height <= 0:
        return box.of(view.strength)
    wider = box.grown(reach)
    inside = wider.within(view.picture)
    padding = (0, 0, inside.left - wider.left, wider.right - inside.right)
    room = cv2.copyMakeBorder(inside.of(view.expected), *padding, cv2.BORDER_REPLICATE)
    picture, alike = box.of(view.picture), np.zeros((box.height, box.width), np.uint8)
    tolerance = (0.8 * view.threshold,) * 3
    for x in range(0, 2 * reach + 1, 3):
        apart = cv2.absdiff(picture, room[:, x : x + box.width])
        cv2.bitwise_or(alike, cv2.inRange(apart, (0, 0, 0), tolerance), alike)
    # Blurred outlines match nothing, but they are thin.
    return cv2.morphologyEx(box.of(view.strength) & ~alike, cv2.MORPH_OPEN, np.ones((1, 3), np.uint8))


def is_ghost(view: Glance, box: Box) -> bool:
    """Whether the box changed because something left: edges went, instead of coming."""
    return sum(edge_energy(box.of(view.picture))) < 0.7 * sum(edge_energy(box.of(view.expected)))

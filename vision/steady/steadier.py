"""The first step for every frame of a film."""

import math
from collections import deque
from functools import reduce

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask
from vision.flatten import zoom
from vision.pictures import shrink
from vision.steady.changes import Changes, Layers, compare
from vision.steady.landmarks import Bearing, Landmarks, Relief
from vision.steady.picture import NOISY, Exposure, Steadied, hold, reach
from vision.steady.trouble import Trouble, TroubleMeter

WIDTH = 320  # of the small picture
STEP = 0.095  # seconds between two looks, as a rule
_SETTLED = 1.0  # seconds after which a camera that stays a little off gets a new anchor
_TREMBLE = 3.5  # small pixels; a camera that is further off was moved, and the anchor follows it
_WORN = 0.6  # with a smaller share of the landmarks in view, new ones are chosen
_BLURRED, _SHARPER = 0.72, 1.25  # sharpness, against that of the landmarks' own picture
_SOFTENING = 0.85  # the same; the lens may be starting to hunt
_TRUSTED_AFTER, _BETWEEN_BEARINGS = 8.0, 0.45  # seconds
_LONGEST_HUNT = 3.0  # seconds of blur after which the picture is used as it is
_CALM, _UPHEAVAL = 0.02, 0.12  # shares of the picture that change from one frame to the next
_LATELY, _MOSTLY = 30, 0.6  # frames, and a share of the picture
_AVERAGED = 4  # frames, in a noisy picture
_HOPELESS_NOISE = 0.11  # of the brightest parts' level; averaging cannot bring the symbols back
_NIGHT = 22  # grey level of the brightest parts
_DEEP_BANDS = 0.3  # root mean square in logarithms; the bright bands clip, and the dark ones drown
_BANDS_KEPT = 0.85  # from frame to frame; what stays on a row for longer is no rolling band
_REPEATED = 0.05  # how much a repeated row differs from itself, against as far along that row
_LONGEST_SMEAR, _STRIPES_KEPT = 3.0, 60.0  # seconds
_DECODER_GREEN = (np.array([0, 125, 0]), np.array([12, 145, 12]))  # what zeroed video data decodes to


class Steadier:
    def __init__(self) -> None:
        self.step = STEP
        self._meter = TroubleMeter()
        self._t = self._sharp_at = self._moved_at = self._located_at = self._upset_at = -math.inf
        self._bearing: Bearing | None = None
        self._last: Steadied | None = None
        self._landmarks: Landmarks | None = None
        self._from_anchor: Floats = np.eye(3)  # in small pixels
        self._changed: deque[Mask] = deque(maxlen=_LATELY)
        self._striped_for = 0.0  # seconds with stripes at the picture's foot, less those without

    @property
    def trouble(self) -> Trouble | None:
        return self._meter.lasting

    def wants(self, t: float) -> bool:
        return not 0 <= t - self._t < self.step

    def see(self, t: float, frame: Image) -> Steadied | None:
        """None for a frame that shows nothing, or comes too soon after the last."""
        if not self.wants(t):
            return None
        seconds, self._t = abs(t - self._t), t
        scale = min(1.0, WIDTH / max(frame.shape[:2]))
        small = shrink(frame, scale)
        if _blank(small) or self._smeared(seconds, small):
            self._meter.note(seconds, [Trouble.BLANK])
            return None
        if self._last is None or self._last.exposures[0].raw.shape != frame.shape:
            self._last = self._start(t, frame, small, scale)
        else:
            self._last = self._follow(seconds, frame, small, self._last)
        return self._last

    def _smeared(self, seconds: float, small: Image) -> bool:
        """A smear passes with the stream's next whole picture. Stripes that stay are the tablecloth's."""
        striped = _striped(small)
        step = min(seconds, 1.0) if self._last else _LONGEST_SMEAR  # so are those of the very first picture
        self._striped_for = min(max(self._striped_for + (step if striped else -step), 0), _STRIPES_KEPT)
        return striped and self._striped_for < _LONGEST_SMEAR

    def _start(self, t: float, frame: Image, small: Image, scale: float) -> Steadied:
        shift = None
        if self._last:
            height, width = self._last.exposures[0].raw.shape[:2]
            shift = np.diag([frame.shape[1] / width, frame.shape[0] / height, 1])
        self._from_anchor, self._sharp_at, self._upset_at = np.eye(3), t, t
        self._changed.clear()
        self._landmarks = Landmarks(Relief.of(small), self._from_anchor)
        exposure = Exposure(frame, np.eye(3), np.zeros(len(small)), np.zeros(small.shape[:2], np.uint8))
        return Steadied(t, _soft(small), scale, (exposure,), 0.0, True, True, shift, first=self._last is None)

    def _follow(self, seconds: float, frame: Image, small: Image, last: Steadied) -> Steadied:
        t, (layers, changes, shift) = self._t, self._as_it_was(small, last) or self._take_bearing(small, last)
        bearing = self._bearing
        blurred = bearing is not None and bearing.sharpness < _BLURRED
        self._sharp_at = self._sharp_at if blurred else t

        bands = (last.exposures[0].bands + changes.bands - changes.bands.mean()) * _BANDS_KEPT
        faults = _faults(layers.picture, changes, bands, bearing) + ([Trouble.BLUR] if blurred else [])
        self._meter.note(seconds, faults)
        self._changed.append(changes.mask)
        exposure = Exposure(frame, _in_frame(self._from_anchor, last.scale), bands, changes.mask)
        earlier = last.exposures[: _AVERAGED - 1] if changes.noise > NOISY and shift is None else ()
        return Steadied(
            t,
            layers,
            last.scale,
            (exposure, *earlier),
            changes.noise,
            sharp=not blurred or t - self._sharp_at > _LONGEST_HUNT,
            placed=Trouble.SHAKE not in faults,
            shift=None if shift is None else _in_frame(shift, last.scale),
        )

    def _as_it_was(self, small: Image, last: Steadied) -> tuple[Layers, Changes, None] | None:
        """A camera that has long been still and sharp needs its bearing taken only now and then."""
        trusted = self._t - self._upset_at > _TRUSTED_AFTER
        if not (self._landmarks and trusted and 0 <= self._t - self._located_at < _BETWEEN_BEARINGS):
            return None
        layers = _soft(small)
        changes = compare(last.layers, layers)
        return (layers, changes, None) if self._landmarks.in_place(changes.mask) else None

    def _take_bearing(self, small: Image, last: Steadied) -> tuple[Layers, Changes, Floats | None]:
        """Gives the picture held still, its changes, and how the anchor had to follow the camera."""
        assert self._landmarks is not None
        t, relief = self._t, Relief.of(small)
        bearing = self._landmarks.locate(relief, self._from_anchor)
        before, shift = last.layers, None
        if bearing and bearing.from_anchor is not self._from_anchor:
            self._from_anchor, self._moved_at = bearing.from_anchor, t
        off = reach(self._from_anchor, small.shape)
        if off or bearing is None or bearing.sharpness < _SOFTENING:
            self._upset_at = t
        if off > (_TREMBLE if t - self._moved_at < _SETTLED else 0):
            before, shift = Layers(hold(last.small, np.linalg.inv(self._from_anchor), 0)), self._from_anchor
            self._landmarks.shift(shift)
            self._from_anchor = np.eye(3)
        held = _soft(hold(small, self._from_anchor, 0.05))
        changes = compare(before, held)
        self._renew_landmarks(relief, bearing, changes)
        self._bearing, self._located_at = bearing, t
        return held, changes, shift

    def _renew_landmarks(self, relief: Relief, bearing: Bearing | None, changes: Changes) -> None:
        """Worn landmarks serve until the picture is sharp: new ones would make its blur the standard."""
        if bearing is None:
            due = changes.mask.mean() < _CALM
        else:
            due = bearing.sharpness > _SHARPER or (bearing.found < _WORN and bearing.sharpness > 1 / _SHARPER)
        if due:
            # On a patterned sleeve that has only paused, they would take the whole picture along.
            lately = reduce(cv2.max, self._changed, changes.mask)
            avoided = lately if lately.mean() < _MOSTLY else changes.mask
            self._landmarks = Landmarks(relief, self._from_anchor, avoided)


def _soft(small: Image) -> Layers:
    return Layers(cv2.blur(small, (3, 3)))


def _in_frame(change: Floats, scale: float) -> Floats:
    return np.asarray(zoom(1 / scale) @ change @ zoom(scale))


def _blank(small: Image) -> bool:
    sample = small[::8]
    one_colour = cv2.meanStdDev(sample)[1].max() < 0.4
    return bool(one_colour or cv2.mean(cv2.inRange(sample, *_DECODER_GREEN))[0] > 255 / 4)


def _striped(small: Image) -> bool:
    """After lost packets, a decoder repeats the last row that it got down to the picture's foot."""
    foot = small[-len(small) // 6 :, :, 1].astype(np.int16)
    down, across = np.abs(foot[0] - foot[-1]).mean(), np.abs(foot[0, len(foot) :] - foot[0, : -len(foot)])
    return bool(across.size and down < _REPEATED * across.mean() and np.ptp(small[0] - small[-1]) > 0)


def _faults(small: Image, changes: Changes, bands: Floats, bearing: Bearing | None) -> list[Trouble]:
    brightest = int(small[::2].max())
    found = {
        Trouble.DARK: brightest < _NIGHT or changes.noise * 3 > _HOPELESS_NOISE * brightest,
        Trouble.FLICKER: np.sqrt(np.mean(bands**2)) > _DEEP_BANDS,
        Trouble.SHAKE: bearing is None and cv2.countNonZero(changes.mask) > _UPHEAVAL * changes.mask.size,
    }
    return [trouble for trouble, present in found.items() if present]

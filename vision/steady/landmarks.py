"""Corners of things that lie still. They tell where the camera points, and whether it is in focus."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask, Points
from vision.steady.picture import hold

_LOG = np.round(np.log1p(np.arange(256) / 16) * 90).astype(np.uint8)
_MOST, _FEWEST = 48, 4
_MISFIT = 0.6  # pixels by which a landmark may miss the camera's movement
_STILL = 0.3  # pixels; what following a corner through noise is good to
# Hands and sliding cards may take most landmarks along, but a moving camera leaves none in place.
_ENOUGH_STILL, _ENOUGH_MOVED = 0.3, 0.4
_FEW_CHANGED = 0.25
_FLOW_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)


@dataclass(frozen=True, eq=False)
class Relief:
    """A small picture's detail, in logarithms, so that it is the same in any light."""

    fine: Mask
    coarse: Mask
    grey: Mask

    @staticmethod
    def of(small: Image) -> "Relief":
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        fine = cv2.LUT(grey, _LOG)
        return Relief(fine, cv2.addWeighted(fine, 1.5, cv2.blur(fine, (15, 15)), -1.5, 128), grey)

    @cached_property
    def bold(self) -> Floats:
        """Its larger shapes, in plain levels: logarithms blow up the grain of dark parts."""
        grey = self.grey.astype(np.float32)
        return np.asarray(cv2.GaussianBlur(grey, (0, 0), 1.2) - cv2.blur(grey, (15, 15)))

    def crispness(self, points: Points) -> Floats:
        """Around each point, the steepest step as a share of the whole contrast there."""
        around = np.arange(-4, 5)
        xs, ys = (np.round(points[:, axis, None]).astype(int) + around for axis in (0, 1))
        height, width = self.fine.shape
        places = ys.clip(0, height - 1)[:, :, None] * width + xs.clip(0, width - 1)[:, None]
        patches = self.fine.take(places.transpose(1, 2, 0)).astype(np.int16)  # reduces fastest this way round
        steps = np.maximum(*(np.abs(np.diff(patches, axis=axis)).max(axis=(0, 1)) for axis in (0, 1)))
        return np.asarray(steps / (np.ptp(patches, axis=(0, 1)) + 8))


@dataclass(frozen=True, eq=False)
class Bearing:
    """Where a picture lies, and on what evidence."""

    from_anchor: Floats  # 3 x 3, to this picture's pixels
    found: float  # the share of the landmarks that agree
    sharpness: float  # 1 is as sharp as when the landmarks were chosen


class Landmarks:
    def __init__(self, relief: Relief, from_anchor: Floats, moving: Mask | None = None) -> None:
        self._relief = relief
        still = None if moving is None else 1 - cv2.dilate(moving, np.ones((9, 9), np.uint8))
        corners = cv2.goodFeaturesToTrack(relief.bold, _MOST, 0.04, max(relief.fine.shape) / 24, mask=still)
        self._points: Points = np.empty((0, 2), np.float32) if corners is None else corners[:, 0]
        self._to_anchor: Floats = np.linalg.inv(from_anchor)
        self._crispness = relief.crispness(self._points)

    def shift(self, change: Floats) -> None:
        """The anchor's coordinates have changed."""
        self._to_anchor = change @ self._to_anchor

    def in_place(self, changed: Mask) -> bool:
        """Whether most of them look as they did a frame ago. The mask is in the anchor's coordinates."""
        xs, ys = (
            np.rint(_moved(self._points, self._to_anchor))
            .astype(int)
            .clip(0, np.array(changed.shape[::-1]) - 1)
            .T
        )
        return len(xs) >= _FEWEST and changed[ys, xs].mean() < _FEW_CHANGED

    def locate(self, relief: Relief, last: Floats) -> Bearing | None:
        """None if too few landmarks agree. `last` is where the picture before this one lay."""
        total = len(self._points)
        if total < _FEWEST:
            return None
        anchored = _moved(self._points, self._to_anchor)
        expected = _moved(anchored, last)
        seen, followed, _ = cv2.calcOpticalFlowPyrLK(
            self._relief.coarse,
            relief.coarse,
            self._points,
            expected.copy(),
            winSize=(11, 11),
            maxLevel=2,
            criteria=_FLOW_STOP,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        kept = followed[:, 0] > 0
        agree, from_anchor = kept & (np.hypot(*(seen - expected).T) < _STILL), last
        if agree.sum() < max(_FEWEST, _ENOUGH_STILL * total):
            fitted = _fit(anchored[kept], seen[kept])
            if fitted is None:
                return None
            agree = kept & (np.hypot(*(seen - _moved(anchored, fitted)).T) < _MISFIT)
            if agree.sum() < max(_FEWEST, _ENOUGH_MOVED * total):
                return None
            if self._agreement(relief, fitted) < self._agreement(relief, last):
                return None  # the faint landmarks followed grain, or something else that crawls
            from_anchor = fitted
        # Weighted, because a faint landmark's steps are mostly noise, which no blur takes away.
        weights = self._crispness[agree]
        sharpness = relief.crispness(seen[agree]) @ weights / (weights @ weights + 1e-6)
        return Bearing(from_anchor, float(agree.mean()), float(sharpness))

    def _agreement(self, relief: Relief, from_anchor: Floats) -> float:
        """How well a picture that lies like this shows the bold shapes of the landmarks' own."""
        held = hold(relief.bold, from_anchor @ self._to_anchor, 0)
        return float(held.ravel() @ self._relief.bold.ravel() / (cv2.norm(held) + 1e-6))


def _fit(before: Points, after: Points) -> Floats | None:
    if len(before) < _FEWEST:
        return None
    fitted, _ = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=_MISFIT, maxIters=100)
    return None if fitted is None else np.vstack([fitted, [0, 0, 1]])


def _moved(points: Points, change: Floats) -> Points:
    return np.asarray(points @ change[:2, :2].T + change[:2, 2], np.float32)

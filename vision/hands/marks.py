"""One pass of the hand finder."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, Image, Points
from models.networks import run_hands, threshold
from vision.look import Look

_BESIDE = 4  # map pixels within which a fingertip must have its hand


@dataclass(frozen=True, eq=False)
class Fingertip:
    at: Points  # frame pixels
    pointing: float | None  # 0-1: how sure the model is that one finger sticks out, if it was asked


@dataclass(frozen=True, eq=False)
class HandMarks:
    """Maps of logits."""

    arms: Floats
    pointing: Floats  # the tips of pointing fingers
    foremost: Floats  # the foremost point of any hand
    to_frame: Floats

    def fingertips(self) -> list[Fingertip]:
        """The foremost point of each hand. A mark with no hand beside it is a pen or a symbol."""
        marked = (np.maximum(self.pointing, self.foremost) > threshold("fingertip")).astype(np.uint8)
        if not marked.any():
            return []
        number, labels, _, centres = cv2.connectedComponentsWithStats(marked)
        beside = cv2.dilate(self.arms, np.ones((2 * _BESIDE + 1,) * 2, np.uint8))
        tips = []
        for label in range(1, number):
            own = labels == label
            if beside[own].max() > threshold("arm"):
                at = self.to_frame[:2, :2] @ centres[label] + self.to_frame[:2, 2]
                tips.append(Fingertip(at, float(1 / (1 + np.exp(-self.pointing[own].max())))))
        return tips


def mark_hands(look: Look, frame: Image, before: Image, gains: Floats, exposure: float) -> HandMarks:
    """`gains` take the light of the earlier picture to that of the frame; `exposure` brightens both."""
    now = cv2.convertScaleAbs(look.at(frame), alpha=exposure)
    maps = run_hands(now, cv2.transform(look.at(before), np.diag(gains * exposure)))
    arms, pointing, foremost = look.unpadded(maps)
    return HandMarks(arms, pointing, foremost, look.to_frame)

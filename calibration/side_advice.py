"""What is wrong with the camera's view of a tower, in terms that a player can act on."""

from enum import StrEnum

import cv2
import numpy as np

from calibration.advice import too_dark
from models.arrays import Image, Points
from rules.tower.game import TOP_STOREY
from vision.tower.storeys import Tower

_LEAST_STOREY = 13  # pixels
_CELL = 12  # pixels across a storey, when the background is judged
_ALIKE, _MUCH = 22, 0.35  # levels in the channel that differs most, and the share of the column within that
_BUSY = 0.1  # the mean step between two pixels, in logarithms


class SideAdvice(StrEnum):
    """In the order in which they are best put right."""

    TOO_DARK = "too-dark"
    NO_PILE = "no-pile"
    NO_ROOM = "no-room"
    TOO_FAR = "too-far"
    SAME_COLOUR = "same-colour"
    BUSY = "busy"


def whole_tower(tower: Tower) -> Points:
    """Two corners of the place that all its storeys will take."""
    return np.asarray(tower.pile + np.array([[-1.1, -TOP_STOREY - 0.25], [1.1, 0.3]]) * tower.storey)


def advise_from_the_side(frame: Image, tower: Tower | None) -> list[SideAdvice]:
    """Nothing if all is well. The cards' colour is judged once walls stand on the pile."""
    if tower is None:
        return [SideAdvice.TOO_DARK if too_dark([frame[::8, ::8]]) else SideAdvice.NO_PILE]
    above = whole_tower(tower)
    above[1, 1] = tower.top[1] - tower.storey
    behind = _part(frame, above, tower)
    walls = _part(frame, tower.top + np.array([[-0.6, -0.3], [0.6, 0.3]]) * tower.storey, tower)
    alike = np.abs(cv2.blur(behind, (5, 5)) - np.median(walls, axis=(0, 1))).max(axis=2) < _ALIKE
    steps = cv2.morphologyEx(np.log(behind + 20), cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    applies = {
        SideAdvice.TOO_DARK: too_dark([frame[::8, ::8]]),
        SideAdvice.NO_ROOM: tower.room_for < TOP_STOREY,
        SideAdvice.TOO_FAR: tower.storey < _LEAST_STOREY,
        SideAdvice.SAME_COLOUR: tower.levels > 0 and alike.mean() > _MUCH,
        SideAdvice.BUSY: steps.max(axis=2).mean() > _BUSY,
    }
    return [advice for advice in SideAdvice if applies.get(advice)]


def _part(frame: Image, corners: Points, tower: Tower) -> Image:
    """As floats, at one size for any tower."""
    (left, top), (right, bottom) = corners.clip(0, np.array(frame.shape[1::-1]) - 1).astype(int).tolist()
    part = frame[min(top, bottom) : bottom + 1, left : right + 1]
    size = [max(round(side * _CELL / tower.storey), 1) for side in part.shape[1::-1]]
    return cv2.resize(part, size, interpolation=cv2.INTER_AREA).astype(np.float32)

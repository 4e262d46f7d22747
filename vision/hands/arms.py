"""Keeps a map of the arms in view, and a picture of the view without them."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask, Points, Window
from models.networks import threshold
from vision.flatten import zoom
from vision.footprint import Footprint
from vision.hands.marks import Fingertip, mark_hands
from vision.look import Look, grown
from vision.steady.picture import Steadied, hold
from vision.steady.reference import Reference

_HAND_WIDTH = 1.3  # card sizes from a thumb's tip to the finger's
_HAND_LENGTH = 3.0  # card sizes from the cuff to the fingertip
_JOINED, _BULKIER = 0.7, 1.4  # the share of the way between two tips that is arm, and a ratio of areas
_FINGERTIP = 0.25  # card sizes by which the model may miss it
_SMALLEST_HAND = 0.5  # card areas
_WELL_LIT, _MOST_GAIN = 215, 2.5  # as the cameras in the training scenes brighten a dim room
_ANGLES = np.radians(np.arange(0, 360, 10))
_AROUND_A_TIP = np.multiply.outer(
    [0.4, 0.7, 1.0], np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], 1)
)  # card sizes


class Arms:
    """All masks have the size of the small picture."""

    def __init__(self, picture: Steadied) -> None:
        self.mask: Mask = np.zeros_like(picture.moving)  # as the model last saw each part
        self.changed: Mask = np.zeros_like(picture.moving)  # unlike the backdrop
        self._backdrop, self._small = picture.frame.copy(), Reference(picture)
        self.gains: Floats = np.ones(3)  # of the lamp, since the backdrop last followed it
        self.compared_at = picture.t

    @property
    def backdrop(self) -> Image:
        """Small, and in the present light."""
        return self._small.relit(self.gains)

    def islands(self) -> Mask:
        """The marks that nothing joins to the picture's edge. What left the backdrop can look like an arm."""
        if not cv2.countNonZero(self.mask):
            return self.mask.copy()
        labels, apart = _parts(grown(self.changed, 3))
        marks: Mask = self.mask & apart.take(labels)
        return marks

    def idle(self, moving: Mask) -> Mask:
        """The marks that stop short of the picture's edge, and in which nothing moves."""
        labels, idle = _parts(self.mask)
        idle[labels[moving > 0]] = 0
        return idle.take(labels)

    def shift(self, change: Floats, picture: Steadied) -> None:
        self._backdrop = hold(self._backdrop, np.linalg.inv(change), 0)
        self._small.shift(change, picture)
        self.mask = picture.carried(self.mask, change)

    def compare(self, picture: Steadied, stirred: Mask) -> None:
        """An arm has left where something `stirred` and the backdrop shows again."""
        changes = self._small.changes(picture)
        self.changed, self.gains, self.compared_at = changes.mask, changes.tint, picture.t
        if cv2.countNonZero(self.mask):
            self.mask &= grown(self.changed, 2) | (1 - grown(stirred, 4))

    def look(self, picture: Steadied, window: Window | None, scale: float) -> list[Fingertip]:
        """None is the whole picture."""
        exposure = min(max(_WELL_LIT / (self._small.layers.brightest + 1), 1), _MOST_GAIN)
        look = Look(picture.frame, scale, window)
        marks = mark_hands(look, picture.frame, self._backdrop, self.gains, exposure)
        arms, move = (marks.arms > threshold("arm")).view(np.uint8), zoom(picture.scale) @ marks.to_frame
        cv2.warpAffine(
            arms, move[:2], self.mask.shape[::-1], self.mask, cv2.INTER_NEAREST, cv2.BORDER_TRANSPARENT
        )
        return marks.fingertips()

    def one_a_hand(self, tips: Sequence[Fingertip], picture: Steadied, card_size: float) -> list[Fingertip]:
        """A new tip needs a hand behind it. Of a thumb and a finger, the one that reaches further counts."""
        kept: list[Fingertip] = []
        tips = [tip for tip in tips if self._could_be_tip(tip.at, picture, card_size)]
        for tip in tips:
            rivals = [other for other in tips if math.dist(other.at, tip.at) < _HAND_WIDTH * card_size]
            middle = np.add.reduce([other.at for other in rivals]) / len(rivals)
            rows, columns = picture.around(middle, 2 * _HAND_WIDTH * card_size)
            hand = cv2.moments(self.mask[rows, columns])
            if hand["m00"] < _SMALLEST_HAND * (card_size * picture.scale) ** 2:
                kept += [tip] if tip.pointing is None else []  # it had one, and nothing has moved since
                continue
            bulk = (
                np.array([hand["m10"], hand["m01"]]) / hand["m00"] + [columns.start, rows.start]
            ) / picture.scale
            reaches = [math.dist(other.at, bulk) for other in rivals]
            if tip is rivals[int(np.argmax(reaches))]:
                kept.append(tip)
        return [tip for tip in kept if not self._behind_another(tip, kept, picture, card_size)]

    def _behind_another(
        self, tip: Fingertip, tips: Sequence[Fingertip], picture: Steadied, card_size: float
    ) -> bool:
        """A knuckle or a cuff is joined to the real tip, and has far more of the arm around it."""
        near = [o for o in tips if o is not tip and math.dist(o.at, tip.at) < _HAND_LENGTH * card_size]
        if not near:
            return False
        arm: Mask = self.mask & self.changed

        def bulk(at: Points) -> int:
            return Footprint((at + _AROUND_A_TIP[-1] * card_size) * picture.scale, arm.shape).count(arm)

        def joined(at: Points) -> bool:
            xs, ys = np.rint(np.linspace(tip.at, at, 12) * picture.scale).astype(int).T
            path = grown(arm, 2)[ys.clip(0, arm.shape[0] - 1), xs.clip(0, arm.shape[1] - 1)]
            return bool(path.mean() > _JOINED)

        return any(bulk(tip.at) > _BULKIER * bulk(other.at) and joined(other.at) for other in near)

    def _could_be_tip(self, tip: Points, picture: Steadied, card_size: float) -> bool:
        """Not where the backdrop shows, nor where the arm goes on to both sides, as it does at a cuff."""
        if not self.changed[picture.around(tip, _FINGERTIP * card_size)].any():
            return False
        around = ((tip + _AROUND_A_TIP * card_size) * picture.scale).astype(np.float32)
        marked: Mask = self.mask & self.changed
        arm = cv2.remap(marked, around[..., 0], around[..., 1], cv2.INTER_NEAREST)
        one_way, other_way = np.split((arm > 0).all(axis=0), 2)
        return int((one_way & other_way).sum()) <= 1

    def learn(self, picture: Steadied, where: Mask) -> None:
        """Take these parts into the backdrop. The rest follows the lamp, so that no seam shows."""
        if self._small.learn(picture, where, self.gains):
            self._backdrop, self.gains = cv2.transform(self._backdrop, np.diag(self.gains)), np.ones(3)
        large = cv2.resize(where, picture.frame.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(picture.best, large, self._backdrop)


def _parts(mask: Mask) -> tuple[np.typing.NDArray[np.int32], Mask]:
    """The number of each pixel's part, and for each number a 1 if that part is off the picture's edge."""
    count, labels = cv2.connectedComponents(mask)
    apart = np.ones(count, np.uint8)
    apart[np.concatenate([[0], labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = 0
    return np.asarray(labels, np.int32), apart

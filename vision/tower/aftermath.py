"""When fewer storeys are found than stood before: have they fallen, or are they hidden?"""

from enum import Enum, auto

import cv2
import numpy as np

from models.arrays import Floats, Mask, Points
from vision.steady.changes import Layers, compare
from vision.steady.picture import Steadied
from vision.tower.storeys import Tower

_GONE, _COVERED = 0.1, 0.5  # shares of a place that have changed
_SLIDE, _SAME_TOP = 0.6, 0.9  # storeys that a pull may move it, and the correlation that it then keeps
_A_CARD = 0.15  # storeys squared; a card that lies flat is seen from the side
_SUNK = 0.5  # storeys
WALKS_BY = 3.0  # seconds for which a passer-by may hide the tower
_LOW = 2.5  # storeys; a heap of cards is no higher


class Aftermath(Enum):
    UNCHANGED = auto()  # the top looks as it did, so the measurement is at fault
    IN_THE_WAY = auto()  # the change goes on beside the tower
    LANDED = auto()  # the top has changed, and something new lies on the table
    UNCLEAR = auto()  # only one of those two


class AsItStood:
    def __init__(self, picture: Steadied, tower: Tower, last: "AsItStood | None") -> None:
        self.tower, self._layers = tower, picture.layers
        # A passer-by may be in the last picture. An earlier one shows what is behind them.
        self._earlier: list[tuple[float, Layers]] = last._earlier if last else []
        if not self._earlier or picture.t - self._earlier[-1][0] > WALKS_BY:
            self._earlier = [*self._earlier[-1:], (picture.t, picture.layers)]

    def shift(self, change: Floats, picture: Steadied) -> None:
        self.tower = self.tower.moved(change)
        self._layers = Layers(picture.carried(self._layers.picture, change))
        self._earlier = [(t, Layers(picture.carried(old.picture, change))) for t, old in self._earlier]

    def aftermath(self, picture: Steadied, now: Tower | None) -> Aftermath:
        changed, tower = compare(self._layers, picture.layers).mask, self.tower
        earlier = compare(self._earlier[0][1], picture.layers).mask
        earlier[picture.part(tower.around(1.3, 1, 0.5))] = 1
        changed &= earlier
        tall = changed.sum(axis=0) > _LOW * tower.storey * picture.scale

        def share(left: float, right: float, marked: Mask = changed) -> float:
            part = marked[picture.part(tower.top + np.array([[left, -0.4], [right, 0.4]]) * tower.storey)]
            return float(part.mean()) if part.size else 0.0

        if max(share(-2.2, -1.4, changed & tall), share(1.4, 2.2, changed & tall)) > _COVERED:
            return Aftermath.IN_THE_WAY
        landed = self._landed(changed, picture)
        as_high = now is not None and now.levels and now.summit - tower.summit < _SUNK * tower.storey
        if as_high or share(-0.7, 0.7) < _GONE or self._only_slid(picture):
            return Aftermath.UNCLEAR if landed else Aftermath.UNCHANGED
        return Aftermath.LANDED if landed else Aftermath.UNCLEAR

    def _only_slid(self, picture: Steadied) -> bool:
        (x, y), unit = self.tower.top * picture.scale, self.tower.storey * picture.scale
        width, height = round(1.4 * unit) + 1, round(0.9 * unit) + 1
        top = cv2.getRectSubPix(self._layers.picture, (width, height), (x, y))
        around = cv2.getRectSubPix(picture.small, (width + 2 * round(_SLIDE * unit), height + 2), (x, y))
        return bool(cv2.matchTemplate(around, top, cv2.TM_CCOEFF_NORMED).max() > _SAME_TOP)

    def _landed(self, changed: Mask, picture: Steadied) -> bool:
        storey, pile = self.tower.storey * picture.scale, self.tower.pile * picture.scale
        beside = changed.copy()
        beside[picture.part(self.tower.around(1.3, 1, 0.5))] = 0  # the pile may only have slid
        _, _, stats, centres = cv2.connectedComponentsWithStats(beside)
        offsets: Points = (centres[1:] - pile) / storey
        on_the_table = (np.abs(offsets[:, 0]) < 9) & (offsets[:, 1] > -1.2) & (offsets[:, 1] < 3)
        # A camera that looks down sees a heap as tall, but as wider still.
        low = stats[1:, cv2.CC_STAT_HEIGHT] < stats[1:, cv2.CC_STAT_WIDTH].clip(
            _LOW * storey, 2 * _LOW * storey
        )
        return bool(stats[1:, cv2.CC_STAT_AREA][on_the_table & low].sum() > _A_CARD * storey**2)
